"""The gRPC transport: the service's RPCs, health checks and reflection."""

import asyncio
import contextlib
import os
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

import grpc
from google.rpc import error_details_pb2, status_pb2
from grpc_health.v1 import health, health_pb2, health_pb2_grpc

from scopa.server.api.authentication import Origin
from scopa.server.api.channel import ClientGone
from scopa.server.api.dispatch import CallFailed, Dispatcher
from scopa.server.api.rpcs import RPCS, Rpc, TwoWayStream, Unary
from scopa.server.settings import Settings
from scopa.server.transport import ports
from scopa.server.transport.grpc_channel import GrpcChannel
from scopa.server.transport.reflection import add_reflection

LIVENESS = "liveness"  # a health service that ignores the database, since a restart would not repair that

_Context = grpc.aio.ServicerContext[Any, Any]
_STATUS_CODES = {code.value[0]: code for code in grpc.StatusCode}
_SERVICES = sorted({rpc.service for rpc in RPCS})
# gRPC hands over new calls in order of arrival, from one queue and a further one for each registered method.
# So a move does not wait behind a flood of other calls. Each further queue makes every call a little slower.
_OWN_QUEUE = {"MakeMove"}


class GrpcTransport:
    """Creating it binds its ports, so that a port in use is reported before the database is opened."""

    def __init__(self, settings: Settings, cleanup: contextlib.AsyncExitStack) -> None:
        self._settings, self._credentials = settings, ports.tls_credentials(settings)
        self.uses_tls = self._credentials is not None
        self._health = health.aio.HealthServicer()
        self._bot_socket = None
        if self.uses_tls and settings.house_bots:
            self._bot_socket = f"unix:{cleanup.enter_context(tempfile.TemporaryDirectory())}/bots"
        self.address = settings.listen
        self._bind()
        self.bot_address = self._bot_socket or self.address
        self._health_server = None
        if settings.health_listen:
            self._health_server = self._new_server()
            ports.listen(self._health_server, settings.health_listen, flag="--health-listen")

    async def start(self, dispatcher: Dispatcher) -> None:
        handlers: dict[str, dict[str, Any]] = defaultdict(dict)
        for rpc in RPCS:
            handlers[rpc.service][rpc.name] = _handler(rpc, dispatcher)
        self._handlers = handlers
        await self._health.set(LIVENESS, health_pb2.HealthCheckResponse.SERVING)
        await self.report_ready(True)
        if self._health_server:
            await self._health_server.start()
        await self._open_port()

    async def report_ready(self, ready: bool) -> None:
        status = health_pb2.HealthCheckResponse
        for name in ("", *_SERVICES):
            await self._health.set(name, status.SERVING if ready else status.NOT_SERVING)

    async def close(self) -> None:
        await self._server.stop(None)

    async def reopen(self) -> None:
        self._bind()
        await self._open_port()

    async def stop(self, grace: float) -> None:
        await self._server.stop(grace)
        if self._health_server:
            await self._health_server.stop(None)

    def _new_server(self) -> grpc.aio.Server:
        with _new_threads_do_not_preempt():
            server = grpc.aio.server(options=_options(self._settings))
        health_pb2_grpc.add_HealthServicer_to_server(self._health, server)
        return server

    def _bind(self) -> None:
        """A gRPC server cannot start twice, so each opening of the port needs a new one."""
        server = self._new_server()
        self.address = ports.listen(server, self.address, self._credentials)
        if self._bot_socket:
            server.add_insecure_port(self._bot_socket)
        self._server = server

    async def _open_port(self) -> None:
        for service, handlers in self._handlers.items():
            self._server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler(service, handlers)])
            urgent = {name: handlers[name] for name in handlers.keys() & _OWN_QUEUE}
            self._server.add_registered_method_handlers(service, urgent)
        add_reflection(self._server, [*_SERVICES, health.SERVICE_NAME])
        await self._server.start()


@contextlib.contextmanager
def _new_threads_do_not_preempt() -> Iterator[None]:
    """gRPC's threads wake for every message. On a core that they share with the event loop, each of those
    wake-ups would interrupt the loop. Under Linux's batch policy they wait, and then handle many together.
    """
    with contextlib.ExitStack() as restore:
        if sys.platform == "linux" and os.sched_getscheduler(0) == os.SCHED_OTHER:
            with contextlib.suppress(OSError):  # a sandbox may forbid it
                os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))  # a new thread inherits it
                restore.callback(os.sched_setscheduler, 0, os.SCHED_OTHER, os.sched_param(0))
        yield


def _options(settings: Settings) -> list[tuple[str, int]]:
    keepalive_ms = round(settings.keepalive * 1000)
    return [
        ("grpc.so_reuseport", 0),  # or a second server could bind the same port unnoticed
        ("grpc.max_receive_message_length", settings.limits.max_request_bytes),
        # A restart brings every client back at once.
        ("grpc.server.max_pending_requests", 100_000),
        ("grpc.server.max_pending_requests_hard_limit", 100_000),
        ("grpc.enable_channelz", 0),  # nothing serves it, and it keeps a record of every connection
        ("grpc.http2.bdp_probe", 0),  # requests are small, so pings that tune the window are wasted
        # Detect clients that have vanished, and accept clients' own pings.
        ("grpc.keepalive_time_ms", keepalive_ms),
        ("grpc.keepalive_timeout_ms", keepalive_ms),
        ("grpc.http2.ping_timeout_ms", keepalive_ms),
        ("grpc.keepalive_permit_without_calls", 1),
        ("grpc.http2.min_ping_interval_without_data_ms", 5_000),
    ]


def _handler(rpc: Rpc, dispatcher: Dispatcher) -> "grpc.RpcMethodHandler[Any, Any]":
    """Every request is taken as a stream, or gRPC would read it into memory before any limit could apply."""
    request = b"" if isinstance(rpc, TwoWayStream) else None

    async def handle(_: object, context: _Context) -> bytes | None:
        headers: dict[str, Any] = dict(context.invocation_metadata() or ())
        origin, channel = Origin(headers, lambda: _address(context.peer())), GrpcChannel(context)
        try:
            try:
                response = await dispatcher.dispatch(rpc, origin, request, channel)
            except CallFailed as failure:
                status = _STATUS_CODES[failure.code], str(failure), _trailing_metadata(failure)
                await channel.finish_write()
            else:
                await channel.finish_write()
                return response
        except ClientGone:
            raise asyncio.CancelledError from None  # how gRPC itself ends the handler of a cancelled call
        finally:
            channel.abandon_write()
        return await context.abort(*status)

    if isinstance(rpc, Unary):
        return grpc.stream_unary_rpc_method_handler(handle)
    return grpc.stream_stream_rpc_method_handler(handle)


def _address(peer: str) -> str:
    """From "ipv6:%5B::1%5D:5000" to "::1", so that limits count a client once over all transports."""
    return unquote(peer.partition(":")[2].rpartition(":")[0]).strip("[]")


def _trailing_metadata(failure: CallFailed) -> tuple[tuple[str, str | bytes], ...]:
    if failure.reason is None:
        return ()
    status = status_pb2.Status(code=failure.code, message=str(failure))
    status.details.add().Pack(error_details_pb2.ErrorInfo(reason=failure.reason.name, domain="scopa.v1"))
    return ("grpc-status-details-bin", status.SerializeToString()), ("scopa-reason", failure.reason.name)
