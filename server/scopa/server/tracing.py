"""Turns tracing on if the standard OTEL_* variables ask for it. Only then is OpenTelemetry imported."""

import contextlib
import os
from collections.abc import Iterator
from typing import TYPE_CHECKING

from scopa.server.logs import log

if TYPE_CHECKING:
    from scopa.server.spans import Tracer

tracer: "Tracer | None" = None  # None while tracing is off, which is all that the rest of the server checks

_SWITCHES = ("OTEL_TRACES_EXPORTER", "OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT")


@contextlib.contextmanager
def from_environment() -> Iterator[None]:
    """Trace for the length of the block, if asked to. Raises StartupError."""
    global tracer
    if _is_asked_for():
        try:
            from scopa.server.spans import Tracer
        except ImportError:  # not an error, because a cluster may set these variables for all its programs
            log.warning("tracing needs an extra: run pip install -e '.[otel]' in the checkout")
        else:
            tracer = Tracer(_variable("OTEL_TRACES_EXPORTER") or "otlp")
    try:
        yield
    finally:
        if tracer:
            tracer.close()
        tracer = None


def _is_asked_for() -> bool:
    off = _variable("OTEL_SDK_DISABLED") == "true" or _variable("OTEL_TRACES_EXPORTER") == "none"
    return any(map(_variable, _SWITCHES)) and not off


def _variable(name: str) -> str:
    return os.environ.get(name, "").strip().lower()
