"""The state of a ladder. Its size does not grow with the number of matches played.

Durations are in seconds, and points in time are seconds of service time.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from scopa.engine import Rules
from scopa.server.ladders.ratings import Rating, Tally
from scopa.server.ladders.sprt import Sprt
from scopa.server.time_control import TimeControl

ABSENT_AFTER = 5.0  # seconds without a sign of an entrant or a supervisor, after which they count as gone


class Format(StrEnum):
    """The values are stored."""

    ROUND_ROBIN = "round_robin"
    GAUNTLET = "gauntlet"
    PERMANENT = "standing"


class Status(StrEnum):
    """The values are stored."""

    RUNNING = "running"
    PAUSED = "paused"
    FINISHED = "finished"
    STOPPED = "stopped"


class Terms(NamedTuple):
    """What a ladder was created with."""

    format: Format
    rules: Rules
    clock: TimeControl | None
    pairs: int = 0
    seed: str = ""  # hexadecimal
    seed_chosen: bool = False
    concurrency: int = 0
    sprt: Sprt | None = None
    patience: float = 0  # how long to wait for an entrant who is not connected
    supervised: bool = False
    fresh_decks: bool = False  # two single matches, each on its own seed, take the place of each pair
    listed: bool = False  # among the public ladders

    @property
    def has_pairs(self) -> bool:
        return not self.fresh_decks and self.format is not Format.PERMANENT


class Thinking(NamedTuple):
    """How long moves took."""

    moves: int = 0
    seconds: float = 0
    longest: float = 0

    def plus(self, other: Thinking) -> Thinking:
        return Thinking(
            self.moves + other.moves, self.seconds + other.seconds, max(self.longest, other.longest)
        )


@dataclass
class Entrant:
    joined: bool = False
    house: bool = False  # a house bot in a permanent ladder
    withdrawal: str = ""  # why they are out of the ladder; empty while they are in it
    last_seen: float | None = None  # when a replica last had their Play stream
    ignore_streams_until: float = 0  # an earlier stream belongs to a process that is being replaced
    max_matches: int = 1  # how many matches they may play at once
    faults: int = 0
    faults_in_a_row: int = 0  # since the last match that was played to its end
    penalty: int = 0  # faults raise it, and matches without one lower it
    matches: int = 0  # without walkovers, as are wins
    wins: int = 0
    forfeits: int = 0
    walkovers: int = 0  # matches that were not played because this entrant had withdrawn
    last_forfeit: str = ""
    deals: int = 0
    points: dict[str, int] = field(default_factory=dict)  # by category
    thinking: Thinking = field(default_factory=Thinking)
    thinking_alone: Thinking = field(default_factory=Thinking)  # while they had no other match

    @property
    def has_played(self) -> bool:
        """Whether they have ever played a card."""
        return self.thinking.moves > 0

    def is_connected(self, now: float) -> bool:
        return self.last_seen is not None and now - self.last_seen < ABSENT_AFTER


class Result(NamedTuple):
    """How a fixture ended. One without a match is a walkover: its `winner` is the side that remained."""

    winner: int | None  # a side
    match_id: str = ""
    termination: str = ""
    seat: int | None = None
    detail: str = ""
    totals: tuple[int, ...] = ()
    deals: int = 0
    points: tuple[dict[str, int], ...] = ({}, {})  # by side and category


class NumberedResult(NamedTuple):
    number: int  # of the fixture
    players: list[str]  # by side
    result: Result


class Ruling(NamedTuple):
    """A decision to end a match that is in play: `side` forfeits or, with None, the match is aborted."""

    side: int | None
    detail: str


@dataclass
class Fixture:
    """A place in the schedule. It can take several matches, because an aborted one is played again."""

    number: int  # from 1
    players: list[str]  # by side
    playing: bool = False
    match_id: str = ""  # while playing
    ruling: Ruling | None = None
    result: Result | None = None
    time_out_undecided: bool = False  # a clock ran out, and it is not yet known whether that counts
    faults: list[int] = field(default_factory=list)  # by side: Entrant.faults when the match started
    had_other_matches: list[str] = field(default_factory=list)  # players who were in another match meanwhile
    must_play_alone: list[str] = field(default_factory=list)  # players limited to this match in a replay
    withheld: list[str] = field(default_factory=list)  # its matches, kept secret until both legs end

    @property
    def is_waiting(self) -> bool:
        return not self.playing and self.result is None


@dataclass
class Ladder:
    id: str
    creator: str
    terms: Terms
    entrants: dict[str, Entrant]  # by player, in the order of entry
    running_since: float = 0  # when it started, or last resumed
    end: Status | None = None
    run: int = 0
    supervised_at: float | None = None  # the supervisor's last call
    fixtures: list[Fixture] = field(default_factory=list)  # scheduled, and not yet counted
    scheduled: int = 0  # fixtures so far
    settled: int = 0  # fixtures counted
    matches_created: int = 0
    sprt_tally: Tally = field(default_factory=Tally)

    def status(self, now: float) -> Status:
        supervisor_gone = self.supervised_at is None or now - self.supervised_at >= ABSENT_AFTER
        return self.end or (Status.PAUSED if self.terms.supervised and supervisor_gone else Status.RUNNING)


class Standings(NamedTuple):
    ladder: Ladder
    tallies: dict[tuple[str, str], Tally]
    ratings: dict[str, Rating]  # best first
    now: float
