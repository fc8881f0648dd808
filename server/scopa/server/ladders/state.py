"""What is kept of a ladder between two steps: one document, whose size does not grow with its matches.

Times are in seconds, and moments are in service time.
"""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from scopa.engine import Rules
from scopa.server.ladders.ratings import Tally
from scopa.server.ladders.sprt import Sprt
from scopa.server.store.rows import TimeControl

SILENCE = 5.0  # seconds after which an entrant counts as not connected, and a supervisor as gone
_to_json = json.JSONEncoder(default=vars, check_circular=False, separators=(",", ":")).encode


class Format(StrEnum):
    ROUND_ROBIN = "round_robin"
    GAUNTLET = "gauntlet"
    STANDING = "standing"


class Status(StrEnum):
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
    patience: float = 0  # seconds
    supervised: bool = False


class Thinking(NamedTuple):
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
    house: bool = False
    withdrawal: str = ""
    seen: float | None = None  # when a replica last had their Play stream
    unseen_until: float = 0  # a stream before this belongs to a process that is being replaced
    window: int = 1  # how many matches they may have at once
    faults: int = 0
    streak: int = 0  # faults since the last match that was played out
    strikes: int = 0  # raised by faults, and worn down by matches without one
    matches: int = 0
    wins: int = 0
    forfeits: int = 0
    walkovers: int = 0
    last_forfeit: str = ""
    deals: int = 0
    points: dict[str, int] = field(default_factory=dict)  # by category
    thinking: Thinking = field(default_factory=Thinking)
    thinking_alone: Thinking = field(default_factory=Thinking)

    def is_connected(self, now: float) -> bool:
        return self.seen is not None and now - self.seen < SILENCE


class Result(NamedTuple):
    """How a game ended. One without a match is a walkover, which nobody wins if both had withdrawn."""

    winner: int | None  # a side
    match_id: str = ""
    termination: str = ""
    seat: int | None = None
    detail: str = ""
    totals: tuple[int, ...] = ()
    deals: int = 0
    points: tuple[dict[str, int], ...] = ({}, {})  # by side and category


class Ruling(NamedTuple):
    """How a match in play is to be ended: against a side, or with None aborted."""

    side: int | None
    detail: str


@dataclass
class Game:
    """A place in the schedule. It can take several matches to fill: an aborted one is played again.

    It is stored by the order of its fields, so a new one goes last and has a default.
    """

    number: int  # from 1
    players: list[str]  # by side
    playing: bool = False
    match_id: str = ""  # while playing
    ruling: Ruling | None = None
    result: Result | None = None
    in_doubt: bool = False  # a clock ran out, and it is not yet known whether that counts
    faults: list[int] = field(default_factory=list)  # by side, when the match started
    crowded: list[str] = field(default_factory=list)  # who had another match at the same time
    alone: list[str] = field(default_factory=list)  # who must not, this time
    sealed: list[str] = field(default_factory=list)  # its matches, which give away the other leg's cards

    @property
    def is_waiting(self) -> bool:
        return not self.playing and self.result is None


@dataclass
class Ladder:
    id: str
    creator: str
    terms: Terms
    entrants: dict[str, Entrant]  # by player, in the order of entry
    since: float = 0  # when it last began to run
    end: Status | None = None
    run: int = 0
    heard: float | None = None  # from the supervisor
    games: list[Game] = field(default_factory=list)  # drawn from the schedule, and not yet counted
    drawn: int = 0
    settled: int = 0
    slots: int = 0  # matches created
    evidence: Tally = field(default_factory=Tally)  # for the SPRT

    def status(self, now: float) -> Status:
        unattended = self.terms.supervised and (self.heard is None or now - self.heard >= SILENCE)
        return self.end or (Status.PAUSED if unattended else Status.RUNNING)

    def dump(self) -> str:
        rules = self.terms.rules
        terms = {**self.terms._asdict(), "rules": {"preset": rules.preset, **rules.overrides}}
        games = [[*vars(game).values()] for game in self.games]  # most of the document, so without names
        return _to_json({**vars(self), "terms": terms, "games": games})

    @staticmethod
    def load(text: str) -> Ladder:
        fields = json.loads(text)
        ladder, terms = Ladder(**fields), Terms(**fields["terms"])
        ladder.terms = terms._replace(
            format=Format(terms.format),
            rules=Rules.of(**fields["terms"]["rules"]),
            clock=terms.clock and TimeControl(*terms.clock),
            sprt=terms.sprt and Sprt(*terms.sprt),
        )
        ladder.end = ladder.end and Status(ladder.end)
        ladder.evidence = Tally(*ladder.evidence)
        ladder.entrants = {player: Entrant(**entrant) for player, entrant in fields["entrants"].items()}
        for entrant in ladder.entrants.values():
            entrant.thinking = Thinking(*entrant.thinking)
            entrant.thinking_alone = Thinking(*entrant.thinking_alone)
        ladder.games = [Game(*game) for game in fields["games"]]
        for game in ladder.games:
            game.ruling = game.ruling and Ruling(*game.ruling)
            game.result = game.result and Result(*game.result)
        return ladder
