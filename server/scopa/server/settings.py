"""Everything that an operator can set. Times are in seconds.

Each field becomes a flag of `scopa serve` and a SCOPA_* variable, so a new setting needs only a field here
and a row in docs/operations.md. A field that is itself a dataclass, as `limits` is, adds its own fields.
"""

from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from scopa.server.broker.addresses import BrokerUrls
from scopa.server.policy import POLICIES, Allowed, Policy
from scopa.server.setting_types import (
    DAY,
    Count,
    Default,
    Duration,
    Origins,
    Setting,
    SettingsError,
    Text,
    TextOrOff,
    Words,
    check_fields,
)

_SHORTEST_TOKEN = 16


class Registration(StrEnum):
    OPEN = "open"
    ADMIN = "admin"


class LogLevel(StrEnum):
    DEBUG = "debug"
    INFO = "info"
    WARNING = "warning"
    ERROR = "error"


@dataclass(frozen=True, kw_only=True)
class Limits:
    """The settings that GetServerInfo reports to clients."""

    wait_timeout: Annotated[float, Duration("How long a match waits for players.")] = 600
    idle_timeout: Annotated[float, Duration("How long one turn may take.")] = DAY
    max_request_bytes: Annotated[int, Count("Size of a request.", least=256)] = 1 << 20
    max_name_length: Annotated[int, Count("Characters in a name.", most=128)] = 32
    max_matches_per_player: Annotated[int, Count("Unfinished matches of a player.")] = Default(2000)
    max_streams_per_player: Annotated[
        int, Count("Open streams of a player, or of an address without a token.")
    ] = Default(2000)
    max_requests_per_second: Annotated[
        int, Count("Calls and refused commands of a player or an address.")
    ] = Default(5000)
    max_registrations_per_minute: Annotated[int, Count("Registrations from an address.")] = Default(1000)
    max_page_size: Annotated[int, Count("Items in a page of a list.", most=5000)] = 500
    max_stream_backlog_bytes: Annotated[int, Count("Bytes that may wait unread on a stream.", least=4096)] = (
        8 << 20
    )

    def __post_init__(self) -> None:
        check_fields(self)


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Creating one raises SettingsError unless every value is allowed."""

    listen: Annotated[str, Text("Where to serve gRPC.", metavar="HOST:PORT")] = "127.0.0.1:50051"
    metrics_listen: Annotated[
        str | None, TextOrOff("Where to serve Prometheus metrics, or 'off'.", metavar="HOST:PORT")
    ] = "127.0.0.1:9464"
    health_listen: Annotated[
        str | None, TextOrOff("A further port for health checks, without TLS.", metavar="HOST:PORT")
    ] = None
    http_listen: Annotated[
        str | None, TextOrOff("Where to serve Connect, gRPC-Web and WebSockets.", metavar="HOST:PORT")
    ] = None
    http_origins: Annotated[
        tuple[str, ...],
        Origins("Let web pages of this origin call the HTTP port. May be repeated.", name="http_origin"),
    ] = ()
    database: Annotated[str, Text("A SQLite file, or a postgresql:// URL.", metavar="PATH-or-URL")] = (
        "scopa.db"
    )
    broker: Annotated[
        str | None, BrokerUrls("NATS servers through which replicas notify each other.", metavar="URL")
    ] = None
    house_bots: Annotated[
        tuple[str, ...], Words("House bots to run, such as greedy,expert.", metavar="NAMES", name="bots")
    ] = ()
    admin_token: Annotated[
        str | None, Text("The administrator's token: 16 characters or more.", metavar="TOKEN")
    ] = None
    results_token: Annotated[
        str | None, Text("A token that can only read the results feed.", metavar="TOKEN")
    ] = None
    policy: Annotated[
        Policy,
        Setting("public: for strangers, with lower limits. managed: only a backend starts matches."),
    ] = Policy.OPEN
    registration: Annotated[Registration, Setting("Who may create players.")] = Registration.OPEN
    jwt_keys: Annotated[
        str | None, Text("Accept players' JWTs that a key of this JWKS has signed.", metavar="FILE-or-URL")
    ] = None
    jwt_issuer: Annotated[str | None, Text("The iss that a JWT must have.", metavar="ISSUER")] = None
    jwt_audience: Annotated[str | None, Text("The aud that a JWT must have.", metavar="AUDIENCE")] = None
    trust_proxy: Annotated[bool, Setting("Take a client's address from x-real-ip.")] = False
    close_when_unready: Annotated[
        bool,
        Setting("Close the ports while the database is unavailable, so clients try another replica."),
    ] = False
    tls_cert: Annotated[Path | None, Setting("Serve TLS with this PEM certificate chain.")] = None
    tls_key: Annotated[Path | None, Setting("The certificate's PEM key.")] = None
    tls_client_ca: Annotated[
        Path | None, Setting("Require client certificates that this authority signed.")
    ] = None
    retention: Annotated[
        float | None,
        Duration("Delete matches this long after they end, such as 30d.", most=36500 * DAY, needs_unit=True),
    ] = None
    heartbeat: Annotated[float, Duration("The longest that a stream stays silent.")] = 10
    keepalive: Annotated[
        float,
        Duration(
            "Ping a quiet connection after this long, and drop it after as long again.", least=1, most=DAY
        ),
    ] = Default(60)
    drain_delay: Annotated[
        float, Duration("How long to go on serving after SIGTERM, while not ready.", least=0)
    ] = 0
    grace: Annotated[float, Duration("How long stopping may take after that.", least=0)] = 10
    limits: Limits = Limits()
    log_level: Annotated[LogLevel, Setting("debug adds a line for each move.")] = LogLevel.INFO

    def __post_init__(self) -> None:
        check_fields(self)
        for kind, token in (("admin", self.admin_token), ("results", self.results_token)):
            if token and (len(token) < _SHORTEST_TOKEN or not token.isascii()):
                raise SettingsError(f"the {kind} token must have {_SHORTEST_TOKEN} or more ASCII characters")
        if self.results_token and self.results_token == self.admin_token:
            raise SettingsError("the results token must differ from the admin token")
        if any(jwt := (self.jwt_keys, self.jwt_issuer, self.jwt_audience)) and not all(jwt):
            raise SettingsError("--jwt-keys, --jwt-issuer and --jwt-audience go together: give all three")
        if self.broker and "://" not in self.database:
            raise SettingsError("--broker is for replicas, so it needs a postgresql:// URL as --database")
        unset = {
            name: value
            for name, value in self.allowed.limits.items()
            if isinstance(getattr(self.limits, name), Default)
        }
        object.__setattr__(self, "limits", replace(self.limits, **unset))
        if isinstance(self.keepalive, Default):
            object.__setattr__(self, "keepalive", self.allowed.keepalive)
        if not self.allowed.creating_matches and not self.admin_token:
            raise SettingsError(f"--policy {self.policy} needs --admin-token, or nobody could start a match")
        if not self.open_registration and not self.admin_token:
            raise SettingsError("--registration admin needs --admin-token, or nobody could create a player")

    @property
    def open_registration(self) -> bool:
        return self.registration == Registration.OPEN and self.allowed.registration

    @property
    def allowed(self) -> Allowed:
        return POLICIES[self.policy]
