"""`scopa admin`."""

from typing import TYPE_CHECKING, Annotated

import typer

from scopa.cli.commands import admin_matches, admin_players
from scopa.cli.commands.admin_call import AdminFlags, call_as_admin
from scopa.cli.commands.flag_groups import with_flag_groups

if TYPE_CHECKING:
    from scopa.client import Client

_Preset = Annotated[str, typer.Argument(metavar="PRESET", help="The standing ladder's game, such as family.")]

admin = typer.Typer(
    help="Manage a server's players, matches and ladders.", no_args_is_help=True, rich_markup_mode=None
)
for command in (
    *admin_players.COMMANDS,
    admin_matches.start_match,
    admin_matches.list_matches,
    admin_matches.results,
):
    admin.command()(with_flag_groups(command))


@admin.command()
@with_flag_groups
def abort_match(
    match_id: Annotated[str, typer.Argument(metavar="MATCH", help="The match's id.")],
    remote: AdminFlags,
    detail: Annotated[str, typer.Option(metavar="TEXT", help="Why, for its players.")] = "",
) -> None:
    """End a match with no winner."""
    call_as_admin(remote, lambda client: client.admin.abort_match(match_id.strip(), detail))
    typer.echo(f"Aborted {match_id.strip()}.", err=True)


@admin.command()
@with_flag_groups
def list_ladders(remote: AdminFlags) -> None:
    """List the ladders that players have created and that are not over."""
    call_as_admin(remote, _describe_ladders)


@admin.command()
@with_flag_groups
def stop_ladder(
    ladder_id: Annotated[str, typer.Argument(metavar="LADDER", help="The ladder's id.")], remote: AdminFlags
) -> None:
    """End a ladder for good, and abort its matches."""
    call_as_admin(remote, lambda client: client.ladders.stop(ladder_id.strip()))
    typer.echo(f"Stopped {ladder_id.strip()}.", err=True)


@admin.command()
@with_flag_groups
def remove_entrant(
    preset: _Preset,
    name: Annotated[str, typer.Argument(metavar="PLAYER", help="A name or an external id.")],
    remote: AdminFlags,
) -> None:
    """Take a player and their results out of a standing ladder. Unless suspended, they may join again."""

    async def remove(client: "Client") -> None:
        ladder = await client.admin.remove_entrant(name.strip(), preset.strip())
        typer.echo(f"Removed {name.strip()} from {ladder.id}.", err=True)

    call_as_admin(remote, remove)


@admin.command()
@with_flag_groups
def reset_ladder(preset: _Preset, remote: AdminFlags) -> None:
    """Clear a standing ladder's ratings and counts, for good. Its entrants stay."""

    async def reset(client: "Client") -> None:
        typer.echo(f"Reset {(await client.admin.reset_ladder(preset.strip())).id}.", err=True)

    call_as_admin(remote, reset)


async def _describe_ladders(client: "Client") -> str:
    from scopa.engine.display_names import in_full
    from scopa.engine.text import printable

    lines = []
    async for ladder_id, ladder in client.admin.ladders():
        if ladder is None:
            lines.append(f"{ladder_id}  unreadable")
        else:
            progress = f"{ladder.matches_settled:,} of {ladder.matches_planned:,} matches"
            players = ", ".join(in_full(each.player, each.display_name) for each in ladder.entrants)
            lines.append(
                printable(f"{ladder_id}  {ladder.status}  by {ladder.creator}  {progress}  {players}")
            )
    if not lines:
        typer.echo("No player has a ladder that is not over.", err=True)
    return "\n".join(lines)
