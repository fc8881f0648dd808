"""What is particular to the HTTP port. The protocol's own tests run over it too: see conftest.py."""

import asyncio
import contextlib
import gzip
import http.client
import json
import random
import socket
import ssl
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import pytest
from google.protobuf import json_format
from google.protobuf.message_factory import GetMessageClass
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed, InvalidStatus

from scopa.server.pacing import Pacer
from scopa.server.settings import Limits
from scopa.server.transport.http.json_encoding import JsonEncoding
from scopa.server.transport.http.json_values import to_dict
from scopa.v1 import game_service_pb2 as pb
from tests.deploy.programs import output_of
from tests.faults.relay import Relay
from tests.harness import scopa, wait_until
from tests.server.calls import METHODS, Caller, Table, register
from tests.server.http_calls import GAME, JSON, open_socket, request
from tests.server.test_bad_requests import fill

pytestmark = pytest.mark.one_transport

GZIP = JSON | {"content-encoding": "gzip"}


def closing_of(websocket):
    with pytest.raises(ConnectionClosed) as closed:
        while True:
            websocket.recv(30)
    return closed.value.rcvd.code, closed.value.rcvd.reason


def raw(server, data=b""):
    host, port = server.http_address.split(":")
    connection = socket.create_connection((host, int(port)), timeout=30)
    connection.sendall(data)
    return connection


def all_that_comes(connection):
    with connection, connection.makefile("rb") as file:
        return file.read()


def head(method, *lines):
    start = f"POST {GAME}{method} HTTP/1.1", "host: here", "content-type: application/json"
    return "\r\n".join([*start, *lines, "", ""]).encode()


def handshake(token):
    upgrade = "connection: upgrade", "upgrade: websocket", "sec-websocket-version: 13"
    upgrade += "sec-websocket-key: AAAAAAAAAAAAAAAAAAAAAA==", "sec-websocket-protocol: scopa.v1.proto"
    return head("Play", *upgrade, f"authorization: Bearer {token}").replace(b"POST", b"GET", 1)


BAD_BODIES = {
    "cut short": (b'{"name": ', JSON, 400, "not JSON"),
    "not text": (b'{"name": "\xff"}', JSON, 400, "not JSON"),
    "a list": (b"[]", JSON, 400, "not an object"),
    "misspelt": (b'{"nmae": "ada"}', JSON, 400, 'no field named "nmae"'),
    "wrong type": (b'{"name": 5}', JSON, 400, "name"),
    "half a character": (b'{"\\ud800": "\\ud800"}', JSON, 400, ""),
    "repeated": (b'{"name": "a", "name": "b"}', JSON, 400, '"name" is given twice'),
    "deep": (b'{"name":' + b"[" * 30 + b"]" * 30 + b"}", JSON, 400, "nested"),
    "deeper": (b'{"name":' + b"[" * 30_000 + b"]" * 30_000 + b"}", JSON, 400, "nested"),
    # Python 3.11 gives up at a depth of 1,000, and 3.14 reads on to the end.
    "deep and unclosed": (b"[" * 30_000, JSON, 400, "JSON"),
    "many values": (b"[" + b"0," * 40_000 + b"0]", JSON, 400, "32768 commas"),
    "wide": (b'{"name": {"a": [' + b"0," * 600 + b"0]}}", JSON, 400, "500 values"),
    "a form": (b"{}", {"content-type": "application/x-www-form-urlencoded"}, 415, "application/json"),
    "gRPC": (b"", {"content-type": "application/grpc"}, 415, "application/grpc-web"),
    "not binary": (b"\xff", {"content-type": "application/proto"}, 400, "not a scopa.v1.RegisterRequest"),
    "large": (b" " * (3 << 20), JSON, 429, "1048576"),
    "a bomb": (gzip.compress(bytes(8 << 20)), GZIP, 429, "decompressed"),
    "many members": (gzip.compress(b"") * 40_000, GZIP, 400, "one whole gzip member"),
    "not gzip": (b"{}", GZIP, 400, "decompress"),
    "brotli": (b"{}", JSON | {"content-encoding": "br"}, 501, "gzip"),
    "a timeout": (b"{}", JSON | {"connect-timeout-ms": "\xe9"}, 400, "timeout"),
    "long headers": (b"{}", JSON | {"cookie": "x" * 40_000}, 431, "32768"),
}


@pytest.mark.parametrize("case", BAD_BODIES)
def test_a_bad_request_is_answered_with_its_cause(server, case):
    body, headers, expected, cause = BAD_BODIES[case]
    status, _, text = request(server, f"{GAME}Register", body, headers)
    assert status == expected and cause in json.loads(text)["message"] and len(text) < 1000


