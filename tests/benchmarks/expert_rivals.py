"""Sparring partners for the expert, each built on a different idea and none on its network."""

import numpy as np

from scopa.bot.baseline import greedy_score
from scopa.bot.expert import board
from scopa.bot.expert.jit import lowest
from scopa.bot.strategy import PositionRandom
from scopa.engine import Card, Suit, legal_moves, primiera_value

import numba  # isort: skip - after the expert, whose error says how to get it


class Thumb:
    """Rules of thumb, in order: sweep, take the settebello, leave no sweep, take sevens, diamonds, cards."""

    def __init__(self, seed=None):
        pass

    def choose(self, view):
        unseen = {card.value for card in view.unseen}

        def merits(move):
            left = set(view.table).symmetric_difference(move.captures or [move.card])
            cards, sign = (move.card, *move.captures), 1 if move.captures else -1
            return (
                not left,
                sign * (Card("7D") in cards),
                sum(card.value for card in left) not in unseen,
                sign * sum(card.value == 7 for card in cards),
                sign * sum(card.suit is Suit.DIAMONDS for card in cards),
                sign * len(cards),
                sign * sum(map(primiera_value, cards)),
            )

        return max(view.legal_moves, key=merits)


class Wary:
    """Greedy's gain, less the expected best reply from a hand of unseen cards."""

    def __init__(self, seed=None):
        pass

    def choose(self, view):
        unseen, held = view.unseen, view.hand_sizes[(view.seat + 1) % view.rules.seats] or 3

        def worth(move):
            left = tuple(set(view.table).symmetric_difference(move.captures or [move.card]))
            after = view._replace(table=left)
            replies = sorted(
                (max(0, *(greedy_score(after, each) for each in legal_moves(view.rules, [card], left))))
                for card in unseen
            )
            risk, none_yet = 0.0, 1.0
            for remaining, reply in reversed(list(enumerate(replies, 1))):
                chance = min(held / remaining, 1)
                risk, none_yet = risk + none_yet * chance * reply, none_yet * (1 - chance)
            return max(greedy_score(view, move), 0) - 0.7 * risk

        return max(view.legal_moves, key=worth)


class Sampler:
    """Plain sampling for two: each move is played out greedily to the deal's end in 300 random worlds."""

    def __init__(self, seed=None, worlds=300):
        self._random, self._worlds = PositionRandom(seed), worlds

    def choose(self, view):
        if len(view.legal_moves) == 1:
            return view.legal_moves[0]
        game, position = board.game_of(view.rules), board.position_of(view)
        rng = np.random.default_rng(self._random.bits(view))
        stocks = rng.permuted(np.tile(np.array(view.unseen, np.int64) - 1, (self._worlds, 1)), axis=1)
        hand, held = board.mask_of(view.hand), view.hand_sizes[1 - view.seat]
        return max(
            view.legal_moves,
            key=lambda move: _play_out(game, position, board.code_of(move), hand, held, stocks),
        )


@numba.njit
def _play_out(game, start, first_move, hand, held, stocks):
    moves, hands, side, total = np.empty(64, np.int64), np.empty(2, np.int64), start.turn % 2, 0
    for stock in stocks:
        hands[side], hands[1 - side], top = hand, 0, held
        for card in stock[:held]:
            hands[1 - side] |= 1 << card
        position = board.play(game, start, first_move)
        while position.turn < game.turns:
            if position.turn % 6 == 0:
                for index in range(6):
                    hands[index & 1] |= 1 << stock[top + index]
                top += 6
            cards, size = hands[position.turn & 1] & position.unplayed, np.int64(0)
            while cards:
                size = board.add_moves(game, position, lowest(cards), moves, size, 16)
                cards &= cards - 1
            best = moves[0]
            for move in moves[1:size]:
                table = position.table
                if board.greedy_score(game, table, move) > board.greedy_score(game, table, best):
                    best = move
            position = board.play(game, position, best)
        total += position.scored[side] + board.pile_points(game, position.piles, side)
        total -= position.scored[1 - side] + board.pile_points(game, position.piles, 1 - side)
    return total
