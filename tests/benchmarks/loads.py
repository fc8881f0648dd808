"""What one caller can send within the default limits: python -m tests.benchmarks.loads NAME SCALE ADDRESS

The process prepares the load and prints a line. After a line of input it sends the load, and prints a line of
JSON. It then keeps its streams open until its input ends. The bystander benchmark and the fault storm use it.

A load is an async generator of a registered Caller and a size. It prepares, yields, sends, and yields again.
"""

import asyncio
import itertools
import json
import math
import os
import resource
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import uvloop

from scopa.v1 import game_service_pb2 as pb
from tests.benchmarks.caller import LAST_TURN, Caller, PlayStream, flood

VETERAN = "load-veteran"  # the player who has the long finished matches
HOUSE_BOTS = ("random", "greedy")
_SECONDS = 30  # after which a load at its usual size is given up
_REQUEST_BYTES = 2**20 - 1024
_ANY_MOVE = {"card": 1}
_SMALL_WINDOW = [("grpc.http2.bdp_probe", 0), ("grpc.http2.lookahead_bytes", 1024)]


class Load(NamedTuple):
    run: Callable
    size: int
    description: str  # with {} for the size
    long_matches: bool  # whether VETERAN needs one for each unit of size
    house_bots: bool


LOADS = {}
_created_ladders = set()  # stopped at the end, or they would go on for days


def load(size, long_matches=False, house_bots=False):
    def register(run):
        LOADS[run.__name__] = Load(run, size, run.__doc__, long_matches, house_bots)
        return run

    return register


@load(2)
async def quiet(caller, size):
    """nothing, for {} seconds"""
    yield
    await asyncio.sleep(size)
    yield


# Long finished matches, which the server has to read from its database


def _old_match_load(name, size, description, send):
    async def run(caller, size):
        veteran = await caller.register(VETERAN)
        ids = await veteran.finished_matches(size)
        yield
        kept_open = await send(veteran, ids)
        yield kept_open

    LOADS[name] = Load(run, size, description, long_matches=True, house_bots=False)


async def _command_each(kind, fields, caller, ids):
    stream = PlayStream(caller, commands=[{kind: {"match_id": each, **fields}} for each in ids])
    await stream.until(lambda stream: stream.replies >= len(ids))


async def _call_each(method, caller, ids):
    await flood(len(ids), lambda n: getattr(caller, method)(match_id=ids[n]))


async def _watch_each(caller, ids):
    anonymous = caller.connect(token="")
    await asyncio.gather(*(anonymous.watch(each, after_sequence=0) for each in ids))


async def _resume_each(caller, ids):
    stream = PlayStream(caller, resume=[{"match_id": each} for each in ids])
    await stream.until(lambda stream: len(stream.ended) + stream.replies >= len(set(ids)))


async def _watch_without_reading(caller, ids):
    reader = caller.connect(token="", options=_SMALL_WINDOW)
    calls = [reader.start("WatchMatch", pb.WatchMatchRequest(match_id=id_, after_sequence=0)) for id_ in ids]
    await asyncio.gather(*(call.initial_metadata() for call in calls))
    return calls


for _row in [
    (
        *("old_moves", 150, "one Play request with a move for each of {} long finished matches"),
        partial(_command_each, "make_move", {"turn": 1, "move": _ANY_MOVE}),
    ),
    (
        "old_joins",
        150,
        "one Play request that joins {} such matches",
        partial(_command_each, "join_match", {}),
    ),
    ("old_cursors", 150, "one Play stream that resumes {} such matches from sequence 0", _resume_each),
    ("old_watches", 200, "{} WatchMatch calls on such matches from sequence 0, with no token", _watch_each),
    ("old_unread", 200, "{} such WatchMatch calls that are never read", _watch_without_reading),
    ("old_gets", 150, "GetMatch for {} such matches", partial(_call_each, "GetMatch")),
    ("old_records", 150, "ExportRecord for {} such matches", partial(_call_each, "ExportRecord")),
]:
    _old_match_load(*_row)


# Many streams, and many matches on a stream


async def _play_slowly(stream, moves):
    """Play the one match of a stream at ten moves a second."""
    for turn in range(1, moves + 1):
        stream.play_until(turn)
        await asyncio.gather(stream.until(lambda stream: stream.waiting), asyncio.sleep(0.1))


