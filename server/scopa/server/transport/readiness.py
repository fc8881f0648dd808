"""Tells clients and proxies whether this server is ready: by health checks, and by closing its ports."""

from collections.abc import Sequence
from typing import Protocol

from scopa.server.errors import StartupError
from scopa.server.logs import log


class Transport(Protocol):
    address: str

    async def report_ready(self, ready: bool) -> None: ...

    async def close(self) -> None:
        """Close the port, and all its connections."""

    async def reopen(self) -> None:
        """Raises StartupError."""


class Readiness:
    def __init__(self, transports: Sequence[Transport], close_when_unready: bool) -> None:
        self._transports, self._close_when_unready = transports, close_when_unready
        self._closed = self._draining = False

    async def set_database_available(self, available: bool) -> None:
        for transport in self._transports:
            await transport.report_ready(available and not self._draining)
        # nginx cannot ask for health, and Kubernetes leaves an unready pod's connections open. But every
        # proxy and client reacts to a closed port by trying again, and so reaches another replica.
        if self._close_when_unready and not (available or self._closed):
            await self._close()
        elif available and self._closed and not self._draining:
            await self._reopen()

    async def start_draining(self) -> None:
        """Fail readiness from now on, but go on serving."""
        self._draining = True
        for transport in self._transports:
            await transport.report_ready(False)

    async def _close(self) -> None:
        self._closed = True
        for transport in self._transports:
            await transport.close()
            log.warning("port closed until the database is available", address=transport.address)

    async def _reopen(self) -> None:
        self._closed = False
        for transport in self._transports:
            try:
                await transport.reopen()
            except StartupError as error:  # another program took the port while it was closed
                log.error("stopping", cause=str(error))
                raise SystemExit(1) from None
            log.info("port open again", address=transport.address)
