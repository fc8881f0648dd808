"""A person's own bots in `scopa play` without `--server`: `file.py:Class` and `stdio:COMMAND`."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Iterable
from pathlib import Path
from typing import NamedTuple

from scopa.bot import BUILT_IN, StrategyError, strategy_name
from scopa.bot.hosting.environment import bot_environment
from scopa.bot.hosting.process import BotProcess, HostingError
from scopa.bot.loading import LEVELS, check_class_is_named
from scopa.bot.program import Program, stdio_command
from scopa.cli.connection import as_spectator
from scopa.cli.errors import CommandError
from scopa.cli.player_names import as_name, log_path
from scopa.cli.processes import scopa_command
from scopa.cli.remote import Remote
from scopa.engine.names import name_key

_CHECK_INTERVAL = 0.1  # seconds


class OwnBot(NamedTuple):
    spec: str  # as `--vs` named it
    name: str
    cwd: str
    token: str = ""  # once it is registered


def is_own_bot(spec: str) -> bool:
    return ":" in spec or spec.lower().endswith(".py")


def own_bots(opponents: Iterable[str]) -> list[OwnBot]:
    """Those among `opponents`, each with a name of its own."""
    bots, taken = [], {*BUILT_IN, *LEVELS, "you"}
    for spec in filter(is_own_bot, dict.fromkeys(opponents)):
        name = first_choice = as_name(_name(spec))
        copy = 1
        while name_key(name) in taken:
            copy += 1
            name = f"{first_choice}-{copy}"
        taken.add(name_key(name))
        bots.append(OwnBot(spec, name, str(Path.cwd())))
    return bots


async def register(bot: OwnBot, address: str) -> OwnBot:
    async with as_spectator(Remote(address)) as client:
        return bot._replace(token=await client.register(bot.name))


@contextlib.asynccontextmanager
async def running(bots: Iterable[OwnBot], address: str, logs: Path) -> AsyncIterator[None]:
    """Runs each as `scopa bot` does. If that ends, the block is cancelled, and CommandError says why."""
    processes = {
        bot.name: BotProcess(
            scopa_command("bot", f"--strategy={bot.spec}"),
            bot_environment(address, Remote(address, bot.token).environment()),
            folder=Path(bot.cwd),
            log=log_file(logs, bot),
        )
        for bot in bots
    }
    try:
        for process in processes.values():
            await process.start()
        async with asyncio.TaskGroup() as tasks:
            watching = [tasks.create_task(_raise_on_exit(*each)) for each in processes.items()]
            yield
            for task in watching:
                task.cancel()
    except HostingError as error:
        raise CommandError(str(error)) from None
    except BaseExceptionGroup as errors:
        raise errors.exceptions[0] from None
    finally:
        await asyncio.gather(*(process.stop() for process in processes.values()))


def log_file(folder: Path, bot: OwnBot) -> Path:
    return log_path(folder, bot.name)


async def _raise_on_exit(name: str, process: BotProcess) -> None:
    while not process.crash:
        await asyncio.sleep(_CHECK_INTERVAL)
    _, did_not_start, cause = process.crash.partition("the bot did not start")
    raise CommandError(
        f"{name} did not start{cause}" if did_not_start else f"{name} stopped: {process.crash}"
    )


def _name(spec: str) -> str:
    try:
        if (command := stdio_command(spec)) is not None:
            return Program.stdio(command).name
        check_class_is_named(spec)
        return strategy_name(spec)
    except StrategyError as error:
        raise CommandError(str(error), 2) from None
