"""The server process: the service itself, and its house bots as children."""

import asyncio
import contextlib
import gc
from asyncio.subprocess import PIPE

from scopa.bot.loading import StrategyError, strategy_name
from scopa.cli.connection import run
from scopa.cli.errors import CommandError
from scopa.cli.processes import READY, child
from scopa.server.errors import StartupError
from scopa.server.logs import configure_logs, log
from scopa.server.players.registry import Credentials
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
    async with contextlib.AsyncExitStack() as after_draining, serve(settings) as running:
        # Matches hold few cycles, so looking through all of them for some is time taken from moves.
        gc.freeze()
        gc.set_threshold(20_000, 20, 100)
        bots = asyncio.create_task(_run_house_bots(running))
        after_draining.push_async_callback(asyncio.wait, [bots])
        after_draining.callback(bots.cancel)
        print(READY + running.address, flush=True)
        await asyncio.shield(bots)  # they play on while the server drains, because their clocks run


async def _run_house_bots(running: Running) -> None:
    async with asyncio.TaskGroup() as bots:
        for credentials in running.house_bots:
            bots.create_task(_keep_running(credentials, running.bot_address))
        await asyncio.Event().wait()


async def _keep_running(bot: Credentials, address: str) -> None:
    args = ("bot", f"--strategy={bot.name}", f"--server={address}")
    while True:
        # A bot has nothing to save, so it gets none of the server's grace period.
        async with child(*args, env={"SCOPA_TOKEN": bot.token}, stderr=PIPE, patience=0) as process:
            log.info("house bot started", player=bot.name, pid=process.pid)
            assert process.stderr
            while await process.stderr.read(1 << 16):  # not for our log: it can show the bot's hand
                pass
            log.error("house bot ended", player=bot.name, exit_code=await process.wait())
        await asyncio.sleep(2)


def _raise_file_limit() -> None:
    """Each connected player is a socket, and the usual soft limit is 1,024."""
    try:
        import resource

        _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    except (ImportError, ValueError, OSError):
        pass
