"""The server process: the service itself, and its house bots as children."""

import asyncio
import contextlib
import gc
import os
import sys

from scopa import web
from scopa.bot.hosting.environment import bot_environment
from scopa.bot.hosting.policies import AlwaysRestart
from scopa.bot.hosting.process import BotProcess
from scopa.bot.hosting.supervisor import Supervisor
from scopa.bot.loading import StrategyError, strategy_name
from scopa.bot.support import built_in_objection
from scopa.cli.connection import run
from scopa.cli.errors import CommandError
from scopa.cli.parent_exit import END_WITH_PARENT
from scopa.cli.processes import GREEDY_WHILE_COMPILING, READY, scopa_command
from scopa.server.errors import StartupError
from scopa.server.logs import configure_logs, log
from scopa.server.serving import Running, serve
from scopa.server.settings import Settings
from scopa.server.store.database import CommitsLost


def run_service(settings: Settings) -> None:
    try:
        for name in settings.house_bots:
            if ":" in name or "." in name:
                raise StrategyError("house bots are the built-in ones; run your own with `scopa bot`")
            strategy_name(name)
    except StrategyError as error:
        raise CommandError(f"--bots: {error}", 2) from None
    configure_logs(settings.log_level)
    _raise_file_limit()
    try:
        run(_serve(settings), until_stopped=True)
    except StartupError as error:
        raise CommandError(str(error)) from None
    except ExceptionGroup as failures:
        if not failures.subgroup(CommitsLost):
            raise
        log.error("stopped: start again to go on from what is stored", cause=CommitsLost().cause)
        raise SystemExit(1) from None


async def _serve(settings: Settings) -> None:
    async with (
        contextlib.AsyncExitStack() as after_draining,
        serve(settings, built_in_objection, web.FILES) as running,
    ):
        # Every match waits during a garbage collection, so collect young objects in small batches, and old
        # ones seldom. The batch is larger than what one round allocates, or every round would cause one.
        gc.freeze()
        gc.set_threshold(10_000, 0, 30)
        # A move passes between the event loop and several threads. While one of them computes, each of those
        # hand-overs waits for this long, which by default is 5 ms.
        sys.setswitchinterval(0.0002)
        bots = asyncio.create_task(_run_house_bots(running))
        after_draining.push_async_callback(asyncio.wait, [bots])
        after_draining.callback(bots.cancel)
        print(READY + running.address + _web_client_line(running, settings), flush=True)
        await asyncio.shield(bots)  # they play on while the server drains, because their clocks run


def _web_client_line(running: Running, settings: Settings) -> str:
    if not running.http_address:
        return ""
    host, _, port = running.http_address.rpartition(":")
    scheme = "https" if settings.tls_cert else "http"
    if host in ("0.0.0.0", "[::]"):
        return f"\nplay in a browser at {scheme}://localhost:{port}/ (other machines use this one's address)"
    return f"\nplay in a browser at {scheme}://{host}:{port}/"


async def _run_house_bots(running: Running) -> None:
    def on_start(player: str, pid: int) -> None:
        log.info("house bot started", player=player, pid=pid)

    def on_exit(player: str, exit_code: int | None) -> None:
        # Its last output is not logged, because that can show its hand.
        log.error("house bot ended", player=player, exit_code=exit_code)

    variables = {END_WITH_PARENT: "1", GREEDY_WHILE_COMPILING: os.environ.get(GREEDY_WHILE_COMPILING, "")}
    bots = {
        bot.name: BotProcess(
            scopa_command("bot", f"--strategy={bot.name}"),
            bot_environment(running.bot_address, {"SCOPA_TOKEN": bot.token, **variables}),
            ends_with_parent=True,
        )
        for bot in running.house_bots
    }
    async with Supervisor(bots, on_start) as supervisor:
        await supervisor.run(AlwaysRestart(on_exit))


def _raise_file_limit() -> None:
    """Each connected player is a socket, and the usual soft limit is 1,024."""
    try:
        import resource

        _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    except (ImportError, ValueError, OSError):
        pass
