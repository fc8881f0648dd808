"""`scopa admin`."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Annotated

import typer

from scopa.cli.commands.connection_flags import ServerFlags
from scopa.cli.commands.flag_groups import FlagGroup, with_flag_groups
from scopa.cli.errors import CommandError
from scopa.cli.remote import Remote

if TYPE_CHECKING:
    from scopa.client import Client

admin = typer.Typer(
    help="Manage a server's players, matches and ladders.", no_args_is_help=True, rich_markup_mode=None
)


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


_AdminFlags = Annotated[Remote, FlagGroup(_as_admin)]
_Player = Annotated[str, typer.Argument(metavar="NAME", help="The player.")]


@admin.command()
@with_flag_groups
def create_player(name: _Player, remote: _AdminFlags) -> None:
    """Create a player, and print their token."""
    _call(remote, lambda client: client.admin.create_player(name.strip()))


@admin.command()
@with_flag_groups
def create_token(name: _Player, remote: _AdminFlags) -> None:
    """Print a further token for a player."""
    _call(remote, lambda client: client.admin.create_token(name.strip()))


@admin.command()
@with_flag_groups
def revoke_tokens(name: _Player, remote: _AdminFlags) -> None:
    """Revoke every token of a player, and end their streams."""
    _call(remote, lambda client: client.admin.revoke_tokens(name.strip()))
    typer.echo(f"Revoked the tokens of {name.strip()}.", err=True)


@admin.command()
@with_flag_groups
def abort_match(
    match_id: Annotated[str, typer.Argument(metavar="MATCH", help="The match's id.")],
    remote: _AdminFlags,
    detail: Annotated[str, typer.Option(metavar="TEXT", help="Why, for its players.")] = "",
) -> None:
    """End a match with no winner."""
    _call(remote, lambda client: client.admin.abort_match(match_id.strip(), detail))
    typer.echo(f"Aborted {match_id.strip()}.", err=True)


@admin.command()
@with_flag_groups
def list_ladders(remote: _AdminFlags) -> None:
    """List the ladders that players have created and that are not over."""
    _call(remote, _describe_ladders)


@admin.command()
@with_flag_groups
def stop_ladder(
    ladder_id: Annotated[str, typer.Argument(metavar="LADDER", help="The ladder's id.")], remote: _AdminFlags
) -> None:
    """End a ladder for good, and abort its matches."""
    _call(remote, lambda client: client.ladders.stop(ladder_id.strip()))
    typer.echo(f"Stopped {ladder_id.strip()}.", err=True)


async def _describe_ladders(client: "Client") -> str:
    from scopa.engine.text import printable

    lines = []
    async for ladder_id, ladder in client.admin.ladders():
        if ladder is None:
            lines.append(f"{ladder_id}  unreadable")
        else:
            progress = f"{ladder.matches_settled:,} of {ladder.matches_planned:,} matches"
            players = ", ".join(entrant.player for entrant in ladder.entrants)
            lines.append(
                printable(f"{ladder_id}  {ladder.status}  by {ladder.creator}  {progress}  {players}")
            )
    if not lines:
        typer.echo("No player has a ladder that is not over.", err=True)
    return "\n".join(lines)


def _call(remote: Remote, call: Callable[["Client"], Awaitable[str | None]]) -> None:
    from scopa.cli.connection import as_spectator, run
    from scopa.client import ScopaError

    async def main() -> str | None:
        async with as_spectator(remote, patience=10) as client:
            try:
                return await call(client)
            except ScopaError as error:
                if error.reason != "TOKEN_INVALID":
                    raise
                raise CommandError("that is not the --admin-token that the server was started with") from None

    if output := run(main()):
        print(output)
