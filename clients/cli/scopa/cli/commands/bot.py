"""`scopa bot`."""

import sys
from typing import Annotated

import typer

from scopa.cli.commands.connection_flags import ConnectionFlags, Name
from scopa.server.settings import LogLevel


def bot(
    strategy: Annotated[
        str, typer.Option(metavar="NAME", help="random, greedy, hard, expert, or your own as file.py:Class.")
    ] = "greedy",
    name: Name = None,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="Makes the strategy's choices repeatable.")
    ] = None,
    queue: Annotated[
        list[str] | None,
        typer.Option(metavar="PRESET", help="Also queue for opponents under these rules, match after match."),
    ] = None,
    log_level: Annotated[
        LogLevel | None,
        typer.Option(case_sensitive=False, help="By default info on a terminal, and otherwise warning."),
    ] = None,
    *,
    remote: ConnectionFlags,
) -> None:
    """Run a bot that accepts every challenge, until it is stopped.

    Without --name or a token, it is named after its strategy.
    """
    from scopa.cli.bot import serve_bot
    from scopa.server.logs import configure_logs

    configure_logs(log_level or (LogLevel.INFO if sys.stderr.isatty() else LogLevel.WARNING))
    serve_bot(remote, name, strategy, seed, queue or [])
