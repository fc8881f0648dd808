"""The flags of every command that talks to a server."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

from scopa.cli.commands.flag_groups import FlagGroup
from scopa.cli.remote import Remote


def _option(flag: str, variable: str, metavar: str | None, help: str) -> Any:
    return Option(flag, envvar=variable, metavar=metavar, help=help)


def _server(
    server: Annotated[
        str | None, _option("--server", "SCOPA_SERVER", "HOST:PORT", "The server's address.")
    ] = None,
    tls: Annotated[
        bool, _option("--tls", "SCOPA_TLS", None, "Use TLS. Each of the other --tls options implies it.")
    ] = False,
    tls_ca: Annotated[
        Path | None, _option("--tls-ca", "SCOPA_TLS_CA", "FILE", "Trust this authority, not the public ones.")
    ] = None,
    tls_cert: Annotated[
        Path | None,
        _option("--tls-cert", "SCOPA_TLS_CLIENT_CERT", "FILE", "Your certificate, for mutual TLS."),
    ] = None,
    tls_key: Annotated[
        Path | None, _option("--tls-key", "SCOPA_TLS_CLIENT_KEY", "FILE", "The key of --tls-cert.")
    ] = None,
) -> Remote:
    return Remote(server, None, tls, tls_ca, tls_cert, tls_key)


ServerFlags = Annotated[Remote, FlagGroup(_server)]


def _connection(
    remote: ServerFlags,
    token: Annotated[
        str | None, _option("--token", "SCOPA_TOKEN", "TOKEN", "A token to use in place of a remembered one.")
    ] = None,
) -> Remote:
    return remote._replace(token=token)


ConnectionFlags = Annotated[Remote, FlagGroup(_connection)]

Name = Annotated[
    str | None,
    Option("--name", metavar="NAME", help="Who to be. A new name is registered, and its token remembered."),
]
