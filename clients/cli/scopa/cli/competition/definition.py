"""What a competition is: its bots, and the terms on which they play."""

from pathlib import Path
from typing import NamedTuple

from scopa.bot.sandbox import BUILD_LIMITS, Limits
from scopa.cli.ladder.plan import Bot, Plan
from scopa.client import TimeControl
from scopa.engine import Rules

MOST_BOTS, MOST_MATCHES = 200, 1_000_000


class Entry(NamedTuple):
    """A bot as it is handed in."""

    bot: Bot
    folder: Path | None = None  # resolved; None for a built-in bot
    build: str = ""
    line: int = 0  # in the competition's file

    @property
    def name(self) -> str:
        return self.bot.name


class Competition(NamedTuple):
    entries: tuple[Entry, ...]
    plan: Plan
    file: Path | None = None
    results: Path | None = None  # the folder that keeps them
    budget: int | None = None  # matches in all, in place of `plan.pairs` for every two bots
    limits: Limits = Limits()
    build_limits: Limits = BUILD_LIMITS  # its scratch space is also the most that a bot's folder may hold
    build_seconds: float = 120

    @property
    def private_paths(self) -> list[Path]:
        """No bot sees any of these, apart from a copy of its own folder."""
        paths = (self.file, self.results, *(entry.folder for entry in self.entries))
        return [path.resolve() for path in paths if path]


def default_plan() -> Plan:
    """The terms of a file that gives none."""
    return Plan(
        bots=(),
        rules=Rules.of(),
        clock=TimeControl(10, 0.5),
        pairs=100,
        gauntlet=False,
        sprt=None,
        seed=None,
        concurrency=0,
        patience=30,
        fresh_decks=True,
        untrusted=True,
    )
