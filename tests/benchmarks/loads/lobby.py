"""What a browser asks for: replays, public ladders, rematches, seats and names."""

import asyncio
from functools import partial

from tests.benchmarks.caller import flood
from tests.benchmarks.loads.ladders import create_ladders, entrants, running_ladders, until_settled
from tests.benchmarks.loads.old_matches import call_each, old_match_load
from tests.benchmarks.loads.registry import load

_DAY_MS = 86_400_000

old_match_load("old_replays", 100, "GetReplay for {} long finished matches", partial(call_each, "GetReplay"))


@load(20)
async def public_ladders(caller, size):
    """{} calls of ListPublicLadders, for 100 ladders of 32 players"""
    names = [player.name for player in await flood(32, lambda _: caller.register())]
    for _ in range(min(100, 5 * size)):
        for ladder_id in await create_ladders(caller, 1, names, supervised=True, listed=True):
            await caller.StopLadder(ladder_id=ladder_id)
            running_ladders.remove(ladder_id)
    yield
    await flood(size, lambda _: caller.ListPublicLadders(page_size=500))
    yield


@load(100)
async def ladder_matches(caller, size):
    """{} calls each of ListLadderMatches for 500, for one entrant and for those in play, during a ladder"""
    streams = await entrants(caller, 32)
    [ladder_id] = await create_ladders(caller, 1, [stream.caller.name for stream in streams])
    await until_settled(caller, [ladder_id], 10 * size)
    yield
    page = partial(caller.ListLadderMatches, ladder_id=ladder_id, page_size=500)
    filters = {}, {"player": streams[0].caller.name}, {"unfinished": True}
    await flood(size * len(filters), lambda n: page(**filters[n % len(filters)]))
    yield


@load(1000)
async def rematches(caller, size):
    """a rematch of each of {} matches"""
    ids = await caller.create_matches(size)
    await flood(len(ids), lambda n: caller.Resign(match_id=ids[n]))
    yield
    await flood(len(ids), lambda n: caller.Rematch(match_id=ids[n]))
    yield


@load(1000)
async def seat_invitations(caller, size):
    """InviteToSeat, a join and a confirmation for each of {} lasting invitations"""
    guest = await caller.register()
    ids = await caller.create_matches(size, invitees=[], wait_timeout_ms=_DAY_MS)
    yield
    await flood(len(ids), lambda n: caller.InviteToSeat(match_id=ids[n], seat=1, player=guest.name))
    for player in (guest, caller):
        await flood(len(ids), lambda n, player=player: player.JoinMatch(match_id=ids[n]))
    yield


@load(200)
async def own_details(caller, size):
    """{} calls each of ChangeDisplayName and of GetCaller for totals, by a player with 1,000 matches"""
    await caller.create_matches(5 * size)
    yield
    await asyncio.gather(
        flood(size, lambda n: caller.ChangeDisplayName(display_name=f"name {n}")),
        flood(size, lambda _: caller.GetCaller(totals=True)),
    )
    yield
