"""Keeps the workers of a private ladder busy, and counts their results in the order of the schedule."""

import itertools
import selectors
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence

from scopa.cli.ladder import screen
from scopa.cli.ladder.journal import Journal
from scopa.cli.ladder.scoreboard import Scoreboard
from scopa.cli.referee.cores import cores_for
from scopa.cli.referee.entrants import Entrant, Setup
from scopa.cli.referee.played import Job, Played
from scopa.cli.referee.workers import Returned, Worker
from scopa.engine import Termination
from scopa.server.ladders import schedule
from scopa.server.ladders.state import Fixture

_TICK = 0.1  # seconds between checks of the clocks, and of whether the user has interrupted
_SLOW_MATCH = 1.0  # seconds
_MOVE_SECONDS = 8e-6  # about what a worker spends on a move, apart from the bot's time
# Waking up for each quick match would cost a sixth as much as playing it. So a worker is given as many
# matches as it plays in this many seconds, and their results are collected together.
_QUEUE_SECONDS, _LONGEST_QUEUE = 0.06, 64


class Dispatcher:
    def __init__(
        self,
        board: Scoreboard,
        entrants: Sequence[Entrant],
        jobs: Iterator[Job],
        on_sample: Callable[[list[Played]], None],
        journal: Journal | None,
        quiet: bool,
    ) -> None:
        self._board, self._jobs, self._on_sample, self._journal = board, jobs, on_sample, journal
        self._note = (lambda text: None) if quiet else screen.note
        self._open: deque[Job] = deque()  # taken from the schedule, and not yet given to the scoreboard
        self._retries: deque[Job] = deque()
        self._finished: dict[int, Played] = {}  # by number, until it is counted
        self._to_announce: set[int] = set()  # the matches of this run that ended in a fault
        self._selector = selectors.DefaultSelector()
        self._match_seconds = _QUEUE_SECONDS  # a moving average

        terms = board.ladder.terms
        clock = (terms.clock.reserve_ms / 1000, terms.clock.increment_ms / 1000) if terms.clock else None
        self._setup = Setup(terms.rules, clock, terms.patience, {each.name: each for each in entrants})
        self._untrusted = any(entrant.sandbox for entrant in entrants)
        self._workers = [self._new_worker(core) for core in cores_for(entrants, terms.concurrency)]

    def step(self) -> bool:
        """Count what can be counted, give the workers matches, and wait for results. False at the end."""
        self._count_in_order()
        if self._board.ladder.end:
            return False
        self._fill_queues()
        if self._open and self._is_settled(self._open[0]):
            return True
        if not self._open:
            return False
        shortest_queue = min(len(worker.jobs) for worker in self._workers)
        time.sleep(min(self._match_seconds * (shortest_queue // 2), _QUEUE_SECONDS / 2))
        timeout = _TICK
        while ready := self._selector.select(timeout):
            timeout = 0
            for key, _ in ready:
                self._collect(key.data.receive())
        for worker in self._workers:
            if worker.jobs and self._is_settled(worker.jobs[0]):  # it has become a walkover
                self._collect(worker.abandon())
            elif worker.is_overdue():
                self._collect(worker.time_out())
        return True

    def count_out_of_order(self) -> None:
        """Count the finished matches, though earlier ones are unfinished."""
        while self._open and not self._board.ladder.end:
            self._count(self._open.popleft())

    def close(self) -> None:
        Worker.stop_all(self._workers)
        self._selector.close()

    def _new_worker(self, core: int | None) -> Worker:
        return Worker(self._setup._replace(core=core), self._selector)

    def _fill_queues(self) -> None:
        longest = min(_LONGEST_QUEUE, schedule.MAX_OPEN_FIXTURES // (2 * len(self._workers)))
        length = max(1, min(int(_QUEUE_SECONDS / self._match_seconds), longest))
        for worker in self._workers:
            if jobs := list(itertools.islice(self._waiting_jobs(), max(0, length - len(worker.jobs)))):
                worker.assign(jobs)

    def _waiting_jobs(self) -> Iterator[Job]:
        while self._retries:
            if not self._is_settled(job := self._retries.popleft()):
                yield job
        while len(self._open) < schedule.MAX_OPEN_FIXTURES and (new := next(self._jobs, None)):
            self._open.append(new)
            if self._journal and (played := self._journal.get(new.number)):
                self._finished[new.number] = played
            if not self._is_settled(new):
                yield new

    def _is_settled(self, job: Job) -> bool:
        entrants = self._board.ladder.entrants
        first, second = job.players
        return job.number in self._finished or bool(entrants[first].withdrawal or entrants[second].withdrawal)

    def _collect(self, returned: Returned) -> None:
        if returned.unplayed:
            self._retries = deque(sorted([*self._retries, *returned.unplayed]))
        for played in returned.finished:
            if self._journal:
                self._journal.add(played)
            if self._open and played.number >= self._open[0].number:  # or else it has become a walkover
                self._finished[played.number] = played
            if played.player_at_fault:
                self._to_announce.add(played.number)
                self._match_seconds = max(self._match_seconds, _QUEUE_SECONDS)  # more may follow
            moves, seconds, _ = played.thinking[0].plus(played.thinking[1])
            self._match_seconds += (seconds + (1 + moves) * _MOVE_SECONDS - self._match_seconds) / 8
            if seconds > _SLOW_MATCH:
                self._add_worker_if_allowed()

    def _add_worker_if_allowed(self) -> None:
        """More workers than cores help bots that mostly wait. They are added while no clock is at risk."""
        entrants = self._board.ladder.entrants.values()
        allowed = min((each.max_matches for each in entrants if not each.withdrawal), default=0)
        if len(self._workers) < allowed and not self._untrusted:
            self._workers.append(self._new_worker(None))

    def _count_in_order(self) -> None:
        while self._open and not self._board.ladder.end and self._is_settled(self._open[0]):
            self._count(self._open.popleft())

    def _count(self, job: Job) -> None:
        fixture, played = Fixture(job.number, job.players), self._finished.get(job.number)
        counted = self._board.add(fixture, played)
        if not played or fixture.result is not played.result:  # it is unfinished, or a walkover
            self._finished.pop(job.number, None)
        elif job.number in self._to_announce and (name := played.player_at_fault):
            crashed = played.result.termination == Termination.CRASH
            sequel = "it is withdrawn" if self._board.ladder.entrants[name].withdrawal else "restarting it"
            self._note(f"{name}: {played.result.detail if crashed else 'its clock ran out'}; {sequel}")
        if counted:
            self._on_sample([self._finished.pop(each.number) for each in counted])
