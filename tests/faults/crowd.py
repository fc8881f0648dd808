"""Clients that play many matches, and keep all that they were told."""

import asyncio
import contextlib
import itertools
import random
import time
from collections import defaultdict
from dataclasses import dataclass, field

from scopa.client import MatchLost, ScopaError, Snapshot, TimeControl, connect
from scopa.engine import Termination, TurnStarted
from tests.http_channel import HttpChannel

_TRANSPORTS = ("grpc", "connect-json", "grpc-web", "connect")  # on the last three, Play is a WebSocket


@dataclass
class Evidence:
    players: set = field(default_factory=set)
    created: dict = field(default_factory=dict)  # by match id: its rules
    acknowledged: list = field(default_factory=list)  # (match id, turn, seat, move, sequence)
    # By (match id, player): (sequence, event), in the order received. Views are left out, for their size.
    streams: dict = field(default_factory=lambda: defaultdict(list))


class Crowd:
    """Every fifth player uses unary calls and WatchMatch. The others have a Play stream each.

    `addresses` are those of gRPC and, unless it is None, of HTTP. Players take each transport in turn.

    A subclass says which matches are played (`_play_matches`), and when a request is sent (`_request`).
    """

    def __init__(self, addresses, rules, clock, seed, names):
        self.evidence = Evidence(players=set(names))
        self.reconnections = 0
        self._address, self._http_address = addresses
        self._rules, self._clock, self._names = rules, clock, names
        self._chance, self._unary, self._clients = random.Random(seed), set(names[::5]), {}
        self._seen_to_end = defaultdict(asyncio.Event)  # by (match id, player)
        self._ended, self._unanswered = set(), set()  # match ids, and the tasks of moves and joins

    async def play(self):
        """Until every player has seen the end of each of their matches."""
        async with contextlib.AsyncExitStack() as stack:
            for name, transport in zip(self._names, itertools.cycle(_TRANSPORTS)):
                client = connect(self._address, patience=None, on_outage=self._on_outage)
                self._clients[name] = await stack.enter_async_context(client)
                if self._http_address and transport != "grpc":
                    await _move_to_http(self._clients[name]._connection, self._http_address, transport)
                await self._clients[name].register(name)
            async with asyncio.TaskGroup() as self._tasks:
                streaming = set(self._names) - self._unary
                streams = [self._tasks.create_task(self._stream(name)) for name in streaming]
                await self._play_matches()
                await asyncio.gather(*self._unanswered)
                for stream in streams:
                    stream.cancel()

    async def _play_match(self, host, guest, seed):
        options = {"rules": self._rules, "time_control": self._clock, "seed": seed}
        match, *_ = await self._request(lambda: self._clients[host].create_match(guest, **options))
        self.evidence.created[match.id] = self._rules
        for name in self._unary & {host, guest}:
            self._tasks.create_task(self._watch(name, match.id))
        for name in (host, guest):
            await self._seen_to_end[match.id, name].wait()

    async def _watch(self, name, match_id):
        async for update in self._clients[name].watch(match_id):
            self._receive(self._clients[name], name, update)

    async def _stream(self, name):
        async with self._clients[name].play() as session:
            while True:
                for update in await session.receive():
                    self._receive(session, name, update)

    def _receive(self, sender, name, update):
        match, sequence, event = update
        assert not isinstance(event, MatchLost), f"{name} was told that {match.id} is lost: {event.error}"
        self.evidence.streams[match.id, name].append(
            (sequence, None if isinstance(event, TurnStarted) else event)
        )
        if match.outcome:
            self._ended.add(match.id)
            # A match that was lost on time may be over before the other player's stream has heard of it.
            for each in self._names if match.outcome.termination is Termination.TIME else [name]:
                self._seen_to_end[match.id, each].set()
        elif isinstance(event, Snapshot) and event.invited:
            self._start(self._request(lambda: sender.join_match(match.id)))
        elif isinstance(event, Snapshot | TurnStarted) and event.view and event.view.legal_moves:
            self._start(self._move(sender, match, event.view))

    def _start(self, request):
        task = self._tasks.create_task(request)
        self._unanswered.add(task)
        task.add_done_callback(self._unanswered.remove)

    async def _move(self, sender, match, view):
        move = random.Random(f"{match.seed_hash} {view.turn}").choice(view.legal_moves)
        try:
            sequence = await self._request(lambda: sender.make_move(match.id, view.turn, move))
        except ScopaError as error:
            if error.reason != "MATCH_OVER":  # a loss on time, which the checker reports
                raise
        else:
            self.evidence.acknowledged.append((match.id, view.turn, view.seat, str(move), sequence))

    def _on_outage(self, error):
        self.reconnections += error is None


class PermitCrowd(Crowd):
    """Sends no request without a permit, so that its matches cannot be over before the faults are."""

    def __init__(self, addresses, rules, seed, matches):
        super().__init__(addresses, rules, TimeControl(7200, 1), seed, [f"player{n}" for n in range(20)])
        self.answered = self.in_flight = 0
        self._matches, self._permits, self._trigger = matches, asyncio.Semaphore(0), None

    @property
    def unfinished(self):
        return self._matches - len(self._ended)

    def permit(self, requests):
        for _ in range(requests):
            self._permits.release()

    def finish(self):
        self.permit(self._matches * self._rules.turns * 30)

    def after(self, answers, action):
        """Call `action` in the instant when so many more requests have been answered. Gives a future."""
        self._trigger = self.answered + answers, action, asyncio.get_running_loop().create_future()
        return self._trigger[2]

    async def _play_matches(self):
        pairs = [self._chance.sample(self._names, 2) for _ in range(self._matches)]
        await asyncio.gather(*(self._play_match(*pair, self._chance.randbytes(32)) for pair in pairs))

    async def _request(self, send):
        await self._permits.acquire()
        self.in_flight += 1
        answer = await send()
        self.in_flight -= 1
        self.answered += 1
        # A fault that met no request in flight would test nothing.
        if self._trigger and self.answered >= self._trigger[0] and self.in_flight:
            (_, action, done), self._trigger = self._trigger, None
            done.set_result(action())
        return answer


async def _move_to_http(connection, address, transport):
    """Give the Python client another kind of channel, and keep its retries and cursors."""

    def open_channel():
        connection._opened_at = time.monotonic()
        return HttpChannel(address, transport)

    await connection._channel.close()
    connection._open, connection._channel = open_channel, open_channel()
