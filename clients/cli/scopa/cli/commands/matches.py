"""`scopa matches`, `scopa watch` and `scopa export`."""

from typing import Annotated

import typer

from scopa.cli.commands.connection_flags import ConnectionFlags, Name
from scopa.cli.commands.screen_flags import DEFAULT_PACE, DeckName, Pace


def matches(
    mine: Annotated[
        bool, typer.Option("--mine", help="Only yours, with challenges and private ones.")
    ] = False,
    limit: Annotated[int, typer.Option(metavar="N", min=1, help="How many to list.")] = 20,
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each.")] = False,
    name: Name = None,
    *,
    remote: ConnectionFlags,
) -> None:
    """List the matches of this computer, or of a server."""
    from scopa.cli.connection import run
    from scopa.cli.game.matches import list_remote, list_saved

    if remote.server:
        run(list_remote(remote, name, mine, limit, as_json))
    else:
        list_saved(limit, as_json)


def watch(
    match_id: Annotated[
        str | None, typer.Argument(metavar="[ID]", help="The match; by default the newest in play.")
    ] = None,
    pace: Pace = DEFAULT_PACE,
    deck: DeckName = "french",
    name: Name = None,
    *,
    remote: ConnectionFlags,
) -> None:
    """Watch a match on a server as it is played."""
    from scopa.cli.connection import run
    from scopa.cli.game.matches import watch

    run(watch(remote, name, match_id, pace, deck))


def export(
    match_id: Annotated[str, typer.Argument(metavar="ID", help="A match that `scopa matches` lists.")],
    name: Name = None,
    *,
    remote: ConnectionFlags,
) -> None:
    """Print the record of a finished match."""
    from scopa.cli.connection import run
    from scopa.cli.game.matches import export_remote, export_saved

    if remote.server:
        run(export_remote(remote, name, match_id))
    else:
        export_saved(match_id)
