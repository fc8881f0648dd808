"""The rules of a match as data.

Each rule is declared once, as a field of `Rules`. The command line's flags, records, the wire format and
the rule text are all derived from those fields. docs/extending.md explains how to add one.
"""

# ruff: noqa: RUF009 - `_rule` returns a dataclass field

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from enum import StrEnum
from types import MappingProxyType
from typing import Any, NamedTuple, TypeVar

from scopa.engine.errors import RulesError, quote

MAX_TARGET = 121

_T = TypeVar("_T")


class Capture(StrEnum):
    """What a played card takes."""

    SUM = "sum"  # one card of its value or, failing that, a set that adds up to it
    ACE_TAKES_ALL = "ace_takes_all"  # as SUM, but an ace takes the table unless an ace lies there
    FIFTEEN = "fifteen"  # a set that makes 15 with it
    SUM_OR_FIFTEEN = "sum_or_fifteen"  # as ACE_TAKES_ALL, or a set that makes 15 with it


CAPTURES_WITH_ACE_RULE = frozenset({Capture.ACE_TAKES_ALL, Capture.SUM_OR_FIFTEEN})


class Leftovers(StrEnum):
    """Who takes the cards that are still on the table when a deal ends."""

    LAST_PLAYER = "last_player"
    LAST_CAPTURER = "last_capturer"


class Opening(StrEnum):
    """When the dealer captures the table before the first turn."""

    NONE = "none"
    FIFTEENS = "fifteens"  # it is one or two sets of 15
    TOTAL = "total"  # it adds up to 15 or 30


class Topic(StrEnum):
    """The paragraphs of the rule text, in order."""

    CARDS = "Cards"
    DEAL = "Deal"
    TURN = "Turn"
    DECLARE = "Declare"
    SWEEP = "Sweep"
    POINTS = "Points"
    PRIMIERA = "Primiera"
    MATCH = "Match"


class Rule(NamedTuple):
    """What is declared about one field of `Rules`, apart from its name."""

    default: Any
    option: str  # the help of its flag; empty if only a preset can set the rule
    topic: Topic
    text: Mapping[Any, str]  # by value, its sentence in the rule text
    matters: Callable[["Rules"], bool]  # false where the rule has no effect, and so needs no sentence

    @property
    def kind(self) -> type:
        return type(self.default)


def _rule(
    default: _T,
    *,
    option: str = "",
    topic: Topic = Topic.POINTS,
    text: Mapping[_T, str] = MappingProxyType({}),
    matters: Callable[["Rules"], bool] = lambda rules: True,
) -> _T:
    return field(default=default, metadata={"rule": Rule(default, option, topic, text, matters)})


_BY_SUM = "It takes one table card of its own value or, if there is none, a set that adds up to it."
_BY_ACE = "An ace takes them all, unless an ace lies there."


