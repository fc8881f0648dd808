"""`scopa ladder FILE.toml` and `scopa check-bot`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from scopa.cli.commands.clock_flag import parse_clock
from scopa.cli.commands.rule_flags import RuleChoice
from scopa.cli.errors import CommandError

if TYPE_CHECKING:
    from scopa.cli.competition.definition import Competition, Entry
    from scopa.cli.ladder.outputs import Outputs

_LOG_LINES = 30


def is_competition_file(word: str) -> bool:
    """Whether a word of the command line names one, and is not a bot's command that ends in such a name."""
    return word.lower().endswith(".toml") and (":" not in word or Path(word).is_file())


def ladder_from_file(
    context: typer.Context, flags: dict[str, Any], choice: RuleChoice, outputs: "Outputs"
) -> int:
    """Gives the exit code. The `flags` that were given take the place of what the file says."""
    from scopa.cli.commands.competition_file import read_competition
    from scopa.cli.competition.running import run_competition
    from scopa.cli.ladder.plan import check

    if len(flags["bots"]) > 1:
        raise CommandError("give a competition's file alone: every bot goes in it, as a table [bots.NAME]", 2)
    for name in ("server", "standing", "listed"):
        if (source := context.get_parameter_source(name)) and source.name == "COMMANDLINE":
            raise CommandError(f"--{name} does not apply to a competition, which runs on this machine", 2)
    path = Path(flags["bots"][0])
    competition = _with_flags(read_competition(path), flags, choice)
    _check_built_in_bots(competition, path)
    if len(competition.entries) < 2:
        raise _mistake(path, competition.entries[0], 'add a second bot, such as one with strategy = "greedy"')
    check(competition.plan._replace(pairs=1) if competition.budget else competition.plan)
    outputs.check([])
    for output in outputs.files:
        inside = (each for each in competition.private_paths if output.resolve().is_relative_to(each))
        if taken := next((each for each in inside if each != path.parent.resolve()), None):
            raise CommandError(f"cannot write {output}: {taken} belongs to the competition", 2)
    return run_competition(competition, outputs)


def check_bot(
    words: Annotated[
        list[str] | None, Argument(metavar="FOLDER | FILE.toml NAME", show_default=False)
    ] = None,
    build: Annotated[str | None, Option(metavar="COMMAND", help="Builds the bot, in its folder.")] = None,
    run: Annotated[str | None, Option(metavar="COMMAND", help="Starts the bot, in its folder.")] = None,
    strategy: Annotated[
        str | None, Option(metavar="FILE.py:Class", help="A Python class, in place of --run.")
    ] = None,
    folder: Annotated[
        Path | None, Option(metavar="DIR", help="The bot's folder, if it is not where the file says.")
    ] = None,
    no_sandbox: Annotated[
        bool, Option("--no-sandbox", help="For your own bot, on a machine that has no sandbox.")
    ] = False,
) -> None:
    """Build a bot and try it, as a competition will.

    Give a folder (this one by default) with --run or --strategy. Or give a competition's file, for its rules,
    clock and limits, with the names of the bots to check; without names, it checks them all. The exit code
    is 0 if every bot was built and played two matches to the end, and 1 otherwise.
    """
    import tempfile

    from scopa.cli.commands.competition_file import read_competition
    from scopa.cli.competition.checking import check_bots, make_sandbox, verdict_lines
    from scopa.cli.competition.definition import Competition, default_plan
    from scopa.cli.competition.store import open_store
    from scopa.cli.ladder import screen
    from scopa.cli.ladder.private import Interrupted

    first, *names = words or [str(folder or ".")]
    if is_competition_file(first):
        competition = read_competition(Path(first), needs_folders=False)
        _check_built_in_bots(competition, Path(first))
    elif names or (words and folder):
        raise CommandError("give one folder, or a competition's file and then names of its bots", 2)
    else:
        competition, folder = Competition((), default_plan()), Path(first)
    entries = _named(competition, names)
    if folder or build or run or strategy:
        if len(names) > 1:
            raise CommandError("--folder, --build, --run and --strategy describe one bot: name only that", 2)
        entries = [_described(entries[0] if names else None, folder, build, run, strategy)]
    if absent := next((each for each in entries if each.folder and not each.folder.is_dir()), None):
        raise _mistake(
            Path(first), absent, f"there is no folder {absent.folder}: name your bot, and give --folder"
        )
    plan = competition.plan
    competition = competition._replace(
        plan=plan._replace(
            bots=tuple(each.bot for each in entries), untrusted=plan.untrusted and not no_sandbox
        )
    )

    sandbox = make_sandbox(competition)
    with tempfile.TemporaryDirectory(prefix="scopa-") as results, open_store(Path(results), "") as store:
        try:
            verdicts = check_bots(competition, entries, store, sandbox)
        except Interrupted as interruption:
            raise typer.Exit(interruption.exit_code) from None
        screen.show(list(verdict_lines(verdicts, store, _LOG_LINES)))
    raise typer.Exit(int(any(verdict.problem for verdict in verdicts)))


