"""What the other seats may hold, and how they play, given the moves that they have made in this deal."""

from functools import cache
from itertools import combinations
from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scopa.bot.expert.board import code_of, game_of, mask_of, position_of
from scopa.bot.expert.dealing import declaring_hands
from scopa.bot.expert.styles import PARTNER_PRIOR, PRIOR, STYLES, review
from scopa.engine import View

_MISTAKE_CHANCE = 0.04  # of a random move under any style, so that no hand is ever ruled out
_ROUNDS = 3  # of recent moves that weight a guess; with more, almost every random guess would weigh nothing


@cache
def _subsets(size: int, chosen: int) -> NDArray[np.int64]:
    return np.array(list(combinations(range(size), chosen)), np.int64).reshape(comb(size, chosen), chosen)


class Belief:
    """Weighted guesses at the hidden hands. Seats are counted from the one that led the deal.

    With one hidden hand, every possibility is listed. With several, there are `guesses` random ones.
    A hand that was declared is known, and one that was not cannot be one that would have been.
    """

    def __init__(self, view: View, guesses: int, rng: np.random.Generator, network: Any, search: Any) -> None:
        rules, turn = view.rules, len(view.plays)
        self._rng = rng
        unseen = np.array(view.unseen, np.int64) - 1
        dealt = turn - turn % (rules.seats * rules.hand_size)
        recent = max(dealt, turn - _ROUNDS * rules.seats)
        hands = view.shown_hands or ((),) * rules.seats
        shown = [mask_of(hands[view.seat_of_play(seat)]) for seat in range(rules.seats)]
        odds = _review(view, dealt, recent, shown, network, search)

        sizes = {
            seat: 0 if shown[seat] else view.hand_sizes[view.seat_of_play(seat)]
            for seat in range(rules.seats)
            if seat != turn % rules.seats
        }
        if rules.seats == 2:
            hidden = unseen[_subsets(len(unseen), sum(sizes.values()))]
        else:
            hidden = rng.permuted(np.tile(unseen, (guesses, 1)), axis=1)

        seen = np.ones(41, bool)
        seen[unseen] = seen[40] = False
        self._hands, self._styles, weights = {}, {}, np.ones(len(hidden))
        for seat, size in sizes.items():
            cards, hidden = hidden[:, :size], hidden[:, size:]
            likelihood = (PRIOR if (seat - turn) % rules.sides else PARTNER_PRIOR)[None]
            for index in range(seat, turn, rules.seats):
                if dealt <= index < recent:
                    continue
                total = odds[index, seen].sum(axis=0)
                if index >= recent:
                    total = total + odds[index][cards].sum(axis=1)
                held = rules.hand_size - index // rules.seats % rules.hand_size
                if held > 1:
                    chance = np.minimum(odds[index, 40] / total, 1)
                    likelihood = likelihood * ((1 - _MISTAKE_CHANCE) * chance + _MISTAKE_CHANCE / held)
            cumulative = likelihood.cumsum(axis=1)
            weights = weights * cumulative[:, -1]
            self._hands[seat] = (1 << cards).sum(axis=1) | shown[seat]
            if rules.declarations and size:
                played = mask_of(move.card for move in view.plays[dealt + seat :: rules.seats])
                weights *= np.isin(self._hands[seat] | played, list(declaring_hands()), invert=True)
            self._styles[seat] = np.broadcast_to(cumulative / cumulative[:, -1:], (len(cards), STYLES))
        self._cumulative = weights.cumsum() / weights.sum()

    def sample(self, worlds: Any) -> None:
        """Fill `worlds`. Systematic sampling follows the weights more closely than independent draws."""
        size, rng = len(worlds), self._rng
        drawn = self._cumulative[:-1].searchsorted((np.arange(size) + rng.random()) / size)
        worlds["noise"] = rng.integers(1 << 32, size=size)
        for seat, hands in self._hands.items():
            worlds["hands"][:, seat] = hands[drawn]
            worlds["styles"][:, seat] = (self._styles[seat][drawn, :-1] < rng.random((size, 1))).sum(axis=1)


def _review(view: View, dealt: int, recent: int, shown: list[int], network: Any, search: Any) -> Any:
    """For each move of another seat, the odds of every card that it may have held."""
    rules, turn = view.rules, len(view.plays)
    played, unseen = [1 << (move.card - 1) for move in view.plays], mask_of(view.unseen)
    round_of_hands = rules.seats * rules.hand_size
    held = np.zeros(turn, np.int64)
    for index in range(turn):
        if (turn - index) % rules.seats and not dealt <= index < recent:
            end = index - index % round_of_hands + round_of_hands
            held[index] = sum(played[index : end : rules.seats])
            if index >= recent:
                held[index] |= shown[index % rules.seats] or unseen
    first_table = (mask_of(view.table) | sum(map(mask_of, view.piles))) & ~sum(played)
    opening = first_table, view.opening.sweeps if view.opening else 0, position_of(view).wild
    plays = np.array([code_of(move) for move in view.plays], np.int64)
    odds, choices = np.zeros((turn, 41, STYLES)), search["plies"][0]["choices"]
    review(game_of(rules), opening, plays, held, network, search["activations"], choices, odds)
    return odds
