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


class Worker:
    """Its process starts with its first job, and again after a failure. `selector` says when to receive."""

    def __init__(self, setup: Setup, selector: selectors.BaseSelector) -> None:
        self._setup, self._selector = setup, selector
        self._process: _Process | None = None
        self._failures = 0
        self.job: Job | None = None

    def assign(self, job: Job) -> None:
        self._process = self._process or self._start()
        self.job = job
        with contextlib.suppress(ConnectionError):  # `receive` will find that it has ended
            self._process.connection.send(job)

    def receive(self) -> Played | None:
        """The finished match, or None if it has to be played again through no bot's fault."""
        assert self._process
        try:
            answer: Played | str = self._process.connection.recv()
        except (EOFError, OSError):
            return self._after_failure(timed_out=False)
        if isinstance(answer, str):
            raise CommandError(answer)
        self.job, self._failures = None, 0
        return answer

    def is_overdue(self) -> bool:
        """Whether a bot inside the worker has used up its time."""
        return self._process is not None and 0 < self._process.state.numbers[DEADLINE] <= time.monotonic()

    def time_out(self) -> Played | None:
        """Stop an overdue worker. Gives the same as `receive`."""
        return self._after_failure(timed_out=True)

    def abandon(self) -> None:
        """Stop it in the middle of a match that is no longer needed."""
        assert self._process
        self.job = None
        self._stop(self._process)

    @staticmethod
    def stop_all(workers: Sequence[Worker]) -> None:
        """An idle worker gets a moment to end by itself, so that its bots can save what they have learned."""
        running = {worker: worker._process for worker in workers if worker._process}
        for process in running.values():
            with contextlib.suppress(ConnectionError):
                process.connection.send(None)
        deadline = time.monotonic() + _TIME_TO_EXIT
        for worker, process in running.items():
            worker._stop(process, 0 if worker.job else deadline - time.monotonic())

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

    def _stop(self, process: _Process, patience: float = 0) -> int:
        """Ends the process and its descendants, and gives its exit code."""
        popen, connection, _ = process
        self._process = None
        self._selector.unregister(connection)
        assert popen.stdin
        with connection, popen.stdin:
            connection.poll(patience)  # it becomes readable when the process has ended
        return popen.wait()

    def _after_failure(self, timed_out: bool) -> Played | None:
        assert self._process
        job, state, noticed = self.job, self._process.state, time.monotonic()
        self.job, ending = None, describe_exit(self._stop(self._process))
        deadline, loading = state.numbers[DEADLINE], state.numbers[LOADING]
        if not (job and deadline) or (timed_out and deadline > noticed):  # the move came just in time
            self._failures += 1
            if self._failures >= _MOST_FAILURES:
                raise CommandError(f"a worker process keeps failing: it {ending}")
            return None
        self._failures = 0
        if not timed_out:
            fault = BotFault(FaultKind.CRASH, f"its process {ending}")
        else:
            reason = f"it did not load within {self._setup.patience:g} s" if loading else ""
            fault = BotFault(FaultKind.TIMEOUT, reason)
        match = forfeit(job, replay(self._setup.rules, job.seed, state.moves()), fault)
        return Played.of(job, match, state.moves(), state.thinking())


def usable_cores() -> list[int]:
    if sys.platform == "linux":
        return sorted(os.sched_getaffinity(0))
    return list(range(os.cpu_count() or 1))
