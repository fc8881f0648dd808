"""HTTP/1.1 by uvicorn, with the limits that it leaves to a proxy."""

import asyncio
import json
from http import HTTPStatus
from typing import cast

import httptools
from uvicorn import Config
from uvicorn.protocols.http.flow_control import FlowControl
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol
from uvicorn.server import ServerState

from scopa.server.pacing import Cost
from scopa.server.transport.http import websocket
from scopa.server.transport.http.connection import Connection
from scopa.server.transport.http.routes import Routes
from scopa.server.transport.http.site import headers_of

REQUEST_TIMEOUT = 10  # seconds in which a request has to arrive whole
_IDLE_TIMEOUT = 75  # seconds; longer than proxies keep an idle connection, so that they close it first
_MAX_HEAD = 1 << 15  # bytes of request line and headers


def uvicorn_config(routes: Routes) -> Config:
    config = Config(
        routes,
        interface="asgi3",
        http=HttpToolsProtocol,
        ws="none",
        lifespan="off",
        log_config=None,
        access_log=False,
        proxy_headers=False,
        timeout_keep_alive=_IDLE_TIMEOUT,
        reset_contextvars=True,  # or a call could inherit the trace of the one before
    )
    config.load()
    return config


class Requests(HttpToolsProtocol):
    """The requests of one connection."""

    piece_size = 4096

    def __init__(self, config: Config, state: ServerState, connection: Connection) -> None:
        super().__init__(config, state, {})
        self.connection_made(connection.transport)
        self.flow = FlowControl(cast(asyncio.Transport, connection))
        self._connection = connection
        self._head_size: int | None = 0  # None while a body is read
        self._pipelined = False
        self._deadline: asyncio.TimerHandle | asyncio.Task[None] | None = None
        self._start_deadline()

    def connection_lost(self, exc: Exception | None) -> None:
        self._cancel_deadline()
        self._unset_keepalive_if_required()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        if self._pipelined:
            return
        self._unset_keepalive_if_required()
        self._start_deadline()
        if self._head_size is not None:
            self._head_size += len(data)
        try:
            self.parser.feed_data(data)
        except httptools.HttpParserUpgrade as upgrade:
            if not self._pipelined:
                self._upgrade(data[upgrade.args[0] :])
        except httptools.HttpParserError:
            self._refuse(HTTPStatus.BAD_REQUEST, "invalid_argument", "this port speaks HTTP/1.1")
        if (self._head_size or 0) > _MAX_HEAD:
            message = f"a request's headers may have {_MAX_HEAD} bytes"
            self._refuse(HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE, "resource_exhausted", message)

    def on_message_begin(self) -> None:
        self._start_deadline()
        if self._is_answering():
            # uvicorn would queue such requests without limit. A client sends them again after the close.
            self._pipelined, self.cycle.keep_alive = True, False
            self._cancel_deadline()
        super().on_message_begin()

    def on_header(self, name: bytes, value: bytes) -> None:
        if self._head_size is not None:  # the trailers of a chunked body are dropped
            super().on_header(name, value)

    def on_headers_complete(self) -> None:
        self._head_size = None
        site, peer = self._connection.site, self._connection.peer
        self._connection.pacing_key = site.pacing_key(headers_of(self.headers), peer)
        if not (self._pipelined or self.parser.should_upgrade()):
            super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        if not self._pipelined:
            super().on_body(body)

    def on_message_complete(self) -> None:
        self._head_size = 0
        if not (self._pipelined or self.parser.should_upgrade()):
            self._cancel_deadline()
            super().on_message_complete()
            if self.cycle.response_complete:  # it was refused before its body had come
                self.on_response_complete()

    def _is_answering(self) -> bool:
        return self.cycle is not None and not self.cycle.response_complete

    def _upgrade(self, rest: bytes) -> None:
        method = self.parser.get_method()
        if method == b"CONNECT":
            self._refuse(HTTPStatus.METHOD_NOT_ALLOWED, "unimplemented", "this server is not a proxy")
        elif self._get_upgrade() == b"websocket" and method == b"GET":
            self._cancel_deadline()
            self.connections.discard(self)
            websocket.accept(self._connection, self.url.decode("latin-1"), self.headers, rest)
            self.parser = None  # type: ignore[assignment]
        else:
            # Java's HttpClient offers h2c on every request. The parser has skipped the body, so start again.
            lines = [b"%b: %b\r\n" % header for header in self.headers if header[0] != b"upgrade"]
            self.parser = httptools.HttpRequestParser(self)
            self.data_received(b"%b %b HTTP/1.1\r\n%b\r\n%b" % (method, self.url, b"".join(lines), rest))

    def _start_deadline(self) -> None:
        if self._deadline is None:
            self._deadline = self.loop.call_later(REQUEST_TIMEOUT, self._queue_time_out)

    def _cancel_deadline(self) -> None:
        if self._deadline:
            self._deadline.cancel()
            self._deadline = None

    def _queue_time_out(self) -> None:
        self._deadline = self.loop.create_task(self._time_out())

    async def _time_out(self) -> None:
        """Connections that were opened together time out together, so this is paced."""
        await self._connection.site.pacer.wait(self._connection.pacing_key, Cost.CALL)
        self._deadline = None
        if not self._is_answering() or not (self._connection.held_back or self._head_size is not None):
            message = f"the request did not arrive whole within {REQUEST_TIMEOUT} seconds"
            self._refuse(HTTPStatus.REQUEST_TIMEOUT, "deadline_exceeded", message)
        else:
            self._start_deadline()

    def _refuse(self, status: HTTPStatus, code: str, message: str) -> None:
        """Close the connection, with an error in Connect's form unless this request has had its answer."""
        in_request = self._head_size is None and self.cycle is not None
        answered = (in_request or self._is_answering()) and self.cycle.response_started
        if self._is_answering():
            self.cycle.disconnected = True
        if not (answered or self.transport.is_closing()):
            body = json.dumps({"code": code, "message": message})
            self.transport.write(
                f"HTTP/1.1 {status.value} {status.phrase}\r\ncontent-type: application/json\r\n"
                f"content-length: {len(body)}\r\nconnection: close\r\n\r\n{body}".encode()
            )
        self.transport.close()
