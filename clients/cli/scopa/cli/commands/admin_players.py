"""The commands of `scopa admin` that look after players."""

import json
from typing import TYPE_CHECKING, Annotated

import typer

from scopa.cli.commands.admin_call import AdminFlags, call_as_admin
from scopa.cli.errors import CommandError

if TYPE_CHECKING:
    from scopa.client import Client, PlayerInfo

_Player = Annotated[str, typer.Argument(metavar="NAME", help="The player's name or external id.")]
_Json = Annotated[bool, typer.Option("--json", help="Print a line of JSON for each player.")]
_Lifetime = Annotated[
    str | None, typer.Option(metavar="TIME", help="How long the token is valid, such as 12h or 30d.")
]


def create_player(
    name: Annotated[str, typer.Argument(metavar="[NAME]", help="Left out, the server makes one up.")] = "",
    external_id: Annotated[str, typer.Option(metavar="ID", help="Your own id for this user.")] = "",
    display_name: Annotated[str, typer.Option(metavar="TEXT", help="What people see.")] = "",
    lifetime: _Lifetime = None,
    *,
    remote: AdminFlags,
) -> None:
    """Create a player, and print their token."""
    if not (name or external_id or display_name):
        raise CommandError("give a NAME, an --external-id or a --display-name", 2)
    seconds = _seconds(lifetime)

    async def create(client: "Client") -> str:
        token = await client.admin.create_player(
            name.strip(), external_id=external_id.strip(), display_name=display_name, lifetime=seconds
        )
        if not name.strip():
            client.use_token(token)
            typer.echo(f"Created {await client.whoami()}.", err=True)
        return token

    call_as_admin(remote, create)


def create_token(name: _Player, lifetime: _Lifetime = None, *, remote: AdminFlags) -> None:
    """Print a further token for a player."""
    seconds = _seconds(lifetime)
    call_as_admin(remote, lambda client: client.admin.create_token(name.strip(), lifetime=seconds))


def revoke_tokens(name: _Player, remote: AdminFlags) -> None:
    """Revoke every token of a player, and end their streams."""
    call_as_admin(remote, lambda client: client.admin.revoke_tokens(name.strip()))
    _report(f"Revoked the tokens of {name.strip()}.")


def get_player(name: _Player, as_json: _Json = False, *, remote: AdminFlags) -> None:
    """Show a player, with their totals by preset."""

    async def describe(client: "Client") -> str:
        player = await client.admin.get_player(name.strip())
        totals = (
            f"  {preset}: " + ", ".join(f"{what} {count:,}" for what, count in each._asdict().items())
            for preset, each in player.totals.items()
        )
        return _json(player) if as_json else "\n".join([_line(player), *totals])

    call_as_admin(remote, describe)


def list_players(as_json: _Json = False, *, remote: AdminFlags) -> None:
    """List all players."""

    async def print_all(client: "Client") -> None:
        async for player in client.admin.list_players():
            print(_json(player) if as_json else _line(player))

    call_as_admin(remote, print_all)


def set_display_name(
    name: _Player,
    display_name: Annotated[str, typer.Argument(metavar="TEXT", help="What people see; '' for none.")],
    remote: AdminFlags,
) -> None:
    """Change a player's display name."""
    call_as_admin(remote, lambda client: client.admin.set_display_name(name.strip(), display_name))
    _report(f"Changed the display name of {name.strip()}.")


def suspend_player(name: _Player, remote: AdminFlags) -> None:
    """Refuse a player's calls, end their streams, and stop their ladders."""
    call_as_admin(remote, lambda client: client.admin.suspend_player(name.strip()))
    _report(f"Suspended {name.strip()}.")


def restore_player(name: _Player, remote: AdminFlags) -> None:
    """End a player's suspension."""
    call_as_admin(remote, lambda client: client.admin.restore_player(name.strip()))
    _report(f"Restored {name.strip()}.")


def delete_player(name: _Player, remote: AdminFlags) -> None:
    """Delete a player for good: forfeit their matches, and remove their names and words."""
    call_as_admin(remote, lambda client: client.admin.delete_player(name.strip()), patience=None)
    _report(f"Deleted {name.strip()}.")


COMMANDS = (
    *(create_player, create_token, revoke_tokens, get_player, list_players, set_display_name),
    *(suspend_player, restore_player, delete_player),
)


def _seconds(lifetime: str | None) -> float | None:
    from scopa.server.setting_types import DAY, Duration, SettingsError

    if lifetime is None:
        return None
    duration = Duration("", least=1, most=36500 * DAY)
    try:
        duration.check(seconds := duration.parse(lifetime))
    except SettingsError as error:
        raise CommandError(f"--lifetime: {error}", 2) from None
    return seconds


def _line(player: "PlayerInfo") -> str:
    from scopa.engine.display_names import in_full
    from scopa.engine.text import printable

    played = sum(each.matches for each in player.totals.values())
    parts = (
        in_full(player.name, player.display_name),
        player.external_id and f"id:{player.external_id}",
        f"won {sum(each.wins for each in player.totals.values()):,} of {played:,}",
        "house bot" * player.house_bot,
        "suspended" * player.suspended,
        "being deleted" * player.being_deleted,
    )
    return printable("  ".join(filter(None, parts)))


def _json(player: "PlayerInfo") -> str:
    totals = {preset: each._asdict() for preset, each in player.totals.items()}
    created = player.created and player.created.isoformat()
    return json.dumps({**player._asdict(), "created": created, "totals": totals})


def _report(message: str) -> None:
    from scopa.engine.text import printable

    typer.echo(printable(message), err=True)
