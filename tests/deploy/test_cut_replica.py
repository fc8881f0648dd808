"""One of two replicas is cut from PostgreSQL, and its clients get to the other."""

import contextlib
import socket

import grpc
import pytest

from scopa.client import Tls, connect
from scopa.engine import Rules, Termination
from tests.client.support import Network, certificate, play_out, player
from tests.deploy.programs import Nginx, is_listening, port_of
from tests.faults.calls import health, soloist
from tests.faults.relay import Relay
from tests.harness import Server, eventually, free_port, unique, wait_until

SHORT = Rules.of(target=1)


@pytest.fixture(scope="module")
def healthy(postgres, tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("healthy"), database=postgres.new_database()).start()
    yield server
    server.kill()


@pytest.fixture
def link(postgres):
    """The network between the other replica and the database."""
    with Relay(postgres.port) as relay:
        yield relay


@pytest.fixture
def start_other(start_server, healthy, link):
    return lambda *flags: start_server(*flags, database=link.url(healthy.database))


async def test_the_port_closes_while_the_database_is_away_and_the_health_port_does_not(start_other, link):
    probes = f"127.0.0.1:{free_port()}"
    server = start_other("--close-when-unready", "--health-listen", probes, "--bots", "greedy")
    async with player(server.address) as client, client.play() as session:
        await client.create_match("greedy", rules=SHORT)
        link.cut_by_reset()
        await eventually(lambda: not is_listening(server))
        assert (health(probes), health(probes, "liveness")) == ("NOT_SERVING", "SERVING")
        link.restore()
        assert (await play_out(session))[-1].match.outcome.termination is Termination.SCORE
    assert health(probes) == health(server.address) == "SERVING"

    link.cut_by_reset()
    await eventually(lambda: not is_listening(server))
    assert server.stop() == 0


def test_a_server_whose_port_was_taken_meanwhile_exits_and_says_why(start_other, link):
    server = start_other("--close-when-unready")
    link.cut_by_reset()
    wait_until(lambda: "port closed" in server.log_path.read_text())
    with socket.create_server(("127.0.0.1", port_of(server))):
        link.restore()
        assert server.process.wait(60) == 1
    assert any("address already in use" in line.get("cause", "") for line in server.log())


def test_nginx_sends_every_call_to_the_healthy_replica_after_a_silent_cut(
    start_other, healthy, link, tmp_path
):
    other = start_other("--close-when-unready")
    with Nginx(tmp_path, [other, healthy]) as nginx, soloist(nginx.address) as client:
        match_id, streams = client.create(), []
        while not other.metrics()['scopa_open_streams{method="WatchMatch"}']:
            next(stream := client.watch(match_id))
            streams.append(stream)
        link.cut_silently()
        with pytest.raises(grpc.RpcError):  # a client that only waits for its opponent is told too
            list(streams[-1])
        assert streams[-1].code() in (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.INTERNAL)
        client.play(match_id, 20)  # these calls are not retried, so each must succeed


def test_nginx_does_not_prefer_a_failing_replica_whose_port_stays_open(start_other, healthy, link, tmp_path):
    other = start_other()
    with Nginx(tmp_path, [other, healthy]) as nginx, soloist(nginx.address) as client:
        match_id, streams = client.create(), []
        move = client.next_move(match_id)
        link.cut_by_reset()
        for _ in range(100):  # each stream that opens makes the healthy replica look busier
            stream = client.watch(match_id)
            with contextlib.suppress(grpc.RpcError):
                next(stream)
                streams.append(stream)
        answers = [client.stub.MakeMove.future(move, **client.options).code() for _ in range(40)]
    assert answers.count(grpc.StatusCode.OK) >= 5


async def test_the_sdk_leaves_a_failing_replica_whose_port_stays_open(start_other, healthy, link):
    other = start_other()
    # Like a Kubernetes Service, this chooses a replica once for each connection.
    async with Network(other.address) as service, player(service.address) as client, client.play() as session:
        await client.create_match(client.name, rules=SHORT)
        link.cut_by_reset()
        service.target = healthy.address
        assert (await play_out(session))[-1].match.outcome.termination is Termination.SCORE


async def test_the_sdk_tries_every_address_of_a_name(start_other, healthy, link):
    other = start_other()
    async with connect(other.address, patience=30) as client:
        client._connection.address = f"ipv4:{other.address},{healthy.address}"  # as if a name gave both
        link.cut_by_reset()
        assert await client.register(unique())


async def test_a_port_with_tls_reopens_for_players_and_house_bots(start_other, link, tmp_path):
    ca = certificate(tmp_path, "ca")
    cert, key = certificate(tmp_path, "server", ca)
    server = start_other("--close-when-unready", "--bots", "random", "--tls-cert", cert, "--tls-key", key)
    tls = Tls(ca=ca[0], server_name="localhost")
    async with player(server.address, tls=tls) as client, client.play() as session:
        link.cut_by_reset()
        await eventually(lambda: not is_listening(server))
        link.restore()
        await client.create_match("random", rules=SHORT)
        assert (await play_out(session))[-1].match.outcome.termination is Termination.SCORE
