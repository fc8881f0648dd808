"""The life of a server: start, serve, drain."""

import asyncio
import contextlib
import tempfile
from collections.abc import AsyncIterator
from importlib.metadata import version
from typing import NamedTuple

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from scopa.server import metrics
from scopa.server.api import ports
from scopa.server.api.admin import AdminService
from scopa.server.api.callers import Gate
from scopa.server.api.game import GameService
from scopa.server.api.ladders import LadderService
from scopa.server.api.service import add_service
from scopa.server.api.streams import Streams
from scopa.server.core import Core
from scopa.server.errors import Refusal, StartupError
from scopa.server.logs import log
from scopa.server.players import Credentials
from scopa.server.settings import Settings
from scopa.server.store import StoreError, open_database
from scopa.v1 import admin_service_pb2, game_service_pb2, ladder_service_pb2

LIVENESS = "liveness"  # the health service that ignores the database, which a restart would not mend


class Running(NamedTuple):
    address: str
    bot_address: str  # where house bots connect, without TLS
    house_bots: list[Credentials]


def _options(settings: Settings) -> list[tuple[str, int]]:
    return [
        ("grpc.so_reuseport", 0),  # or a second server would share the port in silence
        ("grpc.max_receive_message_length", settings.limits.max_request_bytes),
        # A restart brings every client back at once.
        ("grpc.server.max_pending_requests", 100_000),
        ("grpc.server.max_pending_requests_hard_limit", 100_000),
        ("grpc.enable_channelz", 0),  # it is not served, and keeps a record of every connection
        ("grpc.http2.bdp_probe", 0),  # requests are small, so pings that tune the window are wasted
        # Notice peers that vanish, and let them look for us.
        ("grpc.keepalive_time_ms", 60_000),
        ("grpc.keepalive_timeout_ms", 20_000),
        ("grpc.keepalive_permit_without_calls", 1),
        ("grpc.http2.min_ping_interval_without_data_ms", 5_000),
    ]


@contextlib.asynccontextmanager
async def serve(settings: Settings) -> AsyncIterator[Running]:
    """Serve for the length of the block, then drain. Raises StartupError."""
    async with contextlib.AsyncExitStack() as stack:
        server, credentials = grpc.aio.server(options=_options(settings)), ports.tls_credentials(settings)
        address = bot_address = ports.listen(server, settings.listen, credentials)
        if credentials and settings.house_bots:
            bot_address = f"unix:{stack.enter_context(tempfile.TemporaryDirectory())}/bots"
            server.add_insecure_port(bot_address)
        metrics_address = settings.metrics_listen and ports.serve_metrics(settings.metrics_listen)

        core = Core(settings, stack.enter_context(contextlib.closing(open_database(settings.database))))
        try:
            await core.clock.tick()
            bots = [await core.players.house_bot(name) for name in settings.house_bots]
        except Refusal as error:
            raise StartupError(
                f"cannot start: {error.cause if isinstance(error, StoreError) else error}"
            ) from None

        streams, checks = Streams(settings), health.aio.HealthServicer()
        names = _add_services(server, core, streams)
        health_pb2_grpc.add_HealthServicer_to_server(checks, server)
        reflection.enable_server_reflection([*names, health.SERVICE_NAME, reflection.SERVICE_NAME], server)
        if settings.health_listen:
            probes = grpc.aio.server(options=_options(settings))
            health_pb2_grpc.add_HealthServicer_to_server(checks, probes)
            ports.listen(probes, settings.health_listen, flag="--health-listen")
            await probes.start()
            stack.push_async_callback(probes.stop, None)
        draining = False

        async def set_ready(ready: bool) -> None:
            status = health_pb2.HealthCheckResponse
            for name in ("", *names):
                await checks.set(name, status.SERVING if ready and not draining else status.NOT_SERVING)

        await checks.set(LIVENESS, health_pb2.HealthCheckResponse.SERVING)
        await set_ready(True)
        async with (
            asyncio.TaskGroup() as tasks
        ):  # if the core fails, so does the block: better down than wrong
            running = tasks.create_task(core.run(set_ready))
            await server.start()
            log.info("serving", address=address, metrics=metrics_address, tls=credentials is not None)
            try:
                yield Running(address, bot_address, bots)
            finally:
                draining = True
                await set_ready(False)
                log.info("draining")
                await asyncio.sleep(settings.drain_delay)
                streams.drain()  # open streams would use up the whole grace period
                await server.stop(settings.grace / 2)  # the rest is for a database that hangs
                running.cancel()


def _add_services(server: grpc.aio.Server, core: Core, streams: Streams) -> list[str]:
    metrics.BUILD.info({"version": version("scopa")})
    for method in ("Play", "WatchMatch"):
        metrics.OPEN_STREAMS.labels(method)
    gate, admin = Gate(core.settings, core.players), AdminService(core, streams)
    core.chores.append((1, admin.enforce_revocations))
    services = [
        (game_service_pb2, GameService(core, gate, streams, version("scopa"))),
        (ladder_service_pb2, LadderService(core)),
        (admin_service_pb2, admin),
    ]
    names = []
    for module, methods in services:
        [service] = module.DESCRIPTOR.services_by_name.values()
        add_service(server, service, methods, gate)
        names.append(service.full_name)
    return names