def _with_flags(competition: "Competition", flags: dict[str, Any], choice: RuleChoice) -> "Competition":
    from scopa.cli.ladder.plan import two_sided
    from scopa.client.ladders import Sprt
    from scopa.engine import Rules, RulesError

    plan = competition.plan
    options = plan.rules.overrides | {name: getattr(choice.rules, name) for name in choice.options}
    try:
        rules = two_sided(Rules.of(choice.preset or plan.rules.preset, **options))
    except RulesError as error:
        raise CommandError(str(error), 2) from None
    plan = plan._replace(
        rules=rules,
        clock=plan.clock if flags["clock"] is None else parse_clock(flags["clock"], for_people=False),
        pairs=flags["pairs"] or plan.pairs,
        gauntlet=flags["gauntlet"],
        sprt=Sprt(*flags["sprt"]) if flags["sprt"] else None,
        untrusted=plan.untrusted or flags["untrusted"],
        fresh_decks=plan.fresh_decks or flags["fresh_decks"] or flags["untrusted"],
        **{name: flags[name] for name in ("seed", "concurrency", "patience") if flags[name] is not None},
    )
    if flags["budget"] and flags["pairs"]:
        raise CommandError("--budget takes the place of --pairs and --sprt: give only one", 2)
    budget = None if flags["pairs"] else flags["budget"] or competition.budget
    if budget and budget < 2 * len(plan.bots):
        raise CommandError(f"--budget must be at least {2 * len(plan.bots)}: two matches for each bot", 2)
    return competition._replace(plan=plan, budget=budget)


def _check_built_in_bots(competition: "Competition", path: Path) -> None:
    from scopa.bot.support import built_in_objection

    for entry in competition.entries:
        if not entry.folder and (objection := built_in_objection(entry.bot.spec, competition.plan.rules)):
            raise _mistake(path, entry, objection)


def _mistake(path: Path, entry: "Entry", mistake: str) -> CommandError:
    from scopa.cli.commands.competition_file import mistakes_in

    return mistakes_in(path, [(entry.line, mistake)])


def _named(competition: "Competition", names: list[str]) -> list["Entry"]:
    """The entries with these names, or all of them if there are no names."""
    from scopa.engine.names import name_key

    by_key = {name_key(entry.name): entry for entry in competition.entries}
    if unknown := next((name for name in names if name_key(name) not in by_key), None):
        known = ", ".join(entry.name for entry in competition.entries)
        raise CommandError(f"{competition.file} has no bot {unknown!r}: it has {known}", 2)
    return [by_key[key] for key in dict.fromkeys(map(name_key, names)) or by_key]


def _described(
    listed: "Entry | None", folder: Path | None, build: str | None, run: str | None, strategy: str | None
) -> "Entry":
    """The bot that the flags describe. What they leave out comes from `listed`, its entry in the file."""
    from scopa.bot import StrategyError
    from scopa.cli.commands.competition_file import check_class_spec
    from scopa.cli.competition.definition import Entry
    from scopa.cli.ladder.plan import Bot
    from scopa.cli.player_names import as_name

    if listed and not listed.folder:
        raise CommandError(f"{listed.name} is built in, so it has no folder or commands", 2)
    folder = folder or (listed and listed.folder) or Path()
    if not folder.is_dir():
        raise CommandError(f"there is no folder {str(folder)!r}", 2)
    name = listed.name if listed else as_name(folder.resolve().name)
    if run and not strategy:
        bot = Bot(name, "stdio", run)
    elif strategy and not run:
        try:
            check_class_spec(strategy)
        except StrategyError as error:
            raise CommandError(str(error), 2) from None
        bot = Bot(name, "strategy", strategy)
    elif listed and not run:
        bot = listed.bot
    else:
        raise CommandError(
            'say how the bot starts, with either --run "COMMAND" or --strategy FILE.py:Class', 2
        )
    return Entry(bot, folder.resolve(), (listed.build if listed else "") if build is None else build)
