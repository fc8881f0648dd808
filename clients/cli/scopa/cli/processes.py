"""Runs a private server as a child that ends with this process."""

import asyncio
import contextlib
import os
import sys
import tempfile
from asyncio.subprocess import PIPE, Process
from collections.abc import AsyncIterator, Sequence
from pathlib import Path
from typing import IO

from scopa.cli.errors import CommandError
from scopa.cli.parent_exit import END_WITH_PARENT

READY = "listening on "  # what `scopa serve` prints before its address
FOR_PEOPLE = ("--idle-timeout=49d", "--drain-delay=0")  # 49 days is the longest turn that a server allows
# Set for a person's own server: its bots then play greedy's moves while they compile, instead of waiting.
GREEDY_WHILE_COMPILING = "SCOPA_GREEDY_WHILE_COMPILING"
COMPILING_NOTICE = (
    "The hard and expert bots are being compiled, once. For about 20 seconds they play as greedy."
)
STOP_TIMEOUT = 5  # seconds between SIGTERM and SIGKILL


def scopa_command(*args: str) -> list[str]:
    """The command line that runs `scopa ARGS` with this Python."""
    return [sys.executable, "-P", "-m", "scopa.cli", *args]


def child_environment() -> dict[str, str]:
    """For a `scopa` child that ends with this process, and does not inherit our SCOPA_* settings."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("SCOPA_")}
    return {**inherited, END_WITH_PARENT: "1"}


@contextlib.asynccontextmanager
async def _child(args: Sequence[str], stderr: IO[bytes], variables: dict[str, str]) -> AsyncIterator[Process]:
    """Run `scopa ARGS` for the length of the block."""
    process = await asyncio.create_subprocess_exec(
        *scopa_command(*args),
        stdin=PIPE,
        stdout=PIPE,
        stderr=stderr,
        env=child_environment() | variables,
        start_new_session=True,  # Ctrl-C reaches only us, and we stop the server after its clients
    )
    try:
        yield process
    finally:
        with contextlib.suppress(ProcessLookupError):
            process.terminate()
            try:
                await asyncio.wait_for(process.wait(), STOP_TIMEOUT)
            except TimeoutError:
                process.kill()
        await process.wait()


@contextlib.asynccontextmanager
async def local_server(
    database: Path, bots: Sequence[str] = (), *options: str, greedy_while_compiling: bool = False
) -> AsyncIterator[str]:
    """Run a server on a free loopback port, and give its address."""
    args = ["serve", "--listen=127.0.0.1:0", "--metrics-listen=off", "--log-level=error", *options]
    with tempfile.TemporaryFile() as log:
        args += [f"--database={database}", f"--bots={','.join(bots)}"]
        async with _child(
            args, log, {GREEDY_WHILE_COMPILING: "1"} if greedy_while_compiling else {}
        ) as process:
            assert process.stdout
            line = (await process.stdout.readline()).decode()
            if not line.startswith(READY):
                await process.wait()
                log.seek(0)
                cause = log.read().decode(errors="replace").strip().removeprefix("scopa: ")
                raise CommandError(cause or "the server did not start")
            yield line.removeprefix(READY).strip()
