"""Turns a stream's messages into updates, and remembers where to resume each match."""

from collections.abc import Iterable

from scopa.client.messages import decode_snapshot
from scopa.client.values import (
    MatchInfo,
    MatchStatus,
    PlayerInvited,
    PlayerJoined,
    PlayerLeft,
    Presence,
    Seat,
    Update,
)
from scopa.engine import MatchEnded, MatchStarted, TurnStarted, View
from scopa.v1 import events_pb2
from scopa.wire.events import decode_event
from scopa.wire.view import decode_view

_SKIPPED_IF_TURNS_ONLY = frozenset(
    {"move_played", "deal_started", "opening_captured", "hand_declared", "deal_ended"}
)


class MatchCursor:
    __slots__ = ("away_seats", "match", "sequence", "view")

    def __init__(self, match: MatchInfo, sequence: int) -> None:
        self.match = match
        self.sequence = sequence
        self.away_seats: tuple[int, ...] = ()
        self.view: View | None = None  # the last one decoded, whose moves need not be decoded again


class Tracker:
    """`cursors` holds the unfinished matches, by id."""

    def __init__(self, turns_only: bool = False, presence: bool = False) -> None:
        self.cursors: dict[str, MatchCursor] = {}
        self._turns_only, self._presence = turns_only, presence
        self._unconfirmed: set[str] = set()  # matches in which somebody was away before the stream resumed

    def resuming(self) -> None:
        """A new stream starts with nobody away, and says so only if somebody is."""
        self._unconfirmed = {match_id for match_id, cursor in self.cursors.items() if cursor.away_seats}

    def read(self, messages: Iterable[events_pb2.Update]) -> list[Update]:
        """The updates that are new, of a known kind, and wanted."""
        updates = []
        for message in messages:
            event = message.event
            cursor = self.cursors.get(event.match_id)
            if cursor is None:
                if message.HasField("snapshot"):
                    updates.append(self._start(message.snapshot))
                elif self._presence and message.HasField("presence"):
                    updates += self._set_away(message.presence.match_id, tuple(message.presence.away_seats))
            elif (sequence := event.sequence) > cursor.sequence:
                cursor.sequence = sequence
                kind = event.WhichOneof("kind")
                if kind == "turn_started":
                    view = event.turn_started.view
                    if not self._turns_only or view.legal_moves:
                        cursor.view = decode_view(view, cursor.match.rules, cursor.view)
                        updates.append(Update(cursor.match, sequence, TurnStarted(cursor.view)))
                elif not (self._turns_only and kind in _SKIPPED_IF_TURNS_ONLY) and (
                    update := self._apply(cursor, event)
                ):
                    updates.append(update)
        while self._unconfirmed:
            updates += self._set_away(self._unconfirmed.pop(), ())
        return updates

    def _set_away(self, match_id: str, seats: tuple[int, ...]) -> list[Update]:
        self._unconfirmed.discard(match_id)
        cursor = self.cursors.get(match_id)
        if cursor is None or cursor.away_seats == seats:
            return []
        cursor.away_seats = seats
        return [Update(cursor.match, cursor.sequence, Presence(seats))]

    def _start(self, message: events_pb2.Snapshot) -> Update:
        snapshot = decode_snapshot(message)
        if snapshot.match.outcome:
            self.cursors.pop(snapshot.match.id, None)
        else:
            self.cursors[snapshot.match.id] = MatchCursor(snapshot.match, snapshot.sequence)
            self.cursors[snapshot.match.id].away_seats = snapshot.away_seats if self._presence else ()
        return Update(snapshot.match, snapshot.sequence, snapshot)

    def _apply(self, cursor: MatchCursor, message: events_pb2.Event) -> Update | None:
        if message.HasField("player_joined"):
            joined = PlayerJoined(message.player_joined.seat, message.player_joined.player)
            cursor.match = _reseat(cursor.match, *joined, message.player_joined.display_name, joined=True)
            return Update(cursor.match, cursor.sequence, joined)
        if message.HasField("player_invited"):
            invited = PlayerInvited(message.player_invited.seat, message.player_invited.player)
            cursor.match = _reseat(cursor.match, *invited, message.player_invited.display_name)
            return Update(cursor.match, cursor.sequence, invited)
        if message.HasField("player_left"):
            left = PlayerLeft(message.player_left.seat, message.player_left.player)
            cursor.match = _reseat(cursor.match, left.seat, "")
            return Update(cursor.match, cursor.sequence, left)
        event = decode_event(message, cursor.match.rules)
        match event:
            case MatchStarted():
                cursor.match = cursor.match._replace(status=MatchStatus.PLAYING)
            case MatchEnded(outcome, totals):
                cursor.match = cursor.match._replace(
                    status=MatchStatus.FINISHED, outcome=outcome, totals=totals
                )
                del self.cursors[cursor.match.id]
        return None if event is None else Update(cursor.match, cursor.sequence, event)


def _reseat(
    match: MatchInfo, seat: int, player: str, display_name: str = "", *, joined: bool = False
) -> MatchInfo:
    seats, shown = list(match.seats), list(match.display_names or [""] * len(match.seats))
    shown[seat] = display_name
    seats[seat] = Seat(player, seats[seat].side, joined)
    return match._replace(seats=tuple(seats), display_names=tuple(shown) if any(shown) else ())
