"""This replica's reading of service time, which pauses during outages."""

import secrets
import time
from collections.abc import Collection, Mapping

from scopa.server.store import Database
from scopa.server.store import clock as stored
from scopa.server.store.agenda import Agenda
from scopa.server.store.clock import Replica

TICK = 0.25  # seconds


class ServiceClock:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.replica = secrets.token_hex(6)
        # These three are as of the last tick.
        self.replicas: Mapping[str, Replica] = {}
        self.broker_keys: Mapping[str, str] = {}  # of the replicas that are not overdue
        self.agenda: Agenda | None = None  # None if it failed
        self.registrations = 0  # how often a tick has added this replica to the table `replicas`
        self._service_ms, self._read_at = 0, time.monotonic()  # the last tick's result, and when it came
        self._paused_since: float | None = self._read_at
        self._period = TICK  # seconds between the last two ticks; longer with a distant database
        self._recovering = False
        # A start on SQLite always follows an outage. On PostgreSQL, other replicas may have kept running.
        self._failures = 0 if database.shared else None

    def now(self) -> int:
        """In milliseconds. Between ticks it is extrapolated, but only briefly: the database may be down."""
        if self._paused_since:
            return self._service_ms
        return self._service_ms + int(min(time.monotonic() - self._read_at, self._period + TICK) * 1000)

    def extend_pause(self, created_ms: int, limit: float) -> None:
        """A match is being loaded. If it is older than the current pause, players are still coming back.

        The pause then starts afresh, unless it has lasted `limit` seconds already.
        """
        if self._paused_since:
            match_age = time.time() - created_ms / 1000
            self._recovering |= time.monotonic() - self._paused_since < min(match_age, limit)

    async def tick(self, house_bots: Collection[str] = (), broker_key: str | None = None) -> None:
        """Advance service time, and tell the other replicas that this one is up, with these bots."""
        # A failed transaction reveals an outage that ticks would miss: a short one, or a nearly full disk.
        failures, started = self._database.failures, time.monotonic()
        pause, self._recovering = self._recovering or failures != self._failures, False
        next_within_ms = round((self._period + 2 * TICK) * 1000 + 2000 * (self._period - TICK))
        own = Replica(house_bots, broker_key)
        try:
            tick = await self._database.write(stored.tick, self.replica, own, next_within_ms, pause)
        except Exception:
            self.agenda = None
            raise
        self._service_ms, self.replicas, self.agenda = tick.service_ms, tick.replicas, tick.agenda
        self.broker_keys = {
            key: each.broker_key
            for key, each in tick.replicas.items()
            if each.broker_key and key not in tick.overdue
        }
        self.registrations += self.replica not in tick.replicas
        self._read_at, self._failures = time.monotonic(), failures
        self._period = TICK + min(self._read_at - started, 2)
        self._paused_since = None if tick.running else self._paused_since or self._read_at

    async def leave(self) -> None:
        """Tell the other replicas that this one is stopping."""
        await self._database.write(stored.leave, self.replica)
