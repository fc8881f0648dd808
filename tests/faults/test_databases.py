"""What the store assumes of PostgreSQL, PgBouncer and SQLite, tested against the real programs."""

import asyncio
import contextlib
import itertools
import json
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import psycopg
import pytest

from scopa.client import connect
from scopa.server.errors import StartupError
from scopa.server.matches.steps import write_moves
from scopa.server.store import QueryError, StoreError, clock, open_database, schema
from scopa.server.store.notifications import Changed, Moved
from scopa.server.store.postgres.connection import Connection, Link
from tests.faults import outages
from tests.faults.checker import sql
from tests.faults.pooler import PgBouncer
from tests.faults.relay import Relay
from tests.faults.standby import PrimaryAndStandby
from tests.harness import eventually

COLUMNS = "name TEXT", "number INTEGER"


@contextlib.asynccontextmanager
async def listening(location):
    """Gives an open database with a table `things`, and a list of the notifications that it receives."""
    with contextlib.closing(open_database(location)) as store:
        create = "CREATE TABLE IF NOT EXISTS things (name TEXT PRIMARY KEY, number INTEGER NOT NULL)"
        await store.write(run, create)
        task = asyncio.create_task(store.listen((received := []).append))
        try:
            yield store, received
        finally:
            task.cancel()
            await asyncio.wait([task])


def run(tx, statement, *params):
    return tx.execute(statement, *params)


def insert(tx, *rows):
    return tx.insert_new("things", COLUMNS, rows)


async def until_received(sender, received, line):
    """Notifications are lost until the receiver listens, so this repeats one."""

    async def arrived():
        await sender.write(lambda tx: tx.notify([Changed(line)]))
        return Changed(line) in received

    await eventually(arrived)


async def succeeds(transaction):
    with contextlib.suppress(StoreError):
        return await transaction


@pytest.mark.parametrize(
    "mistake",
    [
        lambda tx: tx.execute("SELEKT 1"),
        lambda tx: tx.execute("SELECT colour FROM things"),
        lambda tx: tx.execute("SELECT ?, ?", 1),
        lambda tx: tx.execute("INSERT INTO things VALUES ('twice', 1), ('twice', 2)"),
        lambda tx: tx.execute(f"SELECT * FROM {tx.rows('name TEXT')}", "not JSON"),
        lambda tx: insert(tx, ("no number", None)),
    ],
)
async def test_a_refused_statement_is_no_outage(mistake, database):
    async with listening(database) as (store, _):
        with pytest.raises(QueryError):
            await store.write(lambda tx: (insert(tx, ("first", 1)), mistake(tx)))
        with pytest.raises(QueryError):
            await store.read(run, "SELECT colour FROM things")
        assert store.failures == 0
        assert await store.read(run, "SELECT * FROM things") == []


@pytest.mark.slow
async def test_sqlite_counts_inserted_rows_while_its_total_of_changes_wraps(tmp_path, monkeypatch):
    monkeypatch.setattr("scopa.server.store.database.TIMEOUT", 150)

    def raise_total(tx):
        """A DELETE without WHERE counts its rows without visiting them, so this takes only seconds."""
        tx.execute("PRAGMA temp.page_size = 65536")
        tx.execute("CREATE TEMP TABLE many (x)")
        tx.execute("PRAGMA temp.secure_delete = OFF")
        tx.execute("INSERT INTO many VALUES (1)")
        for _ in range(20):
            tx.execute("INSERT INTO many SELECT x FROM many")
        while (left := 2**31 - 2 - tx.execute("SELECT total_changes()")[0][0]) > 0:
            tx.execute("SAVEPOINT full")
            tx.execute("DELETE FROM many" if left >= 2**20 else f"DELETE FROM many WHERE rowid <= {left}")
            tx.execute("ROLLBACK TO full")
            tx.execute("RELEASE full")

    async with listening(str(tmp_path / "scopa.db")) as (store, _):
        await store.write(insert, ("c", 0))
        await store.write(raise_total)
        assert await store.write(insert, *((name, 1) for name in "abcde")) == set("abde")


