"""What is stored of a match beside its log: what was fixed at its creation, and a summary for lists."""

from collections.abc import Container
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from scopa.engine import Outcome, Rules
from scopa.server.time_control import TimeControl as TimeControl

Labels = tuple[tuple[str, str], ...]  # keys and values, sorted


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class Spec:
    """All that is fixed when a match is created."""

    id: str
    created_ms: int
    rules: Rules
    seed: bytes
    reserved: tuple[str, ...]  # by seat: the player that it is kept for, or "" if anyone may take it
    time_control: TimeControl | None
    wait_timeout_ms: int
    idle_timeout_ms: int
    private: bool = False
    unlisted: bool = False
    lasting: bool = False  # its players keep their seats while away, and confirm the start: see State
    rematch_of: str = ""
    seed_chosen: bool = False
    illegal_move_forfeits: bool = False
    queue: str | None = None  # the database allows one waiting match in each queue
    ladder_id: str | None = None
    ladder_slot: int | None = None  # numbers the matches of a ladder; the database refuses a duplicate
    labels: Labels = ()
    # The seed and the record stay secret after the end, because another match uses the same decks.
    # This is the only field that changes later.
    withheld: bool = False


class Status(IntEnum):
    """The numbers are stored, and are also those of MatchStatus in match.proto."""

    WAITING = 1
    PLAYING = 2
    FINISHED = 3


class Summary(NamedTuple):
    """What a list shows of a match. It is written in the same transaction as the entry that changes it."""

    players: tuple[str, ...]  # by seat; "" while the seat is open
    joined: tuple[bool, ...]
    outcome: Outcome | None
    totals: tuple[int, ...]  # of a finished match

    @property
    def status(self) -> Status:
        return Status.FINISHED if self.outcome else Status.PLAYING if all(self.joined) else Status.WAITING


class MatchRow(NamedTuple):
    """The columns of the `matches` table that change as the log grows."""

    id: str
    summary: Summary
    check_at: int | None  # when to look for a time-out next; None once the match is over
    # Players who count as joined for their limits, even while they are invited again to confirm a start.
    joined_earlier: Container[str] = ()
