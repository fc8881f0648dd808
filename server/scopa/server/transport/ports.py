"""Listening, with errors that name the cause."""

import socket
import ssl
from pathlib import Path

import grpc
import prometheus_client

from scopa.server.errors import StartupError
from scopa.server.settings import Settings


def listen(
    server: grpc.aio.Server,
    address: str,
    credentials: grpc.ServerCredentials | None = None,
    flag: str = "--listen",
) -> str:
    """Bind HOST:PORT, and give it with the port filled in if it was 0."""
    host, port = _split(address)
    try:
        # gRPC does not say why it cannot bind, and is content with one of a name's several addresses.
        for family, *_, place in socket.getaddrinfo(host.strip("[]"), port, type=socket.SOCK_STREAM):
            socket.create_server(place, family=family).close()
        target = f"{host}:{port}"
        port = (
            server.add_secure_port(target, credentials) if credentials else server.add_insecure_port(target)
        )
    except (OSError, RuntimeError, UnicodeError) as error:
        raise _cannot_listen(address, flag, error) from None
    return f"{host}:{port}"


def serve_metrics(address: str) -> str:
    """Serve them for the rest of the process's life, and give the address as `listen` does."""
    host, port = _split(address)
    try:
        http, _ = prometheus_client.start_http_server(port, host.strip("[]"))
    except (OSError, UnicodeError) as error:
        raise _cannot_listen(address, "--metrics-listen", error) from None
    return f"{host}:{http.server_port}"


def tls_credentials(settings: Settings) -> grpc.ServerCredentials | None:
    cert, key, client_ca = settings.tls_cert, settings.tls_key, settings.tls_client_ca
    if not (cert or key or client_ca):
        return None
    if not (cert and key):
        raise StartupError("TLS needs both --tls-cert and --tls-key")
    pair, authority = (_read(key), _read(cert)), _read(client_ca) if client_ca else None
    check = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)  # gRPC would only fail to bind, without a reason
    try:
        check.load_cert_chain(cert, key, password="")
    except ssl.SSLError:
        raise StartupError(f"{cert} and {key} are not a PEM certificate and its unencrypted key") from None
    try:
        if client_ca:
            check.load_verify_locations(client_ca)
    except ssl.SSLError:
        raise StartupError(f"{client_ca} is not a PEM certificate") from None
    return grpc.ssl_server_credentials([pair], authority, require_client_auth=client_ca is not None)


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise StartupError(f"cannot read {path}: {error.strerror}") from None


def _split(address: str) -> tuple[str, int]:
    host, _, port = address.strip().rpartition(":")
    if not (host and port.isdecimal() and int(port) < 65536):
        raise StartupError(f"{address!r} is not an address: write HOST:PORT, such as 127.0.0.1:50051")
    return host, int(port)


def _cannot_listen(address: str, flag: str, error: Exception) -> StartupError:
    cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0].lower()
    return StartupError(f"cannot listen on {address}: {cause}; choose another with {flag}")
