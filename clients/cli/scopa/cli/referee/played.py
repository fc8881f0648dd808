"""A match to play, and what is kept of it afterwards."""

from __future__ import annotations

import json
from functools import lru_cache, reduce
from typing import NamedTuple

from scopa.engine import Match, Move, Record, Rules, Termination
from scopa.server.ladders.results import result_of
from scopa.server.ladders.state import Result, Thinking

_parse_move = lru_cache(maxsize=1 << 14)(Move.parse)


class Job(NamedTuple):
    """A match that a worker is to play."""

    number: int  # of the fixture
    match_id: str
    players: list[str]  # by side
    seed: bytes


class Played(NamedTuple):
    """A finished match."""

    number: int  # of the fixture
    players: list[str]  # by side
    seed: bytes
    moves: str  # in record notation, separated by spaces
    result: Result
    thinking: tuple[Thinking, ...]  # by side

    @staticmethod
    def of(job: Job, match: Match, moves: str, thinking: tuple[Thinking, ...]) -> Played:
        return Played(job.number, job.players, job.seed, moves, result_of(job.match_id, match), thinking)

    @property
    def player_at_fault(self) -> str | None:
        """Who crashed or ran out of time, if that ended the match."""
        if self.result.seat is None or self.result.termination not in (Termination.CRASH, Termination.TIME):
            return None
        return self.players[self.result.seat % 2]

    def record(self, rules: Rules) -> Record:
        match, result = replay(rules, self.seed, self.moves), self.result
        if result.seat is not None:
            match = match.forfeit(result.seat, Termination(result.termination), result.detail)
        return Record.of(match, self.players * (rules.seats // 2), result.match_id)

    def to_json(self) -> str:
        """One line of ASCII. Competitions keep it for good, so a new field must go last and be optional."""
        return json.dumps([self.number, self.players, self.seed.hex(), *self[3:]], separators=(",", ":"))

    @staticmethod
    def from_json(text: str | bytes) -> Played:
        number, players, seed, moves, fields, thinking = json.loads(text)
        result = Result(*fields)
        result = result._replace(totals=tuple(result.totals), points=tuple(result.points))
        times = tuple(Thinking(*each) for each in thinking)
        return Played(number, players, bytes.fromhex(seed), moves, result, times)


def replay(rules: Rules, seed: bytes, moves: str) -> Match:
    return reduce(Match.play, map(_parse_move, moves.split()), Match.start(rules, seed))
