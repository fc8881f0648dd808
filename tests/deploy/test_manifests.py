"""The Compose and Kubernetes files, checked by their own tools and against the server's settings."""

import json
import os
import re
import shutil
import subprocess

import kubernetes_validate
import pytest
import typer.main
import yaml

from scopa.cli.app import app
from tests.deploy.programs import DEPLOY, output_of, program
from tests.harness import ROOT

SETTINGS = {option.envvar for option in typer.main.get_command(app).commands["serve"].params}
SECRETS = {
    name: f"secret of {name}" for name in ("POSTGRES_PASSWORD", "SCOPA_ADMIN_TOKEN", "GRAFANA_PASSWORD")
}
IMAGE = dict(re.findall(r"^ENV (SCOPA_\w+)=(.*)", (DEPLOY / "Dockerfile").read_text(), re.MULTILINE))


def compose_config(variables, *more_files):
    command = ["docker-compose"] if shutil.which("docker-compose") else [program("docker"), "compose"]
    if subprocess.run([*command, "version"], capture_output=True).returncode:
        program("docker-compose")
    files = [f"--file={DEPLOY / 'compose' / name}" for name in ("compose.yaml", *more_files)]
    command += ["--env-file", os.devnull, *files, "config", "--format=json"]
    return subprocess.run(command, capture_output=True, text=True, env={**os.environ, **variables})


def manifests(name):
    command = ["kubectl", "kustomize"] if not shutil.which("kustomize") else ["kustomize", "build"]
    return list(yaml.safe_load_all(output_of(*command, DEPLOY / "kubernetes" / name)))


def test_compose_publishes_no_replica_and_nothing_beyond_loopback():
    done = compose_config(SECRETS)
    assert (done.returncode, done.stderr) == (0, "")
    services = json.loads(done.stdout)["services"]
    ports = [(name, port["host_ip"]) for name, each in services.items() for port in each.get("ports", ())]
    assert dict(ports) == dict.fromkeys(["nginx", "prometheus", "grafana"], "127.0.0.1")
    for name in ("scopa-1", "scopa-2"):
        assert services[name]["environment"].keys() <= SETTINGS | {"PGPASSWORD"}
        assert services[name]["environment"]["SCOPA_CLOSE_WHEN_UNREADY"] == "true"
    mounts = [volume for each in services.values() for volume in each.get("volumes", ())]
    assert all((ROOT / mount["source"]).is_file() for mount in mounts if mount["type"] == "bind")


def test_compose_switches_the_broker_on_with_a_second_file():
    without, services = (
        json.loads(compose_config(SECRETS, *more).stdout)["services"] for more in ((), ["nats.yaml"])
    )
    assert services.keys() - without.keys() == {"nats"} and "ports" not in services["nats"]
    for name in ("scopa-1", "scopa-2"):
        assert services[name]["environment"] == without[name]["environment"] | {
            "SCOPA_BROKER": "nats://nats:4222"
        }


def test_kubernetes_switches_the_broker_on_with_an_overlay():
    built = manifests("nats")
    for manifest in built:
        kubernetes_validate.validate(manifest, kubernetes_validate.latest_version(), strict=True)
    [settings] = [each["data"] for each in built if each["kind"] == "ConfigMap"]
    nats = {each["kind"]: each["spec"] for each in built if each["metadata"]["name"] == "scopa-nats"}
    assert settings["SCOPA_BROKER"] == f"nats://scopa-nats:{nats['Service']['ports'][0]['port']}"
    assert nats["Service"]["selector"] == nats["Deployment"]["template"]["metadata"]["labels"]
    [container] = nats["Deployment"]["template"]["spec"]["containers"]
    output_of("nats-server", "-t", "-c", os.devnull, *container["args"])  # checks them, and does not start


@pytest.mark.parametrize("secret", SECRETS)
def test_compose_has_no_default_secret(secret):
    done = compose_config(SECRETS | {secret: ""})
    assert done.returncode and secret in done.stderr


@pytest.mark.parametrize("variant", ["base", "tls"])
def test_kubernetes_manifests_are_valid_and_agree_with_the_server(variant):
    built = {each["kind"]: each for each in manifests(variant)}
    assert built.keys() == {
        "ConfigMap",
        "Deployment",
        "Service",
        "PodDisruptionBudget",
        "HorizontalPodAutoscaler",
    }
    for manifest in built.values():
        kubernetes_validate.validate(manifest, kubernetes_validate.latest_version(), strict=True)

    template, settings = built["Deployment"]["spec"]["template"], built["ConfigMap"]["data"]
    pod, labels = template["spec"], template["metadata"]["labels"]
    [container] = pod["containers"]
    assert built["Service"]["spec"]["selector"].items() <= labels.items()
    assert built["PodDisruptionBudget"]["spec"]["selector"]["matchLabels"].items() <= labels.items()
    assert {*settings, *IMAGE, *(each["name"] for each in container["env"])} <= SETTINGS
    assert pod["enableServiceLinks"] is False
    assert settings["SCOPA_CLOSE_WHEN_UNREADY"] == "true"

    names = {"grpc": "SCOPA_LISTEN", "health": "SCOPA_HEALTH_LISTEN", "metrics": "SCOPA_METRICS_LISTEN"}
    names["http"] = "SCOPA_HTTP_LISTEN"
    ports = {name: int((IMAGE | settings)[variable].rpartition(":")[2]) for name, variable in names.items()}
    assert {port["name"]: port["containerPort"] for port in container["ports"]} == ports
    assert [port["targetPort"] for port in built["Service"]["spec"]["ports"]] == ["grpc", "http"]
    assert container["readinessProbe"]["grpc"] == {"port": ports["health"]}
    assert container["livenessProbe"]["grpc"] == {"port": ports["health"], "service": "liveness"}
    stopping = sum(int(settings[name].removesuffix("s")) for name in ("SCOPA_DRAIN_DELAY", "SCOPA_GRACE"))
    assert stopping < pod["terminationGracePeriodSeconds"]


def test_the_workflow_is_valid_and_calls_the_ci_script_with_the_whole_history():
    workflow = ROOT / ".github/workflows/ci.yml"
    output_of("actionlint", workflow)
    steps = yaml.safe_load(workflow.read_text())["jobs"]["test"]["steps"]
    assert steps[0]["with"]["fetch-depth"] == 0
    assert steps[-1]["run"].strip().endswith(" .ci/run")
