"""A worker's program. It reads a Setup and then lists of Jobs, and answers each Job with a Played.

Its standard output is a socket to the parent, over which the file of its SharedState comes first. An
empty list ends it.
"""

import contextlib
import gc
import os
import socket
import traceback
from multiprocessing.connection import Connection

from scopa.bot.sandbox import SandboxError
from scopa.bot.stdio import PipedBot
from scopa.cli.referee.direct_bot import DirectBot
from scopa.cli.referee.entrants import Setup
from scopa.cli.referee.match import play_match
from scopa.cli.referee.played import Job
from scopa.cli.referee.shared_state import SharedState

_MOST_BOTS = 32  # whose processes a worker keeps between matches


class _Bots:
    """The bots that this worker has started. The one that has been idle longest makes room for another."""

    def __init__(self, setup: Setup, state: SharedState) -> None:
        self._setup, self._state = setup, state
        self._started: dict[str, list[DirectBot | PipedBot]] = {}  # for each seat of a side

    def by_seat(self, job: Job) -> list[DirectBot | PipedBot]:
        sides = [self._started.pop(name, []) or self._new_side(name) for name in job.players]
        self._started.update(zip(job.players, sides, strict=True))
        while len(self._started) > _MOST_BOTS:
            self._stop(next(iter(self._started)))
        return [bot for bots in zip(*sides, strict=True) for bot in bots]

    def close(self) -> None:
        for name in list(self._started):
            self._stop(name)

    def _new_side(self, name: str) -> list[DirectBot | PipedBot]:
        rules, _, patience, entrants, core = self._setup
        _, program, log, sandbox, strategy = entrant = entrants[name]
        seats = rules.seats // 2
        if strategy:
            return [DirectBot(entrant, self._state, patience)] * seats
        return [PipedBot(program, sandbox, core=core, log=log, start_time=patience) for _ in range(seats)]

    def _stop(self, name: str) -> None:
        for bot in self._started.pop(name):
            bot.stop()


def _serve(parent: Connection, state: SharedState) -> None:
    setup: Setup = parent.recv()
    if setup.core is not None:
        os.sched_setaffinity(0, {setup.core})
    gc.freeze()  # what is loaded by now is never freed, so garbage collection can skip it
    gc.set_threshold(20_000)  # reference counting frees the views, so frequent collection finds nothing
    with contextlib.closing(_Bots(setup, state)) as bots, contextlib.suppress(EOFError, ConnectionError):
        while jobs := parent.recv():
            for job in jobs:
                parent.send(play_match(job, setup, bots.by_seat(job), state))


def main() -> None:
    channel = socket.socket(fileno=os.dup(1))
    _, (memory,), _, _ = socket.recv_fds(channel, 1, 1)
    state = SharedState(memory)
    os.close(memory)
    os.dup2(2, 1)  # so that a strategy's print() cannot reach the socket
    parent = Connection(channel.detach())
    try:
        _serve(parent, state)
    except (SandboxError, OSError) as error:
        parent.send(f"cannot run a bot: {error}")
    except Exception:
        parent.send(f"a worker failed:\n{traceback.format_exc()}")


if __name__ == "__main__":
    main()
