"""The options of every command that talks to a server."""

import os
from pathlib import Path
from typing import Annotated, NamedTuple

from typer import Option

DEFAULT_SERVER = "127.0.0.1:50051"
SERVER_NAME = "SCOPA_TLS_SERVER_NAME"  # the host name to check, where it is not that of the address

Server = Annotated[
    str | None, Option("--server", envvar="SCOPA_SERVER", metavar="HOST:PORT", help="The server's address.")
]
Name = Annotated[
    str | None,
    Option("--name", metavar="NAME", help="Who to be. A new name is registered, and its token remembered."),
]
Token = Annotated[
    str | None,
    Option(
        "--token", envvar="SCOPA_TOKEN", metavar="TOKEN", help="A token to use in place of a remembered one."
    ),
]
UseTls = Annotated[
    bool, Option("--tls", envvar="SCOPA_TLS", help="Use TLS. Each of the other --tls options implies it.")
]
TlsCa = Annotated[
    Path | None,
    Option(
        "--tls-ca", envvar="SCOPA_TLS_CA", metavar="FILE", help="Trust this authority, not the public ones."
    ),
]
TlsCert = Annotated[
    Path | None,
    Option(
        "--tls-cert", envvar="SCOPA_TLS_CLIENT_CERT", metavar="FILE", help="Your certificate, for mutual TLS."
    ),
]
TlsKey = Annotated[
    Path | None,
    Option("--tls-key", envvar="SCOPA_TLS_CLIENT_KEY", metavar="FILE", help="The key of --tls-cert."),
]


class Remote(NamedTuple):
    """Those options together, as `scopa.cli.connection` takes them."""

    server: str | None = None  # None for DEFAULT_SERVER
    token: str | None = None
    tls: bool = False
    tls_ca: Path | None = None
    tls_cert: Path | None = None
    tls_key: Path | None = None

    @property
    def address(self) -> str:
        return (self.server or DEFAULT_SERVER).strip()

    def environment(self) -> dict[str, str]:
        """The SCOPA_* variables that make a child process connect in the same way."""
        settings = self._replace(server=self.address)._asdict()
        variables = {f"SCOPA_{name.upper()}": value for name, value in settings.items()}
        variables[SERVER_NAME] = os.environ.get(SERVER_NAME)
        return {name: "1" if value is True else str(value) for name, value in variables.items() if value}
