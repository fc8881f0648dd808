"""Clients that play many matches, and keep all that they were told."""

import asyncio
import contextlib
import random
from collections import defaultdict
from dataclasses import dataclass, field

from scopa.client import MatchLost, Snapshot, TimeControl, connect
from scopa.engine import TurnStarted

PLAYERS = 20
CLOCK = TimeControl(1800, 1)


@dataclass
class Evidence:
    created: list = field(default_factory=list)  # match ids
    acknowledged: list = field(default_factory=list)  # (match id, turn, seat, move, sequence)
    # By (match id, player): (sequence, event), in the order received. Views are left out, for their size.
    streams: dict = field(default_factory=lambda: defaultdict(list))


class Crowd:
    """One player in ten uses unary calls and WatchMatch; the others, a Play stream each.

    No request is sent without a permit, so that the matches cannot be over before the faults are.
    """

    def __init__(self, address, matches, rules, seed):
        self.evidence = Evidence()
        self.answered = self.in_flight = self.reconnections = 0
        self.unfinished = matches
        self._address, self._matches, self._rules, self._seed = address, matches, rules, seed
        self._permits = asyncio.Semaphore(0)
        self._alarm = None
        self._ended = set()

    def permit(self, requests):
        for _ in range(requests):
            self._permits.release()

    def after(self, answers, action):
        """Call `action` in the instant when so many more requests have been answered. Gives a future."""
        self._alarm = self.answered + answers, action, asyncio.get_running_loop().create_future()
        return self._alarm[2]

    async def play(self):
        """Until every player has seen the end of each of their matches."""
        names = [f"{'unary' if n % 10 == 0 else 'stream'}{n}" for n in range(PLAYERS)]
        chance = random.Random(self._seed)
        pairs = [chance.sample(names, 2) for _ in range(self._matches)]
        async with contextlib.AsyncExitStack() as stack:
            clients = {}
            for name in names:
                clients[name] = await stack.enter_async_context(
                    connect(self._address, patience=None, on_outage=self._on_outage)
                )
                await clients[name].register(name)
            async with asyncio.TaskGroup() as self._tasks:
                for name in names:
                    if name.startswith("stream"):
                        count = sum(name in pair for pair in pairs)
                        self._tasks.create_task(self._stream(clients[name], name, count))
                for pair in pairs:
                    self._tasks.create_task(self._create(clients, *pair, seed=chance.randbytes(32)))

    async def _create(self, clients, host, guest, seed):
        options = {"rules": self._rules, "time_control": CLOCK, "seed": seed}
        match, *_ = await self._request(lambda: clients[host].create_match(guest, **options))
        self.evidence.created.append(match.id)
        for name in (host, guest):
            if name.startswith("unary"):
                self._tasks.create_task(self._watch(clients[name], name, match.id))

    async def _watch(self, client, name, match_id):
        async for update in client.watch(match_id):
            self._receive(client, name, update)

    async def _stream(self, client, name, matches):
        async with client.play() as session:
            while matches:
                for update in await session.receive():
                    self._receive(session, name, update)
                    matches -= update.match.outcome is not None

    def _receive(self, sender, name, update):
        match, sequence, event = update
        assert not isinstance(event, MatchLost), f"{name} was told that {match.id} is lost: {event.error}"
        self.evidence.streams[match.id, name].append(
            (sequence, None if isinstance(event, TurnStarted) else event)
        )
        if match.outcome:
            self._ended.add(match.id)
            self.unfinished = self._matches - len(self._ended)
        elif isinstance(event, Snapshot) and event.invited:
            self._tasks.create_task(self._request(lambda: sender.join_match(match.id)))
        elif isinstance(event, Snapshot | TurnStarted) and event.view and event.view.legal_moves:
            self._tasks.create_task(self._move(sender, match, event.view))

    async def _move(self, sender, match, view):
        move = random.Random(f"{match.seed_hash} {view.turn}").choice(view.legal_moves)
        sequence = await self._request(lambda: sender.make_move(match.id, view.turn, move))
        self.evidence.acknowledged.append((match.id, view.turn, view.seat, str(move), sequence))

    async def _request(self, send):
        await self._permits.acquire()
        self.in_flight += 1
        answer = await send()
        self.in_flight -= 1
        self.answered += 1
        # An answer that leaves nothing in flight is a quiet moment, and no test of anything.
        if self._alarm and self.answered >= self._alarm[0] and self.in_flight:
            (_, action, done), self._alarm = self._alarm, None
            done.set_result(action())
        return answer

    def _on_outage(self, error):
        self.reconnections += error is None
