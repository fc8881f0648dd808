"""Unary calls and server streams in Connect and gRPC-Web, by the connectrpc library."""

import asyncio
import contextlib
import zlib
from collections.abc import AsyncIterator, Awaitable, Callable, Hashable
from contextvars import ContextVar
from functools import partial
from typing import Any

from connectrpc.code import Code
from connectrpc.errors import ConnectError, ErrorDetail
from connectrpc.method import IdempotencyLevel, MethodInfo, StreamType
from connectrpc.request import RequestContext
from connectrpc.server import ConnectASGIApplication, Endpoint
from google.rpc import error_details_pb2
from protobuf import wkt

from scopa.server.api.authentication import Origin
from scopa.server.api.dispatch import CallFailed
from scopa.server.api.rpcs import RPCS, Rpc, ServerStream, Unary
from scopa.server.pacing import Cost
from scopa.server.transport.http.site import Site, plain_address

Receive = Callable[[], Awaitable[dict[str, Any]]]
Send = Callable[[dict[str, Any]], Awaitable[None]]
_Context = RequestContext[bytes, bytes]

_GRPC_WEB = ("application/grpc-web", "application/grpc-web+proto", "application/grpc-web+json")
_UNARY = ("application/json", "application/proto", *_GRPC_WEB)
_STREAMING = ("application/connect+json", "application/connect+proto", *_GRPC_WEB)
_COMPRESSION_HEADERS = ("content-encoding", "connect-content-encoding", "grpc-encoding")
# All that the library is shown. Without the "accept" headers, it spends no time on compressing responses.
_PROTOCOL_HEADERS = (*_COMPRESSION_HEADERS, "connect-protocol-version", "connect-timeout-ms", "grpc-timeout")

_LARGE_BODY, _LARGE_BODIES_AT_ONCE = 1 << 16, 16  # bytes, and how many of those one address may be sending
_GZIP_BEST_RATIO = 1032
_INFLATED_BYTE_COST = 0.003e-6  # seconds

_origin: ContextVar[Origin] = ContextVar("origin")  # the library gives a handler no way to its ASGI scope


def content_types(rpc: Rpc) -> tuple[str, ...]:
    return _UNARY if isinstance(rpc, Unary) else _STREAMING


class ConnectCalls(ConnectASGIApplication[None]):
    def __init__(self, site: Site) -> None:
        self._site, self._max_bytes = site, site.settings.limits.max_request_bytes
        rpcs = [rpc for rpc in RPCS if isinstance(rpc, Unary | ServerStream)]
        super().__init__(
            service=None,
            endpoints=lambda _: {f"/{rpc.service}/{rpc.name}": self._endpoint(rpc) for rpc in rpcs},
            read_max_bytes=self._max_bytes,
            compressions=[_Gzip()],
            codecs=[_Unparsed("proto"), _Unparsed("json")],
        )

    @property
    def path(self) -> str:
        return "/"

    async def serve(
        self, scope: Any, headers: dict[str, str], content_type: str, receive: Receive, send: Send
    ) -> None:
        peer = plain_address((scope["client"] or ["unknown"])[0])
        transport = "grpc-web" if content_type in _GRPC_WEB else "connect"
        encoding = self._site.json if content_type.endswith("json") else None
        _origin.set(Origin(headers, lambda: peer, transport, encoding))
        shown = [
            (name.encode(), headers[name][:100].encode()) for name in _PROTOCOL_HEADERS if name in headers
        ]
        scope = scope | {"headers": [(b"content-type", content_type.encode()), *shown]}
        compressed = any(headers.get(name) == "gzip" for name in _COMPRESSION_HEADERS)
        async with contextlib.AsyncExitStack() as reading:
            paced = self._paced(receive, self._site.pacing_key(headers, peer), compressed, reading)
            await self(scope, paced, send)

    def _paced(
        self, receive: Receive, key: Hashable, compressed: bool, reading: contextlib.AsyncExitStack
    ) -> Receive:
        """Make a large body wait for its turn to be held in memory, and a compressed one to be inflated."""
        pacer, size = self._site.pacer, 0

        async def paced_receive() -> dict[str, Any]:
            nonlocal size
            event = await receive()
            before, size = size, size + len(event.get("body", b""))
            if compressed and size > before:
                most = min(self._max_bytes, _GZIP_BEST_RATIO * size)
                await pacer.wait((key, "gzip"), _INFLATED_BYTE_COST * most)
            if not event.get("more_body"):
                await reading.aclose()
            elif before <= _LARGE_BODY < size:
                await reading.enter_async_context(pacer.at_most(_LARGE_BODIES_AT_ONCE, key))
            return event

        return paced_receive

    def _endpoint(self, rpc: Rpc) -> Any:
        method = partial(
            MethodInfo,
            name=rpc.name,
            service_name=rpc.service,
            input=bytes,
            output=bytes,
            idempotency_level=IdempotencyLevel.UNKNOWN,
        )
        if isinstance(rpc, Unary):
            return Endpoint.unary(method(stream_type=StreamType.UNARY), partial(self._call, rpc))
        return Endpoint.server_stream(
            method(stream_type=StreamType.SERVER_STREAM), partial(self._stream, rpc)
        )

    async def _call(self, rpc: Rpc, request: bytes, context: _Context) -> bytes:
        origin = _origin.get()
        try:
            return await self._site.dispatch(rpc, origin, request, _Responses()) or b""
        except CallFailed as failure:
            raise _error(failure, context, in_trailers=origin.transport != "connect") from None

    async def _stream(self, rpc: Rpc, request: bytes, context: _Context) -> AsyncIterator[bytes]:
        responses = _Responses()
        call = asyncio.ensure_future(self._site.dispatch(rpc, _origin.get(), request, responses))
        call.add_done_callback(responses.end)
        try:
            while (response := await responses.queue.get()) is not None:
                yield response
                del response
                responses.queue.task_done()
            await call
        except CallFailed as failure:
            raise _error(failure, context, in_trailers=True) from None
        finally:
            call.cancel()


