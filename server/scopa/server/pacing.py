"""Shares the event loop among callers, so that one who asks for a lot of work cannot stall the others.

Work is cut into short pieces, and each piece is scheduled here. A caller who uses little of the
server never waits. Whatever a caller asks for beyond that runs in the background: callers alternate, and
together they get at most half of the time, in slices of about half a millisecond.

A piece's cost is an estimate from `Cost` and not a measurement, because much of it is paid later, inside
the transport or on a database thread. Estimates can be low, above all on a slow machine. So while the process
has little idle time, the background's share is reduced.
"""

import asyncio
import time
from collections import deque
from collections.abc import AsyncIterator, Callable, Hashable, Sequence
from functools import partial
from typing import TypeVar
from weakref import WeakValueDictionary

_T = TypeVar("_T")
_Start = Callable[[], bool]  # starts a piece of work, or returns False if it is no longer wanted

_PIECE = 0.0005  # seconds
_TIMER_STEP = 0.001  # seconds; the event loop cannot sleep for less
_OWN_SHARE = 0.1  # of the time, which a caller can use without waiting
_OWN_BURST = 0.003  # seconds of work that a caller who has been idle can start at once
_OWN_CREDIT = _OWN_BURST / _OWN_SHARE  # the time in which their own share pays for that
_BACKGROUND_SHARE, _LEAST_BACKGROUND_SHARE = 0.5, 0.125
_BUSY = 0.75  # of one core; while the process uses more, the background's share falls
_ADJUST_EVERY = 0.01  # seconds
_LONGEST_POSTPONEMENT = 0.01  # seconds
_LONGEST_CATCH_UP = 0.01  # seconds of its share that the background may make up for after a slow iteration


class Cost:
    """Rough seconds of CPU for each kind of work."""

    CALL = 400e-6  # accepting and answering a call
    MESSAGE = 120e-6  # reading or writing one message of a stream
    WEBSOCKET_WRITE = 25e-6  # writing one to a WebSocket
    REQUEST_BYTE = 0.05e-6  # receiving and decoding, when the request is one long list of small items
    FILE_BYTE = 0.001e-6  # sending one of the web client's files
    COMMAND = 15e-6  # taking in a Play command; the committer accounts for the rest of its cost
    ENTRY = 25e-6  # reading and replaying one entry of a log
    DEAL = 100e-6  # scoring a finished deal for a snapshot, or writing it to a record
    MATCH = 150e-6  # loading a match or making its snapshot, apart from its entries and deals
    FIXTURE = 15e-6  # decoding and encoding one fixture of a ladder
    ROW = 40e-6  # reading an item of a list or a ladder, and making its message
    LISTED_MATCH = 70e-6  # the same for a match
    LABELS = 80e-6  # what a match's labels add to that, at most


