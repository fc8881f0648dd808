"""The server's spans, made and exported by OpenTelemetry's SDK. tracing.py imports this when tracing is on.

As in the logs, a span never holds a token, a seed, a card or the message of an error.
"""

import contextlib
import os
import threading
import time
from collections.abc import Iterator, Mapping
from importlib.metadata import version

from opentelemetry import propagate, trace
from opentelemetry.exporter.otlp.proto.grpc import trace_exporter as over_grpc
from opentelemetry.exporter.otlp.proto.http import trace_exporter as over_http
from opentelemetry.sdk.resources import OTELResourceDetector, Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor, SpanExporter
from structlog.contextvars import bound_contextvars

from scopa.server.errors import Code, Reason, StartupError

_LAST_EXPORT_TIMEOUT = 2  # seconds for which a collector that is down can delay the exit


class Tracer:
    def __init__(self, exporter: str) -> None:
        defaults = Resource.create({"service.name": "scopa", "service.version": version("scopa")})
        try:
            resource = defaults.merge(OTELResourceDetector().detect())
            self._provider = TracerProvider(resource=resource, shutdown_on_exit=False)
            self._provider.add_span_processor(BatchSpanProcessor(_exporter(exporter)))
        except (ValueError, OSError) as error:
            raise StartupError(f"cannot use the OTEL_* variables: {error}") from None
        self._tracer = self._provider.get_tracer("scopa.server")

    @contextlib.contextmanager
    def call(self, service: str, method: str, transport: str, headers: Mapping[str, str]) -> Iterator[None]:
        """The span of a call, which continues the caller's trace. Lines logged in it carry its ids."""
        with self._tracer.start_as_current_span(
            f"{service}/{method}",
            propagate.extract(headers),
            trace.SpanKind.SERVER,
            {"rpc.service": service, "rpc.method": method, "scopa.transport": transport},
            record_exception=False,
            set_status_on_exception=False,
        ) as span:
            ids = span.get_span_context()
            with bound_contextvars(
                trace_id=trace.format_trace_id(ids.trace_id), span_id=trace.format_span_id(ids.span_id)
            ):
                yield

    def record_status(self, code: Code, reason: Reason | None, player: str | None) -> None:
        """Note how the current call ended. A refusal that is the caller's fault is not an error."""
        span = trace.get_current_span()
        values = {"scopa.code": code.name, "scopa.reason": reason and reason.name, "scopa.player": player}
        span.set_attributes({key: value for key, value in values.items() if value})
        if code in (Code.INTERNAL, Code.UNAVAILABLE) and reason is not Reason.DRAINING:
            span.set_status(trace.StatusCode.ERROR)

    def record_commit(self, seconds: float, failed: bool, match_id: str = "", entries: int = 0) -> None:
        """Add a transaction that has just ended to the current call, if there is one."""
        if trace.get_current_span().get_span_context().is_valid:
            now = time.time_ns()
            attributes: dict[str, str | int] = {"scopa.match": match_id, "scopa.commit.entries": entries}
            span = self._tracer.start_span(
                "commit", attributes=attributes if match_id else None, start_time=now - int(seconds * 1e9)
            )
            if failed:
                span.set_status(trace.StatusCode.ERROR)
            span.end(now)

    def close(self) -> None:
        """Export the last spans."""
        thread = threading.Thread(target=self._provider.shutdown, name="last spans", daemon=True)
        thread.start()
        thread.join(_LAST_EXPORT_TIMEOUT)


def _exporter(name: str) -> SpanExporter:
    if name != "otlp":
        raise ValueError(f"OTEL_TRACES_EXPORTER is otlp or none, not {name!r}")
    protocol = os.environ.get("OTEL_EXPORTER_OTLP_TRACES_PROTOCOL") or os.environ.get(
        "OTEL_EXPORTER_OTLP_PROTOCOL"
    )
    match (protocol or "grpc").strip().lower():
        case "grpc":
            return over_grpc.OTLPSpanExporter()
        case "http/protobuf":
            return over_http.OTLPSpanExporter()
    raise ValueError(f"the OTLP protocol is grpc or http/protobuf, not {protocol!r}")
