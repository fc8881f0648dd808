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
from scopa.wire.cards import encode_move

Turn = tuple[bytes, bytes]  # a TurnStarted: its match id and sequence, and the public part of its view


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
        body = encode_move(Move.parse(notation)).SerializeToString()
        field = self[notation] = b"%c%c%b" % (self._tag, len(body), body)
        return field

    def encode(self, moves: Iterable[Move]) -> bytes:
        return b"".join(map(self.__getitem__, map(_notation, moves)))


_notation = attrgetter("notation")
_VARINT = _Varints()
_PLAYED_MOVE, _PLAYS, _LEGAL_MOVES = _MoveFields(0x1A), _MoveFields(0x6A), _MoveFields(0x72)


class Framer:
    """Writes the events of one match. It keeps what the next turn's view will share with the last."""

    __slots__ = ("_id", "_plays", "_totals", "_turn")

    def __init__(self, match_id: str) -> None:
        self._id = b"\x0a%c%b\x10" % (len(match_id), match_id.encode())  # and the tag of the sequence
        self._turn, self._plays, self._totals = -1, b"", b""

    def frames(self, state: State, events: Events, after: int = 0) -> tuple[bytes, Turn | None]:
        """The events that led to `state`, past sequence `after`: those all viewers share, and the turn."""
        common, sequence = b"", state.sequence - len(events)
        for event in events:
            sequence += 1
            if sequence <= after:
                continue
            header = self._id + _VARINT[sequence]
            if type(event) is TurnStarted:  # always the last, and the only one that differs by viewer
                return common, (header, self._public_view(event.view, state.clocks))
            if type(event) is MovePlayed:
                turn, seat, move, sweep = event
                body = b"\x08%b\x10%c%b\x20%c" % (_VARINT[turn], seat, _PLAYED_MOVE[move.notation], sweep)
                size = len(header) + len(body) + 2  # which always fits a byte, with 2 more
                common += b"\x0a%c\x12%c%b\x42%c%b" % (size + 2, size, header, len(body), body)
            else:
                message = header + encode_other_event(state, event).SerializeToString()
                size_bytes = _VARINT[len(message)]
                common += b"\x0a%b\x12%b%b" % (
                    _VARINT[1 + len(size_bytes) + len(message)],
                    size_bytes,
                    message,
                )
        return common, None

    def _public_view(self, view: View, clocks: tuple[int, ...]) -> bytes:
        _, _, deal, turn, dealer, to_move, _, sizes, stock, table, piles, sweeps, totals, plays, _, _ = view
        if plays and turn == self._turn + 1:
            self._plays += _PLAYS[plays[-1].notation]
        else:
            self._plays, self._totals = _PLAYS.encode(plays), _packed(0x62, totals)
        self._turn = turn
        assert to_move is not None
        data = b"\x10%b\x18%b\x20%c\x28%c\x40%c\x3a%c%b\x4a%c%b\x5a%c%b%b%b" % (
            _VARINT[deal], _VARINT[turn], dealer, to_move, stock,
            len(sizes), bytes(sizes), len(table), bytes(table), len(sweeps), bytes(sweeps),
            self._totals, self._plays,
        )  # fmt: skip
        for pile in piles:
            data += b"\x52%c\x0a%c%b" % (len(pile) + 2, len(pile), bytes(pile))
        return data + _packed(0x7A, clocks) if clocks else data


def turn_frame(turn: Turn, state: State, seat: int | None) -> bytes:
    """A TurnStarted for one seat, or with None for a spectator."""
    header, view = turn
    if seat is not None and state.game:
        deal = state.game.deal
        hand = deal.hands[seat]
        legal = _LEGAL_MOVES.encode(deal.legal_moves) if seat == deal.to_move else b""
        view = b"%b\x08%c\x32%c%b%b" % (view, seat, len(hand), bytes(hand), legal)
    view = b"\x0a%b%b" % (_VARINT[len(view)], view)
    event = b"%b\x3a%b%b" % (header, _VARINT[len(view)], view)
    update = b"\x12%b%b" % (_VARINT[len(event)], event)
    return b"\x0a%b%b" % (_VARINT[len(update)], update)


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


def _packed(tag: int, numbers: Iterable[int]) -> bytes:
    data = b"".join(map(_VARINT.__getitem__, numbers))
    return b"%c%c%b" % (tag, len(data), data)