async def _open_streams(caller, count, matches):
    """Play streams that only listen, once each has been sent all its matches."""
    streams = [PlayStream(caller) for _ in range(count)]
    for stream in streams:
        await stream.until(lambda stream: stream.responses and len(stream.seen) >= matches)
    return streams


@load(1000)
async def spectators(caller, size):
    """{} spectators of one match, for 20 moves"""
    [match_id], stream, started = await caller.create_matches(1), PlayStream(caller), []

    async def watch(connection):
        started.append(event := asyncio.Event())
        await connection.watch(match_id, lambda _: event.set())
        event.set()

    watchers = []
    for _ in range(size // 10):
        connection = caller.connect(token="")
        watchers += [asyncio.create_task(watch(connection)) for _ in range(10)]
        await asyncio.sleep(0)
        await started[-1].wait()
    yield
    await _play_slowly(stream, 20)
    stream.send(resign={"match_id": match_id})
    await asyncio.gather(*watchers)
    yield


@load(1000)
async def many_streams(caller, size):
    """{} Play streams of one player, for 20 moves of one match"""
    [match_id] = await caller.create_matches(1)
    streams = await _open_streams(caller, size, matches=1)
    yield
    await _play_slowly(streams[0], 20)
    streams[0].send(resign={"match_id": match_id})
    for stream in streams:
        await stream.until(lambda stream: stream.ended)
    yield


@load(2000)
async def many_matches(caller, size):
    """{} matches on one Play stream, 10 moves each"""
    ids = await caller.create_matches(size)
    yield
    await PlayStream(caller, last_turn=10).until(lambda stream: len(stream.waiting) >= len(ids))
    yield


@load(20)
async def streams_of_many_matches(caller, size):
    """{} Play streams opened at once by a player with 1,000 matches"""
    ids = await caller.create_matches(1000)
    yield
    yield await _open_streams(caller, size, len(ids))


@load(100)
async def unread_streams(caller, size):
    """{} Play streams that are never read, while 20 matches play 100 moves each"""
    ids, reader = await caller.create_matches(20), caller.connect(options=_SMALL_WINDOW)
    calls = [reader.start("Play") for _ in range(size)]
    await asyncio.gather(*(call.write(pb.PlayRequest()) for call in calls))
    yield
    await PlayStream(caller, last_turn=100).until(lambda stream: len(stream.waiting) >= len(ids))
    yield


@load(2000)
async def dropped_streams(caller, size):
    """{} Play streams, each dropped after its first response"""

    async def open_and_drop(_):
        stream = PlayStream(caller)
        await stream.until(lambda stream: stream.responses)
        stream.close()

    await caller.create_matches(5)
    yield
    await flood(size, open_and_drop)
    yield


@load(1000)
async def connections(caller, size):
    """{} new connections, with one call each"""
    yield
    callers = [caller.connect() for _ in range(size)]
    await flood(size, lambda n: callers[n].GetCaller())
    yield


@load(2000)
async def time_outs(caller, size):
    """{} matches that start together, and run out of time together"""
    guest = await caller.register()
    ids = await caller.create_matches(size, invitees=[guest.name], time_control={"reserve_ms": 1000})
    yield
    await PlayStream(guest).until(lambda stream: len(stream.ended) >= len(ids))
    yield


# Requests of the largest size


def _unknown_ids(bytes_each):
    return [f"{n:020}" for n in range(_REQUEST_BYTES // bytes_each)]


def _large_request_load(name, size, description, build):
    async def run(caller, size):
        request = pb.PlayRequest(**build())
        yield
        streams = [PlayStream(caller, resume=request.resume, commands=request.commands) for _ in range(size)]
        for stream in streams:
            await stream.until(lambda stream: stream.replies >= len(request.resume) + len(request.commands))
        yield

    description = f"{{}} Play streams that each send 1 MiB of {description}, and then stay idle"
    LOADS[name] = Load(run, size, description, long_matches=False, house_bots=False)


def _commands(kind, bytes_each, **fields):
    return {"commands": [{kind: {"match_id": each, **fields}} for each in _unknown_ids(bytes_each)]}


for _row in [
    ("large_moves", 4, "moves", partial(_commands, "make_move", 32, turn=1, move=_ANY_MOVE)),
    ("large_joins", 4, "joins", partial(_commands, "join_match", 26)),
    ("large_cursors", 2, "cursors", lambda: {"resume": [{"match_id": each} for each in _unknown_ids(24)]}),
    ("large_empty", 1, "empty commands", lambda: {"commands": [{}] * (_REQUEST_BYTES // 2)}),
]:
    _large_request_load(*_row)


@load(10)
async def large_fields(caller, size):
    """{} rounds of calls with 1 MiB in one field: a name, an id, a detail, a preset or a list"""
    [match_id], text, count = await caller.create_matches(1), "\ufdfa" * (_REQUEST_BYTES // 3), _REQUEST_BYTES
    requests = [
        ("Register", pb.RegisterRequest(name=text)),
        ("GetMatch", pb.GetMatchRequest(match_id=text)),
        ("Resign", pb.ResignRequest(match_id=match_id, detail=text)),
        ("CreateMatch", pb.CreateMatchRequest(rules={"preset": text})),
        ("CreateMatch", pb.CreateMatchRequest(invitees=[text])),
        ("CreateMatch", pb.CreateMatchRequest(invitees=[""] * (count // 2))),
        ("ListMatches", pb.ListMatchesRequest(statuses=[1] * count)),
        (
            "MakeMove",
            pb.MakeMoveRequest(match_id=match_id, turn=1, move={"card": 1, "captures": [2] * count}),
        ),
    ]

    async def send(number):
        with caller.counting_refusals():
            await caller.start(*requests[number % len(requests)])

    yield
    await flood(size * len(requests), send)
    yield


# Floods of unary calls, 500 at a time


def _flood_load(name, size, description, call, matches=1):
    async def run(caller, size):
        ids = await caller.create_matches(matches)
        yield
        await flood(size, lambda n: call(caller, ids[n % len(ids)], n))
        yield

    LOADS[name] = Load(run, size, f"{{}} calls of {description}", long_matches=False, house_bots=False)


async def _with_unknown_token(caller, _, number):
    with caller.counting_refusals():
        call = caller.channel.unary_unary("/scopa.v1.GameService/GetCaller")
        await call(b"", metadata=[("authorization", f"Bearer unknown{number}")])


for _row in [
    ("server_info", 3000, "GetServerInfo", lambda caller, id_, n: caller.GetServerInfo()),
    ("register", 900, "Register", lambda caller, id_, n: caller.Register(name=f"{caller.name}-{n}")),
    ("unknown_tokens", 3000, "GetCaller with unknown tokens", _with_unknown_token),
    ("create", 1900, "CreateMatch", lambda caller, id_, n: caller.CreateMatch(invitees=[caller.name])),
    ("find", 1900, "FindMatch", lambda caller, id_, n: caller.FindMatch(time_control={"reserve_ms": n + 1})),
    ("get", 3000, "GetMatch", lambda caller, id_, n: caller.GetMatch(match_id=id_)),
    (
        "get_unknown",
        3000,
        "GetMatch for no match",
        lambda caller, id_, n: caller.GetMatch(match_id=f"{n:020}"),
    ),
    (
        *("wrong_moves", 3000, "MakeMove that are refused"),
        lambda caller, id_, n: caller.MakeMove(match_id=id_, turn=2, move=_ANY_MOVE),
    ),
    ("resign", 1900, "Resign", lambda caller, id_, n: caller.Resign(match_id=id_), 1900),
    ("list", 100, "ListMatches for 500", lambda caller, id_, n: caller.ListMatches(page_size=500), 600),
    (
        *("list_mine", 100, "ListMatches for 500 of one's own"),
        *(lambda caller, id_, n: caller.ListMatches(mine=True, page_size=500), 600),
    ),
]:
    _flood_load(*_row)


@load(1000)
async def join_and_leave(caller, size):
    """{} joins and leaves of one match, which is then watched 100 times from sequence 0"""
    guest = await caller.register()
    [match_id] = await caller.create_matches(1, invitees=[], rules={"preset": "scopone"})
    yield
    for _ in range(size):
        await guest.JoinMatch(match_id=match_id)
        await guest.LeaveMatch(match_id=match_id)
    await caller.LeaveMatch(match_id=match_id)
    await asyncio.gather(*(caller.watch(match_id, after_sequence=0) for _ in range(100)))
    yield


# Ladders and house bots


async def _entrants(caller, count):
    """Players who resign on their first turn, so that results come as fast as the server can take them."""
    streams = []
    for player in await flood(count, lambda _: caller.register()):
        streams.append(stream := PlayStream(player, LAST_TURN))
        stream.on_turn = lambda match_id, _, stream=stream: stream.send(resign={"match_id": match_id})
    return streams


async def _until_settled(caller, ladders, count):
    while ladders:
        answers = [await caller.GetLadder(ladder_id=each) for each in ladders]
        if sum(answer.ladder.matches_settled for answer in answers if answer) >= count:
            return
        await asyncio.sleep(0.2)


async def _create_ladders(caller, count, players, **fields):
    pairs = 500_000 // math.comb(len(players), 2)
    create = partial(caller.CreateLadder, players=players, pairs=pairs, concurrency=256, **fields)
    ids = [answer.ladder.id for answer in await flood(count, lambda _: create()) if answer]
    _created_ladders.update(ids)
    return ids


@load(100, house_bots=True)
async def house_ladders(caller, size):
    """eight ladders of 500,000 pairs between house bots, until {} matches are over"""
    yield
    await _until_settled(caller, await _create_ladders(caller, 8, HOUSE_BOTS), size)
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
    streams = await _entrants(caller, 32)
    yield
    ladders = await _create_ladders(caller, 8, [stream.caller.name for stream in streams])
    await _until_settled(caller, ladders, size)
    yield


@load(200)
async def ladder_standings(caller, size):
    """{} calls each of GetLadder and ListLadderResults, on a running ladder of 32 players"""
    streams = await _entrants(caller, 32)
    [ladder_id] = await _create_ladders(caller, 1, [stream.caller.name for stream in streams])
    await _until_settled(caller, [ladder_id], 500)
    yield
    await asyncio.gather(
        flood(size, lambda _: caller.GetLadder(ladder_id=ladder_id)),
        flood(size, lambda _: caller.ListLadderResults(ladder_id=ladder_id, page_size=500)),
    )
    yield


async def _fill_permanent_ladder(caller):
    streams, ladder_id = await _entrants(caller, 100), (await caller.GetLeaderboard()).ladder.id
    await flood(len(streams), lambda n: streams[n].caller.JoinLadder(ladder_id=ladder_id))
    return streams, ladder_id


@load(200)
async def leaderboard(caller, size):
    """{} calls of GetLeaderboard, with 100 entrants who keep playing"""
    _streams, ladder_id = await _fill_permanent_ladder(caller)
    await _until_settled(caller, [ladder_id], 500)
    yield
    await flood(size, lambda _: caller.GetLeaderboard())
    yield


@load(500)
async def ladder_joins(caller, size):
    """{} calls of JoinLadder and LeaveLadder, on a permanent ladder of 100 entrants"""
    streams, ladder_id = await _fill_permanent_ladder(caller)
    calls = itertools.cycle([streams[0].caller.LeaveLadder, streams[0].caller.JoinLadder])
    yield
    await flood(size, lambda _: next(calls)(ladder_id=ladder_id))
    yield


@load(200)
async def ladder_starts(caller, size):
    """{} ladders of 32 players, each created, supervised once and stopped"""
    names = [player.name for player in await flood(32, lambda _: caller.register())]

    async def start_and_stop(_):
        for ladder_id in await _create_ladders(caller, 1, names, supervised=True):
            await caller.SuperviseLadder(ladder_id=ladder_id, run=1)
            await caller.StopLadder(ladder_id=ladder_id)
            _created_ladders.remove(ladder_id)

    yield
    await flood(size, start_and_stop, at_once=8)
    yield


async def main(name, scale, address):
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    caller, size = await Caller(address).register(), math.ceil(LOADS[name].size * float(scale))
    steps, limit = LOADS[name].run(caller, size), _SECONDS * float(scale)
    await asyncio.wait_for(anext(steps), 2 * max(limit, _SECONDS))
    caller.refusals.clear()
    print("prepared", flush=True)
    await asyncio.to_thread(sys.stdin.readline)
    started, sending = time.perf_counter(), asyncio.ensure_future(anext(steps))
    await asyncio.wait([sending], timeout=limit)
    if sending.done():
        sending.result()
    report = {
        "seconds": time.perf_counter() - started,
        "finished": sending.done(),
        "refusals": caller.refusals,
    }
    print(json.dumps(report), flush=True)
    await asyncio.to_thread(sys.stdin.read)
    await asyncio.gather(*(caller.StopLadder(ladder_id=each) for each in _created_ladders))
    os._exit(0)


if __name__ == "__main__":
    uvloop.run(main(*sys.argv[1:]))
