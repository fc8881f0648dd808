"""Puts into words how a bot's process ended."""

import contextlib
import re
import signal

from scopa.engine.text import printable

_ERROR_LINE = re.compile(r"error|exception|panic|^scopa: ", re.IGNORECASE)


def describe_exit(code: int) -> str:
    with contextlib.suppress(ValueError):
        return f"was killed by {signal.Signals(code - 128 if code > 0 else -code).name}"
    return f"exited with code {code}"


def describe_crash(code: int, stderr: str) -> str:
    """The exit, with the line of `stderr` that is likeliest to give its cause."""
    uncoloured = re.sub(r"\x1b\[[0-9;]*m", "", stderr)
    lines = [line.strip() for line in uncoloured.splitlines() if line.strip()]
    lines = [line for line in lines if not line.startswith("Picked up JAVA_TOOL_OPTIONS")]
    lines = [line for line in lines if _ERROR_LINE.search(line)] or lines
    last = printable(lines[-1][:300]) if lines else ""
    return f"its process {describe_exit(code)}" + (f": {last.removeprefix('scopa: ')}" if last else "")
