"""Does a bot's thinking off the event loop.

One thread does it all while it keeps up, since handing over costs more than a quick strategy's move.
When every thread is stuck on one job another is started, so a slow or hung match holds up no other.
"""

import asyncio
import contextlib
import threading
import time
from collections import deque
from collections.abc import Callable
from queue import SimpleQueue
from typing import Generic, NamedTuple, TypeVar

_Job = TypeVar("_Job")
_Result = TypeVar("_Result")

_HOLD = 0.003  # seconds for which results are gathered, to be sent together
_CHECK = 0.05  # seconds between looks at busy threads
_LONG_THOUGHT = 0.25  # seconds


class _Look(NamedTuple):
    last_start: float  # when a thread last took a job
    cpu: float  # what the process has used


class Thinkers(Generic[_Job, _Result]):
    """`think` runs on a thread and must not raise. `act` gets its result on the event loop."""

    def __init__(self, think: Callable[[_Job], _Result], act: Callable[[_Job, _Result], None]) -> None:
        self._think, self._act = think, act
        self._loop = asyncio.get_running_loop()
        self._jobs: SimpleQueue[_Job | None] = SimpleQueue()
        self._results: deque[tuple[_Job, _Result]] = deque()
        self._threads = 0
        self._last_start = 0.0
        self._timer: asyncio.TimerHandle | None = None
        self._closed = False
        self._add_thread()

    def submit(self, job: _Job) -> None:
        self._jobs.put(job)
        if self._timer is None:
            self._timer = self._loop.call_later(_CHECK, self._check, self._look())

    def close(self) -> None:
        self._closed = True
        if self._timer:
            self._timer.cancel()
        for _ in range(self._threads):
            self._jobs.put(None)

    def _add_thread(self) -> None:
        self._threads += 1
        # A daemon, because a strategy that hangs must not keep the process from ending.
        threading.Thread(target=self._work, name="strategy", daemon=True).start()

    def _work(self) -> None:
        held_since = None
        while (job := self._jobs.get()) is not None and not self._closed:
            self._last_start = time.monotonic()
            held_since = held_since or self._last_start
            self._results.append((job, self._think(job)))
            if self._jobs.empty() or time.monotonic() - held_since > _HOLD:
                held_since = None
                with contextlib.suppress(RuntimeError):  # the loop has closed
                    self._loop.call_soon_threadsafe(self._hand_over)

    def _hand_over(self) -> None:
        while self._results and not self._closed:
            self._act(*self._results.popleft())

    def _check(self, before: _Look) -> None:
        """Runs for as long as jobs wait, and once more for results held behind the last of them."""
        self._timer = None
        now, waiting = self._look(), not self._jobs.empty()
        moving = now.last_start != before.last_start
        if waiting and not moving:
            # Threads that compute only slow one another and the event loop, so those are added sparingly.
            asleep = now.cpu - before.cpu < _CHECK / 20
            if asleep or time.monotonic() - now.last_start > _LONG_THOUGHT * self._threads:
                self._add_thread()
        if waiting or moving:
            self._timer = self._loop.call_later(_CHECK, self._check, now)
        self._hand_over()

    def _look(self) -> _Look:
        return _Look(self._last_start, time.process_time())
