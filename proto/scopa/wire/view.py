"""Views."""

from scopa.engine import Deal, HandDeclared, OpeningCaptured, Rules, View
from scopa.v1 import match_pb2
from scopa.wire.cards import decode_cards, decode_move, encode_cards, encode_move


def encode_view(view: View) -> match_pb2.View:
    message = match_pb2.View(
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
    if view.opening or view.declarations:
        message.MergeFrom(encode_announcements(view))
    return message


def encode_announcements(source: View | Deal) -> match_pb2.View:
    """The fields of a view that an opening capture or a declaration sets. All viewers share them."""
    return match_pb2.View(
        opening=source.opening and match_pb2.OpeningCaptured(**source.opening._asdict()),
        declarations=[match_pb2.HandDeclared(**each._asdict()) for each in source.declarations],
        shown_hands=[{"cards": hand} for hand in source.shown_hands],  # type: ignore[misc]
        wild_value=source.wild_value,
    )


def decode_opening(message: match_pb2.OpeningCaptured) -> OpeningCaptured:
    cards = decode_cards(message.cards)
    return OpeningCaptured(message.seat, cards, message.sweeps, message.wild_value or None)


def decode_declaration(message: match_pb2.HandDeclared) -> HandDeclared:
    return HandDeclared(message.seat, decode_cards(message.cards), message.points, message.wild_value or None)


def decode_view(message: match_pb2.View, rules: Rules, earlier: View | None = None) -> View:
    """An `earlier` view of the same match saves decoding the moves that it has.

    Repeated fields are sliced first, because a list is much faster to iterate over.
    """
    deal_number = message.deal_number
    plays = earlier.plays if earlier and earlier.deal_number == deal_number else ()
    view = View(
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
    if not (message.declarations or message.HasField("opening")):
        return view
    return view._replace(
        opening=decode_opening(message.opening) if message.HasField("opening") else None,
        declarations=tuple(map(decode_declaration, message.declarations)),
        shown_hands=tuple(decode_cards(hand.cards) for hand in message.shown_hands),
        wild_value=message.wild_value or None,
    )
