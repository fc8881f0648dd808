"""A gRPC proxy that watches one bot's calls, and can break them as networks and servers do."""

import asyncio
import contextlib
from collections.abc import Callable
from typing import Any

import grpc
from google.protobuf.message import DecodeError

from scopa.cli.check import later_version
from scopa.client.errors import ScopaError, from_reply, from_status
from scopa.v1 import game_service_pb2 as pb

_PLAY, _WATCH, _WATCH_MINE, _MAKE_MOVE, _LIST = (
    f"/scopa.v1.GameService/{name}"
    for name in ("Play", "WatchMatch", "WatchMyMatches", "MakeMove", "ListMatches")
)


class Proxy(grpc.GenericRpcHandler):
    def __init__(self, server: str, on_refusal: Callable[[ScopaError], None]) -> None:
        self.address = "127.0.0.1:0"
        self.called = asyncio.Event()
        self.got_request = False  # False if the bot has only opened calls, and sent nothing on them
        self.got_all_rules = False  # a request has asked for matches of any rules
        self.lose_next_move = False
        self.imitate_later_version = False
        self._upstream: Any = grpc.aio.insecure_channel(server, [("grpc.enable_http_proxy", 0)])
        self.on_refusal = on_refusal
        self._streams: set[Any] = set()
        self._silenced: set[Any] = set()

    async def start(self) -> None:
        """Listen on a free port, or on the same one as before `stop`."""
        self._server = grpc.aio.server(handlers=[self], options=[("grpc.so_reuseport", 0)])
        self.address = f"127.0.0.1:{self._server.add_insecure_port(self.address)}"
        await self._server.start()

    async def stop(self) -> None:
        await self._server.stop(None)

    async def close(self) -> None:
        await self.stop()
        await self._upstream.close()

    def silence(self) -> None:
        """The streams that are open now stay open, and deliver nothing more."""
        self._silenced |= self._streams

    def drop(self) -> None:
        """End the open streams with UNAVAILABLE."""
        for call in self._streams:
            call.cancel()

    def service(self, handler_call_details: grpc.HandlerCallDetails) -> "grpc.RpcMethodHandler[Any, Any]":
        # On the wire, a call with one request or one response is a stream like any other.
        async def relay(_: object, context: Any) -> None:
            self.called.set()
            await self._relay(handler_call_details.method, context)

        return grpc.stream_stream_rpc_method_handler(relay)

    async def _relay(self, method: str, context: Any) -> None:
        metadata = [(key, value) for key, value in context.invocation_metadata() if key == "authorization"]
        call: Any
        if method == _PLAY or method.startswith("/grpc.reflection."):
            call = self._upstream.stream_stream(method)(self._requests(method, context), metadata=metadata)
        else:
            request = await context.read()
            request = self._pass_on(method, b"" if request is grpc.aio.EOF else request)
            if request is None:
                await context.abort(grpc.StatusCode.UNAVAILABLE, "the request was lost: send it again")
            call = self._upstream.unary_stream(method)(request, metadata=metadata)
        if method in (_PLAY, _WATCH, _WATCH_MINE):
            self._streams.add(call)
        try:
            while (response := await call.read()) is not grpc.aio.EOF:
                if call not in self._silenced:
                    await context.write(self._pass_back(method, response))
        except grpc.aio.AioRpcError as error:
            self.on_refusal(from_status(error))
            await context.abort(error.code(), error.details(), tuple(error.trailing_metadata() or ()))
        except asyncio.CancelledError:
            if (task := asyncio.current_task()) and task.cancelling():
                raise
            await context.abort(grpc.StatusCode.UNAVAILABLE, "the stream was dropped: reconnect and resume")
        finally:
            self._streams.discard(call)
            call.cancel()

    async def _requests(self, method: str, context: Any) -> Any:
        with contextlib.suppress(grpc.aio.BaseError):
            while (request := await context.read()) is not grpc.aio.EOF:
                if (request := self._pass_on(method, request)) is None:
                    self.drop()
                    return
                yield request

    def _pass_on(self, method: str, request: bytes) -> bytes | None:
        """The request as the server is to get it, or None to lose it."""
        self.got_request = True
        with contextlib.suppress(DecodeError):  # the server will say what is wrong with it
            self.got_all_rules |= _sets_all_rules(method, request)
            if self.lose_next_move and _has_move(method, request):
                self.lose_next_move = False
                return None
            if self.imitate_later_version:
                return later_version.request(method, request)
        return request

    def _pass_back(self, method: str, response: bytes) -> bytes:
        if method in (_PLAY, _WATCH_MINE):  # their messages have the same field numbers
            for reply in pb.PlayResponse.FromString(response).replies:
                if reply.HasField("error"):
                    self.on_refusal(from_reply(reply.error))
        return later_version.response(method, response) if self.imitate_later_version else response


def _sets_all_rules(method: str, request: bytes) -> bool:
    if method in (_PLAY, _WATCH_MINE):
        return pb.PlayRequest.FromString(request).all_rules
    return method == _LIST and pb.ListMatchesRequest.FromString(request).all_rules


def _has_move(method: str, request: bytes) -> bool:
    if method == _PLAY:
        return any(command.HasField("make_move") for command in pb.PlayRequest.FromString(request).commands)
    return method == _MAKE_MOVE
