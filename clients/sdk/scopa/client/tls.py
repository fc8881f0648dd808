"""How a client checks the server, and proves itself to it."""

from dataclasses import dataclass
from pathlib import Path

import grpc


@dataclass(frozen=True, slots=True, kw_only=True)
class Tls:
    """TLS settings. The files are PEM. `Tls()` trusts the public certificate authorities."""

    ca: Path | str | None = None  # the authority that signed the server's certificate
    cert: Path | str | None = None  # with `key`, the client's own, for mutual TLS
    key: Path | str | None = None
    server_name: str | None = None  # the name to check, where it is not the address's host


def credentials(tls: Tls) -> grpc.ChannelCredentials:
    """Raises ValueError for a bad file, which gRPC would report only as a failure to connect."""
    if (tls.cert is None) != (tls.key is None):
        raise ValueError("a client certificate and its key go together: give both or neither")
    from scopa.wire import certificates  # slow to import, and most runs use no TLS

    ca = certificates.read_authorities(tls.ca) if tls.ca else None
    cert, key = certificates.read_identity(tls.cert, tls.key) if tls.cert and tls.key else (None, None)
    return grpc.ssl_channel_credentials(ca, key, cert)
