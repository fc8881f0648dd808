"""Work that is repeated on a timer: time-outs, polling for missed changes, and pruning."""

import asyncio
import time

from scopa.server.logs import log
from scopa.server.matches import decisions
from scopa.server.matches.clock import ServiceClock
from scopa.server.matches.committer import Committer, Done
from scopa.server.matches.feeds import Feeds
from scopa.server.store import Database, requests
from scopa.server.store import matches as stored

_DUE_AT_ONCE = 1000
_POLLED_AT_ONCE, _PRUNED_AT_ONCE = 500, 50  # few enough that moves do not wait long behind them
_KEEP_UNFOLLOWED = 30  # seconds that a match nobody follows stays in memory


class PeriodicTasks:
    def __init__(self, database: Database, committer: Committer, feeds: Feeds, clock: ServiceClock) -> None:
        self._database, self._committer, self._feeds, self._clock = database, committer, feeds, clock
        self._failures_seen = 0

    async def expire(self) -> None:
        """End the matches whose time is up. Every replica does this; a time-out races like any command."""
        due = await self._database.read(stored.due, self._clock.now(), _DUE_AT_ONCE)
        tries = (self._committer.submit(match_id, decisions.expire) for match_id in due)
        results = await asyncio.gather(*tries, return_exceptions=True)
        states = [result.loaded.state for result in results if isinstance(result, Done)]
        if checks := [(each.spec.id, each.summary.status, each.check_at) for each in states if each.check_at]:
            await self._database.write(stored.postpone, checks)

    async def poll(self) -> None:
        """Find what another replica, or a commit of ours that seemed to fail, has written."""
        self._committer.evict_idle(_KEEP_UNFOLLOWED)
        failures = self._database.failures
        if self._database.shared or failures != self._failures_seen:
            matches, players = list(self._committer.matches), list(self._feeds.connected)
            for start in range(0, max(len(matches), len(players)), _POLLED_AT_ONCE):
                self._committer.refresh(matches[start : start + _POLLED_AT_ONCE])
                await self._feeds.discover(players[start : start + _POLLED_AT_ONCE])
            self._failures_seen = failures

    async def prune(self, retention: float | None) -> None:
        now_ms = time.time_ns() // 1_000_000
        await self._database.write(requests.forget_old, now_ms)
        if retention is not None:
            total = 0
            while pruned := await self._database.write(
                stored.prune, now_ms - round(retention * 1000), _PRUNED_AT_ONCE
            ):
                total += pruned
            if total:
                log.info("matches pruned", count=total)
