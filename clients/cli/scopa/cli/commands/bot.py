"""`scopa bot`."""

import sys
from typing import Annotated

import typer

from scopa.cli.commands.connection_flags import ConnectionFlags, Name
from scopa.server.settings import LogLevel


def bot(
    strategy: Annotated[
        str,
        typer.Option(
            metavar="NAME",
            help="random, greedy, hard, expert, or your own as file.py:Class or stdio:COMMAND.",
        ),
    ] = "greedy",
    name: Name = None,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="Makes the strategy's choices repeatable.")
    ] = None,
    queue: Annotated[
        list[str] | None,
        typer.Option(metavar="PRESET", help="Also queue for opponents under these rules, match after match."),
    ] = None,
    ladder: Annotated[
        str | None, typer.Option(metavar="ID", help="Agree to play in a ladder that names this bot.")
    ] = None,
    max_concurrent: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="The most matches at once. Further challenges wait."),
    ] = None,
    max_matches: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Stop after playing this many matches.")
    ] = None,
    drain: Annotated[
        bool,
        typer.Option(
            "--drain",
            help="On Ctrl-C or SIGTERM, first finish the matches in play. A second signal stops at once.",
        ),
    ] = False,
    patience: Annotated[
        float,
        typer.Option(
            metavar="S",
            help="After this many seconds without an opponent's move, a match does not count as in play.",
        ),
    ] = 120,
    log_level: Annotated[
        LogLevel | None,
        typer.Option(case_sensitive=False, help="By default info on a terminal, and otherwise warning."),
    ] = None,
    *,
    remote: ConnectionFlags,
) -> None:
    """Run a bot that accepts challenges, until it is stopped.

    Without --name or a token, it is named after its strategy. SIGUSR1 makes it finish the matches in play
    and then stop.
    """
    from scopa.cli.bot import BotOptions, serve_bot
    from scopa.server.logs import configure_logs

    configure_logs(log_level or (LogLevel.INFO if sys.stderr.isatty() else LogLevel.WARNING))
    serve_bot(
        remote,
        BotOptions(strategy, name, seed, queue or [], max_concurrent, max_matches, patience, drain, ladder),
    )