@dataclass(frozen=True, kw_only=True, slots=True)
class Rules:
    """Every rule of a match, resolved. Get one from `Rules.of`.

    A default never changes, because stored matches leave out the rules that are at their default.
    """

    preset: str
    seats: int = _rule(2)
    sides: int = _rule(2)
    hand_size: int = _rule(3)
    table_size: int = _rule(4)
    target: int = _rule(11, option="Points to win; 11 in most presets.")
    capture: Capture = _rule(
        Capture.SUM,
        option="What a card takes",
        topic=Topic.TURN,
        text={
            Capture.SUM: _BY_SUM,
            Capture.ACE_TAKES_ALL: f"{_BY_SUM} {_BY_ACE}",
            Capture.FIFTEEN: "It takes one or more table cards that make 15 with it.",
            Capture.SUM_OR_FIFTEEN: f"{_BY_SUM} Or it takes cards that make 15 with it. {_BY_ACE}",
        },
    )
    leftovers: Leftovers = _rule(
        Leftovers.LAST_CAPTURER,
        option="Who gets the cards left on the table",
        topic=Topic.SWEEP,
        text={
            Leftovers.LAST_PLAYER: "What is left at the end goes to whoever plays the last card.",
            Leftovers.LAST_CAPTURER: "What is left at the end goes to the side that captured last.",
        },
    )
    kings_redeal: bool = _rule(
        True,
        option="Deal again on three kings.",
        topic=Topic.DEAL,
        text={True: "Three or more kings on the table mean a new deal."},
    )
    aces_redeal: bool = _rule(
        False, topic=Topic.DEAL, text={True: "Two or more aces on the table mean a new deal."}
    )
    opening: Opening = _rule(
        Opening.NONE,
        topic=Topic.DEAL,
        text={
            Opening.FIFTEENS: "If the table is one or two sets of 15, the dealer takes it, a sweep for each.",
            Opening.TOTAL: "If the table adds up to 15 or 30, the dealer takes it, for one or two sweeps.",
        },
    )
    declarations: bool = _rule(
        False,
        topic=Topic.DECLARE,
        text={True: "A new hand scores 10 for three of a kind, or else 3 if it adds up to 9 or less. It is "
              "then shown to all."},
    )  # fmt: skip
    wild_card: bool = _rule(
        False,
        topic=Topic.DECLARE,
        text={True: "7H is wild: as it is dealt, it takes the value that makes a declaration or the dealer's "
              "15 or 30, and keeps it until it is captured."},
    )  # fmt: skip
    last_sweep: bool = _rule(
        False,
        option="Let the last turn be a sweep.",
        topic=Topic.SWEEP,
        text={False: "The last turn is never a sweep.", True: "The last turn can be a sweep too."},
    )
    ace_sweeps: bool = _rule(
        False,
        option="Score a sweep when an ace takes all.",
        topic=Topic.SWEEP,
        text={False: "An ace that takes all is no sweep.", True: "An ace that takes all is a sweep."},
        matters=lambda rules: rules.capture in CAPTURES_WITH_ACE_RULE,
    )
    cappotto: bool = _rule(
        False,
        option="All ten diamonds win the match.",
        topic=Topic.MATCH,
        text={True: "All ten diamonds in one deal (cappotto) win the match, whatever the points."},
    )
    # Each of these turns on a scoring category, whose rule text is in scoring.py.
    napola: bool = _rule(False, option="Score the run AD 2D 3D...")
    re_bello: bool = _rule(False, option="Score a point for KD.")
    primiera_by_sevens: bool = _rule(False, option="Give the primiera to the most sevens, then sixes...")
    sevens: bool = _rule(False)
    barmila: bool = _rule(False)
    grande: bool = _rule(False)
    piccola: bool = _rule(False)

    # True for rules from a later version of the server, with a preset, rule or value that this version
    # lacks. Such a match can be shown, and played from its legal moves, but not refereed or requested.
    partly_unknown: bool = False

    def __post_init__(self) -> None:
        if self.partly_unknown:
            return
        if not 1 <= self.target <= MAX_TARGET:
            raise RulesError(f"target must be from 1 to {MAX_TARGET}, not {quote(self.target)}")
        if not 2 <= self.sides <= self.seats or self.seats % self.sides:
            raise RulesError(f"{self.seats} seats do not make {self.sides} equal sides")
        if self.hand_size < 1 or not 0 < self.turns <= 40 or self.turns % (self.seats * self.hand_size):
            raise RulesError(f"{self.turns} cards do not deal out in hands of {self.hand_size}")

    @staticmethod
    def of(preset: str = "family", **options: object) -> "Rules":
        """A preset with some of its rules changed: `Rules.of("classic", target=21, napola=True)`.

        An option that is None keeps the preset's value.
        """
        rules = PRESETS.get(_normalized(preset))
        if rules is None:
            raise RulesError(f"unknown preset {quote(preset)}: choose from {', '.join(PRESETS)}")
        changes = {name: _parse_option(name, value) for name, value in options.items() if value is not None}
        if changes.get("kings_redeal") and not rules.table_size:
            choices = ", ".join(name for name, each in PRESETS.items() if each.table_size)
            raise RulesError(f"kings_redeal needs cards dealt to the table: choose a preset from {choices}")
        return replace(rules, **changes) if changes else rules

    @property
    def overrides(self) -> dict[str, Any]:
        """The options that differ from the preset. Empty for a preset that this version does not know."""
        preset = PRESETS.get(self.preset, self)
        return {name: getattr(self, name) for name in OPTIONS if getattr(self, name) != getattr(preset, name)}

    def as_options(self) -> dict[str, Any]:
        """The arguments of `Rules.of` that give these rules, which is how requests and records state them.

        Raises RulesError if there are none, as when the number of seats is not that of the preset.
        """
        if self.partly_unknown:
            raise RulesError(f"this version of Scopa does not know all the rules of this {self.preset} match")
        preset = Rules.of(self.preset)
        for name in RULES:
            if name not in OPTIONS and (value := getattr(self, name)) != (fixed := getattr(preset, name)):
                raise RulesError(
                    f"{self.preset} has {name}={fixed}, not {value}. That is not an option: "
                    f"choose a preset from {', '.join(PRESETS)}"
                )
        return {"preset": self.preset, **self.overrides}

    @property
    def turns(self) -> int:
        """The number of turns in a deal."""
        return 40 - self.table_size

    def side_of(self, seat: int) -> int:
        return seat % self.sides


