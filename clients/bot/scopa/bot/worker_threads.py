"""Runs a bot's strategies on threads, so that they never block the event loop.

One thread runs every job for as long as it keeps up, because switching threads costs more than a quick
strategy's move. When every thread is stuck in a job, another is started, so a slow or hung match delays no
other.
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

_BATCH_TIME = 0.003  # seconds for which results are collected, to be sent together
_CHECK_INTERVAL = 0.05  # seconds between checks on whether the threads are stuck
_STUCK_AFTER = 0.25  # seconds without progress, for each thread, before one is added beside busy ones


class _Activity(NamedTuple):
    last_start: float  # when a thread last took a job
    cpu: float  # seconds that the process has used


class WorkerThreads(Generic[_Job, _Result]):
    """`compute` runs on a thread and must not raise. `on_result` gets its result on the event loop."""

    def __init__(
        self, compute: Callable[[_Job], _Result], on_result: Callable[[_Job, _Result], None]
    ) -> None:
        self._compute, self._on_result = compute, on_result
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
            self._timer = self._loop.call_later(_CHECK_INTERVAL, self._check, self._activity())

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
        batch_start = None
        while (job := self._jobs.get()) is not None and not self._closed:
            self._last_start = time.monotonic()
            batch_start = batch_start or self._last_start
            self._results.append((job, self._compute(job)))
            if self._jobs.empty() or time.monotonic() - batch_start > _BATCH_TIME:
                batch_start = None
                with contextlib.suppress(RuntimeError):  # the loop has closed
                    self._loop.call_soon_threadsafe(self._deliver_results)

    def _deliver_results(self) -> None:
        while self._results and not self._closed:
            self._on_result(*self._results.popleft())

    def _check(self, before: _Activity) -> None:
        """Repeats while jobs wait. It runs once more to deliver a batch that a slow last job holds back."""
        self._timer = None
        now, waiting = self._activity(), not self._jobs.empty()
        progressed = now.last_start != before.last_start
        if waiting and not progressed:
            # More threads help at once when the jobs sleep or wait for I/O. When the jobs use the CPU,
            # more threads slow each other and the event loop, so they are added slowly.
            blocked = now.cpu - before.cpu < _CHECK_INTERVAL / 20
            if blocked or time.monotonic() - now.last_start > _STUCK_AFTER * self._threads:
                self._add_thread()
        if waiting or progressed:
            self._timer = self._loop.call_later(_CHECK_INTERVAL, self._check, now)
        self._deliver_results()

    def _activity(self) -> _Activity:
        return _Activity(self._last_start, time.process_time())
