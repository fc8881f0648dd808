"""Ladders and house bots."""

import asyncio
import itertools
import math
from functools import partial

from tests.benchmarks.caller import LAST_TURN, PlayStream, flood
from tests.benchmarks.loads.registry import load

HOUSE_BOTS = ("random", "greedy")
running_ladders = set()  # to be stopped at the end, or they would go on for days


async def entrants(caller, count):
    """Players who resign on their first turn, so that results come as fast as the server can take them."""
    streams = []
    for player in await flood(count, lambda _: caller.register()):
        streams.append(stream := PlayStream(player, LAST_TURN))
        stream.on_turn = lambda match_id, _, stream=stream: stream.send(resign={"match_id": match_id})
    return streams


async def until_settled(caller, ladders, count):
    while ladders:
        answers = [await caller.GetLadder(ladder_id=each) for each in ladders]
        if sum(answer.ladder.matches_settled for answer in answers if answer) >= count:
            return
        await asyncio.sleep(0.2)


async def create_ladders(caller, count, players, **fields):
    pairs = 500_000 // math.comb(len(players), 2)
    create = partial(caller.CreateLadder, players=players, pairs=pairs, concurrency=256, **fields)
    ids = [answer.ladder.id for answer in await flood(count, lambda _: create()) if answer]
    running_ladders.update(ids)
    return ids


@load(100, house_bots=True)
async def house_ladders(caller, size):
    """eight ladders of 500,000 pairs between house bots, until {} matches are over"""
    yield
    await until_settled(caller, await create_ladders(caller, 8, HOUSE_BOTS), size)
    yield


@load(2000, house_bots=True)
async def house_invitations(caller, size):
    """{} invitations to a house bot"""
    yield
    ids = await caller.create_matches(size, invitees=HOUSE_BOTS[:1])
    await PlayStream(caller).until(lambda stream: len(stream.waiting) + len(stream.ended) >= len(ids))
    yield


@load(1000)
async def wide_ladders(caller, size):
    """eight ladders of 32 players who resign at once, until {} matches are over"""
    streams = await entrants(caller, 32)
    yield
    ladders = await create_ladders(caller, 8, [stream.caller.name for stream in streams])
    await until_settled(caller, ladders, size)
    yield


@load(200)
async def ladder_standings(caller, size):
    """{} calls each of GetLadder and ListLadderResults, on a running ladder of 32 players"""
    streams = await entrants(caller, 32)
    [ladder_id] = await create_ladders(caller, 1, [stream.caller.name for stream in streams])
    await until_settled(caller, [ladder_id], 500)
    yield
    await asyncio.gather(
        flood(size, lambda _: caller.GetLadder(ladder_id=ladder_id)),
        flood(size, lambda _: caller.ListLadderResults(ladder_id=ladder_id, page_size=500)),
    )
    yield


async def _fill_permanent_ladder(caller, preset):
    """Each load has its own preset: on one server, a full ladder would drop the second load's entrants."""
    streams = await entrants(caller, 100)
    ladder_id = (await caller.GetLeaderboard(preset=preset)).ladder.id
    await flood(len(streams), lambda n: streams[n].caller.JoinLadder(ladder_id=ladder_id))
    return streams, ladder_id


@load(200)
async def leaderboard(caller, size):
    """{} calls of GetLeaderboard, with 100 entrants who keep playing"""
    _streams, ladder_id = await _fill_permanent_ladder(caller, "family")
    await until_settled(caller, [ladder_id], 500)
    yield
    await flood(size, lambda _: caller.GetLeaderboard())
    yield


@load(500)
async def ladder_joins(caller, size):
    """{} calls of JoinLadder and LeaveLadder, on a permanent ladder of 100 entrants"""
    streams, ladder_id = await _fill_permanent_ladder(caller, "classic")
    calls = itertools.cycle([streams[0].caller.LeaveLadder, streams[0].caller.JoinLadder])
    yield
    await flood(size, lambda _: next(calls)(ladder_id=ladder_id))
    yield


@load(200)
async def ladder_starts(caller, size):
    """{} ladders of 32 players, each created, supervised once and stopped"""
    names = [player.name for player in await flood(32, lambda _: caller.register())]

    async def start_and_stop(_):
        for ladder_id in await create_ladders(caller, 1, names, supervised=True):
            await caller.SuperviseLadder(ladder_id=ladder_id, run=1)
            await caller.StopLadder(ladder_id=ladder_id)
            running_ladders.remove(ladder_id)

    yield
    await flood(size, start_and_stop, at_once=8)
    yield
