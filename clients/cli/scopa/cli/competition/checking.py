"""Builds each bot and tries it, and gives a verdict. A competition and `scopa check-bot` both do this."""

import glob
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from rich.cells import cell_len

from scopa.bot import StrategyError
from scopa.bot.program import Program
from scopa.bot.sandbox import Sandbox
from scopa.cli.competition.building import Builder, Built
from scopa.cli.competition.definition import Competition, Entry
from scopa.cli.competition.store import Store
from scopa.cli.ladder import screen
from scopa.cli.ladder.private import play
from scopa.cli.ladder.private_run import check_sandbox, terms_of
from scopa.cli.ladder.scoreboard import Scoreboard
from scopa.cli.referee.entrants import Entrant
from scopa.cli.referee.played import Played
from scopa.cli.tokens import state_directory
from scopa.engine import Termination

# A trial has fixed decks and a fixed opponent, so that a bot's author gets the same verdict as the organizer.
# The opponent's name has a space, so no entrant can have it.
_OPPONENT = Entrant("the opponent", Program.strategy("random", seed=1), strategy="random")
_DECKS = b"trial"
_LONGEST_LINE = 200  # characters


class Verdict(NamedTuple):
    name: str
    version: str
    entrant: Entrant | None  # None if it cannot take part
    problem: str = ""  # why it cannot or, if it can, why it forfeited one match of its trial
    is_new: bool = True  # False if this is known from an earlier run

    def __str__(self) -> str:
        if not self.entrant:
            return f"not ready: {self.problem}"
        return (
            f"ready, but it forfeited one of its two trial matches: {self.problem}"
            if self.problem
            else "ready"
        )


def make_sandbox(competition: Competition, outputs: Sequence[Path] = ()) -> Sandbox | None:
    """None if the bots are trusted. Otherwise it fails here if there can be no sandbox."""
    if not competition.plan.untrusted:
        screen.note("The bots are trusted: they are built and run without a sandbox, and so without limits.")
        return None
    hidden = (state_directory(), *competition.private_paths, *(path.resolve() for path in outputs))
    return check_sandbox(Sandbox(competition.limits, hidden=hidden))


def check_bots(
    competition: Competition,
    entries: Sequence[Entry],
    store: Store,
    sandbox: Sandbox | None,
    outputs: Sequence[Path] = (),
) -> list[Verdict]:
    """A build or a trial that succeeded is not repeated. One that failed is, as the machine may have changed.

    `outputs`, and the earlier ones that were set aside, are no part of any bot's folder.
    """
    excluded = {store.folder, *competition.private_paths}
    for path in map(Path.resolve, outputs):
        excluded |= {path, *path.parent.glob(f"{glob.escape(path.name)}.~*~")}
    builder = Builder(competition, store, sandbox, excluded)
    builds = [builder.build(entry) for entry in entries]
    store.remove_builds_except([built.folder for built in builds])
    verdicts = [
        _before_trial(competition, entry, built, store, sandbox)
        for entry, built in zip(entries, builds, strict=True)
    ]
    forfeits = _try(competition, [each.entrant for each in verdicts if each.entrant and each.is_new])
    for place, verdict in enumerate(verdicts):
        if (reasons := forfeits.get(verdict.name)) is None:
            continue
        if len(reasons) < 2:
            verdicts[place] = verdict._replace(problem="".join(reasons))
            store.admit(verdict.version, verdicts[place].problem)
        else:
            problem = f"it forfeited both trial matches: {reasons[0]}"
            verdicts[place] = verdict._replace(entrant=None, problem=problem)
    return verdicts


def verdict_lines(verdicts: Sequence[Verdict], store: Store, log_lines: int) -> Iterable[str]:
    """Each verdict and, under a new problem, the last `log_lines` lines that the build or the bot printed."""
    width = max(cell_len(each.name) for each in verdicts)
    for verdict in verdicts:
        padding = " " * (width - cell_len(verdict.name))
        yield f"{verdict.name}{padding}  {verdict}{'' if verdict.is_new else ' (unchanged)'}"
        if verdict.problem and verdict.is_new and (log := store.log(verdict.name)).exists():
            printed = log.read_text(encoding="utf-8", errors="replace").rstrip().splitlines()
            yield from (f"    | {line.expandtabs()[:_LONGEST_LINE]}" for line in printed[-log_lines:])


def _before_trial(
    competition: Competition, entry: Entry, built: Built, store: Store, sandbox: Sandbox | None
) -> Verdict:
    if built.failure:
        return Verdict(entry.name, built.version, None, built.failure)
    if reason := store.withdrawal(built.version):
        problem = f"it was withdrawn, and stays out until it is changed: {reason}"
        return Verdict(entry.name, built.version, None, problem, is_new=False)
    bot, log = entry.bot, store.log(entry.name)
    seed = competition.plan.seed_for(bot)
    if not built.folder:
        entrant = Entrant(bot.name, Program.strategy(bot.spec, seed), strategy=bot.spec)
    elif bot.kind == "stdio":
        entrant = Entrant(bot.name, Program.in_folder(bot.spec, built.folder, seed), log, sandbox)
    else:
        try:
            program = Program.strategy(bot.spec, seed, built.folder)._replace(source=built.folder)
        except StrategyError as error:
            return Verdict(entry.name, built.version, None, f"{error} in its folder")
        entrant = Entrant(bot.name, program, log, sandbox)
    warning = store.trial_warning(built.version)
    return Verdict(entry.name, built.version, entrant, warning or "", is_new=warning is None)


def _try(competition: Competition, entrants: Sequence[Entrant]) -> dict[str, list[str]]:
    """By name, why each bot forfeited matches, of two."""
    forfeits: dict[str, list[str]] = {each.name: [] for each in entrants}

    def note_forfeits(sample: list[Played]) -> None:
        for played in sample:
            loser = played.players[0 if played.result.winner else 1]
            if played.result.termination != Termination.SCORE and loser != _OPPONENT.name:
                forfeits[loser].append(played.result.detail)

    if entrants:
        tried = entrants[0].name if len(entrants) == 1 else f"each of {len(entrants)} bots"
        screen.note(f"Trying {tried} in two matches against random...")
        terms = terms_of(competition.plan._replace(pairs=0, sprt=None, fresh_decks=True))
        board = Scoreboard(terms, [*forfeits, _OPPONENT.name])
        pairings = [(name, _OPPONENT.name, _DECKS) for name in forfeits]
        play(board, [*entrants, _OPPONENT], pairings=pairings, on_sample=note_forfeits, quiet=True)
    return forfeits
