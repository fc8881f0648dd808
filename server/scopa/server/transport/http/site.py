"""What all connections of the HTTP port share."""

from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass

from scopa.server.api.authentication import Origin
from scopa.server.api.channel import Channel, Encoding
from scopa.server.api.rpcs import Rpc
from scopa.server.pacing import Pacer
from scopa.server.settings import Settings

Dispatch = Callable[[Rpc, Origin, bytes | None, Channel], Awaitable[bytes | None]]

OTHER_ORIGIN = "pages of this origin may not call this server: its operator can list it with --http-origin"


@dataclass
class Site:
    settings: Settings
    dispatch: Dispatch
    pacer: Pacer
    json: Encoding
    ready: bool = True

    def allows_origin(self, headers: Mapping[str, str]) -> bool:
        """Only browsers send an Origin. Our own scheme is not compared, since a proxy may end TLS."""
        origin, listed = headers.get("origin"), self.settings.http_origins
        if origin is None or "*" in listed or origin.lower() in listed:
            return True
        return origin.lower().partition("://")[2] == headers.get("host", "(none)").lower()

    def pacing_key(self, headers: Mapping[str, str], peer: str) -> tuple[str, str]:
        """Who is charged for reading a request, which comes before its token is checked."""
        forwarded = headers.get("x-real-ip") if self.settings.trust_proxy else None
        return forwarded or peer, "HTTP input"


def headers_of(pairs: Iterable[tuple[bytes, bytes]]) -> dict[str, str]:
    """Of a header that is repeated, the last value counts, as on the gRPC port."""
    return {name.decode("latin-1"): value.decode("latin-1") for name, value in pairs}


def plain_address(host: str) -> str:
    """An IPv4 client of an IPv6 socket has the same address as on an IPv4 socket."""
    return host.removeprefix("::ffff:")
