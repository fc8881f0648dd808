"""Runs the checks, and reports them."""

import asyncio
import secrets
import shlex
import shutil
import tempfile
from pathlib import Path

from scopa.bot.hosting.environment import bot_environment
from scopa.bot.hosting.process import BotProcess
from scopa.cli.check.bot_under_test import BotUnderTest, Failure, Skipped
from scopa.cli.check.checks import CHECKS, unknown_event
from scopa.cli.errors import CommandError
from scopa.cli.processes import local_server
from scopa.client import ScopaError, connect

_HEARTBEAT = "--heartbeat=500ms"  # so that a bot can soon detect a silent stream


async def run_checks(command: list[str], only: list[str], timeout: float, logs: Path | None) -> bool:
    """Run the checks named in `only`, or else all. Gives whether every one passed."""
    names = list(dict.fromkeys(name.strip().lower().replace("_", "-") for name in only)) or list(CHECKS)
    if unknown := [name for name in names if name not in CHECKS]:
        raise CommandError(f"unknown check {unknown[0]!r}: choose from {', '.join(CHECKS)}", 2)
    if len(command) == 1 and not shutil.which(command[0]):
        command = ["sh", "-c", command[0]] if " " in command[0] else command  # a whole command in quotes
    if not shutil.which(command[0]):
        raise CommandError(f"cannot run {command[0]!r}: there is no such program", 2)
    try:
        if logs:
            logs.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise CommandError(f"cannot write to {logs}: {error.strerror}", 2) from None

    passed = skipped = 0
    with tempfile.TemporaryDirectory() as folder:
        async with local_server(Path(folder) / "check.db", (), _HEARTBEAT) as server:
            for name in names:
                cause, connected = await run_check(name, command, server, timeout, logs)
                verdict = "skipped" if isinstance(cause, Skipped) else "FAILED" if cause else "passed"
                print(f"{verdict:<7} {name:<15} {CHECKS[name].__doc__}", flush=True)
                if cause:
                    print(f"        {cause}", flush=True)
                passed += not cause
                skipped += isinstance(cause, Skipped)
                if not connected and name != names[-1]:
                    print("The other checks were not run, because the bot did not connect.")
                    break
    print(f"{passed} of {len(names) - skipped} checks passed")
    return passed == len(names) - skipped


async def run_check(
    name: str, command: list[str], server: str, timeout: float, logs: Path | None
) -> tuple[Failure | None, bool]:
    """Why the check failed, if it did, and whether the bot connected at all."""
    async with connect(server) as opponent, connect(server) as client:
        await opponent.register(f"checker-{secrets.token_hex(4)}")
        token = await client.register(f"bot-{secrets.token_hex(4)}")
        bot = BotUnderTest(server, opponent, client, timeout)
        bot.proxy.imitate_later_version = CHECKS[name] is unknown_event
        await bot.proxy.start()
        await bot.http_proxy.start()
        variables = {"SCOPA_TOKEN": token, "SCOPA_HTTP_SERVER": f"http://{bot.http_proxy.address}"}
        bot.process = BotProcess(
            [
                "/bin/sh",
                "-c",
                f"exec {shlex.join(command)}",
            ],  # the shell also runs a script without a #! line
            bot_environment(bot.proxy.address, variables),
            log=logs / f"{name}.log" if logs else None,
        )

        async def check() -> Failure | None:
            try:
                await bot.start()
                await CHECKS[name](bot)
            except Failure as failure:
                return failure
            except ScopaError as error:
                if error.reason != "MATCH_OVER":
                    raise
                return Failure("it resigned or left a match")
            return bot.wrong_request()

        tasks = [asyncio.create_task(check()), asyncio.create_task(bot.fault())]
        try:
            return await next(asyncio.as_completed(tasks)), bot.proxy.called.is_set()
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
            await bot.process.stop()
            await bot.http_proxy.stop()
            await bot.proxy.close()
