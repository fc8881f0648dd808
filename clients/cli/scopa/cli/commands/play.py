"""`scopa play`."""

from pathlib import Path
from typing import Annotated

import typer

from scopa.cli.commands.clock_flag import parse_clock, with_turn_limit
from scopa.cli.commands.connection_flags import ConnectionFlags, Name
from scopa.cli.commands.rule_flags import RuleFlags
from scopa.cli.commands.screen_flags import DEFAULT_PACE, DeckName, Pace
from scopa.cli.errors import CommandError


def play(
    context: typer.Context,
    match_id: Annotated[
        str | None, typer.Argument(metavar="[ID]", help="With --resume, which match.")
    ] = None,
    vs: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="easy, medium, hard, expert, random, greedy, file.py:Class or stdio:COMMAND; "
            "with --server, any player. "
            "Repeat it for each seat, or the last takes the rest.",
        ),
    ] = None,
    resume: Annotated[
        bool, typer.Option("--resume", help="Go on with your last unfinished match, or ID.")
    ] = False,
    web: Annotated[bool, typer.Option("--web", help="Play in a browser, on a private server.")] = False,
    *,
    choice: RuleFlags,
    clock: Annotated[
        str | None, typer.Option(metavar="TIME", help="Time each, plus seconds a move: 5m+3 or 90s.")
    ] = None,
    turn_limit: Annotated[
        str | None,
        typer.Option(metavar="TIME", help="Time for one turn, such as 30s. Then a move is made for you."),
    ] = None,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="Fix the cards. Every player is warned.")
    ] = None,
    record: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Add the match's record to FILE.")
    ] = None,
    pace: Pace = DEFAULT_PACE,
    deck: DeckName = "french",
    name: Name = None,
    join: Annotated[str | None, typer.Option(metavar="ID", help="Take a seat in that match.")] = None,
    open_seats: Annotated[bool, typer.Option("--open", help="Leave unnamed seats open to --join.")] = False,
    private: Annotated[
        bool, typer.Option("--private", help="Hide the match from all but its players.")
    ] = False,
    remote: ConnectionFlags,
) -> None:
    """Play a match, against a bot here or anyone on a server.

    With --server and no --vs, it answers a challenge if you have one, and otherwise queues for an opponent.
    From a pipe it reads a line a turn.
    """
    if web:
        _play_in_browser(context)
        return
    rules = choice.rules
    insists = choice.preset is not None or bool(choice.options) or clock is not None or turn_limit is not None
    opponents = tuple(each.strip() for each in vs or ())
    if match_id and not resume:
        raise CommandError(f"unexpected {match_id!r}: did you mean --vs, --rules or --resume?", 2)
    if resume and join is not None:
        raise CommandError("give --resume or --join, not both", 2)
    if not remote.server and (join is not None or open_seats):
        raise CommandError("--join and --open are for a match on a server: add --server", 2)
    if len(opponents) >= rules.seats and not (resume or join):
        raise CommandError(
            f"{rules.preset} has {rules.seats} seats, too few for {len(opponents)} opponents", 2
        )
    time_control = None if clock is None else parse_clock(clock, for_people=True)
    if turn_limit is not None:
        time_control = with_turn_limit(time_control, turn_limit)

    from scopa.cli.connection import run
    from scopa.cli.game.local_play import play_locally
    from scopa.cli.game.match_request import MatchRequest
    from scopa.cli.game.remote_play import play_remotely
    from scopa.cli.game.session import PlayOptions

    if (resume or join) and (insists or seed is not None):
        typer.echo(
            "A match keeps its own rules, clock and cards, so the flags for those are ignored.", err=True
        )
    request = MatchRequest(rules, insists, opponents, time_control, private, open_seats, seed)
    play_options, resumed = PlayOptions(name, pace, record, deck), (match_id or "") if resume else None
    if remote.server:
        run(play_remotely(remote, play_options, request, join, resumed))
    else:
        run(play_locally(play_options, request, resumed))


def _play_in_browser(context: typer.Context) -> None:
    for parameter in context.command.params:
        source = context.get_parameter_source(parameter.name or "")
        if parameter.name == "server" and source and source.name == "COMMANDLINE":
            raise CommandError(
                "--web starts a server of its own: for another, open its --http-listen address", 2
            )
        if parameter.name != "web" and source and source.name == "COMMANDLINE":
            raise CommandError(f"--web takes no {parameter.opts[0]}: you choose the match in the browser", 2)

    from scopa.cli.connection import run
    from scopa.cli.web_play import play_in_browser

    run(play_in_browser(), until_stopped=True)
