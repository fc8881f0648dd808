"""Serialized pieces of a stream's response. They join up into a WatchMatchResponse or a PlayResponse.

What every move sends (MovePlayed, TurnStarted and the reply) is written here in protobuf's wire format
directly. That is several times quicker than building messages, and lets viewers share the public part
of a view. A test holds it equal to the library's encoding. A field's first byte is its number * 8, plus
2 if a length follows.
"""

from collections.abc import Iterable
from functools import lru_cache

from scopa.engine import Move, MovePlayed
from scopa.engine.cards import cards_of
from scopa.server.matches.messages import encode_other_event
from scopa.server.matches.state import Events, NextTurn, State
from scopa.v1.events_pb2 import Snapshot, Update
from scopa.v1.game_service_pb2 import WatchMatchResponse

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
        move = Move.parse(notation)
        body = b"\x08%c%b" % (move.card, _packed(0x12, move.captures) if move.captures else b"")
        field = self[notation] = b"%c%c%b" % (self._tag, len(body), body)
        return field


_VARINT = _Varints()
_PLAYED_MOVE, _PLAYS, _LEGAL_MOVES = _MoveFields(0x1A), _MoveFields(0x6A), _MoveFields(0x72)


class Framer:
    """Writes the events of one match. It keeps what the next turn's view will share with the last."""

    __slots__ = ("_captured", "_history", "_id", "_piles", "_turn")

    def __init__(self, match_id: str) -> None:
        self._id = b"\x0a%c%b\x10" % (len(match_id), match_id.encode())  # and the tag of the sequence
        self._turn, self._history, self._captured = -1, b"", b""
        self._piles: object = None

    def frames(self, state: State, events: Events, after: int = 0) -> tuple[bytes, Turn | None]:
        """The events that led to `state`, past sequence `after`: those all viewers share, and the turn."""
        common, sequence = b"", state.sequence - len(events)
        for event in events:
            sequence += 1
            if sequence <= after:
                continue
            header = self._id + _VARINT[sequence]
            if isinstance(event, NextTurn):  # always the last
                return common, (header, self._public_view(state))
            if type(event) is MovePlayed:
                turn, seat, move, sweep = event
                body = b"\x08%b\x10%c%b\x20%c" % (_VARINT[turn], seat, _PLAYED_MOVE[move.notation], sweep)
                size = len(header) + len(body) + 2  # which always fits a byte, with 2 more
                common += b"\x0a%c\x12%c%b\x42%c%b" % (size + 2, size, header, len(body), body)
            else:
                message = header + encode_other_event(state, event).SerializeToString()
                common += _opening(len(message), 0x0A, 0x12) + message
        return common, None

    def _public_view(self, state: State) -> bytes:
        game = state.game
        assert game
        deal, turn = game.deal, state.turn
        plays, piles = deal.plays, deal.piles
        if plays and turn == self._turn + 1:
            self._history += _PLAYS[plays[-1].notation]
        else:
            start = b"\x10%b\x20%c" % (_VARINT[game.deal_number], deal.dealer)
            self._history = (
                start + _packed(0x62, game.totals) + b"".join([_PLAYS[each.notation] for each in plays])
            )
        if piles is not self._piles:
            captured = bytes((0x5A, len(piles), *deal.sweeps))
            for pile in piles:
                captured += bytes((0x52, len(pile) + 2, 0x0A, len(pile), *pile))
            self._captured = captured
        self._turn, self._piles = turn, piles
        sizes, table = bytes(map(len, deal.hands)), cards_of(deal.table_mask)
        stock = deal.rules.turns - len(plays) - sum(sizes)
        return b"%b%b\x18%b\x28%c\x40%c\x3a%c%b\x4a%c%b%b" % (
            self._history, self._captured, _VARINT[turn], state.to_move, stock,
            len(sizes), sizes, len(table), bytes(table),
            _packed(0x7A, state.clocks) if state.clocks else b"",
        )  # fmt: skip


def turn_frame(turn: Turn, state: State, seat: int | None) -> bytes:
    """A TurnStarted for one seat, or with None for a spectator."""
    header, public = turn
    private = b""
    if seat is not None and state.game:
        deal = state.game.deal
        hand = deal.hands[seat]
        private = b"\x08%c\x32%c%b" % (seat, len(hand), bytes(hand))
        if seat == state.to_move:
            for move in deal.legal_moves:
                private += _LEGAL_MOVES[move.notation]
    return b"".join((_turn_opening(len(public) + len(private), len(header)), public, private, header))


@lru_cache(maxsize=4096)
def _turn_opening(view_size: int, header_size: int) -> bytes:
    inner = _opening(view_size, 0x3A, 0x0A)
    return _opening(len(inner) + view_size + header_size, 0x0A, 0x12) + inner


def _opening(size: int, *tags: int) -> bytes:
    """What comes before `size` bytes that lie in nested fields, given outermost first."""
    opening = b""
    for tag in reversed(tags):
        opening = b"%c%b%b" % (tag, _VARINT[len(opening) + size], opening)
    return opening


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
    data = b""
    for number in numbers:
        data += _VARINT[number]
    return b"%c%c%b" % (tag, len(data), data)
