"""Starts a server, keeps it running, and shuts it down."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from scopa.server import tracing
from scopa.server.api.dispatch import Dispatcher
from scopa.server.core import Core
from scopa.server.errors import Refusal, StartupError
from scopa.server.house_bots import Objection
from scopa.server.logs import log
from scopa.server.players.registry import Credentials
from scopa.server.settings import Settings
from scopa.server.store import QueryError, StoreError, open_database
from scopa.server.transport import ports
from scopa.server.transport.grpc import GrpcTransport
from scopa.server.transport.readiness import Readiness

if TYPE_CHECKING:
    from scopa.server.transport.http.port import HttpTransport


class Running(NamedTuple):
    address: str
    bot_address: str  # where house bots connect, without TLS
    house_bots: list[Credentials]
    http_address: str | None = None


@contextlib.asynccontextmanager
async def serve(
    settings: Settings, bot_objection: Objection | None = None, web_client: Path | None = None
) -> AsyncIterator[Running]:
    """Serve for the length of the block, then drain. Raises StartupError.

    `web_client` is a folder of files for the HTTP port to serve.
    """
    async with contextlib.AsyncExitStack() as stack:
        stack.enter_context(tracing.from_environment())
        grpc = GrpcTransport(settings, stack)
        http = _http_transport(settings, stack, web_client)
        transports = (grpc, http) if http else (grpc,)
        http_address = http.address if http else None
        metrics_address = settings.metrics_listen and ports.serve_metrics(settings.metrics_listen)
        database = stack.enter_context(contextlib.closing(open_database(settings.database)))
        core = Core(settings, database, bot_objection)
        try:
            await core.players.index_names()
            if settings.broker:
                await core.replicas.use_broker(settings.broker)
            await core.clock.tick(broker_key=core.replicas.broker_key)
            core.replicas.on_tick()
            bots = [await core.players.house_bot(name) for name in settings.house_bots]
        except (Refusal, QueryError) as error:
            cause = error.cause if isinstance(error, StoreError) else error
            raise StartupError(f"cannot start: {cause}") from None
        dispatcher = Dispatcher(core)
        readiness = Readiness(transports, settings.close_when_unready)

        # If the core fails, the task group ends the block: stopping is safer than giving wrong answers.
        async with asyncio.TaskGroup() as tasks:
            running = tasks.create_task(core.run(readiness.set_database_available))
            if http:
                await http.start(dispatcher.dispatch, core.pacer)
            await grpc.start(dispatcher)
            log.info(
                "serving", address=grpc.address, http=http_address, metrics=metrics_address, tls=grpc.uses_tls
            )
            try:
                yield Running(grpc.address, grpc.bot_address, bots, http_address)
            finally:
                await readiness.start_draining()
                log.info("draining")
                await asyncio.sleep(settings.drain_delay)
                dispatcher.drain()  # open streams would use up the whole grace period
                grace = settings.grace / 2  # the other half is for a database that hangs
                await asyncio.gather(*(transport.stop(grace) for transport in transports))
                running.cancel()
                with contextlib.suppress(StoreError, QueryError, TimeoutError):
                    await asyncio.wait_for(core.clock.leave(), settings.grace / 10)


def _http_transport(
    settings: Settings, cleanup: contextlib.AsyncExitStack, web_client: Path | None
) -> "HttpTransport | None":
    if not settings.http_listen:
        return None
    from scopa.server.transport.http.port import HttpTransport  # slow to import

    return HttpTransport(settings.http_listen, settings, cleanup, web_client)
