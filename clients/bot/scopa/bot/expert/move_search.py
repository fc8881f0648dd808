"""One decision: from a view to the value of each move, within a budget of work."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from scopa.bot.expert.belief import Belief
from scopa.bot.expert.board import code_of, game_of, mask_of, position_of
from scopa.bot.expert.endgame import POINT_WORTH
from scopa.bot.expert.equity import equity
from scopa.bot.expert.network import zeroed
from scopa.bot.expert.search import MOST_PLIES, MOST_WORLDS, SEARCH, evaluate_moves
from scopa.bot.expert.weights import Networks, load, network_name, weights_for
from scopa.bot.support import require_built_in_support
from scopa.engine import Move, View

# Work is counted in evaluations of the value network, each of which takes about half a microsecond.
_STEPS_AN_EVALUATION = 16  # moves made in single worlds
_NODES_AN_EVALUATION = 10  # of the endgame solver
_LEAST_WORK_FOR_LEARNT_STYLES = 6400  # with less, they leave too few worlds for a hand's first move
_LEAST_WORK_FOR_SOLVING_EARLY = 24_000
_WORK_A_SOLVED_WORLD = 160  # each may lead to twenty last hands to solve
_CLOSE = 0.04  # in chances of winning: a move that the network puts further behind is not worth solving
_WORK_A_WORLD = 8  # below this the tree is so small that more worlds add nothing
_FIRST_WORLDS = 16  # to measure the work that one world takes
_LAST_HAND_WORLDS = 256  # they differ only in the other's style and noise
_MOST_GUESSES = 2048


class RankedMove(NamedTuple):
    """A move, the mover's chance of winning the match after it, and the lead expected in this deal."""

    move: Move
    win_chance: float
    points: float


def objective(ranked: RankedMove) -> float:
    return ranked.win_chance + POINT_WORTH * ranked.points


def _check(view: View) -> None:
    """Kernels check no array bounds, so an impossible view must not reach them."""
    if not view.legal_moves:
        raise ValueError("there is no move to choose: it is not this viewer's turn")
    rules, turn = view.rules, len(view.plays)
    require_built_in_support("expert", rules)
    to_come = range(turn, turn + rules.seats * rules.hand_size - turn % (rules.seats * rules.hand_size))
    sizes = tuple(map([view.seat_of_play(each) for each in to_come].count, range(rules.seats)))
    unplayed = len({*view.hand, *view.unseen}.union(*view.shown_hands))
    if (
        sizes != view.hand_sizes
        or len(view.hand) != sizes[view.seat_of_play(turn)]
        or unplayed != rules.turns - turn
    ):
        raise ValueError(f"no deal has these hands and this table after {turn} cards: {view}")


def solves_early(view: View) -> bool:
    """Whether two players are in their last hand but one, and no declaration can change the last."""
    return view.rules.seats == 2 and view.stock_size == 6 and not view.rules.declarations