def test_paths_and_methods(server):
    answers = {
        (method, path): request(server, path, method=method)[0]
        for method in ("GET", "POST")
        for path in ("/", "/healthz", "/readyz", "/other", f"{GAME}GetServerInfo", f"{GAME}Play")
    }
    assert list(answers.values()) == [200, 200, 200, 404, 405, 501, 405, 405, 405, 404, 200, 501]


def test_json_as_people_send_it(server, table, anna):
    for body, headers in [
        (
            f'\ufeff{{ "match_id":\r\n"{table.id}" }}'.encode(),
            {"Content-Type": "Application/JSON; charset=UTF-8"},
        ),
        (gzip.compress(json.dumps({"matchId": table.id}).encode()), GZIP),
        (iter([b'{"matchId": ', json.dumps(table.id).encode(), b"}"]), JSON),
        (
            json.dumps({"matchId": table.id}),
            JSON | {"connection": "Upgrade, HTTP2-Settings", "upgrade": "h2c"},
        ),
    ]:
        text = request(server, f"{GAME}GetMatch", body, headers | {"Authorization": f"Bearer {anna.token}"})[
            2
        ]
        assert json_format.Parse(text, pb.GetMatchResponse()).snapshot.view == anna.snapshot(table.id).view
    status, headers, text = request(server, f"{GAME}GetCaller", "{}")
    reasons = headers["scopa-reason"], json.loads(text)["details"][0]["debug"]["reason"]
    assert (status, *reasons) == (401, "TOKEN_MISSING", "TOKEN_MISSING")


