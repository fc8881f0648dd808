"""One bot's process."""

import asyncio
import contextlib
import os
from asyncio.subprocess import PIPE, Process
from collections.abc import Mapping, Sequence
from pathlib import Path

from scopa.bot import process_tree
from scopa.bot.exits import describe_crash

_STDERR_TAIL = 4096  # bytes kept to explain a crash


class HostingError(Exception):
    """A bot cannot be kept running. The message names the cause."""


class BotProcess:
    """Runs `command` in `folder`, as often as it is started. Its output is added to the file `log`.

    The command runs under `process_tree`, so that it and its descendants end when this process does.
    A command that `ends_with_parent` runs directly: it must start no children, and exit when its standard
    input closes.
    """

    def __init__(
        self,
        command: Sequence[str],
        environment: Mapping[str, str],
        *,
        folder: Path | None = None,
        log: Path | None = None,
        ends_with_parent: bool = False,
    ) -> None:
        wrapper = () if ends_with_parent else process_tree.wrapper()
        self._command, self._wrapped = (*wrapper, *command), bool(wrapper)
        self._environment, self._folder, self._log = environment, folder, log or Path(os.devnull)
        self._exit: asyncio.Task[str] | None = None
        self.process: Process | None = None  # from `start` until `stop`, even if it has crashed

    @property
    def crash(self) -> str | None:
        """Why the process ended, if it did so by itself."""
        return self._exit.result() if self._exit and self._exit.done() else None

    async def start(self) -> Process:
        try:
            with self._log.open("ab") as log:
                self.process = await asyncio.create_subprocess_exec(
                    *self._command,
                    stdin=PIPE,
                    stdout=log,
                    stderr=PIPE,
                    cwd=self._folder,
                    env=self._environment,
                    start_new_session=True,  # Ctrl-C reaches only us, and we stop the bot when we are ready
                )
        except OSError as error:
            raise HostingError(f"cannot start a bot: {error}") from None
        self._exit = asyncio.create_task(self._wait_for_exit(self.process))
        return self.process

    async def stop(self) -> None:
        process, exit_, self.process, self._exit = self.process, self._exit, None, None
        if process and process.stdin and exit_:
            process.stdin.close()
            if not self._wrapped:  # a bot has nothing to save, and a hung one must not delay us
                with contextlib.suppress(ProcessLookupError):
                    process.kill()
            await process.wait()
            exit_.cancel()

    async def _wait_for_exit(self, process: Process) -> str:
        assert process.stderr
        tail = b""
        while output := await process.stderr.read(1 << 16):
            tail = (tail + output)[-_STDERR_TAIL:]
            # A log that cannot be written, as on a full disk, must not count as the bot's crash.
            with contextlib.suppress(OSError), self._log.open("ab") as log:
                log.write(output)
        return describe_crash(await process.wait(), tail.decode(errors="replace"))
