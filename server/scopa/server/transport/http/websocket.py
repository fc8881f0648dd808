"""Streams over a WebSocket. The websockets library does the handshake, and no I/O."""

import asyncio
import contextvars
from http import HTTPStatus

from websockets.datastructures import Headers
from websockets.exceptions import InvalidHeader, NegotiationError
from websockets.frames import CloseCode, Opcode
from websockets.http11 import Request, Response
from websockets.protocol import State
from websockets.server import ServerProtocol
from websockets.typing import Subprotocol

from scopa.server.api.authentication import Origin
from scopa.server.api.channel import ClientGone, Shortcut
from scopa.server.api.dispatch import CallFailed
from scopa.server.api.rpcs import RPCS, Rpc, TwoWayStream, Unary
from scopa.server.errors import Reason
from scopa.server.pacing import Cost
from scopa.server.transport.http.connection import Connection
from scopa.server.transport.http.site import OTHER_ORIGIN, headers_of
from scopa.server.transport.http.websocket_frames import FrameParser, frame

_BINARY, _JSON, _BEARER = "scopa.v1.proto", "scopa.v1.json", "bearer."
_STATUS_BASE = 4000  # a failed call closes with this plus its status code
_MAX_REASON = 123  # bytes; all that fits in a close frame
_CLOSE_TIMEOUT = 5  # seconds that the client has to answer a close frame
_RPCS: dict[str, Rpc] = {f"/{rpc.service}/{rpc.name}": rpc for rpc in RPCS if not isinstance(rpc, Unary)}


def accept(connection: Connection, url: str, raw_headers: list[tuple[bytes, bytes]], rest: bytes) -> None:
    """Answer a request to upgrade. `rest` is what the client sent after it.

    The token is checked only after the upgrade, because a browser shows a page the reason of a close, but
    nothing of a refused handshake.
    """
    headers = headers_of(raw_headers)
    offered = [
        word.strip()
        for name, value in raw_headers
        if name == b"sec-websocket-protocol"
        for word in value.decode("latin-1").split(",")
    ]
    chosen = next((each for each in offered if each in (_BINARY, _JSON)), None)
    response = _handshake(connection, url, headers, chosen)
    connection.transport.write(response.serialize())
    if response.status_code != HTTPStatus.SWITCHING_PROTOCOLS:
        connection.transport.close()
        return
    if token := next((each.removeprefix(_BEARER) for each in offered if each.startswith(_BEARER)), None):
        headers["authorization"] = f"Bearer {token}"
    peer, encoding = connection.peer, connection.site.json if chosen == _JSON else None
    origin = Origin(headers, lambda: peer, "websocket", encoding)
    connection.hand_over(_WebSocket(connection, _RPCS[url], origin, headers), rest)


def _handshake(connection: Connection, url: str, headers: dict[str, str], chosen: str | None) -> Response:
    def select_subprotocol(*_: object) -> Subprotocol:
        if chosen is None:
            raise NegotiationError(f"ask for the subprotocol {_BINARY} or {_JSON}")
        return Subprotocol(chosen)

    server = ServerProtocol(select_subprotocol=select_subprotocol)
    if not connection.site.allows_origin(headers):
        return server.reject(HTTPStatus.FORBIDDEN, f"{OTHER_ORIGIN}\n")
    if "?" in url:
        message = f"the URL takes no query: send the token as a second subprotocol, {_BEARER}TOKEN\n"
        return server.reject(HTTPStatus.BAD_REQUEST, message)
    if url not in _RPCS:
        return server.reject(HTTPStatus.NOT_FOUND, f"a WebSocket is for one of {', '.join(_RPCS)}\n")
    needed = ("connection", "upgrade", "sec-websocket-key", "sec-websocket-version")
    try:
        return server.accept(
            Request(url, Headers({name: headers[name] for name in needed if name in headers}))
        )
    except InvalidHeader as error:
        return server.reject(HTTPStatus.BAD_REQUEST, f"{error}\n")