@pytest.mark.parametrize("encoding", ["LATIN1", "SQL_ASCII"])
def test_an_empty_database_that_is_not_utf8_is_refused(encoding, postgres):
    database = postgres.new_database(encoding)
    with pytest.raises(StartupError, match=f"its encoding is {encoding}.*--encoding=UTF8"):
        open_database(database)
    assert sql(database, "SELECT count(*) FROM pg_tables WHERE schemaname = 'public'") == [(0,)]


def in_use(postgres, encoding):
    """A database as version 1.0 would have set it up."""
    database = postgres.new_database(encoding)
    tables = schema.MIGRATIONS[0].format(key='TEXT COLLATE "C"', clustered="")
    sql(database, f"{tables} UPDATE scopa_schema SET version = 1")
    return database


@pytest.mark.parametrize("encoding", ["LATIN1", "SQL_ASCII", "UTF8"])
async def test_a_database_in_use_holds_any_text(encoding, postgres):
    database = in_use(postgres, encoding)
    texts = ["Győző", "Niccolò", "一🂡", "\x7f000151", "\\u0151", json.dumps(["ő"]), "100% 'sì'?"]
    async with listening(database) as (store, _), listening(database) as (_, received):
        assert await store.write(insert, *((text, 0) for text in texts)) == set(texts)
        for text in texts:
            assert await store.read(run, "SELECT name FROM things WHERE name = ?", text) == [(text,)]
            assert await store.write(run, "DELETE FROM things WHERE name = ? RETURNING 1", text) == [(1,)]
        await store.write(insert, ("Niccolò", 0))
        await until_received(store, received, "Győző")
        await store.write(lambda tx: tx.notify(Changed(str(n), ("ő" * 30,)) for n in range(300)))
        await eventually(lambda: len(set(received)) == 301)
    as_utf8 = f"{database}?client_encoding=UTF8"
    assert sql(as_utf8, "SELECT name FROM things") == [("Niccolò",)]  # as version 1.0 stores it


async def test_a_name_that_latin1_lacks_plays_and_survives_a_restart(postgres, start_server):
    server = start_server(database=in_use(postgres, "LATIN1"))
    async with connect(server.address) as client:
        await client.register("Győző")
        match, *_ = await client.create_match("GYŐZŐ")
        await client.resign(match.id, detail="elég ő")
        server.kill()
        server.start()
        match = (await client.get_match(match.id)).match
    assert ([seat.player for seat in match.seats], match.outcome.detail) == (["Győző"] * 2, "elég ő")


@pytest.mark.parametrize("pooled", [False, True])
def test_a_move_a_tick_and_a_query_take_one_round_trip_each_and_notify_one_more(postgres, pooled):
    def trips(work, write=True):
        for _ in range(2):  # the first connects and prepares
            before = relay.round_trips()
            tx.transact(work, write)
        return relay.round_trips() - before

    def move(tx):
        position = next(positions)
        assert write_moves(tx, [Moved("m", position, entry, entry)]) == {"m"}

    database, entry, positions = postgres.new_database(), (0, "move", 0, "7D", 0), itertools.count(1)
    open_database(database).close()
    sql(database, "INSERT INTO commands VALUES ('m', 0, 0, 'open', NULL, '')")
    with contextlib.ExitStack() as stack:
        port = stack.enter_context(PgBouncer(postgres, "transaction")).port if pooled else postgres.port
        relay = stack.enter_context(Relay(port))
        tx = stack.enter_context(contextlib.closing(Connection(Link(relay.url(database)))))
        assert trips(lambda tx: clock.tick(tx, "replica", clock.Replica(), 60_000, False)) == 1
        assert trips(lambda tx: tx.execute("SELECT * FROM commands"), write=False) == 1
        assert trips(move) == 2
        tx.unsent = ()  # as with a broker
        assert trips(move) == 1
        assert tx.unsent == [Moved("m", 4, entry, entry)]
        kept = tx.transact(lambda tx: tx.execute("SELECT name FROM pg_prepared_statements"), write=False)
        assert bool(kept) != pooled


def test_ticks_of_many_replicas_at_once_count_time_once(postgres):
    def ticks(name):
        with contextlib.closing(Connection(Link(database))) as tx:
            tick = partial(
                clock.tick, replica_id=name, replica=clock.Replica(), next_within_ms=60_000, pause=False
            )
            return [tx.transact(tick, write=True).service_ms for _ in range(30)]

    database, offset = postgres.new_database(), "SELECT wall_ms - service_at FROM clock"
    open_database(database).close()
    ticks("first")
    before = sql(database, offset)
    with ThreadPoolExecutor(6) as pool:
        assert all(each == sorted(each) for each in pool.map(ticks, "abcdef"))
    assert sql(database, offset) == before


