"""Memory against players and against matches played, and time against matches stored."""

import contextlib
import resource
import sqlite3
import statistics
import time
from functools import partial

from tests.benchmarks import rig
from tests.server.calls import register


def _until_matches(load, count):
    deadline = time.monotonic() + 3600
    while rig.counts(load)["matches"] < count:
        assert time.monotonic() < deadline
        time.sleep(0.5)


def connected(database=None, postmaster=None, transport="grpc"):
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    flags = "--max-registrations-per-minute", 100_000
    with rig.scopa_server(*flags, database=database, http=transport != "grpc") as server:
        empty = rig.resident_mib(server)
        with rig.scopa_load("parked", 5000, server, transport=transport) as load:
            _until_matches(load, 5000)
            time.sleep(5)  # until the work of the last moves is done
            idle, metrics = rig.cores_used([server.process.pid], 20), server.metrics()
            figures = {
                "players": round(metrics['scopa_open_streams{method="Play"}']),
                "matches": round(metrics["scopa_live_matches"]),
                "mib": round(rig.resident_mib(server)),
                "mib_when_empty": round(empty),
                "cores_when_idle": round(idle, 2),
            }
            if postmaster:
                figures["database_cores_when_idle"] = round(rig.cores_used([postmaster], 20), 2)
    return {"connected": figures}


def connected_by_websocket():
    return {"connected_by_websocket": connected(transport="websocket")["connected"]}


def connected_on_postgres():
    with rig.postgres() as (cluster, postmaster):
        return {"connected_on_postgres": connected(cluster.new_database(), postmaster)["connected"]}


def growth():
    with rig.scopa_server() as server, rig.scopa_load("multiplexed", 200, server) as load:
        figures = {}
        for count in (5000, 50_000):
            _until_matches(load, count)
            figures[f"mib_at_{count}"] = round(rig.anonymous_mib(server), 1)
        stored_bytes = sum(each.stat().st_size for each in server.log_path.parent.glob("*.db*"))
    figures["percent"] = round(100 * (figures["mib_at_50000"] / figures["mib_at_5000"] - 1), 1)
    return {"growth": figures | {"stored_bytes_per_match": stored_bytes // 50_000}}


def _copy_matches(path, total, player):
    """Fill a database up with copies of its finished matches, logs and all, each with `player` in it."""
    with contextlib.closing(sqlite3.connect(path)) as database, database:
        database.execute("CREATE TEMP TABLE copies (id TEXT PRIMARY KEY, original TEXT)")
        originals = [each for (each,) in database.execute("SELECT id FROM matches WHERE ended_ms")]
        [(present,)] = database.execute("SELECT count(*) FROM matches")
        copies = [(f"{number:020}", originals[number % len(originals)]) for number in range(present, total)]
        database.executemany("INSERT INTO copies VALUES (?, ?)", copies)
        for table, key in [("matches", "id"), ("seats", "match_id"), ("commands", "match_id")]:
            _, *rest = (f"{table}.{row[1]}" for row in database.execute(f"PRAGMA table_info({table})"))
            source = f"copies CROSS JOIN {table} ON {table}.{key} = original"
            database.execute(f"INSERT INTO {table} SELECT copies.id, {', '.join(rest)} FROM {source}")
        database.execute("INSERT INTO seats SELECT id, ?, 1, 3 FROM copies", [player])


def _median_ms(action, times):
    seconds = []
    for _ in range(times):
        start = time.perf_counter()
        action()
        seconds.append(time.perf_counter() - start)
    return round(1000 * statistics.median(seconds), 1)


def stored():
    results = {}
    for total in (10_000, 100_000):
        with rig.scopa_server() as server:
            player = register(server)
            with rig.scopa_load("multiplexed", 20, server) as load:
                _until_matches(load, 100)
            server.stop()
            _copy_matches(server.database, total, player.name)
            start_ups = []
            for _ in range(5):
                start_ups.append(_median_ms(server.start, 1))
                server.stop()
            server.start()
            player = player.on(server)
            results[f"with_{total}_stored_ms"] = {
                "start_up": statistics.median(start_ups),
                "list_all": _median_ms(player.ListMatches, 51),
                "list_mine": _median_ms(partial(player.ListMatches, mine=True), 51),
                "list_mine_unfinished": _median_ms(
                    partial(player.ListMatches, mine=True, statuses=[1, 2]), 51
                ),
            }
    return results
