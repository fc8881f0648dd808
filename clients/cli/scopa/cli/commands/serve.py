"""`scopa serve`. Every option is also an environment variable."""

import re
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from scopa.server.settings import Limits, Settings

_UNITS = {"ms": 0.001, "s": 1, "": 1, "m": 60, "h": 3600, "d": 86400}
_MAX_COUNT = 2**31 - 1
_MAX_TIMEOUT = 49 * 86400  # in milliseconds it fits the 32 bits that the protocol gives it


class Registration(StrEnum):
    OPEN = "open"
    ADMIN = "admin"


class LogLevel(StrEnum):
    DEBUG = "debug"
    INFO = "info"
    WARNING = "warning"
    ERROR = "error"


def _option(name: str, help: str, **details: Any) -> Any:
    return typer.Option(f"--{name}", envvar=f"SCOPA_{name.upper().replace('-', '_')}", help=help, **details)


def _limit(name: str, help: str, least: int = 1, most: int = _MAX_COUNT) -> Any:
    def parse(text: object) -> int:
        if not str(text).strip().isdecimal() or not least <= int(str(text)) <= most:
            raise typer.BadParameter(f"{text!r} is not a whole number from {least} to {most}")
        return int(str(text))

    return _option(name, help, parser=parse, metavar="N")


def _duration(
    name: str, help: str, least: float = 0.01, most: float = _MAX_TIMEOUT, bare: bool = True
) -> Any:
    def parse(text: object) -> float:
        found = re.fullmatch(r"(\d+\.?\d*|\.\d+)\s*(ms|s|m|h|d|)", str(text).strip().lower())
        if not found:
            raise typer.BadParameter(f"{text!r} is not a time: write seconds, or 500ms, 90s, 10m, 12h, 30d")
        if not (found[2] or bare):
            raise typer.BadParameter(f"{text!r} needs its unit: write {found[1]}d for days")
        if not least <= (seconds := float(found[1]) * _UNITS[found[2]]) <= most:
            raise typer.BadParameter(f"{text!r} is not from {least:g} seconds to {most / 86400:g} days")
        return seconds

    return _option(name, help, parser=parse, metavar="TIME")


def serve(
    listen: Annotated[str, _option("listen", "Where to serve gRPC.", metavar="HOST:PORT")] = Settings.listen,
    metrics_listen: Annotated[
        str | None,
        _option("metrics-listen", "Where to serve Prometheus metrics, or 'off'.", metavar="HOST:PORT"),
    ] = Settings.metrics_listen,
    health_listen: Annotated[
        str | None,
        _option("health-listen", "A further port for health checks, without TLS.", metavar="HOST:PORT"),
    ] = None,
    database: Annotated[
        str, _option("database", "A SQLite file, or a postgresql:// URL.", metavar="PATH-or-URL")
    ] = Settings.database,
    bots: Annotated[str, _option("bots", "House bots to run, such as greedy,expert.", metavar="NAMES")] = "",
    admin_token: Annotated[
        str | None,
        _option("admin-token", "The administrator's token: 16 characters or more.", metavar="TOKEN"),
    ] = None,
    registration: Annotated[
        Registration, _option("registration", "Who may create players.", case_sensitive=False)
    ] = Registration.OPEN,
    trust_proxy: Annotated[bool, _option("trust-proxy", "Take a client's address from x-real-ip.")] = False,
    tls_cert: Annotated[
        Path | None, _option("tls-cert", "Serve TLS with this PEM certificate chain.")
    ] = None,
    tls_key: Annotated[Path | None, _option("tls-key", "The certificate's PEM key.")] = None,
    tls_client_ca: Annotated[
        Path | None, _option("tls-client-ca", "Demand client certificates that this authority signed.")
    ] = None,
    retention: Annotated[
        float | None,
        _duration(
            "retention",
            "Delete matches this long after they end, such as 30d.",
            most=36500 * 86400,
            bare=False,
        ),
    ] = None,
    wait_timeout: Annotated[
        float, _duration("wait-timeout", "How long a match waits for players.")
    ] = Limits.wait_timeout,
    idle_timeout: Annotated[
        float, _duration("idle-timeout", "How long one turn may take.")
    ] = Limits.idle_timeout,
    heartbeat: Annotated[
        float, _duration("heartbeat", "The longest that a stream stays silent.")
    ] = Settings.heartbeat,
    drain_delay: Annotated[
        float, _duration("drain-delay", "How long to go on serving after SIGTERM, while not ready.", least=0)
    ] = Settings.drain_delay,
    grace: Annotated[
        float, _duration("grace", "How long stopping may take after that.", least=0)
    ] = Settings.grace,
    max_request_bytes: Annotated[
        int, _limit("max-request-bytes", "Size of a request.", 256)
    ] = Limits.max_request_bytes,
    max_name_length: Annotated[
        int, _limit("max-name-length", "Characters in a name.", most=128)
    ] = Limits.max_name_length,
    max_matches_per_player: Annotated[
        int, _limit("max-matches-per-player", "Unfinished matches of a player.")
    ] = Limits.max_matches_per_player,
    max_streams_per_player: Annotated[
        int, _limit("max-streams-per-player", "Open streams of a player, or of an address without a token.")
    ] = Limits.max_streams_per_player,
    max_requests_per_second: Annotated[
        int, _limit("max-requests-per-second", "Calls and refused commands of a player or an address.")
    ] = Limits.max_requests_per_second,
    max_registrations_per_minute: Annotated[
        int, _limit("max-registrations-per-minute", "Registrations from an address.")
    ] = Limits.max_registrations_per_minute,
    max_page_size: Annotated[
        int, _limit("max-page-size", "Items in a page of a list.", most=5000)
    ] = Limits.max_page_size,
    max_stream_backlog_bytes: Annotated[
        int, _limit("max-stream-backlog-bytes", "What may wait unread for a stream.", 4096)
    ] = Limits.max_stream_backlog_bytes,
    log_level: Annotated[
        LogLevel, _option("log-level", "debug adds a line for each move.", case_sensitive=False)
    ] = LogLevel.INFO,
) -> None:
    """Run the game service.

    It prints `listening on HOST:PORT` when it is ready. Times are seconds, or written 90s, 10m, 12h, 30d.
    """
    from scopa.cli.service import run_service

    limits = Limits(
        max_request_bytes=max_request_bytes,
        max_name_length=max_name_length,
        max_matches_per_player=max_matches_per_player,
        max_streams_per_player=max_streams_per_player,
        max_requests_per_second=max_requests_per_second,
        max_registrations_per_minute=max_registrations_per_minute,
        max_page_size=max_page_size,
        max_stream_backlog_bytes=max_stream_backlog_bytes,
        wait_timeout=wait_timeout,
        idle_timeout=idle_timeout,
    )
    settings = Settings(
        listen=listen,
        metrics_listen=None if (metrics_listen or "off").strip().lower() == "off" else metrics_listen,
        health_listen=health_listen,
        database=database.strip(),
        house_bots=tuple(dict.fromkeys(bots.lower().replace(",", " ").split())),
        admin_token=admin_token and admin_token.strip(),
        open_registration=registration is Registration.OPEN,
        trust_proxy=trust_proxy,
        tls_cert=tls_cert,
        tls_key=tls_key,
        tls_client_ca=tls_client_ca,
        retention=retention,
        heartbeat=heartbeat,
        drain_delay=drain_delay,
        grace=grace,
        limits=limits,
    )
    run_service(settings, log_level)
