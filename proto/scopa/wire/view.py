"""Views."""

from scopa.engine import Rules, View
from scopa.v1 import match_pb2
from scopa.wire.cards import decode_cards, decode_move, encode_cards, encode_move


def encode_view(view: View) -> match_pb2.View:
    return match_pb2.View(
        seat=view.seat,
        deal_number=view.deal_number,
        turn=view.turn,
        dealer=view.dealer,
        to_move=view.to_move,
        hand=encode_cards(view.hand),
        hand_sizes=view.hand_sizes,
        stock_size=view.stock_size,
        table=encode_cards(view.table),
        piles=[{"cards": pile} for pile in view.piles],  # type: ignore[misc]
        sweeps=view.sweeps,
        totals=view.totals,
        plays=map(encode_move, view.plays),
        legal_moves=map(encode_move, view.legal_moves),
        clocks_ms=[round(seconds * 1000) for seconds in view.clocks],
    )


def decode_view(message: match_pb2.View, rules: Rules, earlier: View | None = None) -> View:
    """An `earlier` view of the same match saves decoding the moves that it has.

    Repeated fields are sliced first, because a list is much quicker to go through.
    """
    deal_number = message.deal_number
    plays = earlier.plays if earlier and earlier.deal_number == deal_number else ()
    return View(
        rules,
        message.seat if message.HasField("seat") else None,
        deal_number,
        message.turn,
        message.dealer,
        message.to_move if message.HasField("to_move") else None,
        decode_cards(message.hand[:]),
        tuple(message.hand_sizes[:]),
        message.stock_size,
        decode_cards(message.table[:]),
        tuple([decode_cards(pile.cards[:]) for pile in message.piles[:]]),
        tuple(message.sweeps[:]),
        tuple(message.totals[:]),
        plays + tuple(map(decode_move, message.plays[len(plays) :])),
        tuple(map(decode_move, message.legal_moves[:])),
        tuple([ms / 1000 for ms in message.clocks_ms[:]]),
    )
