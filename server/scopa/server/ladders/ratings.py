"""Bradley-Terry ratings on the Elo scale, with 95% intervals for which a duplicate pair is one sample.

Everything here is a function of tallies, so the order of matches cannot matter.
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from operator import mul
from typing import NamedTuple, TypeVar

ELO = 400 / math.log(10)  # Elo points in one unit of log-odds
_Z = 1.959964  # standard errors in half of a 95% interval
# A prior so weak that it only matters between groups that have never met: it makes their gap finite.
_PRECISION = (ELO / 2000) ** 2

_Key = TypeVar("_Key", int, str)
_Matrix = list[list[float]]


class Tally(NamedTuple):
    """How one entrant has done against another, in duplicate pairs and in single matches."""

    pairs_won: int = 0
    pairs_split: int = 0
    pairs_lost: int = 0
    singles_won: int = 0
    singles_lost: int = 0

    @property
    def wins(self) -> int:
        return 2 * self.pairs_won + self.pairs_split + self.singles_won

    @property
    def losses(self) -> int:
        return 2 * self.pairs_lost + self.pairs_split + self.singles_lost

    def plus(self, other: "Tally") -> "Tally":
        return Tally(*map(sum, zip(self, other, strict=True)))


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


class Rating(NamedTuple):
    elo: Estimate
    lead: Estimate | None  # over the next best


class _Edge(NamedTuple):
    a: int
    b: int
    wins: float
    matches: float
    dispersion: float


def rate(tallies: Mapping[tuple[_Key, _Key], Tally]) -> dict[_Key, Rating]:
    """The rating of everyone who has a result, best first and with a mean of 0."""
    met = sorted((pair, tally) for pair, tally in tallies.items() if any(tally))
    opponents = Counter(key for pair, _ in met for key in pair)
    keys = sorted(opponents)
    place = {key: index for index, key in enumerate(keys)}
    edges = []
    for (a, b), tally in met:
        # A prior of about one draw per entrant, spread over its opponents, keeps every rating finite.
        draw = (1 / opponents[a] + 1 / opponents[b]) / 2
        matches = tally.wins + tally.losses + draw
        edges.append(_Edge(place[a], place[b], tally.wins + draw / 2, matches, _dispersion(tally)))

    size = len(keys)
    strengths = _fit(edges, size)
    curvature = _cholesky(_information(edges, strengths, robust=False))
    noise = _information(edges, strengths, robust=True)

    def estimate(weights: list[float]) -> Estimate:
        """Estimate a weighted sum of strengths, with the sandwich estimator of its variance."""
        sensitivity = _solve(curvature, weights)
        margin = _Z * math.sqrt(_dot(sensitivity, [_dot(row, sensitivity) for row in noise]))
        value = _dot(weights, strengths)
        return Estimate(ELO * value, ELO * (value - margin), ELO * (value + margin))

    ranking: list[int] = sorted(range(size), key=lambda index: -round(strengths[index], 9))
    return {
        keys[one]: Rating(
            estimate([(index == one) - 1 / size for index in range(size)]),
            None if below is None else estimate([(index == one) - (index == below) for index in range(size)]),
        )
        for one, below in zip(ranking, [*ranking[1:], None], strict=False)
    }


def _dispersion(tally: Tally) -> float:
    """The variance of these results over that of as many independent matches.

    Shared decks make the legs of a pair depend on each other, which mostly takes this below 1.
    """
    singles, legs = sum(tally[3:]), 2 * sum(tally[:3])
    # A prior of four pairs with independent legs, so that a few split pairs do not imply zero variance.
    won, split, lost = tally.pairs_won + 1, tally.pairs_split + 2, tally.pairs_lost + 1
    pairs = won + split + lost
    share = (won + split / 2) / pairs
    variance = (4 * won + split) / pairs - (2 * share) ** 2
    return (singles + legs * variance / (2 * share * (1 - share))) / (singles + legs)


def _fit(edges: Sequence[_Edge], size: int) -> list[float]:
    """The maximum-likelihood strengths in log-odds, by Newton's method."""
    strengths = [0.0] * size
    for _ in range(200):
        slope = [-_PRECISION * strength for strength in strengths]
        for a, b, wins, matches, _dispersed in edges:
            residual = wins - matches * win_chance(strengths[a] - strengths[b])
            slope[a] += residual
            slope[b] -= residual
        step = _solve(_cholesky(_information(edges, strengths, robust=False)), slope)
        # The likelihood is nearly flat far from even odds, where a whole step would overshoot.
        longest = max((abs(step[edge.a] - step[edge.b]) for edge in edges), default=0.0)
        strengths = [old + change / max(1.0, longest) for old, change in zip(strengths, step, strict=True)]
        if longest < 1e-6:
            break
    return strengths


def win_chance(log_odds: float) -> float:
    return 0.5 + math.tanh(log_odds / 2) / 2


def _information(edges: Sequence[_Edge], strengths: Sequence[float], *, robust: bool) -> _Matrix:
    size = len(strengths)
    matrix = [[0.0] * size for _ in range(size)]
    for index, row in enumerate(matrix):
        row[index] = _PRECISION
    for a, b, _, matches, dispersion in edges:
        chance = win_chance(strengths[a] - strengths[b])
        weight = matches * chance * (1 - chance) * (dispersion if robust else 1)
        matrix[a][a] += weight
        matrix[b][b] += weight
        matrix[a][b] -= weight
        matrix[b][a] -= weight
    return matrix


def _dot(a: Sequence[float], b: Sequence[float]) -> float:
    """The dot product, over the length of the shorter vector."""
    return sum(map(mul, a, b))  # type: ignore[no-any-return]


def _cholesky(matrix: _Matrix) -> tuple[_Matrix, _Matrix]:
    """The rows of the lower triangle L with L L' = matrix, and the rows of L' with both axes reversed."""
    lower: _Matrix = []
    for index, entries in enumerate(matrix):
        row = _substitute(lower, entries)
        lower.append([*row, math.sqrt(entries[index] - _dot(row, row))])
    backwards = range(len(lower) - 1, -1, -1)
    return lower, [[row[column] for row in reversed(lower[column:])] for column in backwards]


def _solve(factors: tuple[_Matrix, _Matrix], target: Sequence[float]) -> list[float]:
    lower, upper = factors
    return _substitute(upper, _substitute(lower, target)[::-1])[::-1]


def _substitute(triangle: _Matrix, target: Sequence[float]) -> list[float]:
    solution: list[float] = []
    for row, wanted in zip(triangle, target, strict=False):
        solution.append((wanted - _dot(row, solution)) / row[-1])
    return solution
