"""The rules in words, made from their resolved values. Any of them fits one screen."""

import textwrap

from rich.text import Text

from scopa.cli.game.terminal import WIDTH, wrapped
from scopa.engine import PRESETS, Capture, Leftovers, Rules

_LABEL = 9
_BY_SUM = "It takes one table card of its own value or, if there is none, a set that adds up to it."
_CAPTURES = {
    Capture.SUM: _BY_SUM,
    Capture.ACE_TAKES_ALL: f"{_BY_SUM} An ace takes them all (no sweep), unless an ace lies there.",
    Capture.FIFTEEN: "It takes one or more table cards that make 15 with it.",
}
_LEFTOVERS = {
    Leftovers.LAST_PLAYER: "whoever plays the last card",
    Leftovers.LAST_CAPTURER: "the side that captured last",
}


def rulebook(rules: Rules) -> list[Text]:

    lines = wrapped(f"The rules of {title(rules)}", "bold")
    for label, text in _sections(rules).items():
        for number, line in enumerate(textwrap.wrap(text, WIDTH - _LABEL)):
            lines.append(Text.assemble((f"{'' if number else label:{_LABEL}}", "bold cyan"), line))
    return lines


def preset_list() -> list[Text]:
    lines = [Text.assemble((f"{name:13}", "bold cyan"), _summary(rules)) for name, rules in PRESETS.items()]
    return [Text(), Text("The presets, each explained by `scopa rules PRESET`", "bold"), *lines]


def _summary(rules: Rules) -> str:
    parts = [_players(rules), f"hands of {rules.hand_size}"]
    parts += ["no table"] * (not rules.table_size)
    parts += ["an ace takes all"] * (rules.capture is Capture.ACE_TAKES_ALL)
    parts += ["captures make 15"] * (rules.capture is Capture.FIFTEEN)
    parts += ["the last card takes the leftovers"] * (rules.leftovers is Leftovers.LAST_PLAYER)
    return ", ".join(parts)


def title(rules: Rules) -> str:
    """The preset and whatever is changed in it."""
    changes = (f"{name.replace('_', '-')} {_value(value)}" for name, value in rules.overrides.items())
    return ", ".join([rules.preset, *changes])


def _value(value: object) -> str:
    return ("on" if value else "off") if isinstance(value, bool) else str(value).replace("_", "-")


def _players(rules: Rules) -> str:
    return f"{rules.seats} players" + (f" in {rules.sides} teams" if rules.seats > rules.sides else "")


def _sections(rules: Rules) -> dict[str, str]:
    deal = f"{_players(rules)}. "
    if rules.seats > rules.sides:
        deal += "Partners share a pile, but never see each other's hands. "
    deal += f"Each gets {rules.hand_size} cards, and {rules.table_size or 'none'} go face up on the table."
    if rules.kings_redeal:
        deal += " Three or more kings there mean a new deal."
    if rules.seats * rules.hand_size < rules.turns:
        deal += f" When all hands are empty, each gets {rules.hand_size} more."
    points = "One each for most cards, most diamonds, 7♦ (the settebello), the primiera and every sweep."
    if rules.re_bello:
        points += " One for K♦ (re bello)."
    if rules.napola:
        points += " Napola: 3 for A♦ 2♦ 3♦, and 1 for each diamond that continues the run."
    others = "the other side wins" if rules.sides == 2 else "the leader of the others wins, if there is one"
    return {
        "Cards": "Forty: A counts 1, then 2 to 7, J 8, Q 9 and K 10.",
        "Deal": deal,
        "Turn": f"Play one card. {_CAPTURES[rules.capture]} A card that can capture must; any other stays.",
        "Sweep": "Clearing the table is a sweep (scopa), except on the last turn. "
        f"What is left at the end goes to {_LEFTOVERS[rules.leftovers]}.",
        "Points": f"{points} A tie scores for nobody.",
        "Primiera": "The best card of each suit, added up: 7=21, 6=18, A=16, 5=15, 4=14, 3=13, 2=12, "
        "J=Q=K=10. It takes all four suits.",
        "Match": f"After a deal, the side with {rules.target} or more that is ahead of every other wins. "
        f"If a player resigns, {others}.",
    }
