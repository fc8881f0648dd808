"""Keeps the place in each match of a stream, and turns its messages into updates."""

from collections.abc import Iterable

from scopa.client.messages import decode_snapshot
from scopa.client.values import MatchInfo, MatchStatus, PlayerJoined, PlayerLeft, Seat, Update
from scopa.engine import MatchEnded, MatchStarted, TurnStarted, View
from scopa.v1 import events_pb2
from scopa.wire.events import decode_event
from scopa.wire.view import decode_view

_PLAY_BY_PLAY = frozenset({"move_played", "deal_started", "opening_captured", "hand_declared", "deal_ended"})


class Place:
    __slots__ = ("match", "sequence", "view")

    def __init__(self, match: MatchInfo, sequence: int) -> None:
        self.match = match
        self.sequence = sequence
        self.view: View | None = None  # the last one decoded, which saves decoding its moves again


class Tracker:
    """`places` holds the matches that have more to come."""

    def __init__(self, turns_only: bool = False) -> None:
        self.places: dict[str, Place] = {}
        self._turns_only = turns_only

    def read(self, messages: Iterable[events_pb2.Update]) -> list[Update]:
        """The updates that are new, of a known kind, and wanted."""
        updates = []
        for message in messages:
            event = message.event
            place = self.places.get(event.match_id)
            if place is None:
                if message.HasField("snapshot"):
                    updates.append(self._start(message.snapshot))
            elif (sequence := event.sequence) > place.sequence:
                place.sequence = sequence
                kind = event.WhichOneof("kind")
                if kind == "turn_started":
                    view = event.turn_started.view
                    if not self._turns_only or view.legal_moves:
                        place.view = decode_view(view, place.match.rules, place.view)
                        updates.append(Update(place.match, sequence, TurnStarted(place.view)))
                elif not (self._turns_only and kind in _PLAY_BY_PLAY) and (
                    update := self._apply(place, event)
                ):
                    updates.append(update)
        return updates

    def _start(self, message: events_pb2.Snapshot) -> Update:
        snapshot = decode_snapshot(message)
        if snapshot.match.outcome:
            self.places.pop(snapshot.match.id, None)
        else:
            self.places[snapshot.match.id] = Place(snapshot.match, snapshot.sequence)
        return Update(snapshot.match, snapshot.sequence, snapshot)

    def _apply(self, place: Place, message: events_pb2.Event) -> Update | None:
        if message.HasField("player_joined"):
            joined = PlayerJoined(message.player_joined.seat, message.player_joined.player)
            place.match = _reseat(place.match, *joined)
            return Update(place.match, place.sequence, joined)
        if message.HasField("player_left"):
            left = PlayerLeft(message.player_left.seat, message.player_left.player)
            place.match = _reseat(place.match, left.seat, "")
            return Update(place.match, place.sequence, left)
        event = decode_event(message, place.match.rules)
        match event:
            case MatchStarted():
                place.match = place.match._replace(status=MatchStatus.PLAYING)
            case MatchEnded(outcome, totals):
                place.match = place.match._replace(
                    status=MatchStatus.FINISHED, outcome=outcome, totals=totals
                )
                del self.places[place.match.id]
        return None if event is None else Update(place.match, place.sequence, event)


def _reseat(match: MatchInfo, seat: int, player: str) -> MatchInfo:
    seats = list(match.seats)
    seats[seat] = Seat(player, seats[seat].side, joined=bool(player))
    return match._replace(seats=tuple(seats))
