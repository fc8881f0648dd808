"""SQLite files with many long matches, built once and kept in build/.

A server plays a few matches, and their rows are copied under new ids, because playing all would take minutes.
"""

import contextlib
import functools
import hashlib
import shutil
import sqlite3

from tests.benchmarks.caller import LAST_TURN, Caller, PlayStream, run_async
from tests.benchmarks.loads import VETERAN
from tests.benchmarks.rig import BUILD, scratch
from tests.faults.checker import sql
from tests.harness import Server

PLAYED = 10
CLOCKED_PLAYERS = [f"clocked-{number}" for number in range(PLAYED)]
CLOCKED_TURNS = 200


async def play_finished(address, count=PLAYED):
    """Matches to 121 points, of about 1,000 moves each."""
    veteran = await Caller(address).register(VETERAN)
    await veteran.create_matches(count)
    await PlayStream(veteran, LAST_TURN).until(lambda stream: len(stream.ended) == count)


async def play_clocked(address):
    """A match for each of CLOCKED_PLAYERS, stopped after CLOCKED_TURNS, with an hour on each clock."""
    for name in CLOCKED_PLAYERS:
        player = await Caller(address).register(name)
        await player.create_matches(1, time_control={"reserve_ms": 3_600_000})
        await PlayStream(player, CLOCKED_TURNS).until(lambda stream: stream.waiting)


def copy_to(target, play, count):
    """Write a database with at least `count` matches like those of `play`."""
    cached = BUILD / "long-matches" / f"{play.__name__}-{count}-{_schema_hash()}.db"
    if not cached.exists():
        cached.parent.mkdir(exist_ok=True)
        with scratch() as directory:
            server = Server(directory).start()
            try:
                run_async(play(server.address))
            finally:
                server.stop()
            _multiply(server.database, -(-count // PLAYED))
            shutil.move(server.database, cached)
    return shutil.copy(cached, target)


@functools.cache
def _schema_hash():
    """Keeps apart the files of servers whose tables differ."""
    with scratch() as directory:
        server = Server(directory).start()
        server.stop()
        schema = sql(server.database, "SELECT sql FROM sqlite_master ORDER BY name")
    return hashlib.sha256(repr(schema).encode()).hexdigest()[:8]


def _multiply(database, times):
    with contextlib.closing(sqlite3.connect(database)) as connection, connection:
        for table, key in [("matches", "id"), ("seats", "match_id"), ("commands", "match_id")]:
            connection.execute(f"CREATE TEMP TABLE copy AS SELECT * FROM {table}")
            connection.execute(f"DELETE FROM {table}")
            for number in range(times):
                connection.execute(f"UPDATE copy SET {key} = substr({key}, 1, 16) || '{number:04}'")
                connection.execute(f"INSERT INTO {table} SELECT * FROM copy")
            connection.execute("DROP TABLE copy")
