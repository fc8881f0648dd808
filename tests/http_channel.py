"""Clients of the HTTP port with the interface of a gRPC channel, so that one test runs over any transport.

They are written on aiohttp, which shares no code with the server. Play always goes over a WebSocket.
"""

import asyncio
import base64
import json
import struct
import threading
import weakref
from functools import cache, partial
from urllib.parse import unquote

import aiohttp
import grpc
from google.protobuf import descriptor_pool, json_format
from google.protobuf.message_factory import GetMessageClass
from google.rpc import error_details_pb2, status_pb2
from grpc import StatusCode

_CODES = {code.value[0]: code for code in StatusCode}
_END_OF_STREAM = 0x82  # Connect's flag, and gRPC-Web's


class HttpChannel:
    """As grpc.aio.Channel. `transport` is connect, connect-json or grpc-web."""

    skips_unknown = False  # fields of JSON
    closed = False

    def __init__(self, address, transport, **connector):
        self.url = f"{'https' if 'ssl' in connector else 'http'}://{address}"
        self.json, self.grpc_web = transport.endswith("json"), transport == "grpc-web"
        self.session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, **connector), timeout=aiohttp.ClientTimeout()
        )
        self.reads = set()  # the time limits of the reads in progress

    def method(self, path, request_serializer=None, response_deserializer=None, **_):
        return partial(_Call, self, path, request_serializer or bytes, response_deserializer or bytes)

    unary_unary = unary_stream = stream_stream = method

    async def close(self):
        """As in gRPC, this cancels its calls. aiohttp alone would leave them waiting."""
        self.closed = True
        for limit in self.reads:
            if not limit.expired():
                limit.reschedule(0)
        await self.session.close()


class _Call:
    """It starts when it is first awaited, read or written."""

    def __init__(self, channel, path, serialize, deserialize, request=None, metadata=(), timeout=None, **_):
        self._channel, self._url, self._headers = channel, channel.url + path, dict(metadata)
        self._method = descriptor_pool.Default().FindMethodByName(path[1:].replace("/", "."))
        self._serialize, self._deserialize, self._request = serialize, deserialize, request
        self._timeout, self._opening = timeout, None

    def __await__(self):
        return self._only_response().__await__()

    async def __aiter__(self):
        while (response := await self.read()) is not grpc.aio.EOF:
            yield response

    async def read(self):
        try:
            async with asyncio.timeout(0 if self._channel.closed else self._timeout) as limit:
                self._channel.reads.add(limit)
                try:
                    data = await self._read(await self._opened())
                finally:
                    self._channel.reads.remove(limit)
        except TimeoutError:
            if self._channel.closed:
                raise _error(StatusCode.CANCELLED, "the channel is closed") from None
            raise _error(StatusCode.DEADLINE_EXCEEDED, "no answer") from None
        # aiohttp raises RuntimeError for a body whose connection was lost between two reads.
        except (aiohttp.ClientError, asyncio.IncompleteReadError, OSError, RuntimeError) as error:
            raise _error(StatusCode.UNAVAILABLE, repr(error)) from None
        if data is None:
            return grpc.aio.EOF
        if self._channel.json:
            message = GetMessageClass(self._method.output_type)()
            data = json_format.Parse(data, message, self._channel.skips_unknown).SerializeToString()
        return self._deserialize(data)

    async def write(self, request):
        kind = aiohttp.WSMsgType.TEXT if self._channel.json else aiohttp.WSMsgType.BINARY
        await (await self._opened()).send_frame(self._encode(request), kind)

    def cancel(self):
        if self._opening and not self._opening.cancel() and not self._opening.cancelled():
            opened = None if self._opening.exception() else self._opening.result()
            if opened is not None:
                getattr(opened, "_response", opened).close()  # drops a WebSocket without a handshake

    async def _only_response(self):
        try:
            response = await self.read()
            if self._channel.grpc_web:
                assert await self.read() is grpc.aio.EOF
            return response
        finally:
            self.cancel()

    def _encode(self, request):
        data = self._serialize(request)
        if self._channel.json:
            message = GetMessageClass(self._method.input_type).FromString(data)
            return json_format.MessageToJson(message, indent=None, ensure_ascii=False).encode()
        return data

    async def _opened(self):
        self._opening = self._opening or asyncio.ensure_future(self._open())
        return await asyncio.shield(self._opening)

    async def _open(self):
        channel, codec = self._channel, "json" if self._channel.json else "proto"
        if channel.session.closed:
            raise _error(StatusCode.CANCELLED, "the channel is closed")
        if self._method.client_streaming:
            protocols = [f"scopa.v1.{codec}"]
            if channel.json and self._headers.get("authorization", "").startswith("Bearer "):  # as a browser
                protocols.append(self._headers.pop("authorization").replace("Bearer ", "bearer."))
            return await channel.session.ws_connect(
                self._url, protocols=protocols, headers=self._headers, max_msg_size=0
            )
        body, kind = self._encode(self._request), codec
        if channel.grpc_web or self._method.server_streaming:
            body = struct.pack(">BI", 0, len(body)) + body
            kind = f"{'grpc-web' if channel.grpc_web else 'connect'}+{codec}"
        headers = self._headers | {"content-type": f"application/{kind}"}
        return await channel.session.post(self._url, data=body, headers=headers)

    async def _read(self, opened):
        if self._method.client_streaming:
            return _websocket_data(await opened.receive())
        if opened.status != 200:
            if opened.content_type != "application/json":
                raise _error(StatusCode.UNAVAILABLE, f"HTTP status {opened.status}")
            raise _connect_error(await opened.json(), opened.headers.get("scopa-reason"))
        if not (self._channel.grpc_web or self._method.server_streaming):
            return await opened.read()
        flags, size = struct.unpack(">BI", await opened.content.readexactly(5))
        data = await opened.content.readexactly(size)
        if not flags & _END_OF_STREAM:
            return data
        await opened.read()  # so that the connection is used again
        return _check_trailers(data) if self._channel.grpc_web else _check_end(json.loads(data))