# Every rule by name, and those of them that a match may change in its preset.
RULES: Mapping[str, Rule] = {each.name: each.metadata["rule"] for each in fields(Rules) if each.metadata}
OPTIONS: Mapping[str, Rule] = {name: rule for name, rule in RULES.items() if rule.option}


def _normalized(value: object) -> str:
    return str(value).strip().lower().replace("-", "_")


def _parse_option(name: str, value: object) -> Any:
    if name not in OPTIONS:
        raise RulesError(f"unknown rule {quote(name)}: choose from {', '.join(OPTIONS)}")
    kind = OPTIONS[name].kind
    if issubclass(kind, StrEnum):
        try:
            return kind(_normalized(value))
        except ValueError:
            raise RulesError(f"unknown {name} {quote(value)}: choose from {', '.join(kind)}") from None
    if type(value) is not kind:
        wanted = "true or false" if kind is bool else "a whole number"
        raise RulesError(f"{name} must be {wanted}, not {quote(value)}")
    return value


# Each preset, with a few words on what sets it apart. The first is the default.
_PRESETS = {
    Rules(preset="family", leftovers=Leftovers.LAST_PLAYER, kings_redeal=False):
        "the last card takes the leftovers",
    Rules(preset="classic"): "the last capture takes the leftovers",
    Rules(preset="trio", seats=3, sides=3): "each for themselves",
    Rules(preset="pairs", seats=4): "hands of 3",
    Rules(preset="scopone", seats=4, hand_size=9): "hands of 9",
    Rules(preset="scientifico", seats=4, hand_size=10, table_size=0, kings_redeal=False):
        "hands of 10, no table",
    Rules(preset="assi", capture=Capture.ACE_TAKES_ALL): "an ace takes all",
    Rules(preset="quindici", capture=Capture.FIFTEEN, kings_redeal=False): "captures make 15",
    Rules(
        preset="escoba", target=21, capture=Capture.FIFTEEN, kings_redeal=False, opening=Opening.FIFTEENS,
        sevens=True,
    ): "captures make 15, a point for most sevens",
    Rules(preset="chkobba", target=21, kings_redeal=False, barmila=True):
        "a point for most sevens, then sixes",
    Rules(
        preset="cirulla", target=51, capture=Capture.SUM_OR_FIFTEEN, kings_redeal=False, aces_redeal=True,
        opening=Opening.TOTAL, declarations=True, wild_card=True, ace_sweeps=True, cappotto=True, grande=True,
        piccola=True,
    ): "sums or 15s, declared hands, a wild card",
    Rules(preset="six", seats=6): "hands of 3",
}  # fmt: skip
PRESETS: MappingProxyType[str, Rules] = MappingProxyType({rules.preset: rules for rules in _PRESETS})
SUMMARIES: Mapping[str, str] = {rules.preset: summary for rules, summary in _PRESETS.items()}
