"""The sequential probability ratio test, on duplicate pairs and on single matches."""

import math
from enum import StrEnum
from typing import NamedTuple

from scopa.server.ladders.ratings import ELO, Tally, win_chance


class Verdict(StrEnum):
    UNDECIDED = "undecided"
    H0 = "h0"
    H1 = "h1"


class Sprt(NamedTuple):
    """Is the lead elo0 (H0) or elo1 (H1)? H1 is wrongly accepted with chance `alpha`, H0 with `beta`."""

    elo0: float
    elo1: float
    alpha: float = 0.05
    beta: float = 0.05

    @property
    def bounds(self) -> tuple[float, float]:
        return math.log(self.beta) - math.log(1 - self.alpha), math.log(1 - self.beta) - math.log(self.alpha)

    def llr(self, tally: Tally) -> float:
        return _log_likelihood(tally, self.elo1) - _log_likelihood(tally, self.elo0)

    def verdict(self, tally: Tally) -> Verdict:
        (lower, upper), llr = self.bounds, self.llr(tally)
        return Verdict.H1 if llr >= upper else Verdict.H0 if llr <= lower else Verdict.UNDECIDED


def _log_likelihood(tally: Tally, elo: float) -> float:
    """Of the results, given the lead. The unknown rate of split pairs gets its maximum-likelihood value."""
    won, split, lost = tally[:3]
    share = win_chance(elo / ELO)
    rest = 1 - share
    # With chances (share - u, 2u, rest - u), the likelihood peaks at the smaller root of a quadratic in u.
    middle = split + lost * share + won * rest
    product = split * share * rest
    u = split and 2 * product / (middle + math.sqrt(max(0.0, middle**2 - 4 * (won + split + lost) * product)))
    chances = (share - u, 2 * u, rest - u, share, rest)
    return sum(count * math.log(chance) for count, chance in zip(tally, chances, strict=True) if count)
