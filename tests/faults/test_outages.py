"""A server whose database is full or gone says so, loses nothing, and comes back by itself."""

import shutil
import time

import grpc
import pytest

from scopa.client import connect
from tests.faults import outages
from tests.faults.calls import health, soloist
from tests.faults.checker import sql
from tests.harness import eventually, wait_until


@pytest.fixture
def disk():
    with outages.small_disk() as path:
        yield path


def test_a_full_disk_under_sqlite(disk, start_server, tmp_path):
    server = start_server(database=(disk or tmp_path) / "scopa.db")
    ride_out(server, outages.filled(disk) if disk else outages.files_cannot_grow(server))


def test_a_full_disk_under_postgresql(disk, postgres, start_server):
    """Here some writes go on working: those that fit in a page that exists already."""
    if disk is None:
        pytest.skip("mounting a small file system needs root")
    shutil.chown(disk, postgres.directory.owner())
    (disk / "tables").mkdir()
    shutil.chown(disk / "tables", postgres.directory.owner())
    database = postgres.new_database()
    with pytest.importorskip("psycopg").connect(database, autocommit=True) as admin:
        admin.execute(f"CREATE TABLESPACE small LOCATION '{disk}/tables'")
        server = start_server(database=f"{database}?options=-cdefault_tablespace%3Dsmall")
        try:
            ride_out(server, outages.filled(disk))
        finally:
            server.kill()
            admin.execute("DROP SCHEMA public CASCADE")
            admin.execute("DROP TABLESPACE small")


def test_a_postgresql_that_is_down(postgres, start_server):
    ride_out(start_server(database=postgres.new_database()), outages.stopped(postgres))


def test_a_postgresql_that_is_frozen(postgres, start_server):
    server = start_server(database=postgres.new_database())
    ride_out(server, outages.frozen(postgres, server.database))


def ride_out(server, outage):
    with soloist(server.address) as player:
        busy = player.create(rules={"target": 100})
        timed = player.create(time_control={"reserve_ms": 600_000})
        move = player.next_move(busy)
        started = time.monotonic()
        before = player.look(timed).turn_elapsed_ms

        def refused():
            try:
                player.send(move)
            except grpc.RpcError as error:
                assert error.code() is grpc.StatusCode.UNAVAILABLE
                assert dict(error.trailing_metadata())["scopa-reason"] == "STORE_UNAVAILABLE"
                return True

        with outage:
            failed = time.monotonic()
            while not refused():  # the last bytes of a disk still hold a few moves
                move, failed = player.next_move(busy), time.monotonic()
            while time.monotonic() < failed + 2.5:
                assert refused()
                time.sleep(0.1)
            wait_until(lambda: health(server.address) == "NOT_SERVING")
            assert health(server.address, "liveness") == "SERVING"
            assert server.metrics()["scopa_store_up"] == 0
            down = time.monotonic() - failed

        wait_until(lambda: health(server.address) == "SERVING")
        charged = (player.look(timed).turn_elapsed_ms - before) / 1000
        assert charged <= time.monotonic() - started - down + 0.5
        assert player.send(move) == player.send(move)
        assert player.look(busy).view.turn == move.turn + 1
    assert sql(server.database, "SELECT count(*) FROM commands WHERE kind = 'move'") == [(move.turn,)]
    events = [line["event"] for line in server.log() if line["level"] == "error"]
    assert set(events) == {"database unavailable"}


async def test_a_play_stream_backs_off_while_its_move_cannot_be_written(start_server):
    server = start_server()
    async with connect(server.address) as client:
        await client.register("ann")
        match, _, view, *_ = await client.create_match("ann")
        async with client.play() as session:
            with outages.files_cannot_grow(server):
                started = time.monotonic()
                answer = session.make_move(match.id, view.turn, view.legal_moves[0])
                failures = 'scopa_rpcs_total{code="UNAVAILABLE",method="Play"}'
                await eventually(lambda: server.metrics().get(failures, 0) >= 6)
                assert time.monotonic() - started > 0.7  # five delays that double from 25 ms at the least
                assert not answer.done()
            await answer
        assert (await client.get_match(match.id)).view.turn == 2
