"""How cards and moves look: drawn in boxes, or named in a line of text."""

from collections.abc import Callable, Iterable, Sequence

from rich.text import Text

from scopa.cli.game.deck import FRENCH, SUITS, Deck
from scopa.cli.game.terminal import WIDTH, cell
from scopa.engine import Card, Move

_LABEL = 8
_SETTEBELLO = Card("7D")
_NAMED_WIDTH = 9  # of a box that has room for the card's name in words


def card_text(card: Card) -> Text:
    return Text(FRENCH.spell(card), f"bold {FRENCH.colour(card)}")


def cards_text(cards: Iterable[Card], separator: str = " ") -> Text:
    return Text(separator).join(map(card_text, cards))


def move_text(move: Move) -> Text:
    if not move.captures:
        return Text.assemble("lay ", card_text(move.card))
    return Text.assemble(card_text(move.card), " takes ", cards_text(move.captures, "+"))


def played_text(move: Move) -> Text:
    if not move.captures:
        return Text.assemble("laid ", card_text(move.card))
    return Text.assemble("took ", cards_text(move.captures, "+"), " with ", card_text(move.card))


def card_row(
    label: str, cards: Sequence[Card], deck: Deck, value_of: Callable[[Card], int], short: bool
) -> list[Text]:
    """Cards side by side in four lines, or in three if `short`. Too many to fit overlap, as in a fan."""
    rows = [Text.assemble(cell(label * (row == 1), _LABEL, "dim")) for row in range(3 if short else 4)]
    named = bool(deck.suit_names) and len(cards) * (_NAMED_WIDTH + 1) <= WIDTH - _LABEL
    width = _NAMED_WIDTH if named else 5
    pitch = min(width + 1, (WIDTH - _LABEL - width) // max(1, len(cards) - 1))
    for place, card in enumerate(cards, 1):
        value = "" if card.rank.isdigit() else str(card.value)
        if value_of(card) != card.value:  # it is wild
            value = f"={value_of(card)}"
        box = _named_box(card, value, deck, short) if named else _box(card, value, deck, short, pitch < width)
        paper = "light_goldenrod1" if card == _SETTEBELLO else "grey100"
        for row, part in zip(rows, box, strict=True):
            row.append(part if place == len(cards) else part[:pitch], f"{deck.ink(card)} on {paper}")
            row.append(" " * (pitch - width))
    if not cards:
        rows[1].append("(empty)", "dim")
    return rows


def _box(card: Card, value: str, deck: Deck, short: bool, overlapped: bool) -> list[str]:
    place = str.ljust if overlapped else str.rjust
    bottom = [f"└{place(value, 3, '─')}┘"] if short else [f"│{place(value, 3)}│", "└───┘"]
    return ["┌───┐", f"│{deck.spell(card)} │", *bottom]


def _named_box(card: Card, value: str, deck: Deck, short: bool) -> list[str]:
    words = [deck.rank_names[card.value - 1], deck.suit_names[SUITS.index(card.suit)]][short:]
    return [f"┌{deck.spell(card)}{value:─>5}┐", *(f"│{word:^7}│" for word in words), "└───────┘"]
