"""Which server to connect to, and how."""

import os
from pathlib import Path
from typing import NamedTuple

DEFAULT_SERVER = "127.0.0.1:50051"
SERVER_NAME = "SCOPA_TLS_SERVER_NAME"  # the certificate's host name, if it is not the one in the address


class Remote(NamedTuple):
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
        # `scopa` reads these names, because SCOPA_TLS_CERT and SCOPA_TLS_KEY also configure a server.
        variables |= {"SCOPA_TLS_CLIENT_CERT": self.tls_cert, "SCOPA_TLS_CLIENT_KEY": self.tls_key}
        variables[SERVER_NAME] = os.environ.get(SERVER_NAME)
        return {name: "1" if value is True else str(value) for name, value in variables.items() if value}
