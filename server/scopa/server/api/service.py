"""Turns a class with a method for each RPC into gRPC handlers.

What every call needs is done here once: the token, the rate limit, decoding, errors and metrics. A unary
method is `async def make_move(caller, request) -> response`; a streaming one also takes the context and
writes to it. Interceptors could do the same, at a higher cost for each call.
"""

import asyncio
import re
from collections.abc import Awaitable, Callable, Coroutine
from functools import cache, wraps
from typing import Any, ParamSpec, TypeVar

import grpc
from google.protobuf.descriptor import MethodDescriptor, ServiceDescriptor
from google.protobuf.message import DecodeError, Message
from google.protobuf.message_factory import GetMessageClass

from scopa.server import metrics
from scopa.server.api.callers import Context, Gate
from scopa.server.api.status import CODES, trailing_metadata
from scopa.server.errors import Reason, Refusal
from scopa.server.logs import log

_M = TypeVar("_M", bound=Message)
_P = ParamSpec("_P")
_T = TypeVar("_T")

# A stale token must not stop a client from asking about the server or registering again.
_WITHOUT_TOKEN = {"GetServerInfo", "Register"}
_running: set[asyncio.Task[Any]] = set()


def add_service(server: grpc.aio.Server, service: ServiceDescriptor, methods: object, gate: Gate) -> None:
    handlers = {}
    for method in service.methods:
        implementation = getattr(methods, re.sub("(?<=.)(?=[A-Z])", "_", method.name).lower())
        handlers[method.name] = _handler(method, implementation, gate)
    server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler(service.full_name, handlers)])


def decode(kind: type[_M], data: bytes) -> _M:
    try:
        return kind.FromString(data)
    except DecodeError:
        raise Refusal(Reason.INVALID_REQUEST, f"the request is not a {kind.DESCRIPTOR.full_name}") from None


def uninterrupted(method: Callable[_P, Coroutine[Any, Any, _T]]) -> Callable[_P, Coroutine[Any, Any, _T]]:
    """Let a method finish when its caller hangs up, so that what it has committed is also announced."""

    @wraps(method)
    async def shielded(*args: _P.args, **kwargs: _P.kwargs) -> _T:
        task = asyncio.create_task(method(*args, **kwargs))
        _running.add(task)
        task.add_done_callback(_finished)
        await asyncio.wait([task])  # which, unlike awaiting it, does not pass cancellation on
        return task.result()

    return shielded


def _finished(task: asyncio.Task[Any]) -> None:
    _running.discard(task)
    if not task.cancelled():
        task.exception()  # marks it as seen, in case the caller has gone


def _handler(
    method: MethodDescriptor, implementation: Callable[..., Awaitable[Any]], gate: Gate
) -> "grpc.RpcMethodHandler[Any, Any]":
    name, use_token = method.name, method.name not in _WITHOUT_TOKEN
    request_type = GetMessageClass(method.input_type)
    counter = cache(lambda code: metrics.RPCS.labels(name, code.name))
    counter(grpc.StatusCode.OK)
    counter(grpc.StatusCode.INTERNAL)  # an alert sees the first fault only as a rise from 0

    async def handle(request: Any, context: Context) -> bytes | None:
        code, player = grpc.StatusCode.CANCELLED, None
        try:
            caller = await gate.admit(context, use_token)
            player = caller.player
            if method.client_streaming:
                response = await implementation(caller, context)
            elif method.server_streaming:
                response = await implementation(caller, decode(request_type, request), context)
            else:
                response = (await implementation(caller, decode(request_type, request))).SerializeToString()
            code = grpc.StatusCode.OK
            return response  # type: ignore[no-any-return]
        except Refusal as refusal:
            code, message, metadata = CODES[refusal.reason], str(refusal), trailing_metadata(refusal)
            log.debug("call refused", method=name, player=player, reason=refusal.reason.name)
        except Exception:
            code, message, metadata = grpc.StatusCode.INTERNAL, "the server met a fault of its own", ()
            log.exception("call failed", method=name, player=player)
        finally:
            counter(code).inc()
        return await context.abort(code, message, metadata)

    if method.client_streaming:
        return grpc.stream_stream_rpc_method_handler(handle)
    if method.server_streaming:
        return grpc.unary_stream_rpc_method_handler(handle)
    return grpc.unary_unary_rpc_method_handler(handle)
