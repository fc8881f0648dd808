"""The two baselines. Ratings are compared against them, so their play in a given game never changes."""

from functools import cache

from scopa.bot.strategy import PositionRandom
from scopa.engine import DECK, Card, Move, Suit, View, parse_cards

_EMPTIED_TABLE = 12
_SETTEBELLO, _GRANDE, _PICCOLA = Card("7D"), parse_cards("JD QD KD"), parse_cards("AD 2D 3D")


class Random:
    """Any legal move, each as likely as the next."""

    def __init__(self, seed: int | None = None) -> None:
        self._random = PositionRandom(seed)

    def choose(self, view: View) -> Move:
        moves = view.legal_moves
        return moves[self._random.bits(view) % len(moves)] if len(moves) > 1 else moves[0]


class Greedy:
    """The move with the best `greedy_score`, with ties broken at random."""

    def __init__(self, seed: int | None = None) -> None:
        self._random = PositionRandom(seed)

    def choose(self, view: View) -> Move:
        moves = view.legal_moves
        if len(moves) == 1:
            return moves[0]
        scores = [greedy_score(view, move) for move in moves]
        top = max(scores)
        if scores.count(top) == 1:
            return moves[scores.index(top)]
        best = [move for move, score in zip(moves, scores, strict=True) if score == top]
        return best[self._random.bits(view) % len(best)]


def greedy_score(view: View, move: Move) -> int:
    """The worth of the cards that a capture wins, or minus the worth of a trailed card."""
    rules = view.rules
    worth = _worth(not rules.sevens or rules.primiera_by_sevens, rules.grande, rules.piccola)
    if not move.captures:
        return -worth[move.card]
    emptied = len(move.captures) == len(view.table)
    return worth[move.card] + sum(map(worth.__getitem__, move.captures)) + _EMPTIED_TABLE * emptied


@cache
def _worth(sixes_count: bool, grande: bool, piccola: bool) -> dict[Card, int]:
    return {
        card: 1
        + 2 * (card.suit is Suit.DIAMONDS)
        + 3 * (card.value == 7)
        + 1 * (sixes_count and card.value == 6)
        + 10 * (card == _SETTEBELLO)
        + 10 * (grande and card in _GRANDE)
        + 8 * (piccola and card in _PICCOLA)
        for card in DECK
    }
