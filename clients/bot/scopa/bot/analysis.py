"""The expert's opinion, for hints and for going over a match. It needs the `expert` extra."""

from typing import NamedTuple

from scopa.bot.expert.move_search import MoveSearch, RankedMove, objective
from scopa.bot.expert.players import WORK
from scopa.bot.support import require_built_in_support
from scopa.engine import Move, Record, View

__all__ = ["Mistake", "RankedMove", "find_mistakes", "rank_moves"]

_WORK = 4 * WORK
_WORK_A_MOVE = 2_000  # a crowded table has hundreds of moves
# A smaller loss, in chances of winning the match, is within the network's own error.
_LEAST_COST = 0.01


class Mistake(NamedTuple):
    """A move that cost `cost` in chances of winning the match. `turn` is within the deal, from 1."""

    deal_number: int
    turn: int
    seat: int
    view: View
    played: RankedMove
    best: RankedMove
    cost: float


def rank_moves(view: View, seed: int = 0) -> list[RankedMove]:
    """Every legal move of the viewer, best first; none if it is not their turn.

    Raises UnsupportedRulesError for rules that the expert cannot play.
    """
    if not view.legal_moves:
        return []
    budget = max(_WORK, _WORK_A_MOVE * len(view.legal_moves))
    ranked = MoveSearch(view, seed % 2**64).rank(view.legal_moves, budget)
    return sorted(ranked, key=objective, reverse=True)  # the search puts solved moves before estimated ones


def find_mistakes(record: Record, limit: int = 5) -> list[Mistake]:
    """The costliest moves of a match, worst first, by what each player could see.

    Raises RecordError, or UnsupportedRulesError for rules that the expert cannot play.
    """
    require_built_in_support("expert", record.rules)
    mistakes = []
    for match in list(record.replay()):
        seat, turn = match.to_move, len(match.deal.plays)
        plays = record.deals[match.deal_number - 1].plays
        if (
            seat is not None
            and turn < len(plays)
            and (mistake := _judge(match.view(seat), seat, plays[turn]))
        ):
            mistakes.append(mistake)
    return sorted(mistakes, key=lambda mistake: -mistake.cost)[: max(limit, 0)]


def _judge(view: View, seat: int, move: Move) -> Mistake | None:
    if len(view.legal_moves) == 1:
        return None
    rival = MoveSearch(view, 0).rank(view.legal_moves, WORK)[0].move
    if rival == move:
        return None
    # The highest of several noisy estimates is biased upwards, so both moves get new samples.
    best, played = MoveSearch(view, 1).rank([rival, move], _WORK)
    cost = best.win_chance - played.win_chance
    if played.move != move or cost < _LEAST_COST:
        return None
    return Mistake(view.deal_number, len(view.plays) + 1, seat, view, played, best, cost)
