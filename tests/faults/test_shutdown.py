"""SIGTERM ends a server in order and in time, and nothing outlives it."""

import os
import queue
import signal
import time
from pathlib import Path

import grpc
import pytest

from tests.faults import outages
from tests.faults.calls import health, soloist
from tests.harness import free_port, wait_until
from tests.server.calls import refused, register

# Seconds. A server waits for up to 60% of it, and the rest must do for a busy machine to end the process.
GRACE = 7


def house_bots(server):
    return [line["pid"] for line in server.log() if line["event"] == "house bot started"]


def gone(pid):
    try:
        return "zombie" in Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return True


def stops_within(server, seconds):
    started = time.monotonic()
    assert server.stop() == 0
    assert time.monotonic() - started < seconds


def test_sigterm_fails_readiness_then_serves_on_and_then_tells_streams_to_retry(start_server):
    probes = f"127.0.0.1:{free_port()}"
    server = start_server("--drain-delay", 3, "--health-listen", probes, "--bots", "random")
    [bot] = wait_until(lambda: house_bots(server))
    with soloist(server.address) as player:
        match_id = player.create()
        stream = player.watch(match_id)
        next(stream)
        server.process.terminate()
        wait_until(lambda: health(server.address) == "NOT_SERVING")
        assert (health(probes), health(probes, "liveness")) == ("NOT_SERVING", "SERVING")
        player.play(match_id, 1)
        events = []
        with pytest.raises(grpc.RpcError) as ending:
            for response in stream:
                events += [update.event.WhichOneof("kind") for update in response.updates]
    assert "move_played" in events
    assert ending.value.code() is grpc.StatusCode.UNAVAILABLE
    assert dict(ending.value.trailing_metadata())["scopa-reason"] == "DRAINING"
    assert server.process.wait(30) == 0
    assert gone(bot)
    assert not Path(f"{server.database}-wal").exists()  # so that the one file is the whole database


def test_a_client_that_does_not_read_and_a_bot_that_hangs_cannot_outlast_the_grace(start_server):
    server = start_server("--grace", GRACE, "--bots", "random")
    [bot] = wait_until(lambda: house_bots(server))
    small_window = ("grpc.http2.bdp_probe", 0), ("grpc.http2.lookahead_bytes", 64)
    with soloist(server.address, *small_window) as player:
        match_id = player.create()
        unread = player.watch(match_id)
        wait_until(lambda: server.metrics()['scopa_open_streams{method="WatchMatch"}'])
        player.play(match_id, 30)
        os.kill(bot, signal.SIGSTOP)
        stops_within(server, GRACE)
        with pytest.raises(grpc.RpcError) as ending:
            list(unread)
    assert ending.value.code() is grpc.StatusCode.UNAVAILABLE
    assert gone(bot)


def test_a_frozen_database_cannot_outlast_the_grace(start_server, postgres):
    server = start_server("--grace", GRACE, database=postgres.new_database())
    with soloist(server.address) as player:
        move = player.next_move(player.create())
        with outages.frozen(postgres, server.database):
            answer = player.stub.MakeMove.future(move, **player.options)
            health(server.address)  # gives the move time to arrive
            stops_within(server, GRACE)
        assert answer.code() is grpc.StatusCode.UNAVAILABLE


def test_house_bots_come_back_when_killed_and_end_when_the_server_is(start_server):
    server = start_server("--bots", "random")
    [first] = wait_until(lambda: house_bots(server))
    os.kill(first, signal.SIGKILL)
    [second] = wait_until(lambda: house_bots(server)[1:])
    server.kill()
    wait_until(lambda: gone(second))


def test_a_play_stream_that_has_not_spoken_yet_is_told_of_the_shutdown(start_server):
    server, requests = start_server(), queue.SimpleQueue()
    call = register(server).send("Play", iter(requests.get, None))
    wait_until(lambda: server.metrics()['scopa_open_streams{method="Play"}'])
    assert server.stop() == 0
    with refused("DRAINING"):
        next(call)
    requests.put(None)
