"""A view as the line of JSON that a stdio bot reads. docs/stdio-bots.md describes its fields."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from functools import lru_cache
from typing import Any

from scopa.engine import DECK, Card, HandDeclared, Move, OpeningCaptured, Rules, View
from scopa.engine.rules import RULES

_QUOTED = {card: f'"{card}"' for card in DECK}.__getitem__
_CARD = {str(card): card for card in DECK}.__getitem__
_parse_move = lru_cache(maxsize=1 << 14)(Move.parse)


def encode_turn(view: View, new_match: bool) -> bytes:
    """It is written by hand, because `json.dumps` would take longer than the rest of a turn."""
    assert view.seat is not None
    opening = _announcement(view.opening) if view.opening else "null"
    return (
        f'{{"legal_moves":{_moves(view.legal_moves)},"hand":{_cards(view.hand)},"table":{_cards(view.table)},'
        f'"new_match":{"true" if new_match else "false"},"seat":{view.seat},"side":{view.side},'
        f'"dealer":{view.dealer},"deal_number":{view.deal_number},"turn":{view.turn},'
        f'"plays":{_moves(view.plays)},"piles":[{",".join(map(_cards, view.piles))}],'
        f'"sweeps":{_numbers(view.sweeps)},"totals":{_numbers(view.totals)},'
        f'"hand_sizes":{_numbers(view.hand_sizes)},"stock_size":{view.stock_size},'
        f'"clocks":[{",".join([f"{each:.3f}" for each in view.clocks])}],"opening":{opening},'
        f'"declarations":[{",".join(map(_announcement, view.declarations))}],'
        f'"shown_hands":[{",".join(map(_cards, view.shown_hands))}],'
        f'"wild_value":{view.wild_value or "null"},"rules":{_encode_rules(view.rules)}}}\n'
    ).encode()


def decode_turn(line: bytes) -> tuple[View, bool]:
    """The arguments of `encode_turn`, with the clocks rounded to milliseconds."""
    turn = json.loads(line)
    view = View(
        rules=_decode_rules(tuple(turn["rules"].items())),
        seat=turn["seat"],
        deal_number=turn["deal_number"],
        turn=turn["turn"],
        dealer=turn["dealer"],
        to_move=turn["seat"],
        hand=_read_cards(turn["hand"]),
        hand_sizes=tuple(turn["hand_sizes"]),
        stock_size=turn["stock_size"],
        table=_read_cards(turn["table"]),
        piles=tuple(map(_read_cards, turn["piles"])),
        sweeps=tuple(turn["sweeps"]),
        totals=tuple(turn["totals"]),
        plays=tuple(map(_parse_move, turn["plays"])),
        legal_moves=tuple(map(_parse_move, turn["legal_moves"])),
        clocks=tuple(turn["clocks"]),
        opening=turn["opening"] and OpeningCaptured(**_with_cards(turn["opening"])),
        declarations=tuple(HandDeclared(**_with_cards(each)) for each in turn["declarations"]),
        shown_hands=tuple(map(_read_cards, turn["shown_hands"])),
        wild_value=turn["wild_value"],
    )
    return view, turn["new_match"]


def _cards(cards: Iterable[Card]) -> str:
    return f"[{','.join(map(_QUOTED, cards))}]"


def _moves(moves: tuple[Move, ...]) -> str:
    return '["' + '","'.join([move.notation for move in moves]) + '"]' if moves else "[]"


@lru_cache(maxsize=1024)
def _numbers(numbers: tuple[int, ...]) -> str:
    return _compact(numbers)


@lru_cache(maxsize=64)
def _announcement(event: OpeningCaptured | HandDeclared) -> str:
    return _compact(event._asdict() | {"cards": [str(card) for card in event.cards]})


@lru_cache(maxsize=64)
def _encode_rules(rules: Rules) -> str:
    return _compact({name: value for name, value in asdict(rules).items() if name in ("preset", *RULES)})


def _compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


@lru_cache(maxsize=64)
def _decode_rules(items: tuple[tuple[str, Any], ...]) -> Rules:
    fields = dict(items)
    return Rules(preset=fields["preset"], **{name: rule.kind(fields[name]) for name, rule in RULES.items()})


def _read_cards(names: list[str]) -> tuple[Card, ...]:
    return tuple(map(_CARD, names))


def _with_cards(fields: dict[str, Any]) -> dict[str, Any]:
    return fields | {"cards": _read_cards(fields["cards"])}
