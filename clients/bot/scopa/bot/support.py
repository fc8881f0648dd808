"""Which rules a strategy can play. One that declares nothing plays them all."""

from functools import lru_cache, partial

from scopa.bot.loading import COMPILED
from scopa.engine import PRESETS, Rules
from scopa.engine.rules import RULES

# What the expert was built and trained for. Any other rule must be at its default, so a new one is left out.
EXPERT_PRESETS = (
    *("family", "classic", "trio", "pairs", "scopone", "scientifico", "assi", "quindici"),
    *("escoba", "chkobba", "cirulla", "six"),
)
_EXPERT_CAPTURES = ("sum", "ace_takes_all", "fifteen", "sum_or_fifteen")
_EXPERT_OPTIONS = (
    *("target", "capture", "leftovers", "kings_redeal", "napola", "re_bello"),
    *("last_sweep", "ace_sweeps", "cappotto", "primiera_by_sevens"),
)


class UnsupportedRulesError(ValueError):
    """A strategy was asked to play rules that it does not support."""

    def __init__(self, name: str, rules: Rules) -> None:
        super().__init__(name, rules)

    def __str__(self) -> str:
        name, rules = self.args
        preset = PRESETS.get(rules.preset, rules)
        changed = [
            each for each in RULES if each != "target" and getattr(rules, each) != getattr(preset, each)
        ]
        changes = [f"{each}={str(getattr(rules, each)).lower()}" for each in changed]
        if rules.partly_unknown:
            changes.append("rules from a later version of Scopa")
        return f"{name} cannot play {rules.preset}" + (f" with {', '.join(changes)}" if changes else "")


def supports(strategy: object, rules: Rules) -> bool:
    """Asks `supports_rules` of a strategy, of its class, or of the class behind a `functools.partial`."""
    declared = getattr(_unwrapped(strategy), "supports_rules", None)
    return declared is None or bool(declared(rules))


def require_support(strategy: object, rules: Rules, name: str | None = None) -> None:
    """Raises UnsupportedRulesError, which calls the strategy `name`, or else by its class."""
    if not supports(strategy, rules):
        strategy = _unwrapped(strategy)
        raise UnsupportedRulesError(name or getattr(strategy, "__name__", type(strategy).__name__), rules)


def built_in_supports(name: str, rules: Rules) -> bool:
    """`supports` for a built-in strategy by name. It does not import the expert, which takes seconds."""
    return name.strip().lower() not in COMPILED or expert_supports(rules)


def built_in_objection(name: str, rules: Rules) -> str | None:
    """Why a built-in strategy cannot play `rules`, or None if it can."""
    return None if built_in_supports(name, rules) else str(UnsupportedRulesError(name, rules))


def require_built_in_support(name: str, rules: Rules) -> None:
    if not built_in_supports(name, rules):
        raise UnsupportedRulesError(name, rules)


@lru_cache(maxsize=256)
def expert_supports(rules: Rules) -> bool:
    """Whether `rules` are one of the expert's presets, changed only in options that it knows."""
    if rules.partly_unknown or rules.capture not in _EXPERT_CAPTURES:
        return False
    fixed = [name for name in RULES if name not in _EXPERT_OPTIONS]
    return any(
        all(getattr(rules, name) == getattr(PRESETS[preset], name) for name in fixed)
        for preset in EXPERT_PRESETS
    )


def _unwrapped(strategy: object) -> object:
    return strategy.func if isinstance(strategy, partial) else strategy
