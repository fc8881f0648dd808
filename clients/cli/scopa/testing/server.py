"""Runs `scopa serve` as a child process, for the length of a `with` block."""

import contextlib
import os
import secrets
import subprocess
import tempfile
import threading
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from scopa.cli.processes import READY, STOP_TIMEOUT, child_environment, scopa_command


class LocalServer(NamedTuple):
    address: str  # HOST:PORT
    admin_token: str
    results_token: str
    log_path: Path  # JSON lines; deleted with the server


@contextlib.contextmanager
def local_server(
    *flags: str | os.PathLike[str], bots: Iterable[str] = (), timeout: float = 60
) -> Iterator[LocalServer]:
    """A server on a free loopback port, with an empty database and these house `bots`.

    `flags` are further arguments of `scopa serve`. The server ends with the block, or with this process if
    that is killed. Raises RuntimeError with the cause if it is not ready within `timeout` seconds.
    """
    admin_token, results_token = secrets.token_hex(16), secrets.token_hex(16)
    with tempfile.TemporaryDirectory(prefix="scopa-") as folder:
        log_path = Path(folder, "log")
        command = scopa_command(
            *("serve", "--listen=127.0.0.1:0", "--metrics-listen=off", f"--database={folder}/scopa.db"),
            f"--bots={bots if isinstance(bots, str) else ','.join(bots)}",
            *map(str, flags),
        )
        tokens = {"SCOPA_ADMIN_TOKEN": admin_token, "SCOPA_RESULTS_TOKEN": results_token}
        with _running(command, child_environment() | tokens, log_path) as process:
            if not (line := _first_line(process, timeout)).startswith(READY):
                cause = log_path.read_text(errors="replace").strip() or f"it was not ready in {timeout:g} s"
                raise RuntimeError(f"the Scopa server did not start: {cause}")
            yield LocalServer(line.removeprefix(READY).strip(), admin_token, results_token, log_path)


@contextlib.contextmanager
def _running(command: list[str], env: dict[str, str], log_path: Path) -> Iterator["subprocess.Popen[str]"]:
    pipe = subprocess.PIPE
    with (
        log_path.open("wb") as log,
        subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=log, env=env, text=True) as process,
    ):
        try:
            yield process
        finally:
            process.terminate()
            try:
                process.wait(STOP_TIMEOUT)
            except subprocess.TimeoutExpired:
                process.kill()


def _first_line(process: "subprocess.Popen[str]", timeout: float) -> str:
    """Empty if the process ends first. It is killed after `timeout` seconds."""
    assert process.stdout
    timer = threading.Timer(timeout, process.kill)
    timer.start()
    try:
        return process.stdout.readline()
    finally:
        timer.cancel()