def _websocket_data(message):
    if message.type in (aiohttp.WSMsgType.TEXT, aiohttp.WSMsgType.BINARY):
        return message.data
    if message.type is not aiohttp.WSMsgType.CLOSE:
        raise _error(StatusCode.UNAVAILABLE, "the connection was lost")
    if message.data == aiohttp.WSCloseCode.MESSAGE_TOO_BIG:
        raise _error(StatusCode.RESOURCE_EXHAUSTED, message.extra)
    (reason, _, text), code = message.extra.partition(": "), _CODES[message.data - 4000]
    info = error_details_pb2.ErrorInfo(reason=reason, domain="scopa.v1")
    raise _error(code, text, reason, _status(code, text, [info]))


def _check_trailers(data):
    trailers = dict(line.split(": ", 1) for line in data.decode().splitlines())
    if code := int(trailers["grpc-status"]):
        status = base64.b64decode(trailers.get("grpc-status-details-bin", "") + "==")
        raise _error(_CODES[code], unquote(trailers["grpc-message"]), trailers.get("scopa-reason"), status)


def _check_end(end):
    if "error" in end:
        raise _connect_error(end["error"], *end.get("metadata", {}).get("scopa-reason", [None]))


def _connect_error(error, reason):
    code = StatusCode[error["code"].upper().replace("CANCELED", "CANCELLED")]
    details = [base64.b64decode(each["value"] + "==") for each in error.get("details", [])]
    infos = map(error_details_pb2.ErrorInfo.FromString, details)
    return _error(code, error["message"], reason, _status(code, error["message"], infos))


def _status(code, message, infos):
    status = status_pb2.Status(code=code.value[0], message=message)
    for info in infos:
        status.details.add().Pack(info)
    return status.SerializeToString()


def _error(code, message, reason=None, status=None):
    trailers = [("scopa-reason", reason), ("grpc-status-details-bin", status)] if reason else []
    return grpc.aio.AioRpcError(code, grpc.aio.Metadata(), grpc.aio.Metadata(*trailers), message)


@cache
def _loop():
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return loop


def _start(coroutine):
    return asyncio.run_coroutine_threadsafe(coroutine, _loop())


class BlockingHttpChannel:
    """As grpc.Channel."""

    def __init__(self, address, transport):
        async def create():
            return HttpChannel(address, transport)

        self._channel = channel = _start(create()).result()
        weakref.finalize(self, lambda: _start(channel.close()))

    def unary_unary(self, path, **codecs):
        start = self._channel.method(path, **codecs)
        return lambda *request, _alive=self, **options: _start(
            start(*request, **options)._only_response()
        ).result()

    def unary_stream(self, path, **codecs):
        start = self._channel.method(path, **codecs)
        return lambda *request, **options: _BlockingStream(self, start(*request, **options))

    def stream_stream(self, path, **codecs):
        start = self._channel.method(path, **codecs)
        return lambda requests, **options: _BlockingStream(self, start(**options), requests)


class _BlockingStream:
    def __init__(self, channel, call, requests=None):
        self._channel, self._call = channel, call
        _start(call._opened())
        if requests:
            threading.Thread(target=_write_all, args=(call, requests), daemon=True).start()

    def __iter__(self):
        return self

    def __next__(self):
        if (response := _start(self._call.read()).result()) is grpc.aio.EOF:
            raise StopIteration
        return response

    def cancel(self):
        _loop().call_soon_threadsafe(self._call.cancel)

    __del__ = cancel


def _write_all(call, requests):
    for request in requests:
        if _start(call.write(request)).exception():
            return  # the reader reports why
