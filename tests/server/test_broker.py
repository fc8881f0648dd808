"""Replicas on a real NATS server. Those in the test's own process never poll, and need the broker."""

import asyncio
import contextlib
import signal
import sys
from functools import partial
from typing import NamedTuple

import nats
import psycopg
import pytest
from prometheus_client import REGISTRY

from scopa.engine import PRESETS
from scopa.server.broker import addresses, connection
from scopa.server.broker.messages import Messages
from scopa.server.core import Core
from scopa.server.errors import StartupError
from scopa.server.matches import decisions
from scopa.server.setting_types import SettingsError
from scopa.server.settings import Settings
from scopa.server.store import StoreError, codec, players
from scopa.server.store.notifications import Changed, Moved, Topic
from tests.deploy.programs import output_of
from tests.faults.checker import sql
from tests.faults.nats import Nats
from tests.harness import eventually, wait_until
from tests.server.calls import PlayStream, Table, register
from tests.server.in_process import running_core, start


class Pair(NamedTuple):
    west: Core
    east: Core
    database: str


@pytest.fixture
def broker(tmp_path):
    with Nats(tmp_path) as started:
        yield started


@contextlib.asynccontextmanager
async def replicas(database, url, count=2):
    async with contextlib.AsyncExitStack() as stack:
        cores = [await stack.enter_async_context(running_core(database)) for _ in range(count)]
        for core in cores:
            await core.replicas.use_broker(url)
            running = asyncio.create_task(core.replicas.run())
            stack.push_async_callback(asyncio.wait, [running])
            stack.callback(running.cancel)
        await eventually(lambda: all(core.replicas.broker_key for core in cores))
        await eventually(partial(know_each_other, cores))
        yield cores


async def know_each_other(cores):
    for core in cores:
        await core.clock.tick(broker_key=core.replicas.broker_key)
        core.replicas.on_tick()
    return all(len(core.clock.broker_keys) == len(cores) for core in cores)


@pytest.fixture
async def pair(postgres, broker):
    database = postgres.new_database()
    async with replicas(database, broker.url) as cores:
        yield Pair(*cores, database)


async def load(core, match_id):
    """Gives the match once the replica has subscribed to it, and has read what it may have missed."""
    before = reads_of(core)
    loaded = (await core.committer.submit("a", match_id)).loaded
    await eventually(lambda: "poll" in before)
    return loaded


async def shared_match(pair):
    match_id = (await start(pair.west)).id
    return await load(pair.west, match_id), await load(pair.east, match_id)


def reads_of(core):
    """The names of the queries that the replica finishes from now on."""
    names, read = [], core.database.read

    async def counted(work, *args):
        result = await read(work, *args)
        names.append(work.__name__)
        return result

    core.database.read = counted
    return names


async def move(core, loaded):
    state = loaded.state
    decide = partial(decisions.move, state.players[0], state.turn, state.match.legal_moves[0])
    await core.committer.submit("a", loaded.id, decide)


def counter(name):
    return REGISTRY.get_sample_value(f"scopa_broker_{name}_total")


@contextlib.asynccontextmanager
async def tapped(broker):
    """Gives another client of the broker, and all the messages that pass."""
    client, seen = await nats.connect(broker.url, no_echo=True, allow_reconnect=False), []

    async def note(message):
        seen.append(message)

    await client.subscribe(">", cb=note)
    await client.flush()
    yield client, seen
    await client.close()


async def test_a_whole_match_passes_between_replicas_with_no_read_and_no_notify(pair):
    west, east = await shared_match(pair)
    reads = reads_of(pair.west), reads_of(pair.east)
    with psycopg.connect(pair.database, autocommit=True) as listener:
        listener.execute("LISTEN scopa")
        while not west.state.outcome:
            await move(*((pair.west, west) if len(west.log) % 3 else (pair.east, east)))
            async with asyncio.timeout(30):
                while west.log != east.log:
                    await asyncio.sleep(0.001)
        assert list(listener.notifies(timeout=0.05)) == []
    assert reads == ([], []) and east.state.outcome == west.state.outcome
    assert not pair.east.committer.cache.get(west.id)


