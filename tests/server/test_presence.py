"""Who is away, and who gets seated. Each wait for the grace period serves as many checks as it can."""

import asyncio
import time
from types import SimpleNamespace

import pytest

from scopa.client import Presence, Snapshot, connect
from scopa.server.matches.presence import PERIOD
from scopa.server.store import open_database
from scopa.server.store import presence as stored
from scopa.v1 import match_pb2
from tests.faults.relay import Relay
from tests.harness import eventually, wait_until
from tests.server.calls import PlayStream, Table, refused, register


def away_seats(stream):
    return [list(update.presence.away_seats) for update in stream.updates if update.HasField("presence")]


def queue(player, clock):
    return player.FindMatch(time_control={"reserve_ms": clock}).snapshot.match


@pytest.mark.every_transport("connect-json")
def test_the_table_is_told_who_goes_and_comes_back_outside_the_numbering(table, anna, bruno):
    with PlayStream(anna) as stream:
        before = anna.snapshot(table.id).sequence
        for _ in range(20):  # reconnecting in a loop is no news
            with PlayStream(bruno):
                pass
        stream.until(lambda: away_seats(stream))
        assert anna.snapshot(table.id).away_seats == [1]
        with PlayStream(anna, resume=[{"match_id": table.id, "after_sequence": before}]) as resumed:
            resumed.until(lambda: away_seats(resumed) == [[1]])
        bruno.ListMatches(mine=True)
        stream.until(lambda: len(away_seats(stream)) == 2)
        assert away_seats(stream) == [[1], []]
        assert anna.snapshot(table.id).sequence == before


async def test_the_sdk_gives_presence_only_to_those_who_ask(server, table, anna, bruno):
    async def collect(updates, into):
        async for update in updates:
            into.append(update.event)

    asked, played, plain = [], [], []
    async with connect(server.address, token=anna.token) as client, client.play(presence=True) as session:
        streams = (
            (client.watch(table.id, presence=True), asked),
            (session, played),
            (client.watch(table.id), plain),
        )
        tasks = [asyncio.create_task(collect(*each)) for each in streams]
        watching = bruno.WatchMatch(match_id=table.id)
        await asyncio.to_thread(next, watching)
        watching.cancel()
        await eventually(lambda: Presence((1,)) in asked and Presence((1,)) in played)
        assert (await client.get_match(table.id)).away_seats == (1,)
        assert list(map(type, plain)) == [Snapshot]
        for task in tasks:
            task.cancel()


@pytest.mark.every_transport("connect-json")
def test_only_a_player_who_lost_a_stream_and_stayed_away_loses_their_place(server, admin):
    gone, host, poller, silent, revoked, newcomer = (register(server) for _ in range(6))
    with PlayStream(gone), PlayStream(host), PlayStream(poller):
        waiting = [queue(each, 81_000 + n) for n, each in enumerate((gone, poller, silent, revoked))]
        challenge = host.CreateMatch(invitees=[newcomer.name]).snapshot.match
    admin.RevokeTokens(name=revoked.name)
    poller.GetMatch(match_id=waiting[1].id)
    found = [queue(newcomer, 81_000 + n) for n in range(4)]
    assert [mine.id == theirs.id for mine, theirs in zip(found, waiting, strict=True)] == [
        False,
        True,
        True,
        False,
    ]
    with refused("MATCH_FULL"):  # somebody who is not invited changes nothing
        poller.JoinMatch(match_id=challenge.id)
    with refused("MATCH_OVER", "went away while waiting"):
        newcomer.JoinMatch(match_id=challenge.id)
    assert gone.snapshot(waiting[0].id).match.outcome.termination == match_pb2.TERMINATION_CANCELLED


@pytest.mark.every_transport("connect")
def test_a_player_who_comes_back_before_anyone_else_keeps_their_place(server, anna, bruno, anyone):
    with PlayStream(anna):
        waiting = queue(anna, 82_000)
    wait_until(lambda: anyone.snapshot(waiting.id).away_seats)
    assert queue(anna, 82_000).id == queue(bruno, 82_000).id == waiting.id


