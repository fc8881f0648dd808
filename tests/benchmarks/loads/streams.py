"""Many streams, and many matches on a stream."""

import asyncio

from scopa.v1 import game_service_pb2 as pb
from tests.benchmarks.caller import SMALL_WINDOW, PlayStream, flood
from tests.benchmarks.loads.registry import load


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
    ids, reader = await caller.create_matches(20), caller.connect(options=SMALL_WINDOW)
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
