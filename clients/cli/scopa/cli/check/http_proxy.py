"""The server's own HTTP port in front of the gRPC proxy, so that a bot meets the same faults on either."""

import asyncio
import contextlib
import json
from typing import Any

import grpc
from google.protobuf.message import Message

from scopa.cli.check import later_version
from scopa.cli.check.proxy import Proxy
from scopa.client.errors import ScopaError, from_status
from scopa.server.api.authentication import Origin
from scopa.server.api.channel import Channel, ClientGone, EncodedChannel
from scopa.server.api.dispatch import CallFailed
from scopa.server.api.rpcs import Rpc, TwoWayStream, Unary
from scopa.server.errors import Code, Reason, Refusal
from scopa.server.pacing import Pacer
from scopa.server.settings import Limits, Settings
from scopa.server.transport.http.json_encoding import JsonEncoding
from scopa.server.transport.http.port import HttpTransport

_BOT = "bot"  # the only caller that there is to pace
# The bot may be a web page, and may think without reading its socket.
_SETTINGS = Settings(http_origins=("*",), keepalive=3600)
_OPTIONS = [("grpc.enable_http_proxy", 0), ("grpc.use_local_subchannel_pool", 1)]


class HttpProxy:
    def __init__(self, proxy: Proxy) -> None:
        self.address, self._proxy = "127.0.0.1:0", proxy

    async def start(self) -> None:
        """Listen on a free port, or on the same one as before `stop`."""
        self._open, pacer = contextlib.AsyncExitStack(), Pacer()
        upstream = grpc.aio.insecure_channel(self._proxy.address, _OPTIONS)
        self._upstream: Any = await self._open.enter_async_context(upstream)
        transport = HttpTransport(self.address, _SETTINGS, self._open)
        self.address = transport.address
        await transport.start(self._dispatch, pacer, _Json(pacer, self._proxy))
        self._open.push_async_callback(transport.stop, 0)

    async def stop(self) -> None:
        await self._open.aclose()

    async def _dispatch(
        self, rpc: Rpc, origin: Origin, request: bytes | None, channel: Channel
    ) -> bytes | None:
        self._proxy.called.set()
        try:
            return await self._relay(rpc, origin, request, channel)
        except Refusal as refusal:  # of the bot's JSON
            code = grpc.StatusCode[refusal.reason.code.name]
            self._proxy.on_refusal(ScopaError(code, refusal.reason.name, str(refusal)))
            raise CallFailed(refusal.reason.code, str(refusal), refusal.reason) from None
        except grpc.aio.AioRpcError as status:
            error = from_status(status)
            known = Code.__members__.get(error.code.name, Code.UNAVAILABLE)
            raise CallFailed(known, error.message, Reason.__members__.get(error.reason)) from None

    async def _relay(self, rpc: Rpc, origin: Origin, request: bytes | None, channel: Channel) -> bytes | None:
        path, encoding = f"/{rpc.service}/{rpc.name}", origin.encoding
        metadata = [header for header in origin.headers.items() if header[0] == "authorization"]
        if request is None:  # on a WebSocket it is the first message
            request = await channel.read() or b""
        if encoding:
            request = await encoding.decode(rpc.request, request, _BOT)
            channel = EncodedChannel(channel, encoding, rpc.request, rpc.response, _BOT)
        if isinstance(rpc, Unary):
            response: bytes = await self._upstream.unary_unary(path)(request, metadata=metadata)
            return await encoding.encode(rpc.response, response, _BOT) if encoding else response
        if isinstance(rpc, TwoWayStream):
            call = self._upstream.stream_stream(path)(metadata=metadata)
            directions = [_pass_requests(channel, call), _pass_responses(call, channel)]
        else:
            call = self._upstream.unary_stream(path)(request, metadata=metadata)
            directions = [_pass_responses(call, channel)]
        tasks = [asyncio.create_task(each) for each in directions]
        try:
            await next(asyncio.as_completed(tasks))
        finally:
            for each in (*tasks, call):
                each.cancel()
        return None


async def _pass_requests(channel: Channel, call: Any) -> None:
    with contextlib.suppress(grpc.RpcError, asyncio.InvalidStateError, ClientGone):
        while (request := await channel.read()) is not None:
            await call.write(request)
    await asyncio.Future()  # the responses tell why the call ended


async def _pass_responses(call: Any, channel: Channel) -> None:
    while (response := await call.read()) is not grpc.aio.EOF:
        await channel.write(response)


class _Json(JsonEncoding):
    """JSON has no form for an unknown field of a binary message, so it needs unknown fields of its own."""

    def __init__(self, pacer: Pacer, proxy: Proxy) -> None:
        super().__init__(pacer, Limits())
        self._proxy = proxy

    async def encode(self, kind: type[Message], data: bytes, caller: str) -> bytes:
        text = await super().encode(kind, data, caller)
        if not self._proxy.imitate_later_version:
            return text
        return json.dumps(json.loads(text, object_hook=later_version.json_object)).encode()