async def test_a_replica_hears_only_of_what_it_serves(pair, broker, monkeypatch):
    def east():
        return max(broker.connections(), key=lambda each: each["subscriptions"] == 1)

    other = await load(pair.west, (await start(pair.west, "b")).id)
    ours, theirs = await shared_match(pair)
    received = east()["out_msgs"]
    for _ in range(5):
        await move(pair.west, other)
    await move(pair.west, ours)
    await eventually(lambda: theirs.log == ours.log)
    assert east()["out_msgs"] == received + 1

    pair.east.committer.cache.remove(theirs.id)
    monkeypatch.setattr("scopa.server.matches.replicas._POLL_PERIOD", 0)
    await pair.east.replicas.poll()
    await eventually(lambda: sorted(each["subscriptions"] for each in broker.connections()) == [0, 2])


class Sink(list):
    closed, send = False, list.append

    async def drained(self):
        pass


async def test_a_new_match_and_presence_reach_a_players_replica_and_the_broker_learns_nothing(pair, broker):
    west, east, _ = pair
    for name in ("annamaria", "bruno"):
        await west.database.write(players.add, players.Player(name, name, "salt"))
    reads = reads_of(east)
    feed = east.feeds.open("annamaria", Sink(), all_rules=True)
    await eventually(lambda: reads)
    async with tapped(broker) as (_, seen):
        spec = west.lobby.new_spec(PRESETS["family"], ["annamaria", "bruno"], None)
        await west.lobby.start("admin", None, spec)
        await eventually(lambda: feed.sink and reads.count("poll") == 2)

        await east.presence.update()
        reads.clear()
        sql(pair.database, "UPDATE presence SET due_at = 0 WHERE player = 'bruno'")
        received = counter("received")
        await west.clock.tick(broker_key=west.replicas.broker_key)
        await west.presence.update()
        await eventually(lambda: counter("received") > received)
        await east.presence.update()
        assert east.committer.cache.get(spec.id).away_seats == [1]
        assert reads == ["away_among", "unfinished"]
    traffic = b"".join(each.subject.encode() + each.data for each in seen)
    assert seen and not [each for each in ("annamaria", spec.id, spec.seed.hex()) if each.encode() in traffic]
    east.feeds.close(feed)


async def test_late_doubled_damaged_and_misaddressed_messages_change_nothing(pair, broker):
    ours, theirs = await shared_match(pair)
    twin = await load(pair.east, (await start(pair.west, "b")).id)
    async with tapped(broker) as (client, seen):
        await move(pair.west, await load(pair.west, twin.id))
        for _ in range(4):
            await move(pair.west, ours)
        await eventually(lambda: len(seen) >= 5 and theirs.log == ours.log)
        elsewhere, *moves = seen[-5:]
        genuine = [each.data for each in reversed(moves)]
        damaged = [b"", b"{}", genuine[0][:10], genuine[0][:-1], genuine[0][:-1] + b"??", elsewhere.data]
        received, untrusted = counter("received"), counter("untrusted")
        for data in (*genuine, *damaged):
            await client.publish(moves[0].subject, data)
        await eventually(lambda: counter("received") == received + 2 * len(genuine + damaged))
    assert counter("untrusted") == untrusted + 2 * len(damaged)
    await move(pair.east, theirs)
    await eventually(lambda: theirs.log == ours.log)
    assert sql(pair.database, f"SELECT count(*) FROM commands WHERE match_id = '{ours.id}'") == [(6,)]


async def test_a_lost_message_is_made_up_for_by_the_next(pair):
    ours, theirs = await shared_match(pair)
    entry = ours.log[-1].at, "move", ours.state.to_move, ours.state.match.legal_moves[0].notation, 0
    sql(pair.database, f"INSERT INTO commands VALUES {(ours.id, 1, *entry)}")
    await pair.west.committer.submit("a", ours.id)
    await move(pair.west, ours)
    await eventually(lambda: len(theirs.log) == 3)
    assert theirs.log == ours.log


async def test_a_move_that_follows_another_history_is_not_applied(pair):
    _, theirs = await shared_match(pair)
    at, *rest = codec.encode_entry(theirs.log[-1])
    entry = at, "move", theirs.state.to_move, theirs.state.match.legal_moves[0].notation, 0
    pair.east.committer.take_move(Moved(theirs.id, 1, entry, (at + 1, *rest)))
    await pair.east.committer.submit("a", theirs.id)
    assert len(theirs.log) == 1


