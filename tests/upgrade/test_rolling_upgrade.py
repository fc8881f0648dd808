"""Two released replicas are replaced one at a time, each with players, house bots and ladders in play."""

import asyncio
import contextlib
import signal
import subprocess
from collections import Counter

import pytest

from scopa.client import Snapshot
from scopa.client.ladders import LadderStatus
from scopa.engine import MovePlayed, Termination, TurnStarted
from tests.client.support import player
from tests.deploy.programs import Nginx
from tests.faults.checker import sql
from tests.harness import eventually
from tests.upgrade.traffic import LADDER_MATCHES, Traffic


@pytest.mark.timeout(400)
async def test_a_rolling_upgrade_loses_nothing(release, start_replica, tmp_path):
    replicas = first, second = [start_replica(released=True) for _ in range(2)]
    restarts = [
        (first, []),
        (second, [release.python]),  # a released replica can still start on the upgraded database
        (second, []),
    ]
    async with player(first.address) as ada, player(second.address) as bruno, asyncio.TaskGroup() as tasks:
        traffic = Traffic([ada, bruno])
        sessions = [tasks.create_task(each.run()) for each in traffic.players]
        with Nginx(tmp_path, replicas) as nginx, released_bot_in_a_permanent_ladder(release, nginx.address):
            await traffic.step()
            await one_more_permanent_result(ada)
            for server, prefix in restarts:
                assert await asyncio.to_thread(server.stop) == 0
                server.prefix = prefix
                await asyncio.to_thread(server.start)
                await traffic.step()
                await one_more_permanent_result(bruno)
            await traffic.finish()
        for session in sessions:
            session.cancel()

        for each in traffic.players:
            await check_matches(each, first.database)
        for ladder_id in traffic.ladder_ids:
            await check_ladder(ada, ladder_id)
        entrants = (await ada.ladders.leaderboard()).entrants
        assert sum(each.matches for each in entrants) == 2 * sum(each.wins for each in entrants)
        assert [each.last_forfeit for each in entrants if each.forfeits] == []


@contextlib.contextmanager
def released_bot_in_a_permanent_ladder(release, address):
    command = release.command("ladder", "--standing", "veteran=greedy", "--server", address)
    with subprocess.Popen(command) as process:
        try:
            yield
            assert process.poll() is None
        finally:
            process.send_signal(signal.SIGTERM)


async def one_more_permanent_result(client):
    async def played():
        return sum(each.wins for each in (await client.ladders.leaderboard()).entrants)

    async def has_grown():
        return await played() > before

    before = await played()
    await eventually(has_grown, timeout=60)


async def check_matches(paced, database):
    """All that the player was told, by either version, is what the upgraded service has."""
    stored_moves = {}
    waived_ms = dict(sql(database, "SELECT match_id, COALESCE(SUM(waived), 0) FROM commands GROUP BY 1"))
    for match_id, told in paced.updates.items():
        history = [update async for update in paced.client.watch(match_id, after_sequence=0)]
        snapshot, *events = told
        assert isinstance(snapshot.event, Snapshot)
        assert list(map(essentials, events)) == list(map(essentials, history[snapshot.sequence :]))
        # The release does not know of time that a later server has waived, so it shows that much less.
        for shown, stored in zip(clocks(events), clocks(history[snapshot.sequence :]), strict=True):
            assert 0 <= round((stored - shown) * 1000) <= waived_ms[match_id]
        outcome = (await paced.client.export_record(match_id)).referee().outcome
        assert outcome == told[-1].match.outcome and outcome.termination is Termination.SCORE
        for _, sequence, event in history:
            if isinstance(event, MovePlayed):
                stored_moves[match_id, event.turn] = event.move, sequence
    for match_id, turn, move, sequence in await paced.acknowledged():
        assert stored_moves[match_id, turn] == (move, sequence)


def essentials(update):
    """Without the fields that only a later server fills in."""
    view = getattr(update.event, "view", None)
    details = (view.hand, view.table, view.totals) if view else getattr(update.event, "move", None)
    return update.sequence, type(update.event), details


def clocks(updates):
    return [left for _, _, event in updates if isinstance(event, TurnStarted) for left in event.view.clocks]


async def check_ladder(client, ladder_id):
    """Each match of the schedule counts once, with the result of its record."""
    ladder = await client.ladders.get(ladder_id)
    results = [result async for result in client.ladders.results(ladder_id)]
    assert ladder.status is LadderStatus.FINISHED
    assert [result.number for result in results] == list(range(1, LADDER_MATCHES + 1))
    for result in results:
        assert (await client.export_record(result.match_id)).referee().outcome == result.outcome
    wins = Counter(result.players[result.outcome.winner] for result in results)
    assert Counter({each.player: each.wins for each in ladder.entrants}) == wins
    assert {(each.matches, each.forfeits) for each in ladder.entrants} == {(LADDER_MATCHES * 2 // 3, 0)}
