"""Runs a bot's build command in a sandboxed copy of its folder."""

import os
import select
import shutil
import stat
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from time import monotonic
from typing import NamedTuple

from scopa.bot.exits import describe_exit
from scopa.bot.program import Program
from scopa.bot.sandbox.limits import over_limit
from scopa.bot.sandbox.process import SandboxedProcess
from scopa.bot.sandbox.sandbox import Sandbox
from scopa.engine.text import one_line

_OUTPUT_KEPT = 1 << 16  # bytes
_MOST_FILES, _MOST_LEVELS = 100_000, 100


class BuildResult(NamedTuple):
    failure: str | None  # such as "exited with code 2"
    output: str  # the end of its stdout and stderr


class _CopyError(Exception):
    """The message is the build's failure."""


def build(
    command: str | None,
    source: Path,
    destination: Path,
    sandbox: Sandbox,
    timeout: float = 300,
    core: int | None = None,
) -> BuildResult:
    """Creates `destination` only on success. Without a command it just copies. Raises SandboxError.

    The command runs in a scratch folder that has the path of `destination`, so the paths it records hold.
    """
    source, destination = source.resolve(), destination.resolve()
    if destination.exists():
        raise FileExistsError(f"{destination} exists already")
    sandbox = replace(sandbox, hidden=(*sandbox.hidden, destination))
    program = Program("build", f"exec 2>&1 </dev/null\n{command or ''}", destination, source)
    process, output = sandbox.prepare(program, core, writable=True), b""
    workspace = os.open(process.open_folder(destination), os.O_RDONLY)  # it outlasts the sandbox
    copy = Path(f"/proc/self/fd/{workspace}")
    try:
        with process.popen:
            try:
                _copy(sandbox.own_paths(program), source, copy, sandbox.limits.scratch)
                process.run()
                failure, output = _read_output(process, timeout, sandbox.limits.output)
            finally:
                code = process.stop()
        failure = process.exceeded_limit(output.decode(errors="replace") if code else "") or failure
        failure = failure or (describe_exit(code) if code else None)
        if not failure:
            destination.mkdir(parents=True)
            _copy(copy.iterdir(), copy, destination, sandbox.limits.scratch)
    except (_CopyError, OSError) as error:
        shutil.rmtree(destination, ignore_errors=True)
        failure = str(error) if isinstance(error, _CopyError) else one_line(f"could not be copied: {error}")
    finally:
        os.close(workspace)
    return BuildResult(failure, output.decode(errors="replace"))


def _read_output(process: SandboxedProcess, timeout: float, limit: int) -> tuple[str | None, bytes]:
    """Why the command must be stopped, or None once it has ended; and the end of its output."""
    assert process.popen.stdout
    output, size, deadline = b"", 0, monotonic() + timeout
    readable = select.poll()
    readable.register(process.popen.stdout, select.POLLIN)
    while (left := deadline - monotonic()) > 0 and readable.poll(left * 1000):
        if not (data := process.popen.stdout.read(_OUTPUT_KEPT)):
            return None, output
        output, size = (output + data)[-_OUTPUT_KEPT:], size + len(data)
        if size > limit:
            return over_limit(limit, "output"), output
    return f"took more than {timeout:g} s", output


def _copy(paths: Iterable[Path], source: Path, destination: Path, most_bytes: int) -> None:
    """Copies `paths`, which are in `source`. It follows no link, and drops special files and set-id bits."""
    waiting, size, count = list(paths), 0, 0
    while waiting:
        path = waiting.pop()
        status, relative = path.lstat(), path.relative_to(source)
        target = destination / relative
        size, count = size + status.st_size, count + 1
        if size > most_bytes:
            raise _CopyError(over_limit(most_bytes, "files"))
        if count > _MOST_FILES or len(relative.parts) > _MOST_LEVELS:
            raise _CopyError(f"has over {_MOST_FILES:,} files, or over {_MOST_LEVELS} levels of folders")
        target.parent.mkdir(parents=True, exist_ok=True)
        if stat.S_ISLNK(status.st_mode):
            target.symlink_to(path.readlink())
        elif stat.S_ISDIR(status.st_mode):
            target.mkdir(exist_ok=True)
            waiting += path.iterdir()
        elif stat.S_ISREG(status.st_mode):
            shutil.copyfile(path, target)
            target.chmod(0o755 if status.st_mode & stat.S_IXUSR else 0o644)
            os.utime(target, ns=(status.st_atime_ns, status.st_mtime_ns))  # `make` goes by these
