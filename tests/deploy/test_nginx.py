"""The shipped nginx configuration lifts the default limits that would break long-lived streams."""

import queue
import re

import grpc
import pytest

from scopa.server.settings import Limits
from scopa.v1 import game_service_pb2 as pb
from scopa.v1.game_service_pb2_grpc import GameServiceStub
from tests.deploy.programs import DEPLOY, Nginx
from tests.faults.calls import channel_to, soloist
from tests.harness import Server
from tests.server.calls import Caller, register
from tests.server.http_calls import GAME, open_socket, request


@pytest.fixture(scope="module")
def nginx(server, tmp_path_factory):
    with Nginx(tmp_path_factory.mktemp("nginx"), [server]) as proxy:
        yield proxy


def test_a_play_stream_may_send_without_end(nginx):
    with soloist(nginx.address) as player:
        requests = queue.SimpleQueue()
        responses = player.stub.Play(iter(requests.get, None), **player.options)
        try:
            for number in range(1, 7):  # three times nginx's usual limit on a body
                requests.put(pb.PlayRequest(commands=[{"id": number, "resign": {"detail": "x" * 500_000}}]))
                assert next(each for each in responses if each.replies).replies[0].command_id == number
        finally:
            requests.put(None)


def test_one_connection_carries_hundreds_of_streams(nginx):
    with soloist(nginx.address) as player:
        match_id = player.create()
        streams = [player.watch(match_id) for _ in range(200)]
        assert all(next(stream).updates for stream in streams)


def test_a_refusal_arrives_with_its_reason(nginx):
    with soloist(nginx.address) as player, pytest.raises(grpc.RpcError) as refusal:
        next(player.watch("nothing"))
    assert dict(refusal.value.trailing_metadata())["scopa-reason"] == "MATCH_NOT_FOUND"


def test_an_idle_stream_outlasts_the_longest_turn():
    days = re.search(r"client_body_timeout (\d+)d;", (DEPLOY / "compose/nginx.conf").read_text())[1]
    assert int(days) * 86400 > Limits.idle_timeout


def test_a_client_cannot_choose_the_address_that_it_is_counted_under(start_server, tmp_path):
    server = start_server("--trust-proxy", "--max-registrations-per-minute", 1)

    def register(address, name, claimed):
        with channel_to(address) as channel:
            call = GameServiceStub(channel).Register
            return call.future(pb.RegisterRequest(name=name), metadata=[("x-real-ip", claimed)]).code().name

    with Nginx(tmp_path, [server]) as nginx:
        assert register(nginx.address, "ann", "192.0.2.1") == "OK"
        assert register(nginx.address, "bob", "192.0.2.2") == "RESOURCE_EXHAUSTED"
    assert register(server.address, "bob", "127.0.0.1") == "RESOURCE_EXHAUSTED"  # as nginx reported it
    assert register(server.address, "bob", "192.0.2.2") == "OK"


def test_without_a_replica_the_answer_is_a_grpc_status_that_says_retry(tmp_path):
    never_started = Server(tmp_path)
    with Nginx(tmp_path, [never_started]) as nginx, channel_to(nginx.address) as channel:
        answer = GameServiceStub(channel).GetServerInfo.future(pb.GetServerInfoRequest())
        assert answer.code() is grpc.StatusCode.UNAVAILABLE
        assert answer.details() == "no replica is available: try again shortly"
        assert request(nginx, f"{GAME}GetServerInfo", "{}")[0] == 503


def test_the_http_port_carries_a_websocket_of_its_own_origin_and_streams_at_once(nginx, monkeypatch):
    monkeypatch.setattr(Caller, "transport", "connect-json")
    anna = register(nginx)
    match_id = anna.CreateMatch().snapshot.match.id
    assert next(anna.WatchMatch(match_id=match_id)).updates
    with open_socket(nginx, anna.token, origin=f"http://{nginx.http_address}") as websocket:
        websocket.send("{}")
        assert any(match_id in message for message in websocket)
    assert "resource_exhausted" in request(nginx, f"{GAME}Register", bytes(3 << 20))[2]
