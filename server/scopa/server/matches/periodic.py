"""Work that is repeated on a timer: time-outs, polling for missed changes, and pruning."""

import asyncio
import time

from scopa.server.logs import log
from scopa.server.matches import decisions
from scopa.server.matches.clock import ServiceClock
from scopa.server.matches.committer import Committer
from scopa.server.matches.feeds import Feeds
from scopa.server.matches.proposals import SERVER, Done
from scopa.server.store import Database, requests
from scopa.server.store import matches as stored

_DUE_AT_ONCE = 500
_POLLED_AT_ONCE, _PRUNED_AT_ONCE = 500, 10  # few enough that moves do not wait long behind them
_KEEP_UNFOLLOWED = 30  # seconds for which a match that nobody follows stays in memory


class PeriodicTasks:
    def __init__(self, database: Database, committer: Committer, feeds: Feeds, clock: ServiceClock) -> None:
        self._database, self._committer, self._feeds, self._clock = database, committer, feeds, clock
        self._failures_seen = 0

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

    async def poll(self) -> None:
        """Find what another replica has written, or a commit of this one that only seemed to fail."""
        self._committer.cache.evict_idle(_KEEP_UNFOLLOWED)
        failures = self._database.failures
        if self._database.shared or failures != self._failures_seen:
            matches, players = self._committer.cache.ids(), list(self._feeds.connected)
            for start in range(0, max(len(matches), len(players)), _POLLED_AT_ONCE):
                self._committer.refresh(matches[start : start + _POLLED_AT_ONCE])
                await self._feeds.discover(players[start : start + _POLLED_AT_ONCE])
            self._failures_seen = failures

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