class _Responses:
    """The channel of a server stream. The handler pushes responses, and the library pulls them."""

    write_now, write_cost = None, Cost.MESSAGE

    def __init__(self) -> None:
        self.queue: asyncio.Queue[bytes | None] = asyncio.Queue()

    async def read(self, shortcut: object = None) -> None:
        return None

    async def write(self, response: bytes) -> None:
        self.queue.put_nowait(response)
        await self.queue.join()

    def end(self, call: asyncio.Future[Any]) -> None:
        if not call.cancelled():
            call.exception()  # marks it as retrieved, in case the client has gone
        self.queue.put_nowait(None)


class _Unparsed:
    """A codec that leaves messages as bytes. The dispatcher decodes them, once it knows whom to charge."""

    def __init__(self, name: str) -> None:
        self._name = name

    def name(self) -> str:
        return self._name

    def encode(self, message: bytes) -> bytes:
        return message

    def decode(self, data: bytes | bytearray, message_class: type[bytes]) -> bytes:
        return bytes(data)


class _Gzip:
    """Takes one gzip member. The library's takes any number, in a time that grows with its square."""

    def name(self) -> str:
        return "gzip"

    def compress(self, data: bytes | bytearray | memoryview) -> bytes:
        return zlib.compress(data, wbits=31)

    def decompress(self, data: bytes | bytearray | memoryview, read_max_bytes: int | None = None) -> bytes:
        assert read_max_bytes
        inflater = zlib.decompressobj(wbits=31)
        inflated = inflater.decompress(data, read_max_bytes + 1)
        if len(inflated) > read_max_bytes:
            message = f"decompressed, the request is larger than the limit of {read_max_bytes} bytes"
            raise ConnectError(Code.RESOURCE_EXHAUSTED, message)
        if not inflater.eof or inflater.unused_data:
            raise ConnectError(Code.INVALID_ARGUMENT, "the request is not one whole gzip member")
        return inflated


class _ErrorInfo(ErrorDetail):
    """A google.rpc.ErrorInfo. Connect's JSON shows a detail's `value()` as "debug", beside its base64."""

    def __init__(self, reason: str) -> None:
        self._fields = {"reason": reason, "domain": "scopa.v1"}
        packed = error_details_pb2.ErrorInfo(**self._fields).SerializeToString()
        super().__init__(wkt.Any(type_url="type.googleapis.com/google.rpc.ErrorInfo", value=packed))

    def value(self, *_: Any) -> Any:
        return wkt.Struct.from_python(self._fields)


def _error(failure: CallFailed, context: _Context, in_trailers: bool) -> ConnectError:
    details = []
    if failure.reason:
        metadata = context.response_trailers if in_trailers else context.response_headers
        metadata["scopa-reason"] = failure.reason.name
        details.append(_ErrorInfo(failure.reason.name))
    return ConnectError(Code[failure.code.name], str(failure), details)
