"""What the other seats may hold, and how they play, given the moves that they have made in this deal."""

from functools import cache
from itertools import combinations
from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scopa.bot.expert.board import code_of, game_of, mask_of, position_of
from scopa.bot.expert.dealing import declaring_hands
from scopa.bot.expert.searchers import SEARCHER_PRIOR, review_searchers
from scopa.bot.expert.styles import MISTAKE_CHANCE, PARTNER_PRIOR, PRIOR, STYLES, review
from scopa.bot.expert.suspicion import review_suspicion
from scopa.bot.expert.weights import Networks
from scopa.engine import View

_ROUNDS = 3  # of recent moves that weight a guess; with more, almost every random guess would weigh nothing


@cache
def _subsets(size: int, chosen: int) -> NDArray[np.int64]:
    return np.array(list(combinations(range(size), chosen)), np.int64).reshape(comb(size, chosen), chosen)


class Belief:
    """Weighted guesses at the hidden hands. Seats are counted from the one that led the deal.

    With one hidden hand, every possibility is listed. With several, there are `guesses` random ones.
    A hand that was declared is known, and one that was not cannot be one that would have been.
    """

    def __init__(
        self, view: View, guesses: int, rng: np.random.Generator, networks: Networks, search: Any
    ) -> None:
        rules, turn = view.rules, len(view.plays)
        self._rng = rng
        unseen = np.array(view.unseen, np.int64) - 1
        dealt = turn - turn % (rules.seats * rules.hand_size)
        recent = max(dealt, turn - _ROUNDS * rules.seats)
        hands = view.shown_hands or ((),) * rules.seats
        shown = [mask_of(hands[view.seat_of_play(seat)]) for seat in range(rules.seats)]
        odds = _review(view, dealt, recent, shown, networks.value, search)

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
                    likelihood = likelihood * ((1 - MISTAKE_CHANCE) * chance + MISTAKE_CHANCE / held)
            self._hands[seat] = (1 << cards).sum(axis=1) | shown[seat]
            if search["learnt_styles"]:
                fixed = np.broadcast_to(likelihood * (1 - SEARCHER_PRIOR.sum()), (len(cards), STYLES))
                likelihood = np.hstack([fixed, _review_searchers(view, self._hands[seat], networks, search)])
            cumulative = likelihood.cumsum(axis=1)
            weights = weights * cumulative[:, -1]
            if rules.declarations and size:
                played = mask_of(move.card for move in view.plays[dealt + seat :: rules.seats])
                weights *= np.isin(self._hands[seat] | played, list(declaring_hands()), invert=True)
            shares = cumulative / cumulative[:, -1:]
            self._styles[seat] = np.broadcast_to(shares, (len(cards), shares.shape[1]))
        self._cumulative = weights.cumsum() / weights.sum()

    def sample(self, worlds: Any) -> None:
        """Fill `worlds`. Systematic sampling follows the weights more closely than independent draws."""
        size, rng = len(worlds), self._rng
        drawn = self._cumulative[:-1].searchsorted((np.arange(size) + rng.random()) / size)
        worlds["noise"] = rng.integers(1 << 32, size=size)
        for seat, hands in self._hands.items():
            worlds["hands"][:, seat] = hands[drawn]
            worlds["styles"][:, seat] = (self._styles[seat][drawn, :-1] < rng.random((size, 1))).sum(axis=1)


def _history(view: View) -> tuple[int, NDArray[np.int64]]:
    """The deal's first table, and its moves."""
    played = mask_of(move.card for move in view.plays)
    first_table = (mask_of(view.table) | sum(map(mask_of, view.piles))) & ~played
    return first_table, np.array([code_of(move) for move in view.plays], np.int64)


def _review_searchers(view: View, hands: NDArray[np.int64], networks: Networks, search: Any) -> Any:
    """By hand and learnt style, the likelihood of the other player's moves times the style's prior."""
    game, (table, plays), seat = game_of(view.rules), _history(view), 1 - len(view.plays) % 2
    cards, held = (1 << (plays & 63)).tolist(), np.zeros(len(plays), np.int64)
    for turn in range(seat, len(plays), 2):
        if turn % 6 < 4:  # with a choice of cards
            held[turn] = sum(cards[turn : turn - turn % 6 + 6 : 2])
    searcher, choices = search["searcher"], search["plies"][0]["choices"]
    likelihood = np.tile(SEARCHER_PRIOR, (len(hands), 1))
    review_suspicion(
        game, table, plays, seat, networks.value, search["activations"], choices, searcher["suspicion"]
    )
    review_searchers(game, table, plays, held, hands, networks.moves, searcher, choices, likelihood)
    return likelihood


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
    first_table, plays = _history(view)
    opening = first_table, view.opening.sweeps if view.opening else 0, position_of(view).wild
    odds, choices = np.zeros((turn, 41, STYLES)), search["plies"][0]["choices"]
    review(game_of(rules), opening, plays, held, network, search["activations"], choices, odds)
    return odds
