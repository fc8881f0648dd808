"""This replica's reading of service time, which stands still while the service is down."""

import time

from scopa.server.store import Database
from scopa.server.store import clock as stored

TICK = 0.25  # seconds


class ServiceClock:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._base, self._running, self._read = 0, False, 0.0
        # A lone server that starts has been down. A replica may be joining others that never were.
        self._failures = 0 if database.shared else None

    def now(self) -> int:
        """In milliseconds. Between ticks it runs on by itself, but not far: the database may be gone."""
        if not self._running:
            return self._base
        return self._base + int(min(time.monotonic() - self._read, 2 * TICK) * 1000)

    async def tick(self) -> None:
        # A failed transaction shows an outage that ticks would miss: a short one, or a nearly full disk.
        failures = self._database.failures
        after_outage = failures != self._failures
        self._base, self._running = await self._database.write(stored.tick, after_outage)
        self._read, self._failures = time.monotonic(), failures
