"""Decides which matches a bot takes on: it accepts challenges and joins queues, within the bot's limits."""

import asyncio
import contextlib
import functools
import math
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from scopa.client import Client, MatchInfo, MatchStatus, Play, ScopaError, Snapshot
from scopa.engine import Rules

_TICK = 0.2  # seconds between reviews while no match starts or ends
_REQUEUE_AFTER = 2.0  # seconds of waiting for an opponent's move, after which the bot queues for another
_RETRY_AFTER = 1.0  # seconds, when the server says that the player is in too many matches
_STREAM_TIMEOUT = 5.0  # seconds for the stream to report a match that the bot has queued for
_LEAVE_TIMEOUT = 2.0  # seconds, so that a server that is down does not keep the bot from stopping


@dataclass(frozen=True)
class MatchLimits:
    """See `run_bot`."""

    max_concurrent: int | None
    max_matches: int | None
    patience: float

    def __post_init__(self) -> None:
        if any(limit is not None and limit < 1 for limit in (self.max_concurrent, self.max_matches)):
            raise ValueError("a limit on matches must be 1 or more")
        if not self.patience > 0:
            raise ValueError("the patience must be more than 0 seconds")


@dataclass
class _Joined:
    """An unfinished match in which the bot has taken a seat, or has asked to."""

    waiting_since: float | None  # for the other players; None while it is the bot's turn
    started: bool = False

    def waited(self) -> float:
        return 0 if self.waiting_since is None else time.monotonic() - self.waiting_since


@dataclass
class _Queue:
    rules: Rules
    match_ids: set[str] = field(default_factory=set)  # the unfinished matches that came from it


