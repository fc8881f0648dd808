"""Runs other `scopa` commands, such as a private server or a bot, as children that end with this process."""

import asyncio
import contextlib
import os
import sys
import tempfile
from asyncio.subprocess import DEVNULL, PIPE, Process
from collections.abc import AsyncIterator, Mapping, Sequence
from pathlib import Path
from typing import IO

from scopa.cli import lifeline
from scopa.cli.errors import CommandError

READY = "listening on "  # what `scopa serve` prints before its address
_PATIENCE = 5  # seconds between SIGTERM and SIGKILL


@contextlib.asynccontextmanager
async def child(
    *args: str,
    env: Mapping[str, str] | None = None,
    stdout: int | IO[bytes] | None = DEVNULL,
    stderr: int | IO[bytes] | None = None,
    patience: float = _PATIENCE,
) -> AsyncIterator[Process]:
    """Run `scopa ARGS` for the length of the block. Of the SCOPA_* variables it gets only those in `env`."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("SCOPA_")}
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", "scopa.cli", *args),
        stdin=PIPE,
        stdout=stdout,
        stderr=stderr,
        env={**inherited, **(env or {}), lifeline.VARIABLE: "1"},
        start_new_session=True,  # Ctrl-C is for the parent, which then stops its children in order
    )
    try:
        yield process
    finally:
        with contextlib.suppress(ProcessLookupError):
            process.terminate()
            try:
                await asyncio.wait_for(process.wait(), patience)
            except TimeoutError:
                process.kill()
        await process.wait()


@contextlib.asynccontextmanager
async def local_server(database: Path, bots: Sequence[str] = (), *options: str) -> AsyncIterator[str]:
    """Run a server on a free loopback port, and give its address."""
    args = ["serve", "--listen=127.0.0.1:0", "--metrics-listen=off", "--log-level=error", *options]
    with tempfile.TemporaryFile() as log:
        args += [f"--database={database}", f"--bots={','.join(bots)}"]
        async with child(*args, stdout=PIPE, stderr=log) as process:
            assert process.stdout
            line = (await process.stdout.readline()).decode()
            if not line.startswith(READY):
                await process.wait()
                log.seek(0)
                cause = log.read().decode(errors="replace").strip().removeprefix("scopa: ")
                raise CommandError(cause or "the server did not start")
            yield line.removeprefix(READY).strip()