async def test_nothing_is_appended_after_a_received_move_that_the_database_has_lost(pair):
    ours, theirs = await shared_match(pair)
    await move(pair.west, ours)
    await eventually(lambda: theirs.log == ours.log)
    sql(pair.database, "DELETE FROM commands WHERE position = 1")
    with pytest.raises(StoreError) as caught:
        await move(pair.east, theirs)
    assert "lost recent moves" in caught.value.cause
    assert sql(pair.database, "SELECT position FROM commands") == [(0,)]


async def test_a_replica_of_a_copy_of_the_database_is_not_believed(postgres, broker):
    database = postgres.new_database()
    async with running_core(database) as core:
        match_id = (await start(core)).id
    name = database.rpartition("/")[2]
    with psycopg.connect(database.removesuffix(name) + "postgres", autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}_copy TEMPLATE {name}")
    async with (
        replicas(database, broker.url, 1) as [real],
        replicas(f"{database}_copy", broker.url, 1) as [copy],
    ):
        loaded, untrusted = await load(real, match_id), counter("untrusted")
        await move(copy, await load(copy, match_id))
        await eventually(lambda: counter("untrusted") > untrusted)
        assert len((await real.committer.submit("a", match_id)).loaded.log) == len(loaded.log) == 1


def test_a_message_is_not_believed_after_ten_seconds():
    now = [0]
    messages, topic = Messages("deployment", "ab" * 6, lambda: now[0]), Topic("player", "anna")
    messages.keys = {"ab" * 6: messages.key}
    _, sent = messages.encode(Changed("match", ("anna",)))
    assert messages.decode(topic, *sent) == Changed("match", ("anna",))
    now[0] = 10_001
    assert messages.decode(topic, *sent) is None


@pytest.mark.parametrize("fault", ["killed", "frozen"])
async def test_moves_go_on_without_the_broker_and_are_read_when_it_is_back(pair, broker, fault, monkeypatch):
    ours, theirs = await shared_match(pair)
    monkeypatch.setattr(connection, "_TIMEOUT", 0.5)
    if fault == "killed":
        broker.kill()
    else:
        broker.process.send_signal(signal.SIGSTOP)
        flood = [Changed("x", ("y",) * 10)] * 100_000  # far more than any buffer takes
        await pair.west.database.write(lambda tx: tx.notify(flood))
    await eventually(lambda: pair.west.replicas.broker_key == pair.east.replicas.broker_key == "")
    for _ in range(3):
        await move(pair.west, ours)
    assert len(theirs.log) == 1
    broker.start() if fault == "killed" else broker.process.send_signal(signal.SIGCONT)
    await eventually(lambda: theirs.log == ours.log and pair.west.replicas.broker_key)
    await move(pair.west, ours)
    await eventually(lambda: theirs.log == ours.log)


async def test_replicas_poll_sooner_only_while_some_cannot_hear_the_others(pair, monkeypatch):
    monkeypatch.setattr("scopa.server.matches.replicas._POLL_PERIOD", 3600)
    ours, theirs = await shared_match(pair)
    reads = reads_of(pair.east)
    await pair.east.replicas.poll()
    assert reads == []
    async with running_core(pair.database) as without_broker:
        await move(without_broker, ours)
        for core in (without_broker, pair.east):
            await core.clock.tick(broker_key=core.replicas.broker_key)
        await pair.east.replicas.poll()
        await eventually(lambda: len(theirs.log) == 2)


async def test_another_server_of_the_list_takes_over(postgres, broker, tmp_path):
    with Nats(tmp_path) as spare:
        async with replicas(postgres.new_database(), f"{broker.url}, {spare.url}", 1):
            used, other = (broker, spare) if broker.connections() else (spare, broker)
            used.kill()
            await eventually(other.connections)


