"""The `expert` and `hard` strategies."""

from math import inf

from scopa.bot.expert.move_search import MoveSearch, solves_early
from scopa.bot.strategy import PositionRandom
from scopa.bot.support import expert_supports
from scopa.engine import Match, Move, Rules, View

WORK = 32_000  # for one decision at an effort of 1
_WORK_A_SECOND_LEFT = 8_000  # under 1% of the time left, which leaves room for a far slower machine
_FOR_SOLVING_EARLY = 3  # times the usual work, which only the first move of that hand needs
_MOST_MOVES = 10


def budget(view: View, effort: float) -> float:
    """The work to spend on a decision."""
    seconds = view.clocks[view.seat] if view.clocks and view.seat is not None else inf
    # Most decisions need far less than they are allowed, but with over twelve cards in hands all use it up.
    usual = WORK * effort * min(12 / (view.rules.seats * view.rules.hand_size), 1)
    if solves_early(view):
        usual *= _FOR_SOLVING_EARLY
    return min(usual, _WORK_A_SECOND_LEFT * max(seconds, 0))


class Expert:
    """Infers the hidden hands, searches to the end of the hand, and plays to win the match.

    `effort` scales the work of a decision. The same seed and view give the same move, unless time is short.
    """

    supports_rules = staticmethod(expert_supports)

    def __init__(self, seed: int | None = None, effort: float = 1.0) -> None:
        if not 0 < effort < inf:
            raise ValueError(f"effort must be a number above 0, not {effort}")
        self._random, self._effort = PositionRandom(seed), effort

    def choose(self, view: View) -> Move:
        if len(view.legal_moves) == 1:
            return view.legal_moves[0]
        search = MoveSearch(view, self._random.bits(view))
        return search.rank(view.legal_moves, budget(view, self._effort), _MOST_MOVES)[0].move


class Hard:
    """The expert's evaluation of a position, without its search."""

    supports_rules = staticmethod(expert_supports)

    def __init__(self, seed: int | None = None) -> None:
        self._random = PositionRandom(seed)

    def choose(self, view: View) -> Move:
        if len(view.legal_moves) == 1:
            return view.legal_moves[0]
        return MoveSearch(view, self._random.bits(view)).rank_without_search(view.legal_moves)[0].move


def warm_up() -> None:
    """Compile the kernels, or load them from the cache, so that no clock runs meanwhile."""
    for preset in "family", "trio":
        match = Match.start(Rules.of(preset), seed=0)
        Expert(0).choose(match.view(match.to_move))
