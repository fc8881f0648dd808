"""The rules of a match as data: presets, and the options that override them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import StrEnum
from types import MappingProxyType
from typing import Any

from scopa.engine.errors import RulesError, quote

MAX_TARGET = 121


class Capture(StrEnum):
    """What a played card takes."""

    SUM = "sum"  # one card of its value or, failing that, a set that adds up to it
    ACE_TAKES_ALL = "ace_takes_all"  # as SUM, but an ace takes the table unless an ace lies there
    FIFTEEN = "fifteen"  # a set that makes 15 with it


class Leftovers(StrEnum):
    """Who takes the cards that are still on the table when a deal ends."""

    LAST_PLAYER = "last_player"
    LAST_CAPTURER = "last_capturer"


# What a match may change in its preset, and the type of each.
OPTIONS: MappingProxyType[str, type] = MappingProxyType(
    {
        "target": int,
        "capture": Capture,
        "leftovers": Leftovers,
        "kings_redeal": bool,
        "napola": bool,
        "re_bello": bool,
    }
)


@dataclass(frozen=True, kw_only=True, slots=True)
class Rules:
    """Every rule of a match, resolved. Get one from `Rules.of`."""

    preset: str
    seats: int = 2
    sides: int = 2
    hand_size: int = 3
    table_size: int = 4
    target: int = 11
    capture: Capture = Capture.SUM
    leftovers: Leftovers = Leftovers.LAST_CAPTURER
    kings_redeal: bool = True
    napola: bool = False
    re_bello: bool = False

    def __post_init__(self) -> None:
        if not 1 <= self.target <= MAX_TARGET:
            raise RulesError(f"target must be from 1 to {MAX_TARGET}, not {quote(self.target)}")
        if not 2 <= self.sides <= self.seats or self.seats % self.sides:
            raise RulesError(f"{self.seats} seats do not make {self.sides} equal sides")
        if self.hand_size < 1 or not 0 < self.turns <= 40 or self.turns % (self.seats * self.hand_size):
            raise RulesError(f"{self.turns} cards do not deal out in hands of {self.hand_size}")

    @staticmethod
    def of(preset: str = "family", **options: object) -> Rules:
        """A preset with some of its rules changed: `Rules.of("classic", target=21, napola=True)`.

        An option that is None keeps the preset's value.
        """
        rules = PRESETS.get(_word(preset))
        if rules is None:
            raise RulesError(f"unknown preset {quote(preset)}: choose from {', '.join(PRESETS)}")
        changes = {name: _option(name, value) for name, value in options.items() if value is not None}
        if changes.get("kings_redeal") and not rules.table_size:
            choices = ", ".join(name for name, each in PRESETS.items() if each.table_size)
            raise RulesError(f"kings_redeal needs cards dealt to the table: choose a preset from {choices}")
        return replace(rules, **changes) if changes else rules

    @property
    def overrides(self) -> dict[str, Any]:
        """The options that differ from the preset, so that `Rules.of(preset, **overrides)` is equal."""
        preset = PRESETS[self.preset]
        return {name: getattr(self, name) for name in OPTIONS if getattr(self, name) != getattr(preset, name)}

    @property
    def turns(self) -> int:
        """The number of turns in a deal."""
        return 40 - self.table_size

    def side_of(self, seat: int) -> int:
        return seat % self.sides


def _word(value: object) -> str:
    return str(value).strip().lower().replace("-", "_")


def _option(name: str, value: object) -> Any:
    kind = OPTIONS.get(name)
    if kind is None:
        raise RulesError(f"unknown rule {quote(name)}: choose from {', '.join(OPTIONS)}")
    if issubclass(kind, StrEnum):
        try:
            return kind(_word(value))
        except ValueError:
            raise RulesError(f"unknown {name} {quote(value)}: choose from {', '.join(kind)}") from None
    if type(value) is not kind:
        wanted = "true or false" if kind is bool else "a whole number"
        raise RulesError(f"{name} must be {wanted}, not {quote(value)}")
    return value


PRESETS: MappingProxyType[str, Rules] = MappingProxyType(
    {
        rules.preset: rules
        for rules in (
            Rules(preset="family", leftovers=Leftovers.LAST_PLAYER, kings_redeal=False),
            Rules(preset="classic"),
            Rules(preset="trio", seats=3, sides=3),
            Rules(preset="pairs", seats=4),
            Rules(preset="scopone", seats=4, hand_size=9),
            Rules(preset="scientifico", seats=4, hand_size=10, table_size=0, kings_redeal=False),
            Rules(preset="assi", capture=Capture.ACE_TAKES_ALL),
            Rules(preset="quindici", capture=Capture.FIFTEEN, kings_redeal=False),
        )
    }
)
