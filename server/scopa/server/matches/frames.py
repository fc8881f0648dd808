"""Frames: serialized parts of a stream's response. Joined, they are a PlayResponse or a WatchMatchResponse.

This is the only module that writes protobuf's wire format by hand. It does so for what every move sends:
MovePlayed, TurnStarted and the reply. That is several times faster than building messages, and lets all
viewers share the public part of a view. The field numbers come from the descriptors, and
tests/server/test_frames.py checks the result against the protobuf library's own encoding.

A field is a tag and then a varint, or a tag, a length and that many bytes. Numbers below 128, which
include every card and seat, are their own varint, so the templates below write them with %c.
"""

from collections.abc import Iterable, Mapping
from functools import cache
from types import MappingProxyType

from google.protobuf.message import Message

from scopa.engine import Deal, Match, Move, MovePlayed
from scopa.engine.cards import cards_of
from scopa.server.matches.messages import encode_other_event
from scopa.server.matches.state import NEXT_TURN, Events, NextTurn, State
from scopa.v1 import cards_pb2, events_pb2
from scopa.v1.errors_pb2 import Error
from scopa.v1.events_pb2 import Event, Heartbeat, Presence, Snapshot, Update
from scopa.v1.game_service_pb2 import PlayResponse, Reply
from scopa.v1.match_pb2 import View
from scopa.wire.view import encode_announcements

_MAX_CACHED = 1 << 12


class _Varints(dict[int, bytes]):
    def __missing__(self, number: int) -> bytes:
        encoded = bytes([number]) if number < 128 else bytes([number & 127 | 128]) + self[number >> 7]
        if number < _MAX_CACHED:
            self[number] = encoded
        return encoded


_VARINT = _Varints()


def _tag(message: type[Message], name: str) -> bytes:
    field = message.DESCRIPTOR.fields_by_name[name]
    has_length = field.is_repeated or field.type in (field.TYPE_MESSAGE, field.TYPE_STRING)
    return _VARINT[field.number << 3 | (2 if has_length else 0)]


def _template(message: type[Message], **fields: bytes) -> bytes:
    """A template for the % operator: the tag of each field, followed by the placeholders given for it."""
    return b"".join(_tag(message, name).replace(b"%", b"%%") + value for name, value in fields.items())


_SMALL, _NUMBER, _SHORT = b"%c", b"%b", b"%c%b"  # a number below 128; a varint; under 128 bytes with a length

_EVENT_PATH = _tag(PlayResponse, "updates"), _tag(Update, "event")
_VIEW_PATH = _tag(Event, "turn_started"), _tag(events_pb2.TurnStarted, "view")
_EVENT_START = _template(Event, match_id=_SHORT, sequence=b"")
_MOVE = _template(cards_pb2.Move, card=_SMALL, captures=_SHORT)
_PLAY_TAG, _LEGAL_MOVE_TAG = _tag(View, "plays"), _tag(View, "legal_moves")
_MOVE_PLAYED = _template(events_pb2.MovePlayed, turn=_NUMBER, seat=_SMALL, sweep=_SMALL, move=b"%b")
_DEAL_START = _template(View, deal_number=_NUMBER, dealer=_SMALL, totals=_SHORT)
_SWEEPS = _template(View, sweeps=_SHORT)
_PILE = _template(View, piles=_SMALL) + _template(cards_pb2.Cards, cards=_SHORT)
_PILE_OVERHEAD = len(_tag(cards_pb2.Cards, "cards")) + 1
_TURN = _template(View, to_move=_SMALL, stock_size=_SMALL, hand_sizes=_SHORT)
_POSITION = b"%b%b%b" + _template(View, turn=_NUMBER, table=_SHORT)
_CLOCKS = _template(View, clocks_ms=_SHORT)
_HAND = _template(View, seat=_SMALL, hand=_SHORT)
_REPLY = _template(Reply, command_id=_NUMBER, match_id=_SHORT, sequence=_NUMBER)
_REPLIES = _template(PlayResponse, replies=_SHORT)


