"""Serialized pieces of a stream's response. They join up into a WatchMatchResponse or a PlayResponse.

What every move sends (MovePlayed, TurnStarted and the reply) is written here in protobuf's wire format
directly. That is several times quicker than building messages, and lets viewers share the public part
of a view. A test holds it equal to the library's encoding. A field's first byte is its number * 8, plus
2 if a length follows.
"""

from collections.abc import Iterable
from operator import attrgetter

from scopa.engine import Move, MovePlayed, TurnStarted, View
from scopa.server.matches.messages import encode_other_event
from scopa.server.matches.state import Events, State
from scopa.v1.events_pb2 import Snapshot, Update
from scopa.v1.game_service_pb2 import WatchMatchResponse


class _Varints(dict[int, bytes]):
    def __missing__(self, number: int) -> bytes:
        encoded = bytes([number]) if number < 128 else bytes([number & 127 | 128]) + self[number >> 7]
        if number < 1 << 14:
            self[number] = encoded
        return encoded


class _MoveFields(dict[str, bytes]):
    """Moves, by their notation, as a field of one number."""

    def __init__(self, tag: int) -> None:
        self._tag = tag

    def __missing__(self, notation: str) -> bytes:
        if len(self) >= 1 << 14:
            self.clear()
        move = Move.parse(notation)
        body = b"\x08%c" % move.card
        if move.captures:
            body += b"\x12%c%b" % (len(move.captures), bytes(move.captures))
        field = self[notation] = b"%c%c%b" % (self._tag, len(body), body)
        return field

    def encode(self, moves: Iterable[Move]) -> bytes:
        return b"".join(map(self.__getitem__, map(_notation, moves)))


_notation = attrgetter("notation")
_VARINT = _Varints()
_PLAYED_MOVE, _PLAYS, _LEGAL_MOVES = _MoveFields(0x1A), _MoveFields(0x6A), _MoveFields(0x72)


class EventFrames(dict[int | None, bytes]):
    """The events that led to `state`, past sequence `after`: by seat, and with None for a spectator."""

    __slots__ = ("_common", "_state", "_turn")

    def __init__(self, state: State, events: Events, after: int = 0) -> None:
        self._state, self._common = state, b""
        self._turn: tuple[bytes, bytes] | None = None  # its header, and the public part of its view
        match_id = state.spec.id.encode()
        for sequence, event in enumerate(events, state.sequence - len(events) + 1):
            if sequence <= after:
                continue
            header = b"\x0a%c%b\x10%b" % (len(match_id), match_id, _VARINT[sequence])
            if type(event) is TurnStarted:  # always the last, and the only one that differs by viewer
                self._turn = header, _public_view(event.view, state.clocks)
            elif type(event) is MovePlayed:
                turn, seat, move, sweep = event
                body = b"\x08%b\x10%c%b\x20%c" % (_VARINT[turn], seat, _PLAYED_MOVE[move.notation], sweep)
                self._common += _update(b"%b\x42%c%b" % (header, len(body), body))
            else:
                self._common += _update(header + encode_other_event(state, event).SerializeToString())

    def __missing__(self, seat: int | None) -> bytes:
        frame = self._common
        if self._turn and (game := self._state.game):
            header, view = self._turn
            if seat is not None:
                deal = game.deal
                view += b"\x08%c\x32%c%b" % (seat, len(deal.hands[seat]), bytes(deal.hands[seat]))
                if seat == deal.to_move:
                    view += _LEGAL_MOVES.encode(deal.legal_moves)
            size = _VARINT[len(view)]
            frame += _update(b"%b\x3a%b\x0a%b%b" % (header, _VARINT[1 + len(size) + len(view)], size, view))
        self[seat] = frame
        return frame


def snapshot_frame(snapshot: Snapshot) -> bytes:
    return WatchMatchResponse(updates=[Update(snapshot=snapshot)]).SerializeToString()


def reply_frame(command_id: int, match_id: str, sequence: int) -> bytes:
    """The reply to a command that was carried out."""
    body = b"\x08%b\x12%c%b\x20%b" % (
        _VARINT[command_id],
        len(match_id),
        match_id.encode(),
        _VARINT[sequence],
    )
    return b"\x1a%c%b" % (len(body), body)


def _update(event: bytes) -> bytes:
    size = _VARINT[len(event)]
    return b"\x0a%b\x12%b%b" % (_VARINT[1 + len(size) + len(event)], size, event)


def _public_view(view: View, clocks: tuple[int, ...]) -> bytes:
    (
        _,
        _,
        deal_number,
        turn,
        dealer,
        to_move,
        _,
        hand_sizes,
        stock,
        table,
        piles,
        sweeps,
        totals,
        plays,
        *_,
    ) = view
    assert to_move is not None
    data = b"\x10%b\x18%b\x20%c\x28%c\x40%c" % (_VARINT[deal_number], _VARINT[turn], dealer, to_move, stock)
    data += b"\x3a%c%b\x4a%c%b\x5a%c%b" % (
        *(len(hand_sizes), bytes(hand_sizes)),
        *(len(table), bytes(table)),
        *(len(sweeps), bytes(sweeps)),
    )
    for pile in piles:
        data += b"\x52%c\x0a%c%b" % (len(pile) + 2, len(pile), bytes(pile))
    numbers = b"".join(map(_VARINT.__getitem__, totals))
    data += b"\x62%c%b" % (len(numbers), numbers)
    if clocks:
        numbers = b"".join(map(_VARINT.__getitem__, clocks))
        data += b"\x7a%c%b" % (len(numbers), numbers)
    return data + _PLAYS.encode(plays)
