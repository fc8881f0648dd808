"""`scopa ladder`, `scopa standings` and `scopa leaderboard`."""

import secrets
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from scopa.cli.commands.clock_flag import parse_clock
from scopa.cli.commands.competition import is_competition_file, ladder_from_file
from scopa.cli.commands.connection_flags import ConnectionFlags
from scopa.cli.commands.output_flags import Json, OutputFlags
from scopa.cli.commands.rule_flags import RuleFlags
from scopa.cli.errors import CommandError

_PAIRS, _SPRT_PAIRS = 100, 50_000
_SEED_BITS = 53  # as many as a JSON number holds exactly
_PATIENCE, _COMPILING_PATIENCE = 30, 600
_NOT_WHEN_STANDING = (
    *("pairs", "gauntlet", "sprt", "seed", "clock", "concurrency", "patience", "resume"),
    *("csv", "matches_csv", "records", "report", "show", "fresh_decks", "untrusted", "listed"),
)

Preset = Annotated[
    str | None,
    Option("--rules", metavar="PRESET", help="family (the default), or any other preset with two sides."),
]


def ladder(
    context: typer.Context,
    bots: Annotated[
        list[str] | None, typer.Argument(metavar="BOT... | FILE.toml", show_default=False)
    ] = None,
    pairs: Annotated[
        int | None,
        Option(
            min=1,
            max=500_000,
            metavar="N",
            help=f"Duplicate pairs (2N matches) for every two bots; {_PAIRS} by default.",
        ),
    ] = None,
    budget: Annotated[
        int | None,
        Option(
            min=2,
            max=1_000_000,
            metavar="N",
            help="With FILE.toml: play N matches in all, where the ranking is least sure.",
        ),
    ] = None,
    gauntlet: Annotated[
        bool, Option("--gauntlet", help="Play only the first bot against each of the others.")
    ] = False,
    sprt: Annotated[
        tuple[float, float] | None,
        Option(
            metavar="ELO0 ELO1",
            help="Stop once it is known whether the first bot leads the second by ELO0 (exit code 3) or by "
            "ELO1 (0). If --pairs runs out first, the code is 4.",
        ),
    ] = None,
    standing: Annotated[
        bool, Option("--standing", help="Keep the bots in a server's standing ladder, until Ctrl-C.")
    ] = False,
    seed: Annotated[
        int | None, Option(metavar="N", help="Fixes the decks and the built-in bots' choices.")
    ] = None,
    clock: Annotated[
        str | None,
        Option(metavar="S+S", help="Seconds to start with and for each move, or none; 10+0.5 by default."),
    ] = None,
    concurrency: Annotated[
        int | None,
        Option(
            min=1,
            max=256,
            metavar="N",
            help="The most matches at once; by default one a core, or 128 on a server.",
        ),
    ] = None,
    patience: Annotated[
        float | None,
        Option(metavar="S", help=f"Seconds that a bot may take to start; {_PATIENCE} by default."),
    ] = None,
    resume: Annotated[
        bool, Option("--resume", help="Continue the ladder that was last interrupted here.")
    ] = False,
    fresh_decks: Annotated[
        bool, Option("--fresh-decks", help="Give every match its own decks, in place of duplicate pairs.")
    ] = False,
    untrusted: Annotated[
        bool, Option("--untrusted", help="Run each bot in a sandbox, with limits and fresh secret decks.")
    ] = False,
    listed: Annotated[bool, Option("--listed", help="Let everyone on --server find this ladder.")] = False,
    logs: Annotated[Path | None, Option(metavar="DIR", help="Keep what each bot prints.")] = None,
    *,
    outputs: OutputFlags,
    choice: RuleFlags,
    admin_token: Annotated[
        str | None,
        Option(
            envvar="SCOPA_ADMIN_TOKEN",
            metavar="TOKEN",
            help="To create the bots' players where registration is closed.",
        ),
    ] = None,
    remote: ConnectionFlags,
) -> None:
    """Play bots against each other, and rate them.

    A BOT is random, greedy, hard or expert; file.py:Class; "stdio:COMMAND", which reads a line of JSON and
    prints a move; "exec:COMMAND", a client that gets SCOPA_SERVER and SCOPA_TOKEN; or player:NAME, who is
    connected to --server. Write NAME=BOT to name one. Without --server, the ladder runs on this machine.

    FILE.toml describes a competition, whose bots are built and run in a sandbox and whose results are kept.
    """
    from scopa.bot.loading import COMPILED
    from scopa.cli.connection import run
    from scopa.cli.ladder import plan as planning
    from scopa.cli.ladder import screen
    from scopa.cli.ladder.bot_support import check_support
    from scopa.cli.ladder.permanent import play_in_permanent_ladder
    from scopa.cli.ladder.runner import run_ladder
    from scopa.cli.ladder.saved import interrupted_run, new_run
    from scopa.client.ladders import Sprt

    outputs = outputs._replace(logs=logs)
    if bots and any(map(is_competition_file, bots)):
        flags = context.params | {"pairs": pairs or (sprt and _SPRT_PAIRS)}
        raise typer.Exit(ladder_from_file(context, flags, choice, outputs))
    if budget:
        raise CommandError("--budget is for a competition, as in: scopa ladder course.toml --budget 2000", 2)

    entrants = planning.parse_bots(bots or [], shared=bool(remote.server))
    rules = planning.two_sided(choice.rules)
    if untrusted and remote.server:
        raise CommandError("--untrusted runs on this machine: leave out --server, and unset SCOPA_SERVER", 2)
    if listed and not remote.server:
        raise CommandError("--listed needs --server, which lists the ladder", 2)
    if not (untrusted or resume):  # it runs the bots' files, outside any sandbox
        check_support(entrants, rules)
    outputs.check(entrants)

    if standing:
        for name in (*_NOT_WHEN_STANDING, *choice.options):
            if (source := context.get_parameter_source(name)) and source.name == "COMMANDLINE":
                raise CommandError(f"--{name.replace('_', '-')} does not apply to a standing ladder", 2)
        if not entrants:
            raise CommandError("name the bot to enter, as in: scopa ladder --standing mybot.py:MyBot", 2)
        run(play_in_permanent_ladder(remote, entrants, rules.preset, logs, outputs.json), until_stopped=True)
        return

    compiles = any(bot.kind == "strategy" and bot.spec.lower() in COMPILED for bot in entrants)
    compiles &= planning.needs_server(entrants, remote.server)  # without one, a built-in bot is waited for
    fresh_decks |= untrusted
    plan = planning.Plan(
        bots=entrants,
        rules=rules,
        clock=parse_clock("10+0.5" if clock is None else clock, for_people=False),
        pairs=pairs or (_SPRT_PAIRS if sprt else _PAIRS),
        gauntlet=gauntlet,
        sprt=Sprt(*sprt) if sprt else None,
        seed=secrets.randbits(_SEED_BITS) if seed is None and not fresh_decks else seed,
        concurrency=concurrency or 0,
        patience=(_COMPILING_PATIENCE if compiles else _PATIENCE) if patience is None else patience,
        fresh_decks=fresh_decks,
        untrusted=untrusted,
        listed=listed,
    )
    # With --resume, the options that were given select the ladder. It keeps its other options.
    given: dict[str, object] = {
        "bots": bots,
        "rules": choice.preset or rules.overrides,
        "gauntlet": gauntlet,
        "sprt": sprt,
        "fresh_decks": fresh_decks,
        "untrusted": untrusted,
    }
    given |= {"clock": clock, "pairs": pairs, "seed": seed is not None}
    terms = {name: getattr(plan, name) for name, value in given.items() if value}
    opened = interrupted_run(terms, remote.server) if resume else new_run(planning.check(plan), remote.server)
    with opened as saved:
        for line in planning.explain_numbered_names(saved.plan.bots):
            screen.note(line)
        code = run_ladder(saved, remote, admin_token, outputs, seed_given=seed is not None)
    raise typer.Exit(code)


def standings(
    ladder_id: Annotated[str, typer.Argument(metavar="ID", show_default=False)],
    *,
    outputs: OutputFlags,
    remote: ConnectionFlags,
) -> None:
    """Show a server's ladder by its id, whether it is running or over."""
    from scopa.cli.connection import run
    from scopa.cli.ladder.served_results import show_ladder

    outputs.check([])
    run(show_ladder(remote, ladder_id.strip().lower(), outputs))


def leaderboard(
    preset: Preset = None,
    join: Annotated[
        str | None, Option(metavar="NAME", help="Enter a player, who plays whenever connected.")
    ] = None,
    leave: Annotated[str | None, Option(metavar="NAME", help="Take a player out. The rating stays.")] = None,
    as_json: Json = False,
    *,
    remote: ConnectionFlags,
) -> None:
    """Show a server's standing ladder for a preset."""
    from scopa.cli.connection import run
    from scopa.cli.ladder import permanent

    if join and leave:
        raise CommandError("give --join or --leave, not both", 2)
    run(permanent.leaderboard(remote, preset or "", join, leave, as_json))
