"""The list of commands, and the handling of their errors."""

import os
import sys
from collections.abc import Container

import typer

from scopa.cli.commands.admin import admin
from scopa.cli.commands.backup import backup
from scopa.cli.commands.bot import bot
from scopa.cli.commands.competition import check_bot
from scopa.cli.commands.flag_groups import with_flag_groups
from scopa.cli.commands.ladder import ladder, leaderboard, standings
from scopa.cli.commands.matches import export, matches, watch
from scopa.cli.commands.play import play
from scopa.cli.commands.protocol import check_client, protos
from scopa.cli.commands.replay import replay
from scopa.cli.commands.rules import rules
from scopa.cli.commands.serve import serve
from scopa.cli.errors import CommandError
from scopa.cli.parent_exit import end_with_parent


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print("scopa", version("scopa"))
        raise typer.Exit


def _options(
    version: bool = typer.Option(False, "--version", callback=_print_version, help="Show the version."),
) -> None:
    pass


_COMMANDS = (
    play,
    rules,
    matches,
    watch,
    replay,
    export,
    serve,
    backup,
    bot,
    ladder,
    standings,
    leaderboard,
    check_bot,
    check_client,
    protos,
)


def build_app(words: Container[str] | None = None) -> typer.Typer:
    """Every command. Given the `words` of a command line, only the commands named there get their flags.

    Making flags takes time, and `scopa --help` shows none of them.
    """
    app = typer.Typer(
        help="Scopa, the Italian card game, over gRPC.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,  # plain help, because importing Rich would double the start-up time
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_options)
    for command in _COMMANDS:
        name = command.__name__.replace("_", "-")
        named = words is None or name in words
        app.command(name, help=command.__doc__)(with_flag_groups(command) if named else lambda: None)
    app.add_typer(admin, name="admin")
    return app


def __getattr__(name: str) -> typer.Typer:
    """`app` is the whole command line, for programs that inspect it."""
    if name != "app":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return build_app()


def run() -> None:
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")  # gRPC's own log lines would break our JSON and screens
    os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")  # children are spawned, never forked
    end_with_parent()
    try:
        build_app(sys.argv)(prog_name="scopa")
    except CommandError as error:
        print(f"scopa: {error}", file=sys.stderr)
        sys.exit(error.exit_code)
