"""The pages that `help` and `rules` show during a match, in the words of the chosen deck."""

import re

from rich.text import Text

from scopa.cli.game.deck import FRENCH, Deck
from scopa.cli.game.rulebook import rulebook
from scopa.cli.game.terminal import replaced
from scopa.engine import Rules

_FRENCH_WORDS = re.compile(r"\b[JQK]\b(?![♦♥♠♣])|\bdiamonds?\b")
_ITALIAN_KEY = "F fante, C cavallo, R re; d denari, c coppe, s spade, b bastoni."
_COMMANDS = {
    "more": "Show the next moves, when they do not all fit.",
    "hint": "Show the best moves, in a match against bots.",
    "piles": "Show the cards that each side has captured.",
    "score": "Show the last score sheet.",
    "rules": "Show the rules of this match.",
    "terms": "Show its players, clock and other terms.",
    "resign": "Give the match up.",
    "quit": "Leave. The match is kept, for scopa play --resume.",
}


def help_page(deck: Deck, attended: bool) -> list[Text]:
    number = "Play the move with that number."
    suits = "d ♦, h ♥, s ♠, c ♣; and 1, 8, 9, 10 for A, J, Q, K." if deck is FRENCH else ""
    rows = {
        "2": f"{number} It starts with the card's value." if attended else number,
        "7d": f"Play a card: {suits}" if suits else "Play a card, spelt as on the screen:",
        "": "" if suits else _ITALIAN_KEY,
        "re di coppe": "Names work too: settebello, 7 denari, king of hearts.",
        "7d x 4s+3s": "Play a card and say what it takes.",
        **_COMMANDS,
    }
    return [Text(f"{typed:13}{meaning}") for typed, meaning in rows.items() if meaning]


def rules_page(rules: Rules, deck: Deck) -> list[Text]:
    if deck is FRENCH:
        return rulebook(rules)
    words = dict(zip(FRENCH.ranks, deck.ranks, strict=True)) | {
        "diamond": "denaro",
        "diamonds": deck.diamonds,
    }
    lines = [replaced(line, _FRENCH_WORDS, lambda word: Text(words[word.plain])) for line in rulebook(rules)]
    return [*lines, Text(_ITALIAN_KEY, "dim")]
