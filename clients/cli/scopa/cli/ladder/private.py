"""Plays a ladder without a server, until its schedule ends or the user interrupts it."""

import contextlib
import signal
import time
from collections.abc import Callable, Iterable, Iterator, Sequence

from scopa.cli.ladder import screen
from scopa.cli.ladder.dispatcher import Dispatcher
from scopa.cli.ladder.journal import Journal
from scopa.cli.ladder.scoreboard import Scoreboard, fresh_id
from scopa.cli.referee.entrants import Entrant
from scopa.cli.referee.played import Job, Played
from scopa.client.ladders import LadderStatus
from scopa.server.ladders import schedule

Pairing = tuple[str, str] | tuple[str, str, bytes]  # two matches, and optionally the source of their decks

_REDRAW_SECONDS = 0.2


class Interrupted(Exception):
    """Ctrl-C or SIGTERM has stopped the ladder. Its scoreboard has the matches that were finished."""

    def __init__(self, signal_number: int) -> None:
        self.exit_code = 128 + signal_number


def play(
    board: Scoreboard,
    entrants: Sequence[Entrant],
    *,
    pairings: Iterable[Pairing] | None = None,
    expected: int | None = None,
    on_sample: Callable[[list[Played]], None] = lambda sample: None,
    journal: Journal | None = None,
    quiet: bool = False,
) -> None:
    """Play the ladder's schedule, or else `pairings`, which are read as workers become free.

    `on_sample` gets each pair or single match as it is counted. Each finished match is added to `journal`,
    and one that is there already is not played again. `expected` is the progress bar's number of matches.
    """
    jobs = _jobs(board, schedule.remaining_pairings(board.ladder) if pairings is None else pairings)
    board.status = LadderStatus.RUNNING
    with (
        _catching_signals() as signals,
        screen.progress(next(iter(board.ladder.entrants))) as show,
        contextlib.closing(Dispatcher(board, entrants, jobs, on_sample, journal, quiet)) as dispatcher,
    ):
        next_show = time.monotonic() + _REDRAW_SECONDS
        while not signals and dispatcher.step():
            if not quiet and (now := time.monotonic()) >= next_show:
                standings = board.standings()
                show(standings._replace(matches_planned=expected or standings.matches_planned))
                next_show = now + max(_REDRAW_SECONDS, 20 * (time.monotonic() - now))  # rating can be slow
        if signals:
            dispatcher.count_out_of_order()
            board.status = LadderStatus.PAUSED
            raise Interrupted(signals[0])
    board.status = LadderStatus.FINISHED


def _jobs(board: Scoreboard, pairings: Iterable[Pairing]) -> Iterator[Job]:
    ladder = board.ladder
    for first, second, *seed in pairings:
        for leg, fixture in enumerate(schedule.next_two(ladder, first, second), 1):
            if seed:
                decks = schedule.seed_of(ladder.terms._replace(seed=seed[0].hex(), seed_chosen=True), leg)
            else:
                decks = schedule.seed_of(ladder.terms, fixture.number)
            yield Job(fixture.number, fresh_id(), fixture.players, decks)


@contextlib.contextmanager
def _catching_signals() -> Iterator[list[int]]:
    """Gives a list to which Ctrl-C and SIGTERM are added, so that they cannot interrupt a count halfway."""
    caught: list[int] = []
    with contextlib.ExitStack() as stack:
        with contextlib.suppress(ValueError):  # only the main thread can catch signals
            for number in (signal.SIGINT, signal.SIGTERM):
                previous = signal.signal(number, lambda number, _: caught.append(number))
                stack.callback(signal.signal, number, previous)
        yield caught
