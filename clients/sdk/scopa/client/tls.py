"""How a client checks the server, and proves itself to it."""

import codecs
import ssl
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
    ca, cert, key = _read(tls.ca), _read(tls.cert), _read(tls.key)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        if tls.ca:
            context.load_verify_locations(tls.ca)
    except ssl.SSLError:
        raise ValueError(f"{tls.ca} is not a PEM certificate") from None
    try:
        if tls.cert:
            context.load_cert_chain(tls.cert, tls.key, password="")
    except ssl.SSLError:
        raise ValueError(
            f"{tls.cert} and {tls.key} are not a PEM certificate and its unencrypted key"
        ) from None
    return grpc.ssl_channel_credentials(ca, key, cert)


def _read(path: Path | str | None) -> bytes | None:
    try:
        return None if path is None else Path(path).read_bytes().removeprefix(codecs.BOM_UTF8)
    except OSError as error:
        raise ValueError(f"cannot read {path}: {error.strerror}") from None
