"""Turns ended matches into results, and results into tallies."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from scopa.engine import Match, Termination
from scopa.server.ladders import faults, schedule
from scopa.server.ladders.ratings import Rating, Tally, rate
from scopa.server.ladders.sprt import Verdict
from scopa.server.ladders.state import Entrant, Fixture, Format, Ladder, Result, Status, Thinking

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
    fixtures: list[Fixture] = field(default_factory=list)
    released: list[str] = field(default_factory=list)


def result_of(match_id: str, match: Match) -> Result:
    assert match.outcome
    termination, winner, seat, detail = match.outcome
    finished = [deal for deal in match.deals if deal.is_over]
    points: tuple[dict[str, int], ...] = ({}, {})
    for deal in finished:
        for category, _, scored in deal.score().categories:
            for side, earned in enumerate(scored):
                points[side][category] = points[side].get(category, 0) + earned
    return Result(winner, match_id, termination, seat, detail, match.totals, len(finished), points)


def end_fixture(
    ladder: Ladder, fixture: Fixture, result: Result | None, thinking: Sequence[Thinking]
) -> None:
    """Record the end of a fixture's match. Without a result the fixture waits to be played again."""
    fixture.playing, fixture.match_id, fixture.ruling = False, "", None
    if result is None or result.winner is None or ladder.end:
        if ladder.terms.format is Format.PERMANENT:
            ladder.fixtures.remove(fixture)
        return
    fixture.result, fixture.time_out_undecided = result, result.termination in _TIME_OUTS
    for player, took in zip(fixture.players, thinking, strict=True):
        entrant = ladder.entrants[player]
        entrant.thinking = entrant.thinking.plus(took)
        if player not in fixture.had_other_matches:
            entrant.thinking_alone = entrant.thinking_alone.plus(took)
        if not fixture.time_out_undecided:
            _adjust_max_matches(ladder, entrant, took)
        if result.termination == Termination.SCORE:
            entrant.faults_in_a_row, entrant.penalty = 0, max(0, entrant.penalty - 1)


def _adjust_max_matches(ladder: Ladder, entrant: Entrant, took: Thinking) -> None:
    """Give an entrant more matches at once while its moves take under a quarter of the time available.

    Adding one for each finished match doubles the number by the time that all the current ones have ended,
    so moves can slow down to half of the time available at most. While moves take under an eighth of the
    quarter, three are added for each match, which quadruples the number.
    """
    reserve_ms, increment_ms, _ = ladder.terms.clock or (0, 1000, 0)
    affordable = (increment_ms + reserve_ms / 100) / 1000  # a side makes up to about a hundred moves
    budget = took.moves * affordable / 4
    change = 3 if took.seconds <= budget / 8 else 1 if took.seconds <= budget else -1
    entrant.max_matches = max(1, min(entrant.max_matches + change, ladder.terms.concurrency))


def count(ladder: Ladder) -> Counted:
    """Move every complete sample, a pair or a single match, from the open fixtures to the tallies."""
    counted, test = Counted(), ladder.terms.sprt
    size = 2 if ladder.terms.has_pairs else 1
    samples = [ladder.fixtures[index : index + size] for index in range(0, len(ladder.fixtures), size)]
    still_open: list[Fixture] = []
    for sample in samples:
        results = [fixture.result for fixture in sample if fixture.result and not fixture.time_out_undecided]
        if ladder.end or len(results) < size or (test and still_open):
            still_open += sample
        elif test and not all(result.match_id for result in results):
            ladder.end = Status.FINISHED  # one of the two has withdrawn, so the test cannot go on
            still_open += sample
        else:
            tally = _count_sample(ladder, sample, results, counted)
            if test:
                ladder.sprt_tally = ladder.sprt_tally.plus(tally)
                if test.verdict(ladder.sprt_tally) is not Verdict.UNDECIDED:
                    ladder.end = Status.FINISHED
    ladder.fixtures = still_open
    if ladder.terms.pairs and not ladder.end and ladder.settled == schedule.planned(ladder):
        ladder.end = Status.FINISHED
    if ladder.end:
        faults.abort_fixtures(ladder, "its ladder is over")
        if not any(fixture.playing for fixture in ladder.fixtures):
            counted.released += [match_id for fixture in ladder.fixtures for match_id in fixture.withheld]
            ladder.fixtures = []
    return counted


def _count_sample(ladder: Ladder, fixtures: list[Fixture], results: list[Result], counted: Counted) -> Tally:
    order = list(ladder.entrants)
    first, second = sorted(fixtures[0].players, key=order.index)
    winners = []
    for fixture, result in zip(fixtures, results, strict=True):
        ladder.settled += 1
        counted.released += fixture.withheld
        for side, player in enumerate(fixture.players):
            _credit(ladder.entrants[player], side, result)
        if result.match_id and result.winner is not None:  # a walkover says nothing about strength
            counted.fixtures.append(fixture)
            winners.append(fixture.players[result.winner])
    tally = _BY_WINS[len(winners)][winners.count(first)]
    if winners:
        counted.tallies[first, second] = counted.tallies.get((first, second), Tally()).plus(tally)
    return tally


def _credit(entrant: Entrant, side: int, result: Result) -> None:
    if not result.match_id:
        entrant.walkovers += side != result.winner
        return
    entrant.matches += 1
    entrant.deals += result.deals
    for category, points in result.points[side].items():
        entrant.points[category] = entrant.points.get(category, 0) + points
    if side == result.winner:
        entrant.wins += 1
    elif result.termination != Termination.SCORE:
        entrant.forfeits += 1
        entrant.last_forfeit = result.detail or result.termination


def ratings_of(ladder: Ladder, tallies: Mapping[tuple[str, str], Tally]) -> dict[str, Rating]:
    """Best first. An entrant who has never played a card is unrated, and beating them counts for nothing."""
    absent = {player for player, entrant in ladder.entrants.items() if not entrant.has_played}
    return rate({pair: tally for pair, tally in tallies.items() if absent.isdisjoint(pair)})
