"""A bot's process."""

import asyncio
import contextlib
import os
import re
import signal
import sys
from asyncio.subprocess import PIPE, Process
from pathlib import Path

from scopa.cli.errors import CommandError
from scopa.cli.ladder import guard
from scopa.cli.ladder.plan import Bot
from scopa.cli.remote import Remote
from scopa.engine.text import printable

_TELLING = re.compile(r"error|exception|panic|^scopa: ", re.IGNORECASE)
_KEPT = 4096  # bytes from the end of its stderr


class Host:
    """Runs a bot under a guard, in `folder`. With `logs`, its output is kept there."""

    def __init__(self, bot: Bot, remote: Remote, seed: int | None, folder: Path, logs: Path | None) -> None:
        self._command, self._folder = bot.command(seed), folder
        self._log = logs / f"{bot.name}.log" if logs else Path(os.devnull)
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("SCOPA_")}
        seeded = {} if seed is None else {"SCOPA_BOT_SEED": str(seed)}
        self._environment = {**inherited, **remote.environment(), **seeded, "PYTHONUNBUFFERED": "1"}
        self._process: Process | None = None
        self._exit: asyncio.Task[str] | None = None

    @property
    def crash(self) -> str | None:
        """Why the process ended, if it did so by itself."""
        return self._exit.result() if self._exit and self._exit.done() else None

    async def start(self) -> None:
        try:
            with self._log.open("ab") as log:
                self._process = await asyncio.create_subprocess_exec(
                    *(sys.executable, "-I", "-S", guard.__file__, *self._command),
                    stdin=PIPE,
                    stdout=log,
                    stderr=PIPE,
                    cwd=self._folder,
                    env=self._environment,
                    start_new_session=True,  # Ctrl-C is for the runner
                )
        except OSError as error:
            raise CommandError(f"cannot start a bot: {error}") from None
        self._exit = asyncio.create_task(self._watch(self._process))

    async def stop(self) -> None:
        process, exit_, self._process, self._exit = self._process, self._exit, None, None
        if process and process.stdin and exit_:
            process.stdin.close()
            await process.wait()
            exit_.cancel()

    async def _watch(self, process: Process) -> str:
        assert process.stderr
        tail = b""
        while output := await process.stderr.read(1 << 16):
            tail = (tail + output)[-_KEPT:]
            with (
                contextlib.suppress(OSError),
                self._log.open("ab") as log,
            ):  # a full disk is not the bot's fault
                log.write(output)
        return _describe_exit(await process.wait(), tail.decode(errors="replace"))


def _describe_exit(code: int, errors: str) -> str:
    how = f"exited with code {code}"
    with contextlib.suppress(ValueError):
        how = f"was killed by {signal.Signals(code - 128 if code > 0 else -code).name}"
    plain = re.sub(r"\x1b\[[0-9;]*m", "", errors)
    lines = [line.strip() for line in plain.splitlines() if line.strip()]
    lines = [line for line in lines if _TELLING.search(line)] or lines
    last = printable(lines[-1][:300]) if lines else ""
    return f"its process {how}" + (f": {last.removeprefix('scopa: ')}" if last else "")
