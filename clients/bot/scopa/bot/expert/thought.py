"""One decision: from a view to the value of each move, within a budget of work."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from scopa.bot.expert.belief import Belief
from scopa.bot.expert.board import code_of, game_of, mask_of
from scopa.bot.expert.endgame import solve
from scopa.bot.expert.equity import equity
from scopa.bot.expert.network import blank
from scopa.bot.expert.search import MOST_WORLDS, POINT_WORTH, SEARCH, appraise
from scopa.bot.expert.weights import weights_for
from scopa.engine import Move, View

# Work is counted in evaluations of the network, each of which takes about half a microsecond.
_STEPS_AN_EVALUATION = 16
_EVALUATIONS_A_NODE = 40  # of the endgame solver, which runs in Python
_WORK_A_WORLD = 8  # below this the tree is so small that more worlds tell nothing new
_FIRST_WORLDS = 16


class RankedMove(NamedTuple):
    """A move, the mover's chance of winning the match after it, and the lead expected in this deal."""

    move: Move
    win_chance: float
    points: float


def merit(ranked: RankedMove) -> float:
    return ranked.win_chance + POINT_WORTH * ranked.points


class Thought:
    """The scratch memory and the belief behind one decision. Each method gives moves best first."""

    def __init__(self, view: View, seed: int) -> None:
        if not view.legal_moves:
            raise ValueError("there is no move to choose: it is not this viewer's turn")
        self._view, self._game = view, game_of(view.rules)
        self._network, self._search = weights_for(view.rules).network, blank(SEARCH)
        self._search["seat"], self._search["hand"] = len(view.plays) % view.rules.seats, mask_of(view.hand)
        self._belief = Belief(view, np.random.default_rng(seed), self._network, self._search)

    @property
    def work(self) -> int:
        """The work done so far."""
        search = self._search
        return int(search["workings"]["evaluations"] + search["steps"] // _STEPS_AN_EVALUATION)

    def glance(self, moves: Sequence[Move]) -> list[RankedMove]:
        """The network's own opinion, with no search."""
        return self._appraise(moves, len(self._view.plays) + 1, 0)

    def rank(self, moves: Sequence[Move], budget: float) -> list[RankedMove]:
        """Search until about `budget` work has been done."""
        rules, turn = self._view.rules, len(self._view.plays)
        left = sum(self._view.hand_sizes)
        # With more seats the worlds part too quickly for a plan of three moves to mean anything.
        horizon = turn + (left if rules.seats == 2 or left <= 2 * rules.seats else rules.seats + 1)
        if horizon == turn + 1:
            return self.glance(moves)

        most = min(int(budget / _WORK_A_WORLD), MOST_WORLDS)
        last_hand = rules.seats == 2 and not self._view.stock_size
        if last_hand:
            most = min(most, 256)
        ranked, worlds, next_worlds = self.glance(moves), 0, min(_FIRST_WORLDS, most)
        while next_worlds > 1.5 * worlds:
            worlds, before = next_worlds, self.work
            ranked = self._appraise(moves, horizon, worlds)
            # Work grows no faster than the number of worlds, so this much is sure to fit.
            next_worlds = min(int(worlds * (budget - self.work) / (self.work - before)), most)
        return self._solved(ranked, budget) if last_hand else ranked

    def _solved(self, ranked: list[RankedMove], budget: float) -> list[RankedMove]:
        moves = [each.move for each in ranked]
        values = solve(self._view, moves, (budget - self.work) / _EVALUATIONS_A_NODE)
        if values is None:
            return ranked
        # The sort is stable: of moves that are equal against perfect play, the likeliest to profit is first.
        exact = (
            RankedMove(move, chance, float(lead)) for move, (chance, lead) in zip(moves, values, strict=True)
        )
        return sorted(exact, key=merit, reverse=True)

    def _appraise(self, moves: Sequence[Move], horizon: int, worlds: int) -> list[RankedMove]:
        search: Any = self._search
        search["horizon"] = horizon
        search["equity"][: self._game.sides] = equity(self._view, horizon)
        if worlds:
            self._belief.sample(search["worlds"][:worlds])
        codes, values = np.array([code_of(move) for move in moves], np.int64), np.zeros((len(moves), 2))
        numbers = np.arange(worlds, dtype=np.int16)
        appraise(self._game, self._belief.position, codes, numbers, self._network, search, values)
        ranked = (RankedMove(move, *value) for move, value in zip(moves, values.tolist(), strict=True))
        return sorted(ranked, key=merit, reverse=True)