def test_replicas_play_without_a_broker_at_the_start_or_beside_one_that_has_none(
    start_server, postgres, tmp_path
):
    cert, key = tmp_path / "cert.pem", tmp_path / "key.pem"
    names = "-subj", "/CN=nats", "-addext", "subjectAltName=IP:127.0.0.1"
    output_of(
        "openssl", "req", "-x509", "-nodes", "-newkey", "rsa:2048", *names, "-out", cert, "-keyout", key
    )
    broker = Nats(
        tmp_path, "--user", "scopa", "--pass", "se,cr@t", "--tls", "--tlscert", cert, "--tlskey", key
    )
    env = {"SCOPA_BROKER": f"tls://scopa:se%2Ccr%40t@{broker.address}", "SSL_CERT_FILE": str(cert)}
    database = postgres.new_database()
    servers = start_server(database=database, env=env), start_server(database=database)

    def play():
        table = Table(*map(register, servers))
        with PlayStream(table.players[0]) as west, PlayStream(table.players[1]) as east:
            table.play(2)
            for stream in (west, east):
                stream.until(lambda s=stream: 2 in [each.event.move_played.turn for each in s.updates])

    play()
    assert [each.metrics()["scopa_broker_down"] for each in servers] == [1, 0]
    with broker:
        wait_until(lambda: not servers[0].metrics()["scopa_broker_down"])
        play()
        assert broker.connections()[0]["tls_version"]
    events = [line["event"] for line in servers[0].log() if "broker" in line["event"]]
    assert events[:2] == ["broker unavailable", "broker connected"]
    assert not [each for each in ("se,cr", "se%2C") if each in servers[0].log_path.read_text()]


async def test_a_wrong_password_is_named_in_the_log_even_after_another_cause(postgres, tmp_path, capsys):
    with Nats(tmp_path, "--auth", "right") as broker:
        broker.kill()
        async with running_core(postgres.new_database()) as core:
            await core.replicas.use_broker(f"nats://wrong@{broker.address}")
            running = asyncio.create_task(core.replicas.run())
            await eventually(lambda: "broker unavailable" in "".join(capsys.readouterr()))
            await asyncio.to_thread(broker.start)
            await eventually(lambda: "authorization violation" in "".join(capsys.readouterr()).lower())
            running.cancel()
            await asyncio.wait([running])


async def test_a_lost_connection_with_unsent_messages_closes_and_leaves_no_task(tmp_path):
    with Nats(tmp_path) as broker:
        before, client = asyncio.all_tasks(), connection._Client()
        await client.connect(broker.url, allow_reconnect=False)
        await client.subscribe("subject", cb=partial(asyncio.sleep, 0))
        await client.publish("other", b"unsent")
        client._transport._io_writer.transport.abort()
        await client.close()
        await eventually(lambda: asyncio.all_tasks() <= before)


def test_urls_are_read_with_their_credentials_apart():
    parsed = addresses.parse("nats://a, tls://u:p%40@[::1]:5/,nats://token@b:6")
    assert [(each.url, each.credentials) for each in parsed] == [
        ("nats://a:4222", {}),
        ("tls://[::1]:5", {"user": "u", "password": "p@"}),
        ("nats://b:6", {"token": "token"}),
    ]


@pytest.mark.parametrize(
    "url",
    [
        "host:4222",
        "redis://h",
        "nats://",
        "nats://u:secret@h:port",
        "nats://u:secret/@h",
        "nats://h,",
        "nats://h:0",
    ],
)
def test_a_bad_url_is_refused_and_not_quoted(url):
    with pytest.raises(
        SettingsError, match=r"--broker: (URL 2 of 2 is wrong: )?write nats://HOST:PORT"
    ) as caught:
        Settings(broker=url, database="postgresql:///scopa")
    assert "secret" not in str(caught.value)


def test_a_broker_needs_postgresql():
    with pytest.raises(SettingsError, match="--broker is for replicas"):
        Settings(broker="nats://127.0.0.1")


async def test_a_missing_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.delitem(sys.modules, connection.__name__)
    monkeypatch.setitem(sys.modules, "nats.aio.client", None)
    async with running_core(str(tmp_path / "scopa.db")) as core:
        with pytest.raises(StartupError, match=r"pip install -e '\.\[nats\]'"):
            await core.replicas.use_broker("nats://127.0.0.1")
