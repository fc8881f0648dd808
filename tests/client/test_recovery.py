"""Whatever happens to the network or the server, code on top sees each event once."""

import asyncio
import random
import shutil
import time
from collections import defaultdict
from pathlib import Path

import pytest

from scopa.client import MatchLost, ScopaError, Snapshot, connect
from scopa.engine import Rules, Termination
from tests.client.support import Network, outcomes, play_out, player
from tests.harness import eventually

SHORT = Rules.of(target=1)


def assert_whole(updates):
    """Each match has one snapshot, and then every event once."""
    by_match = defaultdict(list)
    for update in updates:
        by_match[update.match.id].append(update)
    for first, *rest in by_match.values():
        assert isinstance(first.event, Snapshot)
        assert [each.sequence for each in rest] == list(range(first.sequence + 1, rest[-1].sequence + 1))
        assert rest[-1].match.outcome.termination is Termination.SCORE


async def test_cut_connections_lose_and_double_nothing(server):
    dice = random.Random(1)

    async def sometimes_cut(_):
        if dice.random() < 0.01:
            network.cut()

    async with (
        Network(server.address) as network,
        player(network.address) as client,
        client.play() as session,
    ):
        made = [await client.create_match("greedy", rules=SHORT) for _ in range(10)]

        async def watch():
            return [update async for update in client.watch(made[0].match.id)]

        watching = asyncio.create_task(watch())
        updates = await play_out(session, 10, sometimes_cut)
        assert_whole(updates)
        assert_whole(await watching)
    assert network.connections > 2


async def test_a_call_whose_answer_is_lost_takes_effect_once(server):
    async with (
        Network(server.address) as network,
        player(network.address) as client,
        connect(server.address, token=client.token) as direct,
    ):

        async def mine():
            return [match.id async for match in direct.list_matches(mine=True)]

        network.lose("answers")
        creating = asyncio.create_task(client.create_match())
        await eventually(mine)
        network.cut()
        assert [(await creating).match.id] == await mine()


@pytest.mark.parametrize("lost", ["requests", "answers"])
async def test_an_unanswered_command_is_sent_again(server, lost):
    async with (
        Network(server.address) as network,
        player(network.address) as client,
        client.play() as session,
        connect(server.address, token=client.token) as direct,
    ):
        snapshot = await client.create_match(client.name)
        match_id = snapshot.match.id
        await anext(session)
        network.lose(lost)
        reply = session.make_move(match_id, 1, snapshot.view.legal_moves[0])

        async def settled():
            return (await direct.get_match(match_id)).view.turn == (2 if lost == "answers" else 1)

        await eventually(settled)
        network.cut()
        assert await reply == (await anext(session)).sequence == snapshot.sequence + 1


async def test_missing_heartbeats_replace_a_connection_that_died_unnoticed(start_server):
    server = start_server("--heartbeat", "100ms")
    async with (
        Network(server.address) as network,
        player(network.address) as client,
        client.play() as session,
    ):
        network.lose("requests", "answers")
        await client.create_match(client.name, rules=SHORT)  # this call is on the dead connection too
        assert_whole(await play_out(session))
        assert len([match async for match in client.list_matches(mine=True)]) == 1


async def test_a_session_plays_through_a_crash_and_a_deploy(start_server):
    server, outages = start_server(), []

    async def restart(update):
        if update.match.id == first.match.id and update.sequence in (20, 50):
            await asyncio.to_thread(server.kill if update.sequence == 20 else server.stop)
            await asyncio.to_thread(server.start)

    async with player(server.address, on_outage=outages.append) as client, client.play() as session:
        first, *_ = [await client.create_match(client.name, rules=SHORT) for _ in range(5)]
        updates = await play_out(session, 5, restart)
    assert_whole(updates)
    assert len(outcomes(updates)) == 5
    assert [outage is None for outage in outages] == [False, True] * 2


async def test_patience_runs_out(start_server):
    server = start_server()
    async with player(server.address, patience=0.3) as client, client.play() as session:
        server.kill()
        for waiting in (session.resign("any"), session.receive(), client.create_match()):
            with pytest.raises(ScopaError, match=f"lost the server at {server.address}") as caught:
                await waiting
            assert caught.value.reason == "UNREACHABLE"
        assert session.resign("any").exception().reason == "UNREACHABLE"


async def test_a_restored_backup_is_reported_and_play_goes_on_from_it(start_server, tmp_path):
    server = start_server()
    async with player(server.address) as client, client.play() as session:
        kept = await client.create_match(client.name, rules=SHORT)
        await asyncio.to_thread(server.stop)
        shutil.copy(server.database, tmp_path / "backup")
        await asyncio.to_thread(server.start)
        gone = await client.create_match(client.name)
        await session.make_move(kept.match.id, 1, kept.view.legal_moves[0])
        seen = set()
        while not {(gone.match.id, gone.sequence), (kept.match.id, kept.sequence + 2)} <= seen:
            seen |= {(match.id, sequence) for match, sequence, _ in await session.receive()}
        await asyncio.to_thread(server.stop)
        (tmp_path / "backup").replace(Path(server.database))
        await asyncio.to_thread(server.start)
        updates = await play_out(session)
    lost = {match.id: event.error.reason for match, _, event in updates if isinstance(event, MatchLost)}
    assert lost == {kept.match.id: "CURSOR_AHEAD", gone.match.id: "MATCH_NOT_FOUND"}
    assert_whole([update for update in updates if not isinstance(update.event, MatchLost)])


async def test_a_brief_rate_limit_is_waited_out(start_server):
    server = start_server("--max-requests-per-second", 20)
    async with player(server.address) as client:
        made = await asyncio.gather(*(client.create_match() for _ in range(35)))
    assert len({snapshot.match.id for snapshot in made}) == 35


async def test_a_cancellation_that_meets_a_failing_call_is_not_lost(start_server):
    """gRPC can report the call's failure instead, and a client that then retried could never be stopped."""

    async def follow(client):
        async with client.play() as session:
            await anext(session)

    server = start_server()
    async with player(server.address) as client:
        await client.whoami()
        server.kill()
        for steps in range(20):
            calls = follow(client), client.get_match("0" * 20), anext(client.watch("0" * 20))
            tasks = [asyncio.ensure_future(each) for each in calls]
            for _ in range(steps):
                await asyncio.sleep(0)
                time.sleep(0.001)  # gRPC's own threads get on, and the loop does not
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks, timeout=10)
            assert [task.cancelled() for task in tasks] == [True] * 3
