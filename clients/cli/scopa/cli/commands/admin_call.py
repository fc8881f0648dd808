"""What the commands of `scopa admin` share: the token's flag, and the connection."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Annotated

import typer

from scopa.cli.commands.connection_flags import ServerFlags
from scopa.cli.commands.flag_groups import FlagGroup
from scopa.cli.errors import CommandError
from scopa.cli.remote import Remote

if TYPE_CHECKING:
    from scopa.client import Client


def _as_admin(
    token: Annotated[
        str,
        typer.Option(
            "--admin-token", envvar="SCOPA_ADMIN_TOKEN", metavar="TOKEN", help="As given to the server."
        ),
    ],
    remote: ServerFlags,
) -> Remote:
    return remote._replace(token=token)


AdminFlags = Annotated[Remote, FlagGroup(_as_admin)]


def call_as_admin(
    remote: Remote,
    call: Callable[["Client"], Awaitable[str | None]],
    token_flag: str = "--admin-token",
    patience: float | None = 10,
) -> None:
    """Run `call` with a connected client, and print what it returns."""
    from scopa.cli.connection import as_spectator, run
    from scopa.client import ScopaError

    async def main() -> str | None:
        async with as_spectator(remote, patience=patience) as client:
            try:
                return await call(client)
            except ScopaError as error:
                if error.reason != "TOKEN_INVALID":
                    raise
                raise CommandError(f"that is not the {token_flag} that the server was started with") from None

    if output := run(main()):
        print(output)