class _WebSocket:
    """The connection's receiver, and the channel of its call."""

    piece_size, write_cost = 256, Cost.WEBSOCKET_WRITE

    def __init__(self, connection: Connection, rpc: Rpc, origin: Origin, headers: dict[str, str]) -> None:
        self._connection, self._transport, self._headers = connection, connection.transport, headers
        self._frames = FrameParser(connection.site.settings.limits.max_request_bytes)
        self._opcode = Opcode.TEXT if origin.encoding else Opcode.BINARY
        self._loop = asyncio.get_running_loop()
        self._requests: list[bytes] = []  # no more than one piece holds, since reading then pauses
        self._shortcut: Shortcut | None = None
        self._readable: asyncio.Future[None] | None = None  # set while `read` waits
        self._writable: asyncio.Event | None = None  # set while the client is behind
        self._close_timer: asyncio.TimerHandle | None = None
        self._heard_at = self._loop.time()
        self._check_alive(pinged=False)
        self._call = self._loop.create_task(self._run(rpc, origin), context=contextvars.Context())

    async def read(self, shortcut: Shortcut | None = None) -> bytes:
        self._headers.clear()  # the caller is known by now, and they would take memory for the whole call
        while not self._requests:
            self._readable, self._shortcut = self._loop.create_future(), shortcut
            try:
                await self._readable
            finally:
                self._shortcut = None
        if len(self._requests) == 1:
            self._connection.resume_reading()
        return self._requests.pop(0)

    def write_now(self, response: bytes) -> bool:
        if self._writable or self._transport.is_closing() or self._close_timer:
            return False
        self._transport.write(frame(self._opcode, response))
        return True

    async def write(self, response: bytes) -> None:
        if self._transport.is_closing():
            raise ClientGone
        self._transport.write(frame(self._opcode, response))
        if self._writable:
            await self._writable.wait()

    def data_received(self, data: bytes) -> None:
        frames, self._heard_at = self._frames, self._loop.time()
        if (message := frames.only_message(data)) is not None:
            self._take(message)
            return
        for message in frames.messages(data):
            self._take(message)
        replies = frames.data_to_send()  # pongs, and the close that answers a close or a broken frame
        if replies and frames.eof_sent:
            self._transport.writelines(replies)
            self._call.cancel()
            if frames.close_rcvd:
                self._transport.close()
                return
            if self._transport.can_write_eof():
                self._transport.write_eof()
            self._close_soon()
        elif replies and not self._writable:  # pongs must not pile up for a client that does not read
            self._transport.writelines(replies)

    def connection_lost(self, exc: Exception | None) -> None:
        self._call.cancel()
        self._alive_timer.cancel()
        self._frames.parser.close()  # or a reference cycle would keep its buffer
        if self._close_timer:
            self._close_timer.cancel()

    def pause_writing(self) -> None:
        self._writable = asyncio.Event()

    def resume_writing(self) -> None:
        if self._writable:
            self._writable.set()
            self._writable = None

    def shutdown(self) -> None:
        """Draining ends the call, and that closes the socket."""

    def _take(self, message: bytes) -> None:
        if self._close_timer or (self._shortcut and self._shortcut(message)):
            return
        self._requests.append(message)
        waiting, self._readable, self._shortcut = self._readable, None, None
        if waiting and not waiting.done():
            waiting.set_result(None)
        else:
            self._connection.pause_reading()

    def _check_alive(self, pinged: bool) -> None:
        """Ping a client that has been quiet for --keepalive, and end its call after as long again."""
        period = self._connection.site.settings.keepalive
        left = period if self._connection.held_back else self._heard_at + period - self._loop.time()
        if left > 0:
            self._alive_timer = self._loop.call_later(left, self._check_alive, False)
        elif pinged:
            self._call.cancel()
            message = f"you did not answer a ping within {period:g} s: reconnect and resume"
            self._close(*_status(CallFailed(Reason.SLOW_READER.code, message, Reason.SLOW_READER)))
        elif self._frames.state is State.OPEN and not self._transport.is_closing():
            self._transport.write(frame(Opcode.PING, b""))
            self._alive_timer = self._loop.call_later(period, self._check_pong, self._heard_at)

    def _check_pong(self, heard_before: float) -> None:
        self._check_alive(pinged=self._heard_at == heard_before)

    async def _run(self, rpc: Rpc, origin: Origin) -> None:
        try:
            request = b"" if isinstance(rpc, TwoWayStream) else None  # None has the first message read
            await self._connection.site.dispatch(rpc, origin, request, self)
        except ClientGone:
            pass
        except CallFailed as failure:
            self._close(*_status(failure))
        else:
            self._close(CloseCode.NORMAL_CLOSURE, "")

    def _close(self, code: int, reason: str) -> None:
        if self._frames.state is State.OPEN and not self._transport.is_closing():
            self._frames.send_close(code, reason.encode()[:_MAX_REASON].decode(errors="ignore"))
            self._transport.writelines(self._frames.data_to_send())
            self._close_soon()

    def _close_soon(self) -> None:
        """Read on for a while: closing with unread input would reset the socket and lose the reason."""
        if not self._close_timer:
            self._close_timer = self._loop.call_later(_CLOSE_TIMEOUT, self._transport.close)
            self._requests.clear()
            self._connection.resume_reading()


def _status(failure: CallFailed) -> tuple[int, str]:
    return _STATUS_BASE + failure.code, f"{(failure.reason or failure.code).name}: {failure}"