class Admission:
    """`run` does the work. The other methods tell it what the bot's stream reports.

    `objection` says why the bot cannot play some rules, or gives None if it can.
    """

    def __init__(
        self,
        client: Client,
        session: Play,
        player: str,
        queues: Iterable[Rules],
        limits: MatchLimits,
        objection: Callable[[Rules], str | None],
        on_refusal: Callable[[str, ScopaError], None],
    ) -> None:
        self._client, self._session, self._player = client, session, player
        self._queues = [_Queue(rules) for rules in queues]
        self._limits, self._objection, self._on_refusal = limits, objection, on_refusal
        self._challenges: dict[str, None] = {}  # ids of the unanswered ones, oldest first
        self._to_decline: dict[str, str] = {}  # the reason, by match
        self._joined: dict[str, _Joined] = {}
        self._matches_started = 0
        self._retry_at = 0.0
        self._changed = asyncio.Event()
        self._queueing: asyncio.Task[None] | None = None
        self._ended_while_queueing: set[str] = (
            set()
        )  # a match can end before the call that queued for it returns

    def observe(self, match: MatchInfo, snapshot: Snapshot | None = None) -> None:
        """Take note of who sits in a match, and of whether it has started or ended."""
        seats = [seat for seat in match.seats if seat.player == self._player]
        if match.outcome or not seats:
            self.forget(match.id)
        elif any(seat.joined for seat in seats):
            self._challenges.pop(match.id, None)
            joined = self._joined.setdefault(match.id, _Joined(None))
            joined.waiting_since = time.monotonic() - (snapshot.turn_elapsed if snapshot else 0)
            if match.status is MatchStatus.PLAYING and not joined.started:
                joined.started = True
                self._matches_started += 1
        elif objection := self._objection(match.rules):
            self._to_decline[match.id] = objection
        elif match.id not in self._joined or (snapshot and match.wait_timeout):  # which asks to confirm
            self._joined.pop(match.id, None)
            self._challenges[match.id] = None
        self._changed.set()

    def forget(self, match_id: str) -> None:
        self._challenges.pop(match_id, None)
        self._joined.pop(match_id, None)
        for queue in self._queues:
            queue.match_ids.discard(match_id)
        if self._queueing:
            self._ended_while_queueing.add(match_id)
        self._changed.set()

    def set_turn(self, match_id: str, *, ours: bool) -> None:
        if joined := self._joined.get(match_id):
            joined.waiting_since = None if ours else time.monotonic()

    async def load_unfinished(self) -> None:
        """Count the matches of an earlier run as in play, but not towards `max_matches`."""
        if self._limits.max_concurrent or self._limits.max_matches:
            statuses = MatchStatus.WAITING, MatchStatus.PLAYING
            matches = [each async for each in self._client.list_matches(mine=True, statuses=statuses)]
            for match in reversed(matches):
                self.observe(match)
            self._matches_started = 0

    async def run(self, stop: asyncio.Event) -> None:
        """Until `stop` is set or `max_matches` have started, and no match is in play."""
        try:
            while not stop.is_set() and self._matches_started < (self._limits.max_matches or math.inf):
                if time.monotonic() >= self._retry_at:
                    await self._take_on_matches()
                await self._next_change()
            await self._leave_queues()
            while self._in_play():
                await self._next_change()
        finally:
            with contextlib.suppress(ScopaError, TimeoutError):
                async with asyncio.timeout(_LEAVE_TIMEOUT):
                    await self._leave_queues()

    async def _next_change(self) -> None:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_TICK):
                await self._changed.wait()
        self._changed.clear()

    async def _take_on_matches(self) -> None:
        declined, self._to_decline = self._to_decline, {}  # more may arrive while these are sent
        for match_id, objection in declined.items():
            await self._leave(match_id, objection)
        room = self._room()
        while self._challenges and room > 0:
            self._accept(next(iter(self._challenges)))
            room -= 1
        if self._challenges:
            # A challenger is there now, while a queue may stay empty for ever.
            for match_id in self._places_in_queues()[:1]:
                await self._leave(match_id)
            return
        for queue in self._queues:
            if self._room() > 0 and self._wants_opponent(queue):
                # If the bot is stopped during the call, `_leave_queues` needs its answer.
                self._queueing = asyncio.create_task(self._enter(queue))
                await asyncio.shield(self._queueing)

    def _room(self) -> float:
        """How many more matches the limits allow now."""
        room = math.inf
        if self._limits.max_concurrent:
            room = self._limits.max_concurrent - len(self._in_play())
        if self._limits.max_matches:
            unstarted = sum(not joined.started for joined in self._joined.values())
            room = min(room, self._limits.max_matches - self._matches_started - unstarted)
        return room

    def _in_play(self) -> set[str]:
        """The matches that the other players have not abandoned, and places in queues."""
        active = (each for each, joined in self._joined.items() if joined.waited() < self._limits.patience)
        return {*active, *self._places_in_queues()}

    def _places_in_queues(self) -> list[str]:
        return [each for queue in self._queues for each in queue.match_ids if not self._has_started(each)]

    def _has_started(self, match_id: str) -> bool:
        return match_id in self._joined and self._joined[match_id].started

    def _wants_opponent(self, queue: _Queue) -> bool:
        """Whether every match from this queue is waiting for a slow or absent opponent.

        If a bot queued again as soon as a match started, two bots would start matches without end.
        """
        return all(
            self._has_started(each) and self._joined[each].waited() >= _REQUEUE_AFTER
            for each in queue.match_ids
        )

    def _accept(self, match_id: str) -> None:
        del self._challenges[match_id]
        self._joined[match_id] = _Joined(time.monotonic())
        self._session.join_match(match_id).add_done_callback(functools.partial(self._on_join_reply, match_id))

    def _on_join_reply(self, match_id: str, reply: asyncio.Future[int]) -> None:
        error = None if reply.cancelled() else reply.exception()
        if not isinstance(error, ScopaError) or match_id not in self._joined:
            return
        self.forget(match_id)
        if error.reason == "TOO_MANY_MATCHES":
            self._challenges[match_id] = None
            self._retry_at = time.monotonic() + _RETRY_AFTER
        else:
            self._on_refusal(match_id, error)

    async def _enter(self, queue: _Queue) -> None:
        """Take a place in a queue, and wait until the stream has reported its match."""
        try:
            match_id = (await self._client.find_match(rules=queue.rules)).match.id
            if match_id not in self._ended_while_queueing:
                queue.match_ids.add(match_id)
                deadline = time.monotonic() + _STREAM_TIMEOUT
                while match_id in queue.match_ids and match_id not in self._joined:
                    if time.monotonic() > deadline:  # the match came and went while the stream was down
                        self.forget(match_id)
                    await self._next_change()
        except ScopaError as error:
            if error.reason not in ("TOO_MANY_MATCHES", "MATCH_NOT_FOUND"):
                raise
            self._retry_at = time.monotonic() + _RETRY_AFTER
        finally:
            self._queueing = None
            self._ended_while_queueing.clear()
            self._changed.set()

    async def _leave_queues(self) -> None:
        if self._queueing:
            await self._queueing
        await asyncio.gather(*map(self._leave, self._places_in_queues()))

    async def _leave(self, match_id: str, detail: str = "") -> None:
        try:
            await self._client.leave_match(match_id, detail)
        except ScopaError as error:
            if error.reason == "MATCH_STARTED":  # an opponent came first, so the match is played
                return
            if error.reason not in ("MATCH_OVER", "MATCH_NOT_FOUND"):
                raise
        self.forget(match_id)