def test_pipelined_requests_end_the_connection_after_one_answer(server):
    answer = all_that_comes(raw(server, (head("GetServerInfo", "content-length: 2") + b"{}") * 20))
    assert answer.count(b"HTTP/1.1") == 1 and b"200 OK" in answer and b"connection: close" in answer
    assert b"speaks HTTP/1.1" in all_that_comes(raw(server, b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"))


async def test_json_in_pieces_is_the_librarys_json(table, anna):
    table.play(20)
    anna.Resign(match_id=table.id)
    encoding, snapshot = JsonEncoding(Pacer(), Limits()), anna.snapshot(table.id)
    snapshot.match.labels.update({f"key {n}": "é\n" * 30 for n in range(9)})
    events = [{"event": event} for event in anna.events(table.id)]
    for message in (
        pb.PlayResponse(updates=[{"snapshot": snapshot}, *events], heartbeat={}, replies=[{}] * 300),
        pb.ExportRecordResponse(record="x" * 1000),
        pb.PlayRequest(
            commands=[{"id": n, "resign": {}} for n in range(500)], resume=[{}] * 3, all_rules=True
        ),
    ):
        text = await encoding.encode(type(message), message.SerializeToString(), "anna")
        assert json.loads(text) == json_format.MessageToDict(message)
    assert pb.PlayRequest.FromString(await encoding.decode(pb.PlayRequest, text, "anna")) == message


def test_every_response_is_written_as_the_library_writes_it():
    rng = random.Random(1)
    for method in METHODS.values():
        for _ in range(2):
            message = fill(GetMessageClass(method.output_type)(), rng, {})
            try:
                expected = json_format.MessageToDict(message)
            except (ValueError, json_format.Error):  # a random timestamp can be out of range
                continue
            assert to_dict(message) == expected


def test_watch_my_matches_has_the_fields_of_play_but_for_commands():
    def fields(message):
        return {(each.name, each.number, each.type, each.message_type) for each in message.DESCRIPTOR.fields}

    assert fields(pb.WatchMyMatchesResponse) == fields(pb.PlayResponse)
    assert [field[0] for field in fields(pb.PlayRequest) ^ fields(pb.WatchMyMatchesRequest)] == ["commands"]


def test_a_websocket_takes_fragments_and_closes_with_the_reason(server, table, anna):
    with open_socket(server, anna.token) as websocket:
        websocket.send(["{", "", "}"])
        assert any(table.id in message for message in websocket)
        assert websocket.ping().wait(30)
        websocket.send('{"commands": [{"makeMove": {"move": {"crad": 1}}}]}')
        code, reason = closing_of(websocket)
        assert code == 4003 and reason.startswith(
            'INVALID_REQUEST: Message type "scopa.v1.Move" has no field named "crad"'
        )
    with open_socket(server, anna.token, "proto") as websocket:
        websocket.send([bytes(1 << 19)] * 3)
        assert closing_of(websocket)[0] == 1009
    with open_socket(server, "wrong") as websocket:
        assert closing_of(websocket)[0] == 4016
    wait_until(
        lambda: server.metrics()['scopa_transport_open_streams{method="Play",transport="websocket"}'] == 0
    )
    assert server.metrics()[
        'scopa_transport_rpcs_total{code="UNAUTHENTICATED",method="Play",transport="websocket"}'
    ]


def test_a_spectator_watches_on_a_websocket_until_the_match_ends(server, table):
    with open_socket(server, "", "proto", f"{GAME}WatchMatch") as websocket:
        websocket.send(pb.WatchMatchRequest(match_id=table.id, after_sequence=0).SerializeToString())
        assert websocket.ping().wait(30)  # the socket is still read after the call's one request
        table.play(3)
        table.mover.Resign(match_id=table.id)
        responses = map(pb.WatchMatchResponse.FromString, websocket)
        events = [update.event for response in responses for update in response.updates]
        assert events == Caller(server).events(table.id) and websocket.close_code == 1000
    with open_socket(server, "", path=f"{GAME}WatchMatch") as websocket:
        websocket.send('{"matchId": "nothing"}')
        assert closing_of(websocket) == (4005, "MATCH_NOT_FOUND: there is no match 'nothing'")


def test_commands_on_a_websocket_keep_their_order_behind_a_join(server, anna, bruno):
    match_id = anna.CreateMatch(invitees=[bruno.name]).snapshot.match.id
    commands = [{}, {"join_match": {"match_id": match_id}}, {"resign": {"match_id": match_id}}]
    with open_socket(server, bruno.token, "proto") as websocket:
        websocket.send(b"")
        websocket.recv(30)
        for number, command in enumerate(commands):
            websocket.send(pb.PlayRequest(commands=[{"id": number, **command}]).SerializeToString())
        responses = map(pb.PlayResponse.FromString, websocket)
        replies = islice((reply for response in responses for reply in response.replies), 3)
        assert [(each.command_id, each.error.reason) for each in replies] == [
            (0, "INVALID_REQUEST"),
            (1, ""),
            (2, ""),
        ]


@pytest.mark.parametrize(
    ("options", "status", "cause"),
    [
        ({"format": "xml"}, 400, "scopa.v1.json"),
        ({"path": f"{GAME}Play?token=secret"}, 400, "bearer.TOKEN"),
        ({"path": f"{GAME}GetMatch"}, 404, "Play"),
        ({"origin": "https://elsewhere.example"}, 403, "--http-origin"),
        ({"origin": "null"}, 403, "--http-origin"),
    ],
)
def test_a_wrong_handshake_is_refused_with_its_cause(server, options, status, cause):
    with pytest.raises(InvalidStatus) as refusal, open_socket(server, "any", **options):
        pass
    assert refusal.value.response.status_code == status and cause in refusal.value.response.body.decode()


def test_frames_that_come_with_the_handshake_keep_their_order(server, anna):
    pings = b"".join(b"\x89\x84\0\0\0\0%04d" % number for number in range(1000))
    answer = all_that_comes(raw(server, handshake(anna.token) + pings + b"\x88\x80mask"))
    assert b"".join(b"\x8a\x04%04d" % number for number in range(1000)) in answer


def test_origins_shared_limits_and_draining(start_server):
    origins = (
        "--http-origin=HTTPS://Cards.example:443/",
        "--http-origin=http://a.example:81, http://b.example",
    )
    server = start_server(*origins, "--max-registrations-per-minute=1", "--drain-delay=1", http=True)
    own = f"http://{server.http_address}"
    for origin, allowed in {
        **dict.fromkeys([own, "https://cards.example", "http://a.example:81", "http://b.example"], True),
        **dict.fromkeys(["http://cards.example", "http://a.example", "http://127.0.0.1:1", "null"], False),
    }.items():
        for method in ("OPTIONS", "POST"):
            status, headers, _ = request(
                server, f"{GAME}GetServerInfo", "", JSON | {"origin": origin}, method
            )
            assert (status != 403, headers["access-control-allow-origin"] == origin) == (allowed, allowed)

    anna = register(server)
    assert request(server, f"{GAME}Register", '{"name": "bruno"}')[1]["scopa-reason"] == "RATE_LIMITED"
    with (
        open_socket(server, anna.token, origin="https://cards.example") as websocket,
        ThreadPoolExecutor() as pool,
    ):
        websocket.send("{}")
        stopping = pool.submit(server.stop)
        wait_until(lambda: request(server, "/readyz", method="GET")[0] == 503)
        assert request(server, "/healthz", method="GET")[0] == 200
        code, reason = closing_of(websocket)
        assert (code, reason.partition(":")[0], stopping.result()) == (4014, "DRAINING", 0)


def test_nothing_of_the_port_is_imported_while_it_is_off():
    names = "connectrpc", "uvicorn", "websockets", "scopa.server.transport.http"
    code = f"import sys, scopa.cli.service; sys.exit(any(map(sys.modules.get, {names})))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.slow
def test_unusable_flags_are_named(server, tmp_path):
    flags = "--listen=127.0.0.1:0", "--metrics-listen=off", f"--database={tmp_path / 'scopa.db'}"
    assert (
        "choose another with --http-listen"
        in scopa("serve", *flags, "--http-listen", server.http_address).stderr
    )
    assert "is not an origin" in scopa("serve", *flags, "--http-origin", "example.com").stderr


@pytest.mark.slow
def test_slow_and_silent_clients_are_answered_while_others_play(start_server):
    server = start_server("--max-stream-backlog-bytes=20000", "--keepalive=4", http=True)
    anna, bruno = register(server), register(server)
    slow = [raw(server, data) for data in (b"", b"POST /", head("Register", "content-length: 9") + b"{")]
    silent = raw(
        server, handshake(bruno.token) + b"\x82\x80mask"
    )  # an empty request, and then no answer to pings

    with open_socket(server, anna.token, max_queue=1, max_size=None) as behind:
        request = json.dumps({"commands": [{"resign": {"matchId": "x" * 64}}] * 100})
        while not server.metrics()["scopa_slow_readers_total"]:
            for _ in range(10):
                behind.send(request)
        code, reason = closing_of(behind)
        assert (code, reason) == (
            4014,
            "SLOW_READER: you fell too far behind this stream: reconnect and resume",
        )
    with open_socket(server, bruno.token) as prompt:
        prompt.send("{}")
        Table(anna, bruno).play(4)
        for connection in slow:
            assert b"did not arrive whole within 10 seconds" in all_that_comes(connection)
        assert prompt.ping().wait(30)
    assert b"SLOW_READER: you did not answer a ping" in silent.recv(1 << 20)
    silent.close()


@pytest.mark.slow
def test_tls_and_client_certificates_are_those_of_the_grpc_port(start_server, tmp_path):
    cert, key = tmp_path / "cert.pem", tmp_path / "key.pem"
    subject = "-subj", "/CN=scopa", "-addext", "subjectAltName=IP:127.0.0.1"
    output_of(
        "openssl", "req", "-x509", "-nodes", "-newkey", "rsa:2048", *subject, "-out", cert, "-keyout", key
    )
    server = start_server("--tls-cert", cert, "--tls-key", key, "--tls-client-ca", cert, http=True)
    context = ssl.create_default_context(cafile=cert)

    def register_with(connection):
        with contextlib.closing(connection):
            connection.request("POST", f"{GAME}Register", '{"name": "ada"}', JSON)
            return json.load(connection.getresponse())["token"]

    with pytest.raises((OSError, http.client.HTTPException)):
        register_with(http.client.HTTPConnection(server.http_address))
    with pytest.raises(OSError):
        register_with(http.client.HTTPSConnection(server.http_address, context=context))
    context.load_cert_chain(cert, key)
    token = register_with(http.client.HTTPSConnection(server.http_address, context=context))

    async def resign():
        """Not with the library's threaded client, which can hang on the session tickets of TLS 1.3."""
        url, protocols = f"wss://{server.http_address}{GAME}Play", ["scopa.v1.json", f"bearer.{token}"]
        async with connect(url, subprotocols=protocols, proxy=None, ssl=context) as websocket:
            await websocket.send(json.dumps({"commands": [{"id": 7, "resign": {"detail": "x" * 500_000}}]}))
            while "heartbeat" in (message := await websocket.recv()):
                pass
            return message

    for _ in range(10):
        assert '"commandId":7' in asyncio.run(resign())
    assert server.stop() == 0
    assert [line for line in server.log() if line["level"] != "info"] == []


@pytest.mark.slow
def test_the_port_closes_while_the_database_is_away_and_opens_again(start_server, postgres):
    def readiness():
        with contextlib.suppress(ConnectionError):
            return request(server, "/readyz", method="GET")[0]

    with Relay(postgres.port) as relay:
        database = relay.url(postgres.new_database())
        server = start_server("--close-when-unready", database=database, http=True)
        with open_socket(server, register(server).token) as websocket:
            websocket.send("{}")
            relay.cut_by_reset()
            wait_until(lambda: readiness() is None)
            with pytest.raises(ConnectionClosed):
                list(websocket)
        relay.restore()
        wait_until(lambda: readiness() == 200)
        assert server.stop() == 0
