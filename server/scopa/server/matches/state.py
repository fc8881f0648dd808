"""The state and the events of a match, as a pure function of its log."""

from __future__ import annotations

import struct
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import NamedTuple, TypeVar, assert_never, cast

from scopa.engine import Event, Match, MatchEnded, MovePlayed, Outcome, View
from scopa.engine.events import AutomaticMovePlayed, shared_events
from scopa.server.store.entries import Ended, Entry, Invited, Joined, Left, Opened, Played
from scopa.server.store.specs import MatchRow, Spec, Summary

_T = TypeVar("_T")
_MAX_CLOCK_MS = 2**32 - 1  # the most that fits View.clocks_ms
_CONFIRMED_FOR_MS = 60_000  # how long a join shows that its player is there, in a lasting invitation
_SEQUENCE = struct.Struct("I")
_NOBODY: Mapping[str, int] = {}  # shared, to save making a dictionary for each move
_new = tuple.__new__  # builds a named tuple in half the time of its constructor


class PlayerJoined(NamedTuple):
    seat: int
    player: str


class PlayerInvited(NamedTuple):
    seat: int
    player: str


class PlayerLeft(NamedTuple):
    seat: int
    player: str


class NextTurn:
    """Takes the place of a TurnStarted. That event differs by viewer, so it is built later from the state."""


NEXT_TURN = NextTurn()
SeatEvent = PlayerJoined | PlayerInvited | PlayerLeft
Events = Sequence[Event | SeatEvent | NextTurn]


class MoveTimes(NamedTuple):
    """How long a side has taken over its moves."""

    moves: int = 0
    total_ms: int = 0
    longest_ms: int = 0