class MoveSearch:
    """The working memory of one decision. Its rankings list the best move first."""

    def __init__(self, view: View, seed: int) -> None:
        _check(view)
        self._view, self._game, self._position = view, game_of(view.rules), position_of(view)
        self._networks = Networks(weights_for(view.rules).network, load("moves").network)
        self._seed, self._search, self._worlds = seed, zeroed(SEARCH), 0
        self._search["seat"], self._search["hand"] = len(view.plays) % view.rules.seats, mask_of(view.hand)

    @property
    def work(self) -> int:
        """The work done so far."""
        search = self._search
        networks = search["activations"]["evaluations"] + search["searcher"]["work"]
        steps, nodes = search["steps"], search["endgame"]["nodes"]
        return int(networks + steps // _STEPS_AN_EVALUATION + nodes // _NODES_AN_EVALUATION)

    def belief(self, guesses: int, learnt_styles: bool = False) -> Belief:
        self._search["learnt_styles"] = learnt_styles
        return Belief(self._view, guesses, np.random.default_rng(self._seed), self._networks, self._search)

    def rank_without_search(self, moves: Sequence[Move]) -> list[RankedMove]:
        """By the network's evaluation of the position after each move."""
        return self._evaluate_moves(moves, self._position.turn + 1)

    def rank(self, moves: Sequence[Move], budget: float, widest: int | None = None) -> list[RankedMove]:
        """Search within about `budget` work, and solve the last hand of two players if that fits too.

        Only the `widest` moves that look best without a search are searched. The others come after them.
        Likewise, in the last hand but one, only moves close to the best are searched through to the end.
        """
        view, passed_over = self._view, []
        if widest is not None and len(moves) > widest:
            unsearched = self.rank_without_search(moves)
            moves, passed_over = [each.move for each in unsearched[:widest]], unsearched[widest:]
        if view.rules.seats == 2 and not view.stock_size:
            ranked = self._sampled(moves, budget / 2, _LAST_HAND_WORLDS, learnt_styles=False) + passed_over
            # Of moves that are equal against perfect play, the likeliest to profit from an error is first.
            return self._solved(ranked, self._position.turn + 1, budget) or ranked

        learnt_styles = network_name(view.rules) == "duel" and budget >= _LEAST_WORK_FOR_LEARNT_STYLES
        if not solves_early(view) or budget < _LEAST_WORK_FOR_SOLVING_EARLY:
            return self._sampled(moves, budget, int(budget / _WORK_A_WORLD), learnt_styles) + passed_over
        ranked = self._sampled(moves, budget / 2, int(budget / _WORK_A_SOLVED_WORLD), learnt_styles)
        close = [each for each in ranked if objective(ranked[0]) - objective(each) < _CLOSE]
        if len(close) > 1:
            close = self._solved(close, self._game.turns - 6, budget) or close
        return close + ranked[len(close) :] + passed_over

    def _solved(self, ranked: list[RankedMove], horizon: int, budget: float) -> list[RankedMove]:
        """The same moves, with the positions at `horizon` solved. It is empty if that is too much work."""
        endgame = self._search["endgame"]
        self._search["solving"], endgame["seat"] = True, self._search["seat"]
        endgame["most_nodes"] = (budget - self.work) * _NODES_AN_EVALUATION
        solved = self._evaluate_moves([each.move for each in ranked], horizon)
        return solved if endgame["nodes"] <= endgame["most_nodes"] else []

    def _sampled(
        self, moves: Sequence[Move], budget: float, most_worlds: int, learnt_styles: bool
    ) -> list[RankedMove]:
        seats, left, most_worlds = self._game.seats, sum(self._view.hand_sizes), min(most_worlds, MOST_WORLDS)
        # With more seats the tree branches too fast for a search of three own moves to be useful.
        plies = left if seats == 2 or left <= min(2 * seats, MOST_PLIES) else seats + 1
        costly_world = 3 * len(moves) * seats * len(self._view.hand)
        worlds = min(int(budget / costly_world), _FIRST_WORLDS, most_worlds)
        if plies == 1 or not worlds:
            return self.rank_without_search(moves)
        belief = self.belief(min(most_worlds, _MOST_GUESSES), learnt_styles)
        while True:
            before, self._worlds = self.work, worlds
            belief.sample(self._search["worlds"][:worlds])
            ranked = self._evaluate_moves(moves, self._position.turn + plies)
            # Work grows no faster than the number of worlds, so this many should fit.
            more = min(int(worlds * (budget - self.work) / (self.work - before)), most_worlds)
            if more <= 1.5 * worlds:
                return ranked
            worlds = more

    def _evaluate_moves(self, moves: Sequence[Move], horizon: int) -> list[RankedMove]:
        self._search["horizon"] = horizon
        chances = equity(self._view, self._game.turns if self._search["solving"] else horizon)
        most = self._search["most_points"] = len(chances[0]) - 1
        self._search["equity"][: len(chances), : most + 1, : most + 1] = chances
        codes, values = np.array([code_of(move) for move in moves], np.int64), np.zeros((len(moves), 2))
        numbers = np.arange(self._worlds, dtype=np.int16)
        evaluate_moves(self._game, self._position, codes, numbers, self._networks, self._search, values)
        ranked = (RankedMove(move, *value) for move, value in zip(moves, values.tolist(), strict=True))
        return sorted(ranked, key=objective, reverse=True)
