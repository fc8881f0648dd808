"""Opens and closes the HTTP port."""

import asyncio
import contextlib
import socket
from functools import partial
from pathlib import Path

from uvicorn.server import ServerState

from scopa.server.api.channel import Encoding
from scopa.server.pacing import Pacer
from scopa.server.settings import Settings
from scopa.server.transport import ports
from scopa.server.transport.http.connection import Connection
from scopa.server.transport.http.files import files_in
from scopa.server.transport.http.json_encoding import JsonEncoding
from scopa.server.transport.http.requests import REQUEST_TIMEOUT, Requests, uvicorn_config
from scopa.server.transport.http.routes import Routes
from scopa.server.transport.http.site import Dispatch, Site

_BACKLOG = 4096  # a restart brings every client back at once


class HttpTransport:
    """Creating it binds its port, so that a port in use is reported before the database is opened."""

    def __init__(
        self,
        address: str,
        settings: Settings,
        cleanup: contextlib.AsyncExitStack,
        web_client: Path | None = None,
    ) -> None:
        self._settings, self._tls = settings, ports.tls_context(settings)
        self._files = files_in(web_client) if web_client else {}
        self._sockets: list[socket.socket] = []
        self._servers: list[asyncio.Server] = []
        self._connections: set[Connection] = set()
        self.address = address
        self._bind()
        cleanup.callback(self._close_port)

    async def start(self, dispatch: Dispatch, pacer: Pacer, json: Encoding | None = None) -> None:
        self._site = Site(self._settings, dispatch, pacer, json or JsonEncoding(pacer, self._settings.limits))
        self._requests = partial(Requests, uvicorn_config(Routes(self._site, self._files)), ServerState())
        await self._open_port()

    async def report_ready(self, ready: bool) -> None:
        self._site.ready = ready

    async def close(self) -> None:
        await self.stop(0)

    async def reopen(self) -> None:
        self._bind()
        await self._open_port()

    async def stop(self, grace: float) -> None:
        self._close_port()
        for connection in list(self._connections):
            connection.receiver.shutdown()
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(grace):
                while self._connections:
                    await asyncio.sleep(0.01)
        for connection in list(self._connections):
            connection.transport.abort()

    def _bind(self) -> None:
        self.address, self._sockets = ports.bind(self.address, "--http-listen")

    async def _open_port(self) -> None:
        for bound in self._sockets:
            server = await asyncio.get_running_loop().create_server(
                lambda: Connection(self._site, self._connections, self._requests),
                sock=bound,
                backlog=_BACKLOG,
                ssl=self._tls,
                ssl_handshake_timeout=REQUEST_TIMEOUT if self._tls else None,
            )
            self._servers.append(server)

    def _close_port(self) -> None:
        for server in self._servers:
            server.close()
        for bound in self._sockets:
            bound.close()
        self._servers, self._sockets = [], []