@dataclass(slots=True, repr=False)
class State:
    """Treat it as immutable. It is not frozen, because that would slow down every move."""

    spec: Spec
    players: tuple[str, ...]  # by seat; "" while the seat is open
    joined: tuple[bool, ...]
    match: Match | None  # the engine's state; None until the match starts
    outcome: Outcome | None
    clocks: tuple[int, ...]  # by seat: milliseconds left at `since`
    since: int | None  # when this turn began or, before the start, when the wait for players did
    sequence: int  # of the last event
    move_sequences: bytes  # the sequence of each turn's MovePlayed, packed to save memory
    move_times: tuple[MoveTimes, ...]  # by side; kept only in a ladder, which alone uses them
    # Copies of match.turn and match.to_move, cached for speed.
    turn: int = 1
    to_move: int = 0
    automatic_turns: tuple[int, ...] = ()
    missed: tuple[int, ...] = ()  # by seat: its latest turns in a row that were automatic; () before any
    last_move: MovePlayed | None = None
    # Before a lasting invitation starts: until when each player who has joined it is taken to be there.
    confirmed_until: Mapping[str, int] = field(default_factory=dict)

    @staticmethod
    def initial(spec: Spec) -> State:
        seats, control = spec.rules.seats, spec.time_control
        clocks = (control.reserve_ms,) * seats if control and control.reserve_ms else ()
        times = (MoveTimes(),) * spec.rules.sides if spec.ladder_id else ()
        return State(spec, spec.reserved, (False,) * seats, None, None, clocks, None, 0, b"", times)

    @property
    def summary(self) -> Summary:
        totals = self.match.totals if self.match and self.outcome else ()
        return Summary(self.players, self.joined, self.outcome, totals)

    @property
    def row(self) -> MatchRow:
        return MatchRow(self.spec.id, self.summary, self.check_at, self.confirmed_until.keys())

    @property
    def turn_limit_ms(self) -> int:
        """0 if there is none."""
        return self.spec.time_control.turn_limit_ms if self.spec.time_control else 0

    @property
    def check_at(self) -> int | None:
        """The earliest time at which any seat could time out, whatever is played meanwhile.

        Because no move can bring it forward, a move does not have to update the match's row.
        """
        if self.outcome or self.since is None:
            return None
        if self.match is None:
            return self.since + self.spec.wait_timeout_ms
        idle_timeout_ms = self.spec.idle_timeout_ms
        return self.since + min(*self.clocks, idle_timeout_ms, self.turn_limit_ms or idle_timeout_ms)

    def check_after(self, now: int) -> int | None:
        """As `check_at`, given that this turn is still running at `now`, so no other turn starts earlier."""
        check_at = self.check_at
        if check_at is None or not (self.match and self.clocks):
            return check_at and max(check_at, now)
        assert self.since is not None
        limit = min(self.spec.idle_timeout_ms, self.turn_limit_ms or self.spec.idle_timeout_ms)
        this_turn = self.since + min(self.clocks[self.to_move], limit)
        return max(min(this_turn, now + min(*self.clocks, limit)), now)

    def seat_of(self, player: str | None) -> int | None:
        """The seat whose view `player` gets: the one to move if it is theirs, or else their first."""
        players = self.players
        if players[self.to_move] == player and not self.outcome:
            return self.to_move
        return players.index(player) if player in players else None

    def has_joined(self, player: str) -> bool:
        """True also while they are invited again, to confirm the start."""
        return player in self.confirmed_until or player in compress(self.players, self.joined)

    def is_invited(self, player: str | None) -> bool:
        """Whether they have an invitation to answer."""
        seat = self.seat_of(player)
        return seat is not None and not self.joined[seat] and not self.outcome

    def view(self, seat: int | None) -> View | None:
        return self.match and self.match.view(seat, tuple(ms / 1000 for ms in self.clocks))

    def sequence_of_move(self, turn: int) -> int:
        """The sequence of the MovePlayed event of an earlier turn."""
        sequence: int = _SEQUENCE.unpack_from(self.move_sequences, (turn - 1) * _SEQUENCE.size)[0]
        return sequence

    def apply(self, entry: Entry) -> tuple[State, Events]:
        """The next state, and the events that lead to it. The entry has been checked already."""
        if isinstance(entry, Played):  # nearly every entry, and `match` is several times slower
            return self._play(entry)
        state: State
        events: Events
        match entry:
            case Opened(at):
                state, events = replace(self, since=at), ()
            case Joined():
                state, events = self._join(entry)
            case Invited(_, seat, player):
                state = replace(self, players=_with(self.players, seat, player))
                events = [PlayerInvited(seat, player)]
            case Left(_, seat):
                state, events = self._leave(self.players[seat])
            case Ended():
                state, events = self._end(entry)
            case _:
                assert_never(entry)
        state.sequence += len(events)  # nobody else has this state yet
        return state, events

    def _play(self, entry: Played) -> tuple[State, Events]:
        spec, before, clocks, times = self.spec, self.match, self.clocks, self.move_times
        assert before and self.since is not None
        at, _, move, waived_ms, automatic = entry[:]  # the slice is a plain tuple, which unpacks faster
        seat, match = self.to_move, before.play(move)
        was, deal, took = before.deal, match.deal, at - self.since - waived_ms
        events: Events
        if deal.plays and deal.legal_moves and deal.declarations is was.declarations:
            # The move is all that happened. This is what `_events` gives then, several times faster.
            played = _new(MovePlayed, (self.turn, seat, move, deal.sweeps != was.sweeps))
            events = played, NEXT_TURN
        else:
            events = _events(before, match)
            played = cast(MovePlayed, events[0])
        automatic_turns, missed = self.automatic_turns, self.missed
        if automatic:
            played = AutomaticMovePlayed(*played)
            events, automatic_turns = (played, *events[1:]), (*automatic_turns, self.turn)
            missed = missed or (0,) * spec.rules.seats
        if missed:
            missed = _with(missed, seat, missed[seat] + 1 if automatic else 0)
        if clocks and spec.time_control:
            left = clocks[seat] - took + spec.time_control.increment_ms
            clocks = _with(clocks, seat, min(left, _MAX_CLOCK_MS))
        if times:
            side = spec.rules.side_of(seat)
            moves, total, longest = times[side]
            times = _with(times, side, _new(MoveTimes, (moves + 1, total + took, max(longest, took))))
        move_sequences = self.move_sequences + _SEQUENCE.pack(self.sequence + 1)  # MovePlayed comes first
        return State(
            spec, self.players, self.joined, match, match.outcome, clocks, at,
            self.sequence + len(events), move_sequences, times, self.turn + 1, deal.to_move,
            automatic_turns, missed, played, _NOBODY,
        ), events  # fmt: skip

    def _join(self, entry: Joined) -> tuple[State, Events]:
        at, seat, player = entry
        players = _with(self.players, seat, player)
        joined = tuple(done or name == player for name, done in zip(players, self.joined, strict=True))
        joins = [PlayerJoined(each, player) for each, name in enumerate(players) if name == player]
        state = replace(self, players=players, joined=joined, since=at if self.since is None else self.since)
        if self.spec.lasting:
            # The creator's first join confirms nothing, because they then go off to send the link.
            until = -1 if self.since is None else at + _CONFIRMED_FOR_MS
            state = replace(state, confirmed_until={**self.confirmed_until, player: until})
            if all(joined):
                there = tuple(name == player or state.confirmed_until[name] >= at for name in players)
                if again := [
                    PlayerInvited(each, name) for each, name in enumerate(players) if not there[each]
                ]:
                    return replace(state, joined=there), [*joins, *again]
        if not all(joined):
            return state, joins
        match = Match.start(self.spec.rules, self.spec.seed)
        started = replace(state, match=match, since=at, to_move=match.deal.to_move)
        return started, [*joins, *_events(None, match)]

    def _leave(self, player: str) -> tuple[State, Events]:
        """With a seat open there is no start to confirm, so whoever was asked to is joined again."""
        players, joined = list(self.players), list(self.joined)
        events: list[SeatEvent] = []
        for seat, name in enumerate(self.players):
            if name == player:
                players[seat], joined[seat] = "", False
                events.append(PlayerLeft(seat, name))
            elif name in self.confirmed_until and not joined[seat]:
                joined[seat] = True
                events.append(PlayerJoined(seat, name))
        others = {name: until for name, until in self.confirmed_until.items() if name != player}
        return replace(self, players=tuple(players), joined=tuple(joined), confirmed_until=others), events

    def _end(self, entry: Ended) -> tuple[State, Events]:
        _, termination, seat, detail = entry
        if self.match is None:
            outcome = Outcome(termination, None, seat, detail)
            return replace(self, outcome=outcome), [MatchEnded(outcome, ())]
        match = self.match.abort(detail) if seat is None else self.match.forfeit(seat, termination, detail)
        return replace(self, match=match, outcome=match.outcome), _events(self.match, match)


def _events(before: Match | None, after: Match) -> Events:
    events = shared_events(before, after)
    return events if after.outcome else (*events, NEXT_TURN)


def _with(values: tuple[_T, ...], index: int, value: _T) -> tuple[_T, ...]:
    changed = [*values]
    changed[index] = value
    return tuple(changed)
