"""What a worker is told when it starts."""

from pathlib import Path
from typing import NamedTuple

from scopa.bot.program import Program
from scopa.bot.sandbox import Sandbox
from scopa.engine import Rules


class Entrant(NamedTuple):
    name: str
    program: Program
    log: Path | None = None
    sandbox: Sandbox | None = None
    strategy: str = ""  # a trusted strategy that the worker calls itself, in place of running the program


class Setup(NamedTuple):
    rules: Rules
    clock: tuple[float, float] | None  # seconds to start with, and for each move
    patience: float  # seconds that a bot may take to load
    entrants: dict[str, Entrant]  # by name
    core: int | None = None  # that the worker and its bots are kept to