async def test_what_is_written_stays_out_of_the_postgresql_log(postgres):
    async with listening(postgres.new_database()) as (store, _):
        with pytest.raises(QueryError):
            await store.write(run, "INSERT INTO nowhere VALUES (?)", "a secret seed")
    log = (postgres.directory / "log").read_text()
    assert "INSERT INTO nowhere" in log and "a secret seed" not in log


async def test_a_silent_link_fails_transactions_and_a_slow_statement_does_not(postgres):
    with Relay(postgres.port) as relay:
        async with listening(relay.url(postgres.new_database())) as (store, _):
            await store.write(run, "SELECT pg_sleep(2.6)")
            relay.cut_silently()
            waiting = [store.write(insert, (f"row {number}", number)) for number in range(8)]
            errors = await asyncio.gather(*waiting, return_exceptions=True)
            assert {error.cause for error in errors} == {"no answer in 2 seconds"}
            relay.restore()
            await eventually(lambda: succeeds(store.write(insert, ("afterwards", 1))))
            assert await store.read(run, "SELECT name FROM things") == [("afterwards",)]


async def test_notifications_pass_through_a_session_pooler(postgres):
    with PgBouncer(postgres, "session") as pooler:
        database = pooler.url(postgres.new_database())
        async with listening(database) as (store, _), listening(database) as (_, received):
            await until_received(store, received, "match")


async def test_no_notification_reaches_other_clients_of_a_transaction_pooler(postgres, capsys):
    with PgBouncer(postgres, "transaction") as pooler:
        database, strays = pooler.url(postgres.new_database()), []
        async with listening(database) as (store, _), contextlib.AsyncExitStack() as stack:
            await eventually(lambda: "pooled by transaction" in "".join(capsys.readouterr()))
            others = [stack.enter_context(psycopg.connect(database)) for _ in range(8)]
            for other in others:  # each holds a session in its open transaction, so together they hold all
                other.add_notify_handler(strays.append)
                assert other.execute("SELECT pg_listening_channels()").fetchall() == []
                assert other.execute("SHOW enable_seqscan").fetchall() == [("on",)]
            assert await store.write(lambda tx: (insert(tx, ("a", 1)), tx.notify([Changed("a")]))) == (
                {"a"},
                None,
            )
            for other in others:
                other.commit()
    assert strays == []


@pytest.mark.slow
@pytest.mark.parametrize("old_primary", ["crashed", "frozen", "read-only"])
async def test_a_standby_may_be_listed_first_and_a_failover_is_followed(old_primary, postgres):
    with PrimaryAndStandby() as pair, contextlib.ExitStack() as stack:
        async with listening(pair.url()) as (store, _), listening(pair.url()) as (_, received):
            await store.write(insert, ("before", 1))
            await asyncio.gather(
                *(store.read(run, "SELECT pg_sleep(0.1)") for _ in range(2))
            )  # connects both
            await until_received(store, received, "before")
            old, new = pair.url([pair.primary.port]), pair.url([pair.standby.port])
            if old_primary == "crashed":
                pair.primary.stop("immediate")
            elif old_primary == "frozen":
                stack.enter_context(outages.frozen(pair.primary, old))
            else:
                set_setting(old, "default_transaction_read_only", "on")
            await asyncio.to_thread(pair.promote)
            set_setting(new, "synchronous_standby_names", "")

            await eventually(lambda: succeeds(store.write(insert, ("after", 2))))
            for _ in range(4):
                assert await store.read(run, "SELECT name FROM things ORDER BY number") == [
                    ("before",),
                    ("after",),
                ]
            if old_primary != "read-only":  # which only a replica that writes can notice
                await until_received(store, received, "after")


def set_setting(database, name, value):
    with psycopg.connect(database, autocommit=True) as admin:
        admin.execute(f"ALTER SYSTEM SET {name} = '{value}'")
        admin.execute("SELECT pg_reload_conf()")
