"""Keeps matches going on Scopa servers: python -m tests.benchmarks.load MODE TRANSPORT MATCHES ADDRESS...

Each line of input is a count of moves. Once that many have been played, it prints a line of JSON with its
counts so far. It ends when its input does.
"""

import asyncio
import collections
import gc
import json
import os
import random
import resource
import sys
import time
from functools import partial

import uvloop

from scopa.v1 import game_service_pb2 as pb
from tests.benchmarks.players import Player, Tally

PACED_RATE = 500  # moves a second
BYSTANDER_RATE = 200
SPECTATORS = 1000
WATCHED_RATE = 2  # moves a second, as between quick people


class Load:
    def __init__(self, tasks, transport, matches, addresses):
        self.start, self.matches, self.addresses = tasks.create_task, matches, addresses
        self.tally, self.send_move, self.transport = Tally(), Player.move, transport
        self.places = lambda: (addresses[0], addresses[-1])  # of a match's two players
        self.turns = collections.deque()  # those that wait for a pace

    async def unary(self):
        async def rematch(north, south):
            while True:
                match_id = await north.challenge(south)
                await south.stub.JoinMatch(pb.JoinMatchRequest(match_id=match_id), metadata=south.auth)
                await asyncio.gather(north.play_by_calls(match_id), south.play_by_calls(match_id))
                self.tally.matches += 1

        for pair in [await self._pair(stream=False) for _ in range(self.matches)]:
            self.start(rematch(*pair))

    async def stream(self):
        for pair in [await self._pair() for _ in range(self.matches)]:
            self.start(self._rematch(*pair))

    async def multiplexed(self):
        pair = await self._pair()
        for _ in range(self.matches):
            self.start(self._rematch(*pair))

    async def paced(self, rate=PACED_RATE):
        """A stream a player, with moves sent on a fixed schedule however slowly they are answered."""
        for _ in range(self.matches):
            self.start(self._rematch(*await self._pair(pace=self._hold)))
        self.start(self._release(rate))

    async def spread(self):
        """As `paced`, with each player on a server that is drawn at random."""
        self.places = partial(random.Random(1).choices, self.addresses, k=2)
        await self.paced()

    async def bystander(self):
        await self.paced(BYSTANDER_RATE)

    async def unary_bystander(self):
        """The same, but each move is sent as a call of its own."""
        self.send_move = lambda player, *turn: self.start(player.move_by_call(*turn))
        await self.bystander()

    async def parked(self):
        """A stream a player, in matches that stop halfway and stay connected."""

        def pace(player, match_id, view):
            if view.turn <= 80:
                player.move(match_id, view)
            else:
                self.tally.matches += 1

        for start in range(0, self.matches, 50):
            count = min(50, self.matches - start)
            for north, south in await asyncio.gather(*(self._pair(pace=pace) for _ in range(count))):
                self.start(self._rematch(north, south))

    async def watched(self):
        """One match. A move's latency runs until the last spectator has it."""
        north, south = await self._pair(pace=self._hold)
        match_id, seen = await north.challenge(south), collections.Counter()
        self.tally.told = lambda *_: None

        async def watch(spectator, ready):
            async for response in spectator.watch(match_id):
                ready.set()
                for turn in filter(None, (each.event.move_played.turn for each in response.updates)):
                    seen[turn] += 1
                    if seen[turn] == SPECTATORS:
                        self.tally.moves += 1
                        self.tally.latencies.append(time.perf_counter() - self.tally.sent[match_id, turn][0])

        for _ in range(SPECTATORS):
            self.start(
                watch(Player(self.addresses[0], self.tally, None, self.transport), ready := asyncio.Event())
            )
            await ready.wait()
        self.start(self._release(WATCHED_RATE))

    async def _pair(self, stream=True, pace=None):
        pair = [await Player(each, self.tally, pace, self.transport).register() for each in self.places()]
        for player in pair if stream else ():
            self.start(player.play_by_stream())
        return pair

    async def _rematch(self, north, south):
        while True:
            await north.ending(await north.challenge(south))
            self.tally.matches += 1

    def _hold(self, *turn):
        self.turns.append(turn)

    async def _release(self, rate):
        due = time.perf_counter()
        while True:
            due += 1 / rate
            if (early := due - time.perf_counter()) > 0:
                await asyncio.sleep(max(early, 0.001))
            while not self.turns:
                await asyncio.sleep(0.001)
            player, match_id, view = self.turns.popleft()
            self.tally.sent[match_id, view.turn] = min(due, time.perf_counter()), player
            self.send_move(player, match_id, view)


async def main(mode, transport, matches, *addresses):
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    async with asyncio.TaskGroup() as tasks:
        load = Load(tasks, transport, int(matches), addresses)
        await getattr(load, mode)()
        gc.disable()  # a pause here would be charged to the server
        while line := await asyncio.to_thread(sys.stdin.readline):
            while load.tally.moves < int(line):
                await asyncio.sleep(0.01)
            print(json.dumps(load.tally.report()), flush=True)
        os._exit(0)


if __name__ == "__main__":
    uvloop.run(main(*sys.argv[1:]))