async def test_silence_counts_only_where_the_policy_limits_it(database):
    def marks(tx):
        for name in "abc":
            tx.execute("INSERT INTO players (name_key, name, salt, house) VALUES (?, ?, '', 0)", name, name)
            tx.execute("INSERT INTO seats VALUES ('m', ?, 1, 1)", name)
        stored.mark_called(tx, {"a": 0}, None)
        stored.mark_called(tx, {"b": 0, "c": 0, "deleted": 0}, 1000)
        stored.mark_called(tx, {"c": 900}, 1000)
        stored.settle(tx, 1500)
        away = stored.all_away(tx)
        stored.mark_called(tx, {"b": 1600}, 1000)
        back = stored.changes(tx, 0)
        tx.execute("DELETE FROM seats")
        for now in (10_000, 100_000):
            stored.settle(tx, now)
        return away, back, tx.execute("SELECT * FROM presence")

    opened = open_database(database)
    try:
        assert await opened.write(marks) == (["b"], {"b": False}, [])
    finally:
        opened.close()


async def test_a_seated_player_is_away_only_if_they_neither_connect_nor_call(database):
    names = ["absent", "calls", "connected", "connects", "left"]

    def marks(tx):
        for name in names:
            tx.execute("INSERT INTO players (name_key, name, salt, house) VALUES (?, ?, '', 0)", name, name)
        stored.connect(tx, "west", {"connected": 0})
        stored.mark_lost(tx, {"left": 0}, 100)
        stored.settle(tx, 100)  # between two matches, so not away
        for name in names:
            tx.execute("INSERT INTO seats VALUES ('m', ?, 1, 1)", name)
        stored.mark_expected(tx, names, 1000)
        stored.mark_called(tx, {"calls": 500}, None)
        stored.connect(tx, "west", {"connects": 500})
        stored.settle(tx, 999)
        early = stored.all_away(tx)
        stored.settle(tx, 1000)
        stored.mark_expected(tx, names, 5000)  # a second match does not bring anyone back
        return early, sorted(stored.all_away(tx))

    opened = open_database(database)
    try:
        assert await opened.write(marks) == ([], ["absent", "left"])
    finally:
        opened.close()


@pytest.mark.slow
@pytest.mark.one_transport
def test_the_table_is_told_of_a_seated_player_who_never_arrives(server, admin, anna, bruno):
    waiting = queue(bruno, 83_000)
    with PlayStream(anna) as stream:
        time.sleep(2 * PERIOD)  # so that bruno's call is stored before he is seated
        match = admin.StartMatch(players=[anna.name, bruno.name]).match
        wait_until(lambda: anna.snapshot(match.id).away_seats == [1], timeout=30)
        assert queue(register(server), 83_000).id == waiting.id  # he only polls there, and keeps that seat
        bruno.GetCaller()
        stream.until(lambda: away_seats(stream) == [[1], []])


@pytest.mark.slow
def test_a_silent_cut_and_a_killed_replica_are_noticed_on_another_replica(postgres, start_server):
    url = postgres.new_database()
    west, east = (start_server("--keepalive", 1, database=url) for _ in range(2))
    anna, bruno, carla = register(west), register(east), register(west)
    Table(anna, bruno)
    with Relay(int(east.address.rpartition(":")[2])) as relay, PlayStream(anna) as stream:

        def told(count):
            started = time.monotonic()
            stream.until(lambda: len(away_seats(stream)) == count)
            print(f"change {count} took {time.monotonic() - started:.1f} s")

        with PlayStream(bruno.on(SimpleNamespace(address=f"127.0.0.1:{relay.port}"))):
            relay.cut_silently()
            told(1)
        with PlayStream(bruno):
            waiting = queue(bruno, 1_000_000)
            told(2)
            east.kill()
            told(3)
        assert away_seats(stream) == [[1], [], [1]]
    assert queue(carla, 1_000_000).id != waiting.id
