"""The last hand of two players, where the unseen cards are the other hand: alpha-beta on the engine."""

from collections.abc import Sequence
from math import inf
from random import Random

from scopa.bot.expert.equity import equity
from scopa.bot.expert.search import POINT_WORTH
from scopa.engine import Deal, Move, View, sample_match
from scopa.engine.scoring import side_with_all_diamonds

# What is maximised, the chance of winning the match, and the lead in this deal.
Value = tuple[float, float, float]


class _TooLargeError(Exception):
    pass


def solve(view: View, moves: Sequence[Move], most_nodes: float) -> list[tuple[float, float]] | None:
    """Each move's chance and lead against perfect play, or None if that takes more than `most_nodes`."""
    seat = view.seat_of_play(len(view.plays))
    chances = equity(view, view.rules.turns)[1 - len(view.plays) % 2]

    def value(deal: Deal, alpha: float, beta: float) -> Value:
        nonlocal most_nodes
        if (most_nodes := most_nodes - 1) < 0:
            raise _TooLargeError
        if deal.is_over:
            points = deal.score().points
            own, other = points[seat], points[1 - seat]
            chance = float(chances[min(own, len(chances) - 1), min(other, len(chances) - 1)])
            if view.rules.cappotto and (winner := side_with_all_diamonds(deal.piles)) is not None:
                chance = float(winner == seat)
            return chance + POINT_WORTH * (own - other), chance, float(own - other)
        own_turn = deal.to_move == seat
        best: Value = (-inf if own_turn else inf, 0, 0)
        for move in deal.legal_moves:
            found = value(deal.play(move), alpha, beta)
            if own_turn and found[0] > best[0]:
                best, alpha = found, max(alpha, found[0])
            elif not own_turn and found[0] < best[0]:
                best, beta = found, min(beta, found[0])
            if alpha >= beta:
                break
        return best

    deal = sample_match(view, Random(0)).deal
    try:
        return [value(deal.play(move), -inf, inf)[1:] for move in moves]
    except _TooLargeError:
        return None
