"""Cards and moves as they look: drawn in boxes, or named in a line of text."""

from collections.abc import Iterable, Sequence

from rich.text import Text

from scopa.cli.game.terminal import WIDTH, cell
from scopa.engine import Card, Move, Suit

_LABEL = 8
_RED = (Suit.DIAMONDS, Suit.HEARTS)
_SETTEBELLO = Card("7D")


def card_text(card: Card) -> Text:
    return Text(card.rank + card.suit.symbol, "bold red" if card.suit in _RED else "bold")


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


def card_row(label: str, cards: Sequence[Card]) -> list[Text]:
    """Four lines of cards side by side. Too many to fit overlap, as in a fan."""
    rows = [cell(text, _LABEL - 1, "dim") + " " for text in ("", label, "", "")]
    rows = [Text.assemble(row) for row in rows]
    pitch = min(6, (WIDTH - _LABEL - 5) // max(1, len(cards) - 1))
    for place, card in enumerate(cards, 1):
        value = "" if card.rank.isdigit() else card.value
        face = f"{value:<3}" if pitch < 5 else f"{value:>3}"
        ink = "red3" if card.suit in _RED else "grey0"
        paper = "light_goldenrod1" if card == _SETTEBELLO else "grey100"
        for row, part in zip(rows, ("┌───┐", f"│{card_text(card)} │", f"│{face}│", "└───┘"), strict=True):
            row.append(part if place == len(cards) else part[:pitch], f"{ink} on {paper}")
            row.append(" " * (pitch - 5))
    if not cards:
        rows[1].append("(empty)", "dim")
    return rows
