"""The state and the events of a match, as a pure function of its log."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple, TypeVar

from scopa.engine import (
    Event,
    Match,
    MatchEnded,
    Move,
    MovePlayed,
    Outcome,
    Termination,
    TurnStarted,
    View,
    events_between,
)
from scopa.server.store.matches import Standing
from scopa.server.store.rows import Command, Spec, Summary

_T = TypeVar("_T")
_MAX_CLOCK_MS = 2**32 - 1  # what a view can carry
_new = tuple.__new__  # half the cost of a named tuple's constructor
_parse_move = lru_cache(maxsize=1 << 12)(Move.parse)


class PlayerJoined(NamedTuple):
    seat: int
    player: str


class PlayerLeft(NamedTuple):
    seat: int
    player: str


class NextTurn:
    """Stands for a TurnStarted, the one event that differs by viewer. Its view comes from the state."""


_NEXT_TURN = NextTurn()
Events = Sequence[Event | PlayerJoined | PlayerLeft | NextTurn]


@dataclass(slots=True, repr=False)
class State:
    """Never changed once made. It is not frozen only because every move would pay for that."""

    spec: Spec
    players: tuple[str, ...]  # by seat; "" while it is open
    joined: tuple[bool, ...]
    game: Match | None  # None until it starts
    outcome: Outcome | None
    clocks: tuple[int, ...]  # by seat: milliseconds left at `since`
    since: int | None  # when this turn, or the wait for players, began
    sequence: int  # of the last event
    deal_sequences: tuple[int, ...]  # by deal: the sequence of its first MovePlayed
    # Those of `game`, where they take longer to find.
    turn: int = 1
    to_move: int = 0

    @staticmethod
    def initial(spec: Spec) -> State:
        seats = spec.rules.seats
        clocks = (spec.time_control.reserve_ms,) * seats if spec.time_control else ()
        return State(spec, spec.reserved, (False,) * seats, None, None, clocks, None, 0, ())

    @property
    def summary(self) -> Summary:
        totals = self.game.totals if self.game and self.outcome else ()
        return Summary(self.players, self.joined, self.outcome, totals)

    @property
    def standing(self) -> Standing:
        return Standing(self.spec, self.summary, self.check_at)

    @property
    def check_at(self) -> int | None:
        """The earliest time-out that any further play could lead to, so that moves need not move it."""
        if self.outcome or self.since is None:
            return None
        if self.game is None:
            return self.since + self.spec.wait_timeout_ms
        return self.since + min((*self.clocks, self.spec.idle_timeout_ms))

    def seat_of(self, player: str | None) -> int | None:
        """The seat whose view `player` gets: the one to move if it is theirs, or else their first."""
        players = self.players
        if players[self.to_move] == player and not self.outcome:
            return self.to_move
        return players.index(player) if player in players else None

    def view(self, seat: int | None) -> View | None:
        return self.game and self.game.view(seat)._replace(clocks=tuple(ms / 1000 for ms in self.clocks))

    def apply(self, command: Command) -> tuple[State, Events]:
        """The next state, and the events on the way. The command has been checked already."""
        at, kind, seat, data = command
        if kind == "move":
            return self._move(at, _parse_move(data))
        if kind == "open":
            return replace(self, since=at), ()
        if kind == "join":
            assert seat is not None
            state, events = self._join(at, seat, data)
        elif kind == "leave":
            assert seat is not None
            state = replace(
                self, players=_with(self.players, seat, ""), joined=_with(self.joined, seat, False)
            )
            events = [PlayerLeft(seat, self.players[seat])]
        else:
            state, events = self._end(Termination(kind), seat, data)
        return replace(state, sequence=self.sequence + len(events)), events

    def _move(self, at: int, move: Move) -> tuple[State, Events]:
        spec, before, clocks, deal_sequences = self.spec, self.game, self.clocks, self.deal_sequences
        assert before and self.since is not None
        game = before.play(move)
        was, deal, seat = before.deal, game.deal, self.to_move
        if deal.plays and deal.legal_moves:  # most moves, for which `_events` would build a view in vain
            events: Events = _new(MovePlayed, (self.turn, seat, move, deal.sweeps != was.sweeps)), _NEXT_TURN
        else:
            events = _events(before, game)
        if spec.time_control:
            left = [*clocks]
            left[seat] = min(left[seat] - (at - self.since) + spec.time_control.increment_ms, _MAX_CLOCK_MS)
            clocks = tuple(left)
        if not was.plays:
            deal_sequences += (self.sequence + 1,)
        return State(
            spec, self.players, self.joined, game, game.outcome, clocks, at,
            self.sequence + len(events), deal_sequences, self.turn + 1, deal.to_move,
        ), events  # fmt: skip

    def _join(self, at: int, seat: int, player: str) -> tuple[State, Events]:
        players = _with(self.players, seat, player)
        joined = tuple(done or name == player for name, done in zip(players, self.joined, strict=True))
        joins = [PlayerJoined(each, player) for each, name in enumerate(players) if name == player]
        if not all(joined):
            since = at if self.since is None else self.since
            return replace(self, players=players, joined=joined, since=since), joins
        game = Match.start(self.spec.rules, self.spec.seed)
        started = replace(
            self, players=players, joined=joined, game=game, since=at, to_move=game.deal.to_move
        )
        return started, [
            *joins,
            *_events(None, game),
        ]

    def _end(self, termination: Termination, seat: int | None, detail: str) -> tuple[State, Events]:
        if self.game is None:
            outcome = Outcome(termination, None, seat, detail)
            return replace(self, outcome=outcome), [MatchEnded(outcome, ())]
        game = self.game.abort(detail) if seat is None else self.game.forfeit(seat, termination, detail)
        return replace(self, game=game, outcome=game.outcome), _events(self.game, game)


def _events(before: Match | None, after: Match) -> Events:
    return [_NEXT_TURN if type(each) is TurnStarted else each for each in events_between(before, after)]


def _with(values: tuple[_T, ...], index: int, value: _T) -> tuple[_T, ...]:
    return (*values[:index], value, *values[index + 1 :])


def replay(state: State, log: Iterable[Command]) -> Iterator[tuple[State, Events]]:
    """The state and the events after each further command."""
    for command in log:
        state, events = state.apply(command)
        yield state, events
