"""From points in a deal to chances of winning the match."""

from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from scopa.bot.expert.endgame import EQUITY_POINTS
from scopa.bot.expert.weights import weights_for
from scopa.engine import Rules, View

_DEVIATIONS = 3  # how far a deal's points may differ from the network's estimate, in standard deviations
_RARE_POINTS = 15  # that options or luck may add to the most that a preset's distribution has

Table = NDArray[np.float64]


def _outcomes(rules: Rules) -> Table:
    outcomes = weights_for(rules).outcomes
    return outcomes.get(rules.preset, next(iter(outcomes.values())))  # a caller may have named the rules


@lru_cache(maxsize=32)
def _spread(rules: Rules) -> tuple[Table, int, int]:
    """The covariance of two sides' points in a deal, how far they may stray, and the most in a table."""
    outcomes = _outcomes(rules)
    covariance = np.cov(np.indices(outcomes.shape).reshape(2, -1), aweights=outcomes.ravel(), ddof=0)
    reach = round(_DEVIATIONS * float(covariance.max()) ** 0.5)
    return covariance, reach, min(len(outcomes) - 1 + _RARE_POINTS, EQUITY_POINTS)


@lru_cache(maxsize=32)
def _before_a_deal(rules: Rules) -> Table:
    """The chance that the side about to lead wins, by its total and the other's."""
    _, reach, most = _spread(rules)
    totals = np.arange(rules.target + most + reach + 1)
    table: Table = (1 + np.sign(totals[:, None] - totals)) / 2
    outcomes = _outcomes(rules).copy()
    outcomes[0, 0] = 0  # with three sides two can both score 0, which only delays the result
    outcomes /= outcomes.sum()
    after = sliding_window_view(table, outcomes.shape)  # it sees later writes to `table`
    for both in reversed(range(2 * rules.target - 1)):
        own = np.arange(max(both - rules.target + 1, 0), min(both + 1, rules.target))
        table[own, both - own] = 1 - np.einsum("nji,ij->n", after[both - own, own], outcomes)
    return table


@lru_cache(maxsize=64)
def _scatter(rules: Rules, turns_left: int) -> NDArray[np.complex128]:
    """The Fourier transform of how two sides' final points are spread around their estimates."""
    covariance, reach, most = _spread(rules)
    precision = np.linalg.inv(covariance * (0.1 + 0.9 * turns_left / rules.turns))
    offsets = np.indices((2 * reach + 1,) * 2) - reach
    scatter = np.exp(-0.5 * np.einsum("axy,ab,bxy->xy", offsets, precision, offsets))
    return np.fft.rfft2(scatter / scatter.sum(), (most + 2 * reach + 1,) * 2)


@lru_cache(maxsize=1024)
def _against(rules: Rules, own: int, other: int, leads_next: bool, turns_left: int) -> Table:
    _, reach, most = _spread(rules)
    leading = _before_a_deal(rules)
    following = 1 - leading.T
    table = (leading + following) / 2 if rules.sides > 2 else leading if leads_next else following
    # Past the target only the difference counts.
    excess = max(own, other, rules.target) - rules.target
    margin = reach if turns_left else 0
    steps = np.arange(-margin, most + margin + 1).clip(0)
    window: Table = table[np.ix_(max(own - excess, 0) + steps, max(other - excess, 0) + steps)]
    if not turns_left:
        return window
    blurred = np.fft.irfft2(np.fft.rfft2(window) * _scatter(rules, turns_left), window.shape)
    return blurred[2 * reach :, 2 * reach :].clip(0, 1)


def equity(view: View, horizon: int) -> list[Table]:
    """For each side, from the one that led: the chance that the mover finishes the match ahead of it.

    A table is indexed by the points that the two expect from this deal once `horizon` cards are played.
    """
    rules = view.rules
    totals = [view.totals[rules.side_of(view.seat_of_play(side))] for side in range(rules.sides)]
    own = len(view.plays) % rules.sides
    return [_against(rules, totals[own], total, own == 1, rules.turns - horizon) for total in totals]