class Pacer:
    """A `caller` is any key that tells callers apart."""

    def __init__(self) -> None:
        self._paid_at: dict[Hashable, float] = {}  # when each caller's own share covers their work so far
        self._prune_at_size = 1024
        self._waiting: dict[Hashable, deque[tuple[float, _Start]]] = {}  # next caller first
        self._background_paid_at = self._background_ran_at = 0.0
        self._background_share = _BACKGROUND_SHARE
        self._adjusted_at, self._cpu_when_adjusted = time.monotonic(), time.process_time()
        self._since_yield = 0.0
        self._semaphores: WeakValueDictionary[Hashable, asyncio.Semaphore] = WeakValueDictionary()

    async def wait(self, caller: Hashable, cost: float) -> None:
        """Return when a piece of work may start."""
        if self.admit(caller, cost):
            return
        if self._admit_to_idle_background(cost):
            # Work that takes twice its estimate is always admitted here, and must not hold the event loop.
            self._since_yield += cost
            if self._since_yield >= _PIECE / 2:
                self._since_yield = 0
                await asyncio.sleep(0)
        else:
            future: asyncio.Future[None] = asyncio.get_running_loop().create_future()
            self.enqueue(caller, cost, partial(_wake, future))
            await future

    async def each(self, caller: Hashable, cost: float, items: Sequence[_T]) -> AsyncIterator[_T]:
        """For `async for`: goes through items that each cost this much, a piece at a time."""
        size = max(1, int(_PIECE / cost))
        for start in range(0, len(items), size):
            piece = items[start : start + size]
            if start:  # whatever the pieces really cost, other tasks run between them
                await asyncio.sleep(0)
            await self.wait(caller, cost * len(piece))
            for item in piece:
                yield item

    def admit(self, caller: Hashable, cost: float) -> bool:
        """Charge a piece of work to the caller's own share, and return True, if it may start at once."""
        now = time.monotonic()
        paid_at = self._paid_at.get(caller, now)
        if paid_at - now > _OWN_CREDIT or caller in self._waiting:
            return False
        self._paid_at[caller] = (paid_at if paid_at > now else now) + cost / _OWN_SHARE
        if len(self._paid_at) > self._prune_at_size:
            self._paid_at = {each: at for each, at in self._paid_at.items() if at > now}
            self._prune_at_size = 2 * len(self._paid_at) + 1024
        return True

    def enqueue(self, caller: Hashable, cost: float, start: _Start) -> None:
        """Call `start` when it is the turn of this piece of background work."""
        if not self._waiting:
            self._background_paid_at = max(self._background_paid_at, time.monotonic() - _TIMER_STEP)
            asyncio.get_running_loop().call_soon(self._release)
        if caller not in self._waiting:
            self._waiting[caller] = deque()
        self._waiting[caller].append((cost, start))

    def postpone_background(self) -> None:
        """Leave the next moment free for accepting calls. Background work still runs now and then."""
        now = time.monotonic()
        if now - self._background_ran_at < _LONGEST_POSTPONEMENT:
            self._background_paid_at = max(self._background_paid_at, now + _TIMER_STEP)

    def at_most(self, count: int, key: Hashable) -> asyncio.Semaphore:
        """For `async with`: lets `count` tasks with this key in at a time. With 1 it is a lock."""
        semaphore = self._semaphores.get(key)
        if semaphore is None:
            semaphore = self._semaphores[key] = asyncio.Semaphore(count)
        return semaphore

    def _admit_to_idle_background(self, cost: float) -> bool:
        now = time.monotonic()
        if self._waiting or self._background_paid_at > now:
            return False
        self._background_paid_at = max(self._background_paid_at, now - _TIMER_STEP) + cost / self._share(now)
        self._background_ran_at = now
        return True

    def _share(self, now: float) -> float:
        """The background's share of the time, adjusted to how busy the process has been."""
        if (elapsed := now - self._adjusted_at) >= _ADJUST_EVERY:
            cpu = time.process_time()
            share = self._background_share * _BUSY / max((cpu - self._cpu_when_adjusted) / elapsed, 0.1)
            self._background_share = min(max(share, _LEAST_BACKGROUND_SHARE), _BACKGROUND_SHARE)
            self._adjusted_at, self._cpu_when_adjusted = now, cpu
        return self._background_share

    def _release(self) -> None:
        now, waiting = time.monotonic(), self._waiting
        share = self._share(now)
        paid_at = max(self._background_paid_at, now - _LONGEST_CATCH_UP)
        while waiting and paid_at <= now:
            queue = waiting.pop(caller := next(iter(waiting)))
            cost, start = queue.popleft()
            if queue:
                waiting[caller] = queue
            if start():
                paid_at += cost / share
                self._background_ran_at = now
        self._background_paid_at = paid_at
        if waiting:
            asyncio.get_running_loop().call_later(max(paid_at - now, _TIMER_STEP), self._release)


def _wake(future: asyncio.Future[None]) -> bool:
    if future.done():
        return False
    future.set_result(None)
    return True
