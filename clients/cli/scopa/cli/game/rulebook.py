"""The engine's rule text, laid out for the screen."""

import textwrap

from rich.text import Text

from scopa.cli.game.terminal import WIDTH, wrapped
from scopa.engine import PRESETS, Rules
from scopa.engine.rule_text import players_text, rule_text
from scopa.engine.rules import SUMMARIES
from scopa.engine.text import printable
from scopa.engine.wording import with_symbols

_LABEL = 9
_PARTLY_UNKNOWN = (
    "This match has rules that this version of Scopa does not know, so it cannot explain them. The server "
    "still lists your legal moves and keeps the score. Upgrade Scopa to read the rules."
)


def rulebook(rules: Rules) -> list[Text]:
    lines = wrapped(f"The rules of {title(rules)}", "bold")
    if rules.partly_unknown:
        return lines + wrapped(_PARTLY_UNKNOWN)
    for topic, text in rule_text(rules).items():
        for number, line in enumerate(textwrap.wrap(with_symbols(text), WIDTH - _LABEL)):
            lines.append(Text.assemble((f"{'' if number else topic:{_LABEL}}", "bold cyan"), line))
    return lines


def preset_list() -> list[Text]:
    lines = [Text(), Text("The presets, each explained by `scopa rules PRESET`", "bold")]
    for name, rules in PRESETS.items():
        lines.append(Text.assemble((f"{name:13}", "bold cyan"), f"{players_text(rules)}, {SUMMARIES[name]}"))
    return lines


def title(rules: Rules) -> str:
    """The preset and whatever is changed in it."""
    changes = [f"{name.replace('_', '-')} {_value(value)}" for name, value in rules.overrides.items()]
    if rules.partly_unknown:
        changes.append("with rules that this version does not know")
    return ", ".join([printable(rules.preset), *changes])


def _value(value: object) -> str:
    return ("on" if value else "off") if isinstance(value, bool) else str(value).replace("_", "-")
