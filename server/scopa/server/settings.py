"""Everything that an operator can set, with its default. Times are in seconds."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, kw_only=True)
class Limits:
    max_request_bytes: int = 1 << 20
    max_name_length: int = 32
    max_matches_per_player: int = 2000
    max_streams_per_player: int = 2000
    max_requests_per_second: int = 5000
    max_registrations_per_minute: int = 1000
    max_page_size: int = 500
    max_stream_backlog_bytes: int = 8 << 20
    wait_timeout: float = 600
    idle_timeout: float = 86400


@dataclass(frozen=True, kw_only=True)
class Settings:
    listen: str = "127.0.0.1:50051"
    metrics_listen: str | None = "127.0.0.1:9464"
    health_listen: str | None = None
    database: str = "scopa.db"
    house_bots: tuple[str, ...] = ()
    admin_token: str | None = None
    open_registration: bool = True
    trust_proxy: bool = False
    tls_cert: Path | None = None
    tls_key: Path | None = None
    tls_client_ca: Path | None = None
    retention: float | None = None
    heartbeat: float = 10
    drain_delay: float = 0
    grace: float = 10
    limits: Limits = Limits()
