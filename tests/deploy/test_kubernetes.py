"""The manifests, applied to a real API server whose controllers act on them."""

import json
import re

import pytest
import yaml

from tests.deploy.control_plane import control_plane
from tests.deploy.programs import DEPLOY, TOOLS, Prometheus
from tests.harness import wait_until
from tests.upgrade.release import Release

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("kubernetes")]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with control_plane(tmp_path_factory.mktemp("kubernetes")) as started:
        yield started


@pytest.fixture
def namespace(cluster, request):
    """The flag for a new namespace, which admits only pods that meet the strictest security standard."""
    name = re.sub(r"[^a-z]+", "-", request.node.name)[-50:].strip("-")
    cluster.kubectl("create", "namespace", name)
    levels = [f"pod-security.kubernetes.io/{mode}=restricted" for mode in ("enforce", "warn")]
    cluster.kubectl("label", "namespace", name, *levels)
    return f"--namespace={name}"


def apply(cluster, namespace, folder):
    cluster.kubectl("apply", namespace, "--validate=strict", "--warnings-as-errors", "--kustomize", folder)


def wait_for_pods(cluster, namespace, count):
    wait_until(lambda: len(cluster.get(namespace, "pods")["items"]) == count, timeout=60)
    return cluster.get(namespace, "pods")["items"]


@pytest.mark.parametrize("variant", ["base", "tls"])
def test_the_manifests_give_two_pods_that_the_service_and_the_budget_select(cluster, namespace, variant):
    apply(cluster, namespace, DEPLOY / "kubernetes" / variant)
    pods = wait_for_pods(cluster, namespace, 2)  # the autoscaler's minimum

    [settings] = pods[0]["spec"]["containers"][0]["envFrom"]
    variables = cluster.get(namespace, "configmap", settings["configMapRef"]["name"])["data"]
    assert ("SCOPA_TLS_CERT" in variables) == (variant == "tls")
    wait_until(lambda: cluster.get(namespace, "pdb", "scopa")["status"]["expectedPods"] == 2)

    service = cluster.get(namespace, "service", "scopa")["spec"]
    selector = ",".join(f"{name}={value}" for name, value in service["selector"].items())
    assert len(cluster.get(namespace, "pods", "--selector", selector)["items"]) == 2
    ports = {port["name"]: port["containerPort"] for port in pods[0]["spec"]["containers"][0]["ports"]}
    assert [ports[port["targetPort"]] for port in service["ports"]] == [50051, 8080]


def test_the_broker_is_a_third_pod_that_only_its_own_service_selects(cluster, namespace):
    apply(cluster, namespace, DEPLOY / "kubernetes/nats")
    wait_for_pods(cluster, namespace, 3)
    for name, count in ("scopa", 2), ("scopa-nats", 1):
        [(label, value)] = cluster.get(namespace, "service", name)["spec"]["selector"].items()
        assert len(cluster.get(namespace, "pods", "--selector", f"{label}={value}")["items"]) == count


def test_the_manifests_apply_over_those_of_the_release(cluster, namespace, tmp_path):
    """The API server refuses a change to some fields, such as a Deployment's selector."""
    apply(cluster, namespace, Release(tmp_path).tree / "deploy/kubernetes/base")
    before = {pod["metadata"]["name"] for pod in wait_for_pods(cluster, namespace, 2)}
    apply(cluster, namespace, DEPLOY / "kubernetes/base")
    # No old pod stops until its replacement is ready.
    assert before < {pod["metadata"]["name"] for pod in wait_for_pods(cluster, namespace, 3)}


def test_a_pod_that_prometheus_discovers_has_the_job_that_alerts_select(cluster, namespace, server, tmp_path):
    apply(cluster, namespace, DEPLOY / "kubernetes/base")
    pod = wait_for_pods(cluster, namespace, 2)[0]["metadata"]
    host, port = server.metrics_address.split(":")  # our server stands in for the pod's container
    cluster.kubectl("annotate", namespace, "pod", pod["name"], "--overwrite", f"prometheus.io/port={port}")
    patch = json.dumps({"status": {"podIP": host, "podIPs": [{"ip": host}]}})
    cluster.kubectl("patch", namespace, "pod", pod["name"], "--subresource=status", "--patch", patch)

    configuration = yaml.safe_load((DEPLOY / "monitoring/kubernetes-scrape.yml").read_text())
    [job] = configuration["scrape_configs"]
    job["scrape_interval"] = "500ms"
    job["kubernetes_sd_configs"][0] |= {
        "kubeconfig_file": str(cluster.kubeconfig),
        "namespaces": {"names": [pod["namespace"]]},
    }
    selecting = "".join(
        (DEPLOY / "monitoring" / name).read_text() for name in ("alerts.yml", "dashboard.json")
    )
    [selector] = set(re.findall(r'job="\w+"', selecting.replace('\\"', '"')))
    with Prometheus(tmp_path, yaml.safe_dump(configuration), str(TOOLS / "prometheus")) as prometheus:
        [up] = wait_until(lambda: prometheus.series(f"up{{{selector}}} == 1"), timeout=60)
        assert up["metric"]["instance"] == server.metrics_address
        assert prometheus.series(f"scopa_store_up{{{selector}}}")
