"""`scopa matches`, `scopa watch` and `scopa export`."""

from typing import Annotated

import typer

from scopa.cli.commands.options import Name, Remote, Server, TlsCa, TlsCert, TlsKey, Token, UseTls
from scopa.cli.commands.play import DEFAULT_PACE, Pace


def matches(
    server: Server = None,
    mine: Annotated[
        bool, typer.Option("--mine", help="Only yours, with challenges and private ones.")
    ] = False,
    limit: Annotated[int, typer.Option(metavar="N", min=1, help="How many to list.")] = 20,
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each.")] = False,
    name: Name = None,
    token: Token = None,
    tls: UseTls = False,
    tls_ca: TlsCa = None,
    tls_cert: TlsCert = None,
    tls_key: TlsKey = None,
) -> None:
    """List the matches of this computer, or of a server."""
    from scopa.cli.connection import run
    from scopa.cli.game.matches import list_remote, list_saved

    if server:
        run(list_remote(Remote(server, token, tls, tls_ca, tls_cert, tls_key), name, mine, limit, as_json))
    else:
        list_saved(limit, as_json)


def watch(
    match_id: Annotated[
        str | None, typer.Argument(metavar="[ID]", help="The match; by default the newest in play.")
    ] = None,
    server: Server = None,
    pace: Pace = DEFAULT_PACE,
    name: Name = None,
    token: Token = None,
    tls: UseTls = False,
    tls_ca: TlsCa = None,
    tls_cert: TlsCert = None,
    tls_key: TlsKey = None,
) -> None:
    """Watch a match on a server as it is played."""
    from scopa.cli.connection import run
    from scopa.cli.game.matches import watch

    run(watch(Remote(server, token, tls, tls_ca, tls_cert, tls_key), name, match_id, pace))


def export(
    match_id: Annotated[str, typer.Argument(metavar="ID", help="A match that `scopa matches` lists.")],
    server: Server = None,
    name: Name = None,
    token: Token = None,
    tls: UseTls = False,
    tls_ca: TlsCa = None,
    tls_cert: TlsCert = None,
    tls_key: TlsKey = None,
) -> None:
    """Print the record of a finished match."""
    from scopa.cli.connection import run
    from scopa.cli.game.matches import export_remote, export_saved

    if server:
        run(export_remote(Remote(server, token, tls, tls_ca, tls_cert, tls_key), name, match_id))
    else:
        export_saved(match_id)
