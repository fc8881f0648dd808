"""Strategies against each other in one process, with no server: the quickest way to try an idea."""

from collections.abc import Sequence
from math import sqrt
from statistics import fmean, stdev
from time import thread_time
from typing import NamedTuple

from scopa.bot.strategy import Strategy
from scopa.bot.support import require_support
from scopa.engine import PRESETS, IllegalMoveError, Match, Move, Rules, View

__all__ = ["Comparison", "compare", "play_match"]


class Comparison(NamedTuple):
    """How one strategy did against another. `margin` is half the width of a 95% interval on `share`."""

    matches: int
    wins: int
    margin: float
    lead: float  # mean points a deal above the other (above the mean of the others, among three sides)
    thinking: float  # mean CPU seconds a decision

    @property
    def share(self) -> float:
        return self.wins / self.matches

    def __str__(self) -> str:
        return (
            f"{self.share:.1%} ± {100 * self.margin:.1f} of {self.matches} matches, "
            f"{self.lead:+.2f} points a deal, {1000 * self.thinking:.2f} ms a decision"
        )


def play_match(
    strategies: Sequence[Strategy], rules: Rules = PRESETS["family"], seed: int | None = None
) -> Match:
    """A finished match, with one strategy for each side.

    Raises IllegalMoveError, or UnsupportedRulesError if a strategy declares that it cannot play `rules`.
    """
    if len(strategies) != rules.sides:
        raise ValueError(f"{rules.preset} needs {rules.sides} strategies, one a side, not {len(strategies)}")
    for strategy in strategies:
        require_support(strategy, rules)
    match = Match.start(rules, seed)
    while (seat := match.to_move) is not None:
        view = match.view(seat)
        move = strategies[rules.side_of(seat)].choose(view)
        if not isinstance(move, Move):
            raise TypeError(f"choose must return a Move, not {move!r} ({view})")
        try:
            match = match.play(move)
        except IllegalMoveError as error:
            error.add_note(f"{move} was chosen at {view}")
            raise
    return match


class _Timed:
    def __init__(self, strategy: Strategy) -> None:
        self._strategy, self.seconds, self.decisions = strategy, 0.0, 0

    def choose(self, view: View) -> Move:
        began = thread_time()
        move = self._strategy.choose(view)
        self.seconds += thread_time() - began
        self.decisions += 1
        return move


def compare(
    strategy: Strategy,
    opponent: Strategy,
    rules: Rules = PRESETS["family"],
    *,
    pairs: int = 100,
    seed: int = 0,
) -> Comparison:
    """Play the decks of seeds `seed` to `seed + pairs - 1`, with `strategy` on each side in turn.

    The matches on one seed are one sample. With three sides there are three, and `opponent` has two sides.
    """
    if pairs < 1:
        raise ValueError(f"pairs must be at least 1, not {pairs}")
    require_support(strategy, rules)
    timed, wins, lead, deals = _Timed(strategy), [0] * pairs, 0.0, 0
    for pair in range(pairs):
        for side in range(rules.sides):
            sides = [timed if each == side else opponent for each in range(rules.sides)]
            match = play_match(sides, rules, seed + pair)
            wins[pair] += match.outcome is not None and match.outcome.winner == side
            lead += match.totals[side] - fmean(match.totals[:side] + match.totals[side + 1 :])
            deals += match.deal_number
    # When all samples agree their standard deviation is 0, so the statistical rule of three gives the margin.
    margin = 1.96 * stdev(wins) / rules.sides / sqrt(pairs) if len(set(wins)) > 1 else min(3 / pairs, 1.0)
    return Comparison(pairs * rules.sides, sum(wins), margin, lead / deals, timed.seconds / timed.decisions)
