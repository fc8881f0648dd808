"""Runs a competition: checks its bots, counts the results that are kept, and plays the missing matches."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from scopa.cli.competition.checking import Verdict, check_bots, make_sandbox, verdict_lines
from scopa.cli.competition.definition import Competition
from scopa.cli.competition.store import Store, open_store
from scopa.cli.competition.versions import pair_seed, terms_version
from scopa.cli.errors import CommandError
from scopa.cli.ladder import outputs, screen
from scopa.cli.ladder.outputs import Outputs
from scopa.cli.ladder.private import Interrupted, Pairing, play
from scopa.cli.ladder.private_run import terms_of
from scopa.cli.ladder.runner import exit_code
from scopa.cli.ladder.scoreboard import Scoreboard
from scopa.cli.referee.played import Played
from scopa.client.ladders import LadderResult
from scopa.engine import Record
from scopa.server.ladders import budget
from scopa.server.ladders.results import ratings_of

_LOG_LINES = 6
_MANY_MATCHES = 10_000


def run_competition(competition: Competition, wanted: Outputs) -> int:
    """Gives the exit code."""
    assert competition.results
    sandbox = make_sandbox(competition, wanted.paths)

    def on_wait() -> None:
        screen.note(f"Waiting for another run that is using {competition.results}...")

    with open_store(competition.results, terms_version(competition), on_wait) as store:
        try:
            verdicts = check_bots(competition, competition.entries, store, sandbox, wanted.paths)
        except Interrupted as interruption:
            return interruption.exit_code
        for line in verdict_lines(verdicts, store, _LOG_LINES):
            screen.note(line)
        if any(verdict.problem for verdict in verdicts):
            screen.note(f"What the builds and bots printed is in {competition.results / 'logs'}.")

        run = _Run(competition, verdicts, store)
        try:
            run.play_missing(wanted)
        except Interrupted as interruption:
            run.write(wanted)
            screen.note("The results are kept. To go on, run the same command again.")
            return interruption.exit_code
        return run.write(wanted)


class _Run:
    def __init__(self, competition: Competition, verdicts: Sequence[Verdict], store: Store) -> None:
        self._competition, self._verdicts, self._store = competition, verdicts, store
        self._versions = {each.name: each.version for each in verdicts}
        plan, names = competition.plan, list(self._versions)
        self._pairings = (
            [(names[0], each) for each in names[1:]] if plan.gauntlet else budget.in_rounds(names)
        )
        self._board = Scoreboard(terms_of(plan._replace(pairs=0)), names)
        # On fresh decks a match counts alone. It is kept only with its other leg, so that sides stay even.
        self._first_legs: dict[frozenset[str], list[Played]] = {}
        self._expected = 0  # matches, once the missing ones are played
        self._count_kept()
        for each in verdicts:
            if not each.entrant:
                self._board.withdraw(each.name, each.problem)

    def play_missing(self, wanted: Outputs) -> None:
        plan, board, missing = self._competition.plan, self._board, self._count_missing()
        to_play = f"up to {missing:,}" if plan.sprt and missing else f"{missing:,}"
        screen.note(f"Matches kept from earlier runs: {board.ladder.settled:,}. To play now: {to_play}.")
        if missing >= _MANY_MATCHES and not (self._competition.budget or plan.sprt):
            screen.note("For fewer, give --pairs or --budget.")
        entrants = [each.entrant for each in self._verdicts if each.entrant]
        if wanted.logs:
            entrants = [each._replace(log=wanted.log_of(each.name)) for each in entrants]
        while missing:  # more than once only if a withdrawal has turned some of a budget into walkovers
            self._expected = board.ladder.settled + missing
            play(board, entrants, pairings=self._with_seeds(), expected=self._expected, on_sample=self._keep)
            missing = self._count_missing()

    def write(self, wanted: Outputs) -> int:
        """Gives the exit code."""
        plan = self._competition.plan

        def record_of(result: LadderResult) -> Record | None:
            waiting = (
                each for (each,) in self._first_legs.values() if each.result.match_id == result.match_id
            )
            played = self._store.match(result.match_id) or next(waiting, None)
            return played and played.record(plan.rules)

        report = self._board.report(plan.seed, record_of)
        ladder = report.ladder._replace(matches_planned=self._expected)
        report = report._replace(ladder=ladder, budget=self._competition.budget)
        outputs.write(wanted, report)
        if not (report.results or any(map(self._can_play, self._pairings))):
            raise CommandError("no match can be played: too few bots are ready")
        return exit_code(report.ladder)

    def _count_kept(self) -> None:
        versions = {frozenset(self._versions[name] for name in pairing) for pairing in self._pairings}
        counted = 0
        for sample in self._store.samples(versions):
            self._board.add_earlier(sample)
            counted += 1
        if counted < self._store.count_samples():
            screen.note(
                "Some kept results do not count: they are of other bots, versions, rules, clocks or limits."
            )

    def _count_missing(self) -> int:
        """Without ratings a budget chooses other pairings, but about as many."""
        return 0 if self._board.ladder.end else 2 * sum(1 for _ in self._schedule(rated=False))

    def _pairs_played(self) -> Counter[budget.Pairing]:
        tallies = self._board.tallies.items()
        return Counter({pairing: (tally.wins + tally.losses + 1) // 2 for pairing, tally in tallies})

    def _can_play(self, players: Iterable[str]) -> bool:
        return not any(self._board.ladder.entrants[name].withdrawal for name in players)

    def _schedule(self, rated: bool) -> Iterator[budget.Pairing]:
        board, matches, played = self._board, self._competition.budget, self._pairs_played()
        if matches is None:
            missing = budget.missing_pairs(self._pairings, played, self._competition.plan.pairs)
            return filter(self._can_play, missing)
        ratings = (lambda: ratings_of(board.ladder, board.tallies)) if rated else dict
        return budget.spend(self._pairings, played, matches // 2, ratings, self._can_play)

    def _with_seeds(self) -> Iterator[Pairing]:
        seed, numbers = self._competition.plan.seed, self._pairs_played()
        for pairing in self._schedule(rated=True):
            numbers[pairing] += 1
            yield pairing if seed is None else (*pairing, pair_seed(seed, *pairing, numbers[pairing]))

    def _keep(self, sample: list[Played]) -> None:
        players = frozenset(sample[0].players)
        if first_leg := self._first_legs.pop(players, None):
            self._add([first_leg, sample])
        elif len(sample) == 1:
            self._first_legs[players] = sample
        else:
            self._add([sample])
        for players in list(self._first_legs):
            if self._board.ladder.end or not self._can_play(players):  # no other leg will follow
                self._add([self._first_legs.pop(players)])
        self._keep_withdrawals()

    def _keep_withdrawals(self) -> None:
        """A bot stays withdrawn until it changes."""
        for each in self._verdicts:
            reason = self._board.ladder.entrants[each.name].withdrawal
            if reason and each.entrant and not self._store.withdrawal(each.version):
                self._store.withdraw(each.version, reason)

    def _add(self, samples: list[list[Played]]) -> None:
        first, second = (self._versions[name] for name in samples[0][0].players)
        self._store.add_samples(first, second, samples)
