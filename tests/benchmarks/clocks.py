"""How much of the server's own slowness comes off the clocks of players who move at once."""

import asyncio
import statistics
import sys
import time
from itertools import pairwise

from tests.benchmarks import long_matches, rig
from tests.benchmarks.caller import LAST_TURN, Caller, PlayStream, run_async
from tests.faults.relay import Relay

_ONE_WAY = 0.060  # seconds
_MOVES = 10
_MATCHES = 1000


def distant_database(scale):
    """each instant move, with PostgreSQL 60 ms away in each direction"""
    with (
        rig.postgres() as (cluster, _),
        Relay(cluster.port) as relay,
        rig.scopa_server(database=relay.url(cluster.new_database())) as server,
    ):
        charges = run_async(_play_instantly(server.address, relay))
    return {"mean ms": round(statistics.mean(charges)), "most ms": max(charges)}


async def _play_instantly(address, relay):
    """Gives the milliseconds charged for each move, but for the first two, which open connections."""
    player, views = await Caller(address).register(), []
    await player.create_matches(1, time_control={"reserve_ms": 600_000})
    relay.slow_down(_ONE_WAY)

    def on_turn(match_id, view):
        views.append(view)
        stream.move(match_id, view)

    stream = PlayStream(player, _MOVES + 3, on_turn)
    await stream.until(lambda stream: stream.waiting)
    return [_charged(*pair) for pair in pairwise(views[2:])]


def restart(scale):
    """the turn during a kill -9 and a restart on a busy core, with 1,000 matches at turn 200"""
    count = round(_MATCHES * scale)
    with rig.scratch() as directory:
        database = long_matches.copy_to(directory / "scopa.db", long_matches.play_clocked, count)
        with rig.scopa_server(database=database) as server:
            charges = run_async(_play_through_restart(server, count // long_matches.PLAYED))
    return {"mean ms": round(statistics.mean(charges)), "most ms": round(max(charges))}


async def _play_through_restart(server, matches_each):
    """Gives what each match's turn was charged, less the time that its player had it before the kill."""
    players = [await Caller(server.address).register(name) for name in long_matches.CLOCKED_PLAYERS]
    last_turn, before = long_matches.CLOCKED_TURNS + 1, {}

    async def play_one_turn(player, last_turn):
        def on_turn(match_id, view):
            if view.turn <= last_turn:
                stream.move(match_id, view)
            else:
                turns[match_id] = view, time.monotonic()

        turns, stream = {}, PlayStream(player, LAST_TURN, on_turn)
        await stream.until(lambda _: len(turns) == matches_each)
        assert len(turns) == matches_each, player.refusals
        stream.close()
        return turns

    for turns in await asyncio.gather(*(play_one_turn(player, last_turn) for player in players)):
        before |= turns
    killed = time.monotonic()
    server.kill()
    with rig.running(*rig.ON_SERVER_CORE, sys.executable, "-c", "while True: pass"):
        reconnecting = asyncio.gather(*(play_one_turn(each.connect(), last_turn + 1) for each in players))
        await asyncio.to_thread(server.start)
        after = {match_id: view for turns in await reconnecting for match_id, (view, _) in turns.items()}
    return [
        max(0, _charged(view, after[match_id]) - 1000 * (killed - shown))
        for match_id, (view, shown) in before.items()
    ]


def _charged(view, next_view):
    return view.clocks_ms[view.to_move] - next_view.clocks_ms[view.to_move]


CASES = {"clock_distant": distant_database, "clock_restart": restart}
