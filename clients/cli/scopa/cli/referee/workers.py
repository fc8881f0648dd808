"""The parent's side of a worker: starts it, gives it matches, and finds whose fault it is if it fails."""

from __future__ import annotations

import contextlib
import os
import selectors
import socket
import subprocess
import sys
import tempfile
import time
from collections import deque
from collections.abc import Sequence
from multiprocessing.connection import Connection
from typing import NamedTuple

from scopa.bot import process_tree
from scopa.bot.exits import describe_exit
from scopa.bot.stdio import BotFault, FaultKind
from scopa.cli.errors import CommandError
from scopa.cli.referee import shared_state
from scopa.cli.referee.entrants import Setup
from scopa.cli.referee.match import forfeit
from scopa.cli.referee.played import Job, Played, replay
from scopa.cli.referee.shared_state import DEADLINE, LOADING, SharedState

_MOST_FAILURES = 3  # of a worker in a row, while no bot had control
_TIME_TO_EXIT = 2.0  # seconds for idle workers to stop their bots


class _Process(NamedTuple):
    popen: subprocess.Popen[bytes]
    connection: Connection
    state: SharedState


class Returned(NamedTuple):
    finished: list[Played]
    unplayed: list[Job]  # through no fault of their bots


class Worker:
    """Its process starts with its first job, and again after a failure. `selector` says when to receive."""

    def __init__(self, setup: Setup, selector: selectors.BaseSelector) -> None:
        self._setup, self._selector = setup, selector
        self._process: _Process | None = None
        self._failures = 0
        self.jobs: deque[Job] = deque()  # the one that it is playing, and those that it plays next

    def assign(self, jobs: list[Job]) -> None:
        self._process = self._process or self._start()
        self.jobs += jobs
        with contextlib.suppress(ConnectionError):  # `receive` will find that it has ended
            self._process.connection.send(jobs)

    def receive(self) -> Returned:
        """The next finished match or, if the process has ended, all that it was given."""
        assert self._process
        try:
            return Returned([self._take(self._process.connection.recv())], [])
        except (EOFError, OSError):
            return self._after_failure(timed_out=False)

    def is_overdue(self) -> bool:
        """Whether a bot inside the worker has used up its time."""
        return self._process is not None and 0 < self._process.state.numbers[DEADLINE] <= time.monotonic()

    def time_out(self) -> Returned:
        """Stop an overdue worker."""
        return self._after_failure(timed_out=True)

    def abandon(self) -> Returned:
        """Stop it in the middle of a match that is no longer needed."""
        finished, _ = self._stop()
        return Returned(finished, self._unplayed())

    @staticmethod
    def stop_all(workers: Sequence[Worker]) -> None:
        """An idle worker gets a moment to end by itself, so that its bots can save what they have learned."""
        running = {worker: worker._process for worker in workers if worker._process}
        for process in running.values():
            with contextlib.suppress(ConnectionError):
                process.connection.send([])
        deadline = time.monotonic() + _TIME_TO_EXIT
        for worker, process in running.items():
            if not worker.jobs:
                process.connection.poll(deadline - time.monotonic())  # it is readable once it has ended
            worker._stop()

    def _start(self) -> _Process:
        ours, theirs = socket.socketpair()
        with theirs, tempfile.TemporaryFile() as memory:
            memory.truncate(shared_state.SIZE)
            popen = subprocess.Popen(
                [*process_tree.wrapper(), sys.executable, "-P", "-u", "-m", "scopa.cli.referee.worker"],
                stdin=subprocess.PIPE,
                stdout=theirs.fileno(),
                stderr=subprocess.DEVNULL,
                env={name: value for name, value in os.environ.items() if not name.startswith("SCOPA_")},
                start_new_session=True,  # Ctrl-C reaches only us, and we stop the worker when we are ready
            )
            socket.send_fds(ours, [b"\0"], [memory.fileno()])
            process = _Process(popen, Connection(ours.detach()), SharedState(memory.fileno()))
        process.connection.send(self._setup)
        self._selector.register(process.connection, selectors.EVENT_READ, self)
        return process

    def _take(self, answer: Played | str) -> Played:
        if isinstance(answer, str):
            raise CommandError(answer)
        self.jobs.popleft()
        self._failures = 0
        return answer

    def _unplayed(self) -> list[Job]:
        jobs, self.jobs = list(self.jobs), deque()
        return jobs

    def _stop(self) -> tuple[list[Played], int]:
        """End the process and its descendants. Gives the matches that it had sent, and its exit code."""
        assert self._process and self._process.popen.stdin
        (popen, connection, _), stdin, self._process = self._process, self._process.popen.stdin, None
        self._selector.unregister(connection)
        stdin.close()
        code, finished = popen.wait(), []
        with connection, contextlib.suppress(EOFError, OSError):
            while connection.poll() and isinstance(answer := connection.recv(), Played):
                finished.append(self._take(answer))
        return finished, code

    def _after_failure(self, timed_out: bool) -> Returned:
        assert self._process
        state, noticed = self._process.state, time.monotonic()
        finished, code = self._stop()
        deadline, loading = state.numbers[DEADLINE], state.numbers[LOADING]
        if not deadline or (timed_out and deadline > noticed):  # no bot had control, or it moved just in time
            self._failures += 1
            if self._failures >= _MOST_FAILURES:
                raise CommandError(f"a worker process keeps failing: it {describe_exit(code)}")
            return Returned(finished, self._unplayed())
        if timed_out:
            reason = f"it did not load within {self._setup.patience:g} s" if loading else ""
            fault = BotFault(FaultKind.TIMEOUT, reason)
        else:
            fault = BotFault(FaultKind.CRASH, f"its process {describe_exit(code)}")
        job = self.jobs[0]
        match = forfeit(job, replay(self._setup.rules, job.seed, state.moves()), fault)
        finished.append(self._take(Played.of(job, match, state.moves(), state.thinking())))
        return Returned(finished, self._unplayed())
