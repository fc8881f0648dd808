"""Structured logs on stderr: JSON lines, or readable ones on a terminal.

Nothing may log a token, a seed or a hand. Refusal messages and outcome details can name cards in a hand,
so they are not logged either, and tracebacks are rendered without local variables.
"""

import asyncio
import contextlib
import logging
import os
import sys

import structlog
from structlog.typing import Processor

log: structlog.typing.FilteringBoundLogger = structlog.get_logger()
debugging = False  # check it before logging on the path of a move, where even a filtered call is too slow


class _Stderr:
    """Drops a line that cannot be written: a full disk under the logs must not stop the matches."""

    def msg(self, line: str) -> None:
        with contextlib.suppress(OSError):
            os.write(2, f"{line}\n".encode(errors="backslashreplace"))

    debug = info = warning = error = critical = msg


class _Libraries(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if record.exc_info and isinstance(record.exc_info[1], asyncio.CancelledError):
            return  # uvicorn reports as an error each request that is still running when the server exits
        level = logging.ERROR if record.levelno >= logging.ERROR else logging.WARNING
        log.log(level, record.getMessage(), logger=record.name, exc_info=record.exc_info)


def configure_logs(level: str) -> None:
    global debugging
    debugging = level == "debug"
    render: list[Processor] = [structlog.processors.format_exc_info, structlog.processors.JSONRenderer()]
    if sys.stderr.isatty():
        colors = not os.environ.get("NO_COLOR")
        render = [
            structlog.dev.ConsoleRenderer(colors=colors, exception_formatter=structlog.dev.plain_traceback)
        ]
    structlog.configure(
        processors=[
            structlog.contextvars.merge_contextvars,  # the trace id
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper("iso"),
            *render,
        ],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=lambda *_: _Stderr(),
        cache_logger_on_first_use=True,
    )
    logging.basicConfig(level=logging.WARNING, handlers=[_Libraries()], force=True)
