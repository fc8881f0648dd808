"""From points in a deal to chances of winning the match."""

from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from scopa.bot.expert.search import EQUITY_POINTS
from scopa.bot.expert.weights import MOST_POINTS, weights_for
from scopa.engine import Rules, View

_REACH = 4  # how far a deal's points may differ from the network's estimate

Table = NDArray[np.float64]


def _outcomes(rules: Rules) -> Table:
    outcomes = weights_for(rules).outcomes
    return outcomes.get(rules.preset, outcomes["classic"])  # for a preset that this network was not run on


@lru_cache(maxsize=32)
def _before_a_deal(rules: Rules) -> Table:
    """The chance that the side about to lead wins, by its total and the other's."""
    totals = np.arange(rules.target + EQUITY_POINTS + _REACH + 1)
    table: Table = (1 + np.sign(totals[:, None] - totals)) / 2
    outcomes = _outcomes(rules).copy()
    outcomes[0, 0] = 0  # with three sides two can both score 0, which only delays the result
    outcomes /= outcomes.sum()
    after = sliding_window_view(table, (MOST_POINTS + 1, MOST_POINTS + 1))  # it sees later writes to `table`
    for both in reversed(range(2 * rules.target - 1)):
        own = np.arange(max(both - rules.target + 1, 0), min(both + 1, rules.target))
        table[own, both - own] = 1 - np.einsum("nji,ij->n", after[both - own, own], outcomes)
    return table


@lru_cache(maxsize=64)
def _scatter(rules: Rules, turns_left: int) -> Table:
    """How two sides' final points are spread around their estimates, with some turns still to play."""
    outcomes = _outcomes(rules)
    spread = np.cov(np.indices(outcomes.shape).reshape(2, -1), aweights=outcomes.ravel(), ddof=0)
    spread *= 0.1 + 0.9 * turns_left / rules.turns if turns_left else 1e-3
    offsets = np.indices((2 * _REACH + 1,) * 2) - _REACH
    scatter: Table = np.exp(-0.5 * np.einsum("axy,ab,bxy->xy", offsets, np.linalg.inv(spread), offsets))
    return scatter / float(scatter.sum())


@lru_cache(maxsize=1024)
def _against(rules: Rules, own: int, other: int, leads_next: bool, turns_left: int) -> Table:
    leading = _before_a_deal(rules)
    following = 1 - leading.T
    table = (leading + following) / 2 if rules.sides > 2 else leading if leads_next else following
    # Past the target only the difference counts.
    excess = max(own, other, rules.target) - rules.target
    steps = np.arange(-_REACH, EQUITY_POINTS + _REACH + 1).clip(0)
    window = table[np.ix_(max(own - excess, 0) + steps, max(other - excess, 0) + steps)]
    scatter = _scatter(rules, turns_left)
    blurred: Table = np.einsum("abxy,xy->ab", sliding_window_view(window, scatter.shape), scatter)
    return blurred


def equity(view: View, horizon: int) -> list[Table]:
    """For each side, from the one that led: the chance that the mover finishes the match ahead of it.

    A table is indexed by the points that the two expect from this deal once `horizon` cards are played.
    """
    rules = view.rules
    totals = [view.totals[rules.side_of(view.seat_of_play(side))] for side in range(rules.sides)]
    own = len(view.plays) % rules.sides
    return [_against(rules, totals[own], total, own == 1, rules.turns - horizon) for total in totals]