class _Prefixes(dict[int, bytes]):
    """A cache of the starts of events' frames, by `body size << 8 | header size`.

    The body follows, nested in the fields `tags`, and then the header.
    """

    def __init__(self, *tags: bytes) -> None:
        self._tags = tags

    def __missing__(self, sizes: int) -> bytes:
        if len(self) >= _MAX_CACHED:
            self.clear()
        body_size, header_size = divmod(sizes, 1 << 8)
        inner = _prefix(body_size, *self._tags)
        prefix = self[sizes] = _prefix(len(inner) + body_size + header_size, *_EVENT_PATH) + inner
        return prefix


_MOVE_PREFIXES, _TURN_PREFIXES = _Prefixes(_tag(Event, "move_played")), _Prefixes(*_VIEW_PATH)
_OTHER_PREFIXES = _Prefixes()
_MOVES: dict[str, bytes] = {}  # a cache of `_encode_move`, by notation


def _encode_move(move: Move) -> bytes:
    """A field that holds a move, without its tag."""
    if len(_MOVES) >= _MAX_CACHED:
        _MOVES.clear()
    body = _MOVE % (move.card, len(move.captures), bytes(move.captures))
    field = _MOVES[move.notation] = b"%c%b" % (len(body), body)
    return field


@cache
def _turn_fields(seats: int, hand_size: int, turns: int, dealer: int) -> list[bytes]:
    """Who is to move, and the sizes of the stock and the hands, by the number of cards played in a deal."""
    fields = []
    for played in range(turns):
        to_come = range(played, played + seats * hand_size - played % (seats * hand_size))
        movers = [(dealer + 1 + each) % seats for each in to_come]
        fields.append(
            _TURN % (movers[0], turns - to_come.stop, seats, bytes(map(movers.count, range(seats))))
        )
    return fields


