"""`scopa admin start-match`, `list-matches` and `results`."""

import json
from typing import TYPE_CHECKING, Annotated

import typer

from scopa.cli.commands.admin_call import AdminFlags, call_as_admin
from scopa.cli.commands.clock_flag import parse_clock, with_turn_limit
from scopa.cli.commands.connection_flags import ServerFlags
from scopa.cli.commands.rule_flags import RuleFlags
from scopa.cli.errors import CommandError

if TYPE_CHECKING:
    from scopa.client import Client, ResultsPage

_Labels = Annotated[
    list[str] | None, typer.Option("--label", metavar="KEY=VALUE", help="A label. Repeat it for more.")
]


def start_match(
    players: Annotated[
        list[str], typer.Argument(metavar="PLAYER...", help="A name, external id or house bot for each seat.")
    ],
    labels: _Labels = None,
    clock: Annotated[str, typer.Option(metavar="TIME", help="Each seat's time, such as 5m+3.")] = "none",
    turn_limit: Annotated[
        str | None, typer.Option(metavar="TIME", help="Time for one turn, such as 30s.")
    ] = None,
    private: Annotated[bool, typer.Option("--private", help="Hide it from spectators.")] = False,
    request_id: Annotated[
        str | None, typer.Option(metavar="ID", help="The same command with the same id starts nothing more.")
    ] = None,
    *,
    choice: RuleFlags,
    remote: AdminFlags,
) -> None:
    """Seat players in a match that starts at once, and print its id."""
    time_control, parsed = parse_clock(clock, for_people=True), _parse_labels(labels)
    if turn_limit is not None:
        time_control = with_turn_limit(time_control, turn_limit)

    async def start(client: "Client") -> str:
        match = await client.admin.start_match(
            *(player.strip() for player in players),
            rules=choice.rules,
            time_control=time_control,
            private=private,
            labels=parsed,
            request_id=request_id,
        )
        return match.id

    call_as_admin(remote, start)


def list_matches(
    player: Annotated[
        str, typer.Option(metavar="NAME", help="Only this player's. An external id works too.")
    ] = "",
    labels: _Labels = None,
    limit: Annotated[int, typer.Option(metavar="N", min=1, help="How many to list.")] = 20,
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each.")] = False,
    *,
    remote: AdminFlags,
) -> None:
    """List the newest matches, private ones too, by player and by label."""
    from scopa.cli.game.matches import print_matches

    wanted = _parse_labels(labels)
    call_as_admin(
        remote,
        lambda client: print_matches(
            client.list_matches(player=player.strip(), labels=wanted), limit, as_json
        ),
    )


def results(
    token: Annotated[
        str,
        typer.Option(
            "--results-token",
            "--admin-token",
            envvar=["SCOPA_RESULTS_TOKEN", "SCOPA_ADMIN_TOKEN"],
            metavar="TOKEN",
            help="Either token, as given to the server.",
        ),
    ],
    cursor: Annotated[
        str, typer.Option("--cursor", metavar="CURSOR", help="Go on from this next_cursor.")
    ] = "",
    follow: Annotated[
        bool, typer.Option("--follow", help="Wait for further results, until stopped.")
    ] = False,
    *,
    remote: ServerFlags,
) -> None:
    """Print the results feed. Each line is JSON, with some `matches` and the `next_cursor` after them."""

    async def read(client: "Client") -> None:
        if follow:
            async for page in client.admin.watch_results(cursor.strip()):
                _print_page(page)
        else:
            page = await client.admin.list_results(cursor.strip())
            _print_page(page)  # even if it is empty, so that the last line always has a cursor
            while (page := await client.admin.list_results(page.next_cursor)).matches:
                _print_page(page)

    flags = "--results-token or --admin-token"
    call_as_admin(remote._replace(token=token), read, flags, patience=None if follow else 10)


def _print_page(page: "ResultsPage") -> None:
    from scopa.cli.game.matches import remote_row

    rows = [remote_row(match) for match in page.matches]
    print(json.dumps({"matches": rows, "next_cursor": page.next_cursor}), flush=True)


def _parse_labels(texts: list[str] | None) -> dict[str, str]:
    labels: dict[str, str] = {}
    for text in texts or ():
        key, equals, value = (part.strip() for part in text.partition("="))
        if not (key and equals and text.isprintable()):
            raise CommandError(f"--label is KEY=VALUE, not {text!r}", 2)
        if labels.setdefault(key, value) != value:
            raise CommandError(f"--label {key} is given twice, with different values", 2)
    return labels
