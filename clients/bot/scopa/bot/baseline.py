"""The two yardsticks. Ratings are compared against them, so their play never changes."""

from scopa.bot.strategy import Dice
from scopa.engine import DECK, Card, Move, Suit, View

_WORTH = {
    card: 1
    + 2 * (card.suit is Suit.DIAMONDS)
    + 3 * (card.value == 7)
    + 1 * (card.value == 6)
    + 10 * (card == Card("7D"))
    for card in DECK
}
_EMPTIED_TABLE = 12


class Random:
    """Any legal move, each as likely as the next."""

    def __init__(self, seed: int | None = None) -> None:
        self._dice = Dice(seed)

    def choose(self, view: View) -> Move:
        return view.legal_moves[self._dice.roll(view) % len(view.legal_moves)]


class Greedy:
    """The move that brings home the most worth now, with ties broken at random."""

    def __init__(self, seed: int | None = None) -> None:
        self._dice = Dice(seed)

    def choose(self, view: View) -> Move:
        scores = [greedy_score(view, move) for move in view.legal_moves]
        top = max(scores)
        best = [move for move, score in zip(view.legal_moves, scores, strict=True) if score == top]
        return best[self._dice.roll(view) % len(best)] if len(best) > 1 else best[0]


def greedy_score(view: View, move: Move) -> int:
    """The worth of what a capture brings home, or minus the worth of a trailed card."""
    if not move.captures:
        return -_WORTH[move.card]
    emptied = len(move.captures) == len(view.table)
    return _WORTH[move.card] + sum(map(_WORTH.__getitem__, move.captures)) + _EMPTIED_TABLE * emptied
