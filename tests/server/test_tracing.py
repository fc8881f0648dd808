"""Against receivers built on OTLP's own service definition."""

import http.server
import threading
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest
from opentelemetry.proto.collector.trace.v1 import trace_service_pb2 as otlp
from opentelemetry.proto.collector.trace.v1 import trace_service_pb2_grpc as otlp_grpc

from tests.harness import ADMIN_TOKEN, free_port, scopa
from tests.server.calls import Caller, PlayStream, refused, register

PARENT = "00f067aa0ba902b7"


def grpc_receiver(exports):
    class Receiver(otlp_grpc.TraceServiceServicer):
        def Export(self, request, context):
            exports.append(request)
            return otlp.ExportTraceServiceResponse()

    server = grpc.server(ThreadPoolExecutor(1))
    otlp_grpc.add_TraceServiceServicer_to_server(Receiver(), server)
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    return port, lambda: server.stop(None)


def http_receiver(exports):
    class Receiver(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            assert self.path == "/v1/traces"
            body = self.rfile.read(int(self.headers["content-length"]))
            exports.append(otlp.ExportTraceServiceRequest.FromString(body))
            self.send_response(200)
            self.end_headers()

    server = http.server.HTTPServer(("127.0.0.1", 0), Receiver)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server.server_port, lambda: (server.shutdown(), server.server_close())


def traced(caller, server, digit, sampled=True):
    return caller.on(server, metadata=[("traceparent", f"00-{digit * 32}-{PARENT}-0{sampled:d}")])


def attributes(holder):
    return {each.key: each.value.string_value or each.value.int_value for each in holder.attributes}


def exporting_to(port, **variables):
    return {"OTEL_EXPORTER_OTLP_ENDPOINT": f"http://127.0.0.1:{port}", "no_proxy": "127.0.0.1", **variables}


@pytest.mark.every_transport
@pytest.mark.parametrize(
    ("receiver", "variables", "service"),
    [
        (grpc_receiver, {}, "scopa"),
        (
            http_receiver,
            {"OTEL_EXPORTER_OTLP_PROTOCOL": "http/protobuf", "OTEL_SERVICE_NAME": "cards"},
            "cards",
        ),
    ],
)
def test_a_trace_continues_through_the_call_its_commit_and_the_logs(
    start_server, request, receiver, variables, service, transport
):
    port, stop = receiver(exports := [])
    request.addfinalizer(stop)
    server = start_server("--log-level", "debug", env=exporting_to(port, **variables))
    anna = register(server)
    match = traced(Caller(server, ADMIN_TOKEN), server, "a").StartMatch(players=[anna.name] * 2).match
    view = anna.snapshot(match.id).view
    with PlayStream(traced(anna, server, "b")) as stream:
        stream.command(make_move={"match_id": match.id, "turn": 1, "move": view.legal_moves[0]})
    with refused("TURN_NOT_REACHED"):
        traced(anna, server, "c").move(match.id, 9, "AH")
    traced(anna, server, "d").Resign(match_id=match.id)
    traced(anna, server, "e", sampled=False).GetCaller()
    assert anna.on(server, metadata=[("traceparent", "nonsense")]).GetCaller().name == anna.name
    assert server.stop() == 0  # which exports what is left

    batches = [batch for export in exports for batch in export.resource_spans]
    assert {attributes(batch.resource)["service.name"] for batch in batches} == {service}
    spans = [span for batch in batches for scope in batch.scope_spans for span in scope.spans]

    def trace(digit):
        return sorted((s for s in spans if s.trace_id.hex() == digit * 32), key=lambda s: s.name == "commit")

    for digit, method, line in [
        ("a", "AdminService/StartMatch", "match created"),
        ("b", "GameService/Play", "move accepted"),
        ("d", "GameService/Resign", "match ended"),
    ]:
        call, *_, commit = trace(digit)
        assert (call.name, call.parent_span_id.hex()) == (f"scopa.v1.{method}", PARENT)
        assert (commit.name, commit.parent_span_id) == ("commit", call.span_id)
        assert call.start_time_unix_nano < commit.start_time_unix_nano < commit.end_time_unix_nano
        [logged] = [each for each in server.log() if each["event"] == line]
        assert (logged["trace_id"], logged["span_id"]) == (digit * 32, call.span_id.hex())
    assert attributes(commit) == {"scopa.match": match.id, "scopa.commit.entries": 1}
    ways = [attributes(trace(digit)[0])["scopa.transport"] for digit in "ab"]
    assert ways == [transport.removesuffix("-json"), "grpc" if transport == "grpc" else "websocket"]
    [refusal] = trace("c")
    assert attributes(refusal)["scopa.reason"] == "TURN_NOT_REACHED"
    assert not refusal.status.code and not refusal.events
    assert trace("e") == []
    assert all(span.parent_span_id for span in spans if span.name == "commit")


def test_a_collector_that_is_down_fails_no_call_and_no_exit(start_server):
    server = start_server(env=exporting_to(free_port(), OTEL_BSP_SCHEDULE_DELAY="1"))
    assert register(server).GetCaller().name
    assert server.stop() == 0


@pytest.mark.parametrize("variables", [{}, exporting_to(1, OTEL_SDK_DISABLED="TRUE")])
def test_nothing_is_imported_while_tracing_is_off(start_server, variables):
    server = start_server(env={"PYTHONPROFILEIMPORTTIME": "1", **variables})
    traced(Caller(server), server, "a").Register(name="anna")
    output = server.log_path.read_text()
    assert "scopa.server.tracing" in output and "player registered" in output
    assert "opentelemetry" not in output and "trace_id" not in output


def test_an_unknown_protocol_is_named(tmp_path):
    variables = exporting_to(free_port(), OTEL_EXPORTER_OTLP_PROTOCOL="smoke")
    result = scopa("serve", "--database", tmp_path / "db", env=variables)
    assert result.returncode == 1 and "not 'smoke'" in result.stderr and "Traceback" not in result.stderr
