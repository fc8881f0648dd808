"""The entries of a match's log. In each, `at` is the service time in milliseconds.

To add a kind, add it to `Entry`. mypy then points to each place that has to handle it.
"""

from typing import NamedTuple

from scopa.engine import Move, Termination


class Opened(NamedTuple):
    """The first entry of a match that is created with nobody seated. It starts the wait for players."""

    at: int


class Joined(NamedTuple):
    """A player takes a seat, and with it every other seat that is reserved for them."""

    at: int
    seat: int
    player: str


class Invited(NamedTuple):
    """An open seat is kept for a player from now on, until they join or decline."""

    at: int
    seat: int
    player: str


class Left(NamedTuple):
    """A player gives up a seat before the start, with any others of theirs, and they are open again."""

    at: int
    seat: int


class Played(NamedTuple):
    at: int
    seat: int
    move: Move
    # The part of the time since the turn began that was the server's own delay, and is not charged.
    waived_ms: int = 0
    automatic: bool = False  # the server chose it, because the turn reached its limit


class Ended(NamedTuple):
    """The match ends in any way but by score. A move that wins the match needs no further entry."""

    at: int
    termination: Termination
    seat: int | None  # the seat that resigned, forfeited or cancelled
    detail: str


Entry = Opened | Joined | Invited | Left | Played | Ended
