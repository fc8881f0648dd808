"""Long finished matches, which the server has to read from its database."""

import asyncio
from functools import partial

from scopa.v1 import game_service_pb2 as pb
from tests.benchmarks.caller import ANY_MOVE, SMALL_WINDOW, PlayStream, flood
from tests.benchmarks.loads.registry import LOADS, Load

VETERAN = "load-veteran"  # the player who has these matches


def old_match_load(name, size, description, send):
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


async def call_each(method, caller, ids):
    await flood(len(ids), lambda n: getattr(caller, method)(match_id=ids[n]))


async def _watch_each(caller, ids):
    anonymous = caller.connect(token="")
    await asyncio.gather(*(anonymous.watch(each, after_sequence=0) for each in ids))


async def _resume_each(caller, ids):
    stream = PlayStream(caller, resume=[{"match_id": each} for each in ids])
    await stream.until(lambda stream: len(stream.ended) + stream.replies >= len(set(ids)))


async def _watch_without_reading(caller, ids):
    reader = caller.connect(token="", options=SMALL_WINDOW)
    calls = [reader.start("WatchMatch", pb.WatchMatchRequest(match_id=id_, after_sequence=0)) for id_ in ids]
    await asyncio.gather(*(call.initial_metadata() for call in calls))
    return calls


old_match_load(
    "old_moves",
    150,
    "one Play request with a move for each of {} long finished matches",
    partial(_command_each, "make_move", {"turn": 1, "move": ANY_MOVE}),
)
old_match_load(
    "old_joins",
    150,
    "one Play request that joins {} long finished matches",
    partial(_command_each, "join_match", {}),
)
old_match_load(
    "old_cursors", 150, "one Play stream that resumes {} long finished matches from sequence 0", _resume_each
)
old_match_load(
    "old_watches",
    200,
    "{} WatchMatch calls on long finished matches from sequence 0, with no token",
    _watch_each,
)
old_match_load(
    "old_unread",
    200,
    "{} WatchMatch calls on long finished matches that are never read",
    _watch_without_reading,
)
old_match_load("old_gets", 150, "GetMatch for {} long finished matches", partial(call_each, "GetMatch"))
old_match_load(
    "old_records", 150, "ExportRecord for {} long finished matches", partial(call_each, "ExportRecord")
)
