"""Binds ports and loads their TLS files, with errors that name the cause."""

import socket
import ssl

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
        # gRPC does not say why it cannot bind, and succeeds if only one of a name's addresses is free.
        for family, *_, place in socket.getaddrinfo(host.strip("[]"), port, type=socket.SOCK_STREAM):
            socket.create_server(place, family=family).close()
        target = f"{host}:{port}"
        port = (
            server.add_secure_port(target, credentials) if credentials else server.add_insecure_port(target)
        )
    except (OSError, RuntimeError, UnicodeError) as error:
        raise _cannot_listen(address, flag, error) from None
    return f"{host}:{port}"


def bind(address: str, flag: str) -> tuple[str, list[socket.socket]]:
    """Listen on each address that HOST has. Gives HOST:PORT as `listen` does, and the sockets."""
    host, port = _split(address)
    sockets: list[socket.socket] = []
    try:
        found = socket.getaddrinfo(host.strip("[]"), port, type=socket.SOCK_STREAM)
        for family, ip in dict.fromkeys((each[0], each[4][0]) for each in found):
            sockets.append(socket.create_server((ip, port), family=family, dualstack_ipv6=ip == "::"))
            port = sockets[0].getsockname()[1]
    except (OSError, ValueError) as error:
        for each in sockets:
            each.close()
        raise _cannot_listen(address, flag, error) from None
    return f"{host}:{port}", sockets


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
    from scopa.wire import certificates  # slow to import, and most runs use no TLS

    try:
        chain, private_key = certificates.read_identity(cert, key)
        authority = certificates.read_authorities(client_ca) if client_ca else None
    except ValueError as error:
        raise StartupError(str(error)) from None
    return grpc.ssl_server_credentials([(private_key, chain)], authority, require_client_auth=bool(authority))


def tls_context(settings: Settings) -> ssl.SSLContext | None:
    """For the HTTP port, from files that `tls_credentials` has accepted."""
    if not settings.tls_cert:
        return None
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(settings.tls_cert, settings.tls_key)
    context.set_alpn_protocols(["http/1.1"])
    if settings.tls_client_ca:
        context.load_verify_locations(settings.tls_client_ca)
        context.verify_mode = ssl.CERT_REQUIRED
    return context


def _split(address: str) -> tuple[str, int]:
    host, _, port = address.strip().rpartition(":")
    if not (host and port.isdecimal() and int(port) < 65536):
        raise StartupError(f"{address!r} is not an address: write HOST:PORT, such as 127.0.0.1:50051")
    return host, int(port)


def _cannot_listen(address: str, flag: str, error: Exception) -> StartupError:
    cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0].lower()
    return StartupError(f"cannot listen on {address}: {cause}; choose another with {flag}")
