"""The results of a private ladder, counted by the same code as on a server."""

import time
from collections.abc import Callable, Iterable, Sequence

from scopa.bot.report.summary import LadderReport, PointsByPairing
from scopa.cli.referee.played import Played
from scopa.client import ladders as sdk
from scopa.engine import Outcome, Record, Termination
from scopa.server.api.ladder_messages import encode_ladder
from scopa.server.ladders import faults, results, schedule
from scopa.server.ladders.ratings import Tally
from scopa.server.ladders.state import Entrant, Fixture, Ladder, Standings, Terms
from scopa.server.matches.ids import new_id

_NOW = 0  # the rules use the time only to wait for connections, and a private ladder has none


class Scoreboard:
    """It takes fixtures in the order of the schedule, so its results are those of one match at a time."""

    def __init__(self, terms: Terms, names: Iterable[str], ladder_id: str = "") -> None:
        entrants = {name: Entrant(joined=True) for name in names}
        self.ladder = Ladder(ladder_id or fresh_id(), "", terms, entrants)
        self.tallies: dict[tuple[str, str], Tally] = {}
        self.status = sdk.LadderStatus.FINISHED  # `play` changes it while it runs, and if it is interrupted
        self._results: list[sdk.LadderResult] = []
        self._points = PointsByPairing()

    def add(self, fixture: Fixture, played: Played | None) -> list[Fixture]:
        """Apply the fault rules to the next fixture, and give the fixtures with a match that now count.

        If one of its bots has withdrawn it is a walkover. Otherwise, without `played`, it stays open.
        """
        ladder = self.ladder
        ladder.fixtures.append(fixture)
        fixture.result = schedule.walkover(ladder, fixture)
        if played and not fixture.result:
            schedule.start(ladder, fixture)
            results.end_fixture(ladder, fixture, played.result, played.thinking)
            if played.result.termination == Termination.CRASH and (loser := played.player_at_fault):
                faults.record_fault(ladder, loser, played.result.detail, faults.CRASH_PENALTY, _NOW)
            faults.decide_time_outs(ladder, _NOW)
        return self._count()

    def add_earlier(self, sample: Sequence[Played]) -> None:
        """Count a pair or a single match from an earlier run. Its faults do not lead to a withdrawal."""
        ladder, terms = self.ladder, self.ladder.terms
        for number, played in enumerate(sample, ladder.scheduled + 1):
            ladder.fixtures.append(fixture := Fixture(number, played.players))
            results.end_fixture(ladder, fixture, played.result, played.thinking)
            fixture.time_out_undecided = False
            if loser := played.player_at_fault:
                ladder.entrants[loser].faults += 1
        ladder.scheduled += 2 if terms.has_pairs else 1
        if len(sample) == 1:  # it may be the one leg of a pair that was played
            ladder.terms = terms._replace(fresh_decks=True)
        self._count()
        ladder.terms = terms

    def withdraw(self, name: str, reason: str) -> None:
        faults.withdraw(self.ladder, name, reason)

    def standings(self) -> sdk.Ladder:
        """The ladder as a client would get it from a server."""
        ratings = results.ratings_of(self.ladder, self.tallies)
        ladder = sdk.decode_ladder(encode_ladder(Standings(self.ladder, self.tallies, ratings, _NOW)))
        entrants = tuple(each._replace(connected=True) for each in ladder.entrants)
        return ladder._replace(status=self.status, entrants=entrants)

    def report(
        self, seed: int | None, record_of: Callable[[sdk.LadderResult], Record | None]
    ) -> LadderReport:
        candidate = next(iter(self.ladder.entrants))
        return LadderReport(self.standings(), self._results, seed, candidate, self._points, record_of)

    def _count(self) -> list[Fixture]:
        counted = results.count(self.ladder)
        for pair, tally in counted.tallies.items():
            self.tallies[pair] = self.tallies.get(pair, Tally()).plus(tally)
        for fixture in counted.fixtures:
            assert fixture.result
            winner, match_id, termination, seat, detail, totals, deals, points = fixture.result
            outcome, players = Outcome(Termination(termination), winner, seat, detail), tuple(fixture.players)
            self._results.append(sdk.LadderResult(fixture.number, match_id, players, outcome, totals))
            self._points.add(players, deals, points)
        return counted.fixtures


def fresh_id() -> str:
    """For a ladder or a match, in the form that a server gives."""
    return new_id(time.time_ns() // 1_000_000)
