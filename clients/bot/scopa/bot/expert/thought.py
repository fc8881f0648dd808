"""One decision: from a view to the value of each move, within a budget of work."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from scopa.bot.expert.belief import Belief
from scopa.bot.expert.board import code_of, game_of, mask_of, position_of
from scopa.bot.expert.endgame import solve
from scopa.bot.expert.equity import equity
from scopa.bot.expert.network import blank
from scopa.bot.expert.search import MOST_WORLDS, POINT_WORTH, SEARCH, appraise
from scopa.bot.expert.weights import weights_for
from scopa.bot.support import require_built_in_support
from scopa.engine import Move, View

# Work is counted in evaluations of the network, each of which takes about half a microsecond.
_STEPS_AN_EVALUATION = 16
_EVALUATIONS_A_NODE = 40  # of the endgame solver, which runs in Python
_WORK_A_WORLD = 8  # below this the tree is so small that more worlds tell nothing new
_FIRST_WORLDS = 16  # to learn what a world costs
_LAST_HAND_WORLDS = 256  # they differ only in the other's style and luck
_MOST_GUESSES = 2048


class RankedMove(NamedTuple):
    """A move, the mover's chance of winning the match after it, and the lead expected in this deal."""

    move: Move
    win_chance: float
    points: float


def merit(ranked: RankedMove) -> float:
    return ranked.win_chance + POINT_WORTH * ranked.points


def _check(view: View) -> None:
    """Kernels test no bounds, so a view that was put together by hand must not reach them unchecked."""
    if not view.legal_moves:
        raise ValueError("there is no move to choose: it is not this viewer's turn")
    rules, turn = view.rules, len(view.plays)
    require_built_in_support("expert", rules)
    to_come = range(turn, turn + rules.seats * rules.hand_size - turn % (rules.seats * rules.hand_size))
    sizes = tuple(map([view.seat_of_play(each) for each in to_come].count, range(rules.seats)))
    unplayed = len(view.hand) + len(view.unseen)
    if (
        sizes != view.hand_sizes
        or len(view.hand) != sizes[view.seat_of_play(turn)]
        or unplayed != rules.turns - turn
    ):
        raise ValueError(f"no deal has these hands and this table after {turn} cards: {view}")


class Thought:
    """The scratch memory behind one decision. `glance` and `rank` give moves best first."""

    def __init__(self, view: View, seed: int) -> None:
        _check(view)
        self._view, self._game, self._position = view, game_of(view.rules), position_of(view)
        self._seed, self._network, self._search = seed, weights_for(view.rules).network, blank(SEARCH)
        self._search["seat"], self._search["hand"] = len(view.plays) % view.rules.seats, mask_of(view.hand)

    @property
    def work(self) -> int:
        """The work done so far."""
        search = self._search
        return int(search["workings"]["evaluations"] + search["steps"] // _STEPS_AN_EVALUATION)

    def believe(self, guesses: int) -> Belief:
        return Belief(self._view, guesses, np.random.default_rng(self._seed), self._network, self._search)

    def glance(self, moves: Sequence[Move]) -> list[RankedMove]:
        """The network's own opinion, with no search."""
        return self._appraise(moves, self._position.turn + 1, 0)

    def rank(self, moves: Sequence[Move], budget: float, widest: int | None = None) -> list[RankedMove]:
        """Search within about `budget` work, and solve the last hand of two players if that fits too.

        Only the `widest` moves that look best at a glance are searched. The others come after them.
        """
        view, passed_over = self._view, []
        if widest is not None and len(moves) > widest:
            glanced = self.glance(moves)
            moves, passed_over = [each.move for each in glanced[:widest]], glanced[widest:]
        if view.rules.seats > 2 or view.stock_size:
            return self._sampled(moves, budget, min(int(budget / _WORK_A_WORLD), MOST_WORLDS)) + passed_over
        ranked = self._sampled(moves, budget / 2, _LAST_HAND_WORLDS) + passed_over
        moves = [each.move for each in ranked]
        values = solve(view, moves, (budget - self.work) / _EVALUATIONS_A_NODE)
        if values is None:
            return ranked
        # The sort is stable: of moves that are equal against perfect play, the likeliest to profit is first.
        exact = (RankedMove(move, *value) for move, value in zip(moves, values, strict=True))
        return sorted(exact, key=merit, reverse=True)

    def _sampled(self, moves: Sequence[Move], budget: float, most_worlds: int) -> list[RankedMove]:
        seats, left = self._game.seats, sum(self._view.hand_sizes)
        # With more seats the worlds part too quickly for a plan of three moves to mean anything.
        plies = left if seats == 2 or left <= 2 * seats else seats + 1
        costly_world = 3 * len(moves) * seats * len(self._view.hand)
        worlds = min(int(budget / costly_world), _FIRST_WORLDS, most_worlds)
        if plies == 1 or not worlds:
            return self.glance(moves)
        belief = self.believe(min(most_worlds, _MOST_GUESSES))
        while True:
            before = self.work
            belief.sample(self._search["worlds"][:worlds])
            ranked = self._appraise(moves, self._position.turn + plies, worlds)
            # Work grows no faster than the number of worlds, so this many should fit.
            more = min(int(worlds * (budget - self.work) / (self.work - before)), most_worlds)
            if more <= 1.5 * worlds:
                return ranked
            worlds = more

    def _appraise(self, moves: Sequence[Move], horizon: int, worlds: int) -> list[RankedMove]:
        self._search["horizon"] = horizon
        self._search["equity"][: self._game.sides] = equity(self._view, horizon)
        codes, values = np.array([code_of(move) for move in moves], np.int64), np.zeros((len(moves), 2))
        numbers = np.arange(worlds, dtype=np.int16)
        appraise(self._game, self._position, codes, numbers, self._network, self._search, values)
        ranked = (RankedMove(move, *value) for move, value in zip(moves, values.tolist(), strict=True))
        return sorted(ranked, key=merit, reverse=True)
