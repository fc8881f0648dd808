"""From a match's end to the tallies."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from scopa.engine import Match, Termination
from scopa.server.ladders import faults, schedule
from scopa.server.ladders.ratings import Tally
from scopa.server.ladders.sprt import Verdict
from scopa.server.ladders.state import Entrant, Format, Game, Ladder, Result, Status, Thinking

_TIME_OUTS = (Termination.TIME, Termination.ABANDONED)
_BY_WINS = {
    2: (Tally(pairs_lost=1), Tally(pairs_split=1), Tally(pairs_won=1)),
    1: (Tally(singles_lost=1), Tally(singles_won=1)),
    0: (Tally(),),
}


@dataclass
class Counted:
    """What a step adds to the store."""

    tallies: dict[tuple[str, str], Tally] = field(default_factory=dict)
    games: list[Game] = field(default_factory=list)
    unsealed: list[str] = field(default_factory=list)


def result_of(match_id: str, match: Match) -> Result:
    assert match.outcome
    termination, winner, seat, detail = match.outcome
    finished = [deal for deal in match.deals if deal.is_over]
    points: tuple[Counter[str], ...] = (Counter(), Counter())
    for deal in finished:
        for category, _, scored in deal.score().categories:
            for side, earned in enumerate(scored):
                points[side][category] += earned
    return Result(winner, match_id, termination, seat, detail, match.totals, len(finished), points)


def end_game(ladder: Ladder, game: Game, result: Result | None, thinking: Sequence[Thinking]) -> None:
    """Take in the end of a game's match. Without a result the game waits to be played again."""
    game.playing, game.match_id, game.ruling = False, "", None
    if result is None or result.winner is None or ladder.end:
        if ladder.terms.format is Format.STANDING:
            ladder.games.remove(game)
        return
    game.result, game.in_doubt = result, result.termination in _TIME_OUTS
    for player, took in zip(game.players, thinking, strict=True):
        entrant = ladder.entrants[player]
        entrant.thinking = entrant.thinking.plus(took)
        if player not in game.crowded:
            entrant.thinking_alone = entrant.thinking_alone.plus(took)
        if not game.in_doubt:
            _adjust_window(ladder, entrant, took)
        if result.termination == Termination.SCORE:
            entrant.streak, entrant.strikes = 0, max(0, entrant.strikes - 1)


def _adjust_window(ladder: Ladder, entrant: Entrant, took: Thinking) -> None:
    """Add matches while moves take under a quarter of what the clock affords.

    One more for each match doubles the load each time round, so it overshoots by two at most. Far from
    that limit, three more quadruple it.
    """
    reserve_ms, increment_ms = ladder.terms.clock or (0, 1000)
    affordable = (increment_ms + reserve_ms / 100) / 1000  # a side makes up to about a hundred moves
    budget = took.moves * affordable / 4
    change = 3 if took.seconds <= budget / 8 else 1 if took.seconds <= budget else -1
    entrant.window = max(1, min(entrant.window + change, ladder.terms.concurrency))


def count(ladder: Ladder) -> Counted:
    """Move every complete sample, a pair or a single match, from the open games to the tallies."""
    counted, test = Counted(), ladder.terms.sprt
    size = 1 if ladder.terms.format is Format.STANDING else 2
    samples = [ladder.games[index : index + size] for index in range(0, len(ladder.games), size)]
    still_open: list[Game] = []
    for sample in samples:
        results = [game.result for game in sample if game.result and not game.in_doubt]
        if ladder.end or len(results) < size or (test and still_open):
            still_open += sample
        elif test and not all(result.match_id for result in results):
            ladder.end = Status.FINISHED  # walkovers would pass any bot against a broken one
            still_open += sample
        else:
            tally = _count_sample(ladder, sample, results, counted)
            if test:
                ladder.evidence = ladder.evidence.plus(tally)
                if test.verdict(ladder.evidence) is not Verdict.UNDECIDED:
                    ladder.end = Status.FINISHED
    ladder.games = still_open
    if size == 2 and not ladder.end and ladder.settled == schedule.planned(ladder):
        ladder.end = Status.FINISHED
    if ladder.end:
        faults.abort_games(ladder, "its ladder is over")
        if not any(game.playing for game in ladder.games):
            counted.unsealed += [match_id for game in ladder.games for match_id in game.sealed]
            ladder.games = []
    return counted


def _count_sample(ladder: Ladder, games: list[Game], results: list[Result], counted: Counted) -> Tally:
    order = list(ladder.entrants)
    first, second = sorted(games[0].players, key=order.index)
    winners = []
    for game, result in zip(games, results, strict=True):
        ladder.settled += 1
        counted.unsealed += game.sealed
        if result.match_id:
            counted.games.append(game)
        if result.winner is not None:
            winners.append(game.players[result.winner])
            for side, player in enumerate(game.players):
                _credit(ladder.entrants[player], side, result)
    tally = _BY_WINS[len(winners)][winners.count(first)]
    counted.tallies[first, second] = counted.tallies.get((first, second), Tally()).plus(tally)
    return tally


def _credit(entrant: Entrant, side: int, result: Result) -> None:
    entrant.matches += 1
    entrant.deals += result.deals
    for category, points in result.points[side].items():
        entrant.points[category] = entrant.points.get(category, 0) + points
    if side == result.winner:
        entrant.wins += 1
    elif not result.match_id:
        entrant.walkovers += 1
    elif result.termination != Termination.SCORE:
        entrant.forfeits += 1
        entrant.last_forfeit = result.detail or result.termination