class EventEncoder:
    """Encodes the events of one match. It keeps the parts of a view that the next turn can use again."""

    __slots__ = (
        *("_display_names", "_encoded_piles", "_encoded_plays", "_event_start", "_piles", "_turn"),
        "_turn_fields",
    )

    def __init__(self, match_id: str, display_names: Mapping[str, str] = MappingProxyType({})) -> None:
        self._display_names = display_names
        self._event_start = _EVENT_START % (len(match_id), match_id.encode())
        self._turn, self._encoded_plays = -1, b""
        self._piles: object = None
        self._encoded_piles = b""

    def encode(self, state: State, events: Events, after: int = 0) -> tuple[bytes, list[bytes]]:
        """Encode the events that led to `state`, leaving out those up to the sequence `after`.

        Returns the frames for a spectator, and those for each seat. They differ only in a TurnStarted.
        """
        frames, sequence, start = b"", state.sequence - len(events), self._event_start
        if events and type(first := events[0]) is MovePlayed and sequence >= after:
            turn, seat, move, sweep = first[:]  # the slice is a plain tuple, which unpacks faster
            field = _MOVES.get(move.notation) or _encode_move(move)
            body, header = _MOVE_PLAYED % (_VARINT[turn], seat, sweep, field), start + _VARINT[sequence + 1]
            frames, after = _MOVE_PREFIXES[len(body) << 8 | len(header)] + body + header, sequence + 1
            if events[1] is NEXT_TURN:  # as after nearly every move
                return self._with_turn(frames, start + _VARINT[after + 1], state)
        for event in events:
            sequence += 1
            if sequence > after:
                header = start + _VARINT[sequence]
                if isinstance(event, NextTurn):  # always the last event
                    return self._with_turn(frames, header, state)
                body = encode_other_event(state, event, self._display_names).SerializeToString()
                frames += _OTHER_PREFIXES[len(body) << 8 | len(header)] + body + header
        return frames, [frames] * len(state.players)

    def _with_turn(self, frames: bytes, header: bytes, state: State) -> tuple[bytes, list[bytes]]:
        match = state.match
        assert match
        deal = match.deal
        public = self._public_view(state, match, deal)
        sizes, by_seat = len(public) << 8 | len(header), []
        for seat, hand in enumerate(deal.hands):
            private = _HAND % (seat, len(hand), bytes(hand))
            if seat == state.to_move:
                for move in deal.legal_moves:
                    private += _LEGAL_MOVE_TAG + (_MOVES.get(move.notation) or _encode_move(move))
            by_seat.append(
                b"".join((frames, _TURN_PREFIXES[sizes + (len(private) << 8)], public, private, header))
            )
        return b"".join((frames, _TURN_PREFIXES[sizes], public, header)), by_seat

    def _public_view(self, state: State, match: Match, deal: Deal) -> bytes:
        turn, plays, piles = state.turn, deal.plays, deal.piles
        if plays and turn == self._turn + 1:
            self._encoded_plays += _PLAY_TAG + (_MOVES.get(plays[-1].notation) or _encode_move(plays[-1]))
        else:
            self._start_deal(match, deal)
        if piles is not self._piles:  # the sweeps change only when a pile does
            encoded = _SWEEPS % (len(piles), bytes(deal.sweeps))
            for pile in piles:
                encoded += _PILE % (len(pile) + _PILE_OVERHEAD, len(pile), bytes(pile))
            self._piles, self._encoded_piles = piles, encoded
        self._turn, table = turn, bytes(cards_of(deal.table_mask))
        view = _POSITION % (
            self._encoded_plays, self._encoded_piles, self._turn_fields[len(plays)], _VARINT[turn],
            len(table), table,
        )  # fmt: skip
        if deal.opening or deal.declarations:
            view += encode_announcements(deal).SerializeToString()
        return view + _CLOCKS % _packed(state.clocks) if state.clocks else view

    def _start_deal(self, match: Match, deal: Deal) -> None:
        rules = deal.rules
        self._turn_fields: list[bytes] = _turn_fields(rules.seats, rules.hand_size, rules.turns, deal.dealer)
        self._encoded_plays = _DEAL_START % (_VARINT[match.deal_number], deal.dealer, *_packed(match.totals))
        for move in deal.plays:
            self._encoded_plays += _PLAY_TAG + (_MOVES.get(move.notation) or _encode_move(move))


def reply_frame(command_id: int, match_id: str, sequence: int) -> bytes:
    """The reply to a command that was carried out."""
    body = _REPLY % (_VARINT[command_id], len(match_id), match_id.encode(), _VARINT[sequence])
    return _REPLIES % (len(body), body)


def error_frame(command_id: int | None, match_id: str, error: Error) -> bytes:
    """The reply to a command that was refused or, with None, to a cursor."""
    reply = Reply(command_id=command_id, match_id=match_id, error=error)
    return PlayResponse(replies=[reply]).SerializeToString()


def snapshot_frame(snapshot: Snapshot) -> bytes:
    return PlayResponse(updates=[Update(snapshot=snapshot)]).SerializeToString()


def presence_frame(match_id: str, away_seats: Iterable[int]) -> bytes:
    presence = Presence(match_id=match_id, away_seats=away_seats)
    return PlayResponse(updates=[Update(presence=presence)]).SerializeToString()


def heartbeat_frame(interval_seconds: float) -> bytes:
    return PlayResponse(heartbeat=Heartbeat(interval_ms=round(interval_seconds * 1000))).SerializeToString()


def _prefix(size: int, *tags: bytes) -> bytes:
    """The tags and lengths that come before `size` bytes in nested fields, given outermost first."""
    prefix = b""
    for tag in reversed(tags):
        prefix = tag + _VARINT[len(prefix) + size] + prefix
    return prefix


def _packed(numbers: Iterable[int]) -> tuple[int, bytes]:
    """The length and the bytes of a short repeated field."""
    data = b""
    for number in numbers:
        data += _VARINT[number]
    return len(data), data
