"""Work that is repeated on a timer: time-outs, freeing memory, and pruning."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence

from scopa.server.logs import log
from scopa.server.matches import decisions
from scopa.server.matches.clock import TICK, ServiceClock
from scopa.server.matches.committer import Committer
from scopa.server.matches.proposals import SERVER, Done
from scopa.server.store import Database, StoreError, requests
from scopa.server.store import matches as stored

_DUE_AT_ONCE = 500
_PRUNED_AT_ONCE = 10  # few enough that moves do not wait long behind them
_KEEP_UNFOLLOWED = 30  # seconds for which a match that nobody follows stays in memory

PeriodicTask = Callable[[], Awaitable[object]]


class Schedule:
    """Starts tasks on a tick, so that an idle server wakes up once for all of them."""

    def __init__(
        self, periodic_tasks: Sequence[tuple[float, PeriodicTask]], tasks: asyncio.TaskGroup
    ) -> None:
        self._periodic_tasks, self._tasks = periodic_tasks, tasks
        self._created = time.monotonic()
        self._started: dict[PeriodicTask, float] = {}
        self._running: set[PeriodicTask] = set()

    def start_due(self) -> None:
        now = time.monotonic()
        for seconds, task in self._periodic_tasks:
            due = self._started.get(task, self._created) + seconds
            if now >= due - TICK / 2 and task not in self._running:
                self._started[task] = now
                self._running.add(task)
                self._tasks.create_task(self._run(task))

    async def _run(self, task: PeriodicTask) -> None:
        try:
            await task()
        except StoreError:
            pass  # the tick reports an outage, once
        except Exception:
            log.exception("a periodic task failed")
        self._running.remove(task)


class PeriodicTasks:
    def __init__(self, database: Database, committer: Committer, clock: ServiceClock) -> None:
        self._database, self._committer, self._clock = database, committer, clock

    async def expire(self) -> None:
        """Append the time-outs and automatic moves that are due. All replicas try, and one succeeds."""
        committer, unreadable = self._committer, set(self._committer.unreadable.ids())
        now = self._clock.now()
        due = await self._database.read(stored.due, now, _DUE_AT_ONCE + len(unreadable))
        # A move that reached another replica in time may not be committed yet.
        as_of = time.monotonic() - (committer.usual_delay if self._database.shared else 0)
        tries = (
            committer.submit(SERVER, match_id, decisions.expire, received=as_of)
            for match_id in due
            if match_id not in unreadable
        )
        results = await asyncio.gather(*tries, return_exceptions=True)
        states = [result.loaded.state for result in results if isinstance(result, Done)]
        if checks := [
            (each.spec.id, each.summary.status, at) for each in states if (at := each.check_after(now))
        ]:
            await self._database.write(stored.postpone, checks)

    async def evict(self) -> None:
        self._committer.cache.evict_idle(_KEEP_UNFOLLOWED)

    async def prune(self, retention: float | None) -> None:
        now_ms = time.time_ns() // 1_000_000
        while await self._database.write(requests.forget_old, now_ms):
            pass
        if retention is not None:
            before, total = now_ms - round(retention * 1000), 0
            while pruned := await self._database.write(stored.prune, before, _PRUNED_AT_ONCE):
                total += pruned
            if total:
                log.info("matches pruned", count=total)
