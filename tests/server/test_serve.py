"""`scopa serve` as an operator starts and observes it."""

import re

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import ProtoReflectionDescriptorDatabase

from scopa.server.errors import Reason
from scopa.server.metrics import Durations
from tests.harness import ROOT, free_port, scopa
from tests.server.calls import Caller, register


def failure(tmp_path, *flags, env=None):
    places = ["--listen", "127.0.0.1:0", "--metrics-listen", "off", "--database", tmp_path / "x.db"]
    result = scopa("serve", *places, *flags, env=env)
    assert result.returncode and not result.stdout and "Traceback" not in result.stderr
    return result.stderr


@pytest.mark.parametrize("flag", ["--listen", "--metrics-listen", "--health-listen"])
def test_a_port_in_use_is_a_clear_error(tmp_path, server, flag):
    expected = (
        f"scopa: cannot listen on {server.address}: address already in use; choose another with {flag}\n"
    )
    assert failure(tmp_path, flag, server.address, "--log-level", "warning") == expected


@pytest.mark.parametrize(
    ("flags", "saying"),
    [
        (["--listen", "50051"], "HOST:PORT"),
        (["--bots", "greedy,clever"], "choose from random"),
        (["--database", "mysql://db"], "postgresql://"),
        (["--database", "postgresql://u:secret%zz@/db"], "cannot read the database URL"),
        (["--database", "no/such/scopa.db"], "there is no directory"),
        (["--retention", "30"], "write 30d for days"),
        (["--registration", "admin"], "--admin-token"),
        (["--tls-cert", "README.md", "--tls-key", "README.md"], "not a PEM certificate"),
    ],
)
def test_a_bad_setting_names_its_cause(tmp_path, flags, saying):
    message = failure(tmp_path, *flags)
    assert saying in message and "secret" not in message


def test_the_server_starts_without_the_slow_imports_of_screens(tmp_path):
    imports = failure(tmp_path, "--bots", "clever", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert "structlog.dev" in imports and "rich.style" not in imports and "pygments" not in imports


def test_every_option_is_an_environment_variable(tmp_path):
    from typer.main import get_command

    from scopa.cli.app import app

    for option in get_command(app).commands["serve"].params:
        assert option.envvar == "SCOPA_" + option.name.upper()
    assert "'soon' is not a time" in failure(tmp_path, env={"SCOPA_RETENTION": "soon"})


def test_a_house_bot_cannot_take_a_players_name(start_server, tmp_path):
    server = start_server()
    register(server, "Greedy")
    server.stop()
    assert "a registered player has the name" in failure(
        tmp_path, "--database", server.database, "--bots", "greedy"
    )


def test_health_and_reflection_are_standard(start_server):
    probes = f"127.0.0.1:{free_port()}"
    channel = Caller(start_server("--health-listen", probes)).channel
    for each in (channel, grpc.insecure_channel(probes)):
        for service in ("", "liveness", "scopa.v1.GameService"):
            answer = health_pb2_grpc.HealthStub(each).Check(health_pb2.HealthCheckRequest(service=service))
            assert answer.status == answer.SERVING
    reflected = ProtoReflectionDescriptorDatabase(channel)
    assert {"scopa.v1.GameService", "scopa.v1.AdminService"} < set(reflected.get_services())
    assert reflected.FindFileContainingSymbol("scopa.v1.View").name == "scopa/v1/match.proto"


def test_metrics_count_calls_and_moves_without_naming_anyone(server, table):
    before = server.metrics()
    table.play(3)
    after = server.metrics()
    for name in (
        'scopa_rpcs_total{code="OK",method="MakeMove"}',
        "scopa_moves_total",
        "scopa_move_duration_seconds_count",
        "scopa_commit_duration_seconds_count",
    ):
        assert after[name] >= before.get(name, 0) + 3
    assert after["scopa_live_matches"] >= 1 and after["scopa_store_up"] == 1
    assert not [name for name in after if table.id in name or table.mover.name in name]


def test_each_reason_has_the_code_that_the_protocol_documents():
    text = (ROOT / "proto/scopa/v1/errors.proto").read_text()
    documented = {
        reason: code
        for code, reason in re.findall(r"// ([A-Z_]+)\. .*\n(?:\s*//.*\n)*\s*ERROR_REASON_(\w+)", text)
    }
    assert documented == {reason.name: reason.code.name for reason in Reason}


def test_a_duration_is_counted_in_its_bucket_and_those_above():
    durations = Durations("test_seconds", "For a test")
    for seconds in (0.001, 0.002, 99):
        durations.observe(seconds)
    [family] = durations.collect()
    values = {sample.labels.get("le", sample.name): sample.value for sample in family.samples}
    assert [values[bound] for bound in ("0.001", "0.0025", "5.0", "+Inf")] == [1, 2, 2, 3]
    assert (values["test_seconds_count"], values["test_seconds_sum"]) == (3, pytest.approx(99.003))
