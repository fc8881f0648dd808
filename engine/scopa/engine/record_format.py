"""Writes match records as JSON Lines, and reads them as people and editors save them."""

import json
import re
from collections.abc import Iterator
from typing import Any, TypeVar

from scopa.engine.cards import format_cards, parse_cards
from scopa.engine.errors import NotationError, RecordError, quote
from scopa.engine.match import Outcome, Termination
from scopa.engine.moves import Move
from scopa.engine.record import Record, RecordedDeal
from scopa.engine.rules import Rules
from scopa.engine.shuffle import SEED_BYTES

FORMAT = "scopa-record/1"

_T = TypeVar("_T")
# Between records: white space, byte order marks of joined files, the punctuation of a JSON array, comment
# lines, and the fences of a record that was copied from Markdown.
_GAP = re.compile(r"(?:[\s\ufeff\x1a,\[\]]+|(?:#|//|```).*)*+")
_JOINERS = re.compile(r" ?([xX×+]) ?")
_KINDS = {str: "text", int: "a whole number", list: "a list", dict: "an object"}


def format_record(record: Record) -> str:
    """One line of JSON, without the newline. Raises RulesError for rules that no preset and options give."""
    rules, outcome = record.rules, record.outcome
    fields = {
        "format": FORMAT,
        "match_id": record.match_id,
        "rules": {"preset": rules.preset, "target": rules.target, **rules.as_options()},
        "players": record.players,
        "display_names": record.display_names or None,
        "first_dealer": record.first_dealer,
        "deals": [
            {"deck": format_cards(deal.deck), "plays": " ".join(map(str, deal.plays))}
            for deal in record.deals
        ],
        "automatic_turns": record.automatic_turns or None,
        "outcome": outcome._asdict() if outcome else None,
        "seed": record.seed.hex() if record.seed else None,
        "seed_hash": record.seed_hash,
    }
    return json.dumps({name: value for name, value in fields.items() if value is not None})


def parse_records(data: str | bytes) -> Iterator[Record]:
    """The records of a file, one a line or pretty-printed. Raises RecordError at the first bad one.

    This only reads them; `Record.referee` checks the play. Bytes are decoded by `decode_records`.
    """
    text = (data if isinstance(data, str) else decode_records(data)).replace("\r\n", "\n").replace("\r", "\n")
    decoder = json.JSONDecoder(parse_float=_number)
    line, start, end = 1, 0, 0
    while (gap := _GAP.match(text, end)) and gap.end() < len(text):
        line += text.count("\n", start, gap.end())
        start = gap.end()
        try:
            fields, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            place = f"line {error.lineno}, column {error.colno}"
            raise RecordError(f"not valid JSON: {error.msg.removesuffix(' at')} at {place}", line) from None
        except (RecursionError, ValueError):
            raise RecordError("not a record: the JSON is too deep or a number too long", line) from None
        try:
            record = _record(fields, line)
        except RecordError:
            raise
        except ValueError as error:
            raise RecordError(str(error), line) from None
        yield record


def _number(text: str) -> float:
    """Accepts 11.0 for 11, because tools without an integer type write it so."""
    number = float(text)
    return int(number) if number.is_integer() else number


def decode_records(data: bytes) -> str:
    """The text of a file in UTF-8, UTF-16 or UTF-32. Bytes of any other encoding become U+FFFD."""
    return data.decode(json.detect_encoding(data), "replace")


def _field(fields: object, name: str, kind: type[_T]) -> _T:
    value = _optional(fields, name, kind)
    if value is None:
        raise ValueError(f'"{name}" is missing')
    return value


def _optional(fields: object, name: str, kind: type[_T]) -> _T | None:
    if not isinstance(fields, dict):
        raise ValueError(f'expected an object with "{name}", not {quote(fields)}')
    value = fields.get(name)
    if value is not None and type(value) is not kind:
        raise ValueError(f'"{name}" must be {_KINDS[kind]}, not {quote(value)}')
    return value


def _record(fields: object, line: int) -> Record:
    if (found := _field(fields, "format", str)).strip().lower() != FORMAT:
        raise ValueError(f"the format is {quote(found)}; this version reads {FORMAT}")
    options = _field(fields, "rules", dict)
    rules = Rules.of(_field(options, "preset", str), **{k: v for k, v in options.items() if k != "preset"})
    players = _field(fields, "players", list)
    if len(players) != rules.seats or not all(isinstance(name, str) for name in players):
        raise ValueError(f'"players" must be {rules.seats} names for {rules.preset}, not {quote(players)}')
    shown = _optional(fields, "display_names", list) or []
    if shown and (len(shown) != rules.seats or not all(isinstance(name, str) for name in shown)):
        raise ValueError(
            f'"display_names" must be {rules.seats} texts, one for each seat, not {quote(shown)}'
        )
    seed, seed_hash = _hex(fields, "seed"), _hex(fields, "seed_hash")
    outcome = _optional(fields, "outcome", dict)
    automatic = _optional(fields, "automatic_turns", list) or []
    if not all(type(turn) is int and turn > 0 for turn in automatic):
        raise ValueError(f'"automatic_turns" must be whole numbers from 1, not {quote(automatic)}')
    return Record(
        rules=rules,
        players=tuple(players),
        display_names=tuple(shown),
        first_dealer=_field(fields, "first_dealer", int),
        deals=tuple(
            _deal(deal, line, number) for number, deal in enumerate(_field(fields, "deals", list), 1)
        ),
        match_id=_optional(fields, "match_id", str),
        seed=seed,
        seed_hash=seed_hash.hex() if seed_hash else None,
        outcome=_outcome(outcome) if outcome else None,
        automatic_turns=tuple(automatic),
        line=line,
    )


def _hex(fields: object, name: str) -> bytes | None:
    text = _optional(fields, name, str)
    if text and not re.fullmatch(f"[0-9a-fA-F]{{{2 * SEED_BYTES}}}", text.strip()):
        raise ValueError(f'"{name}" must be {2 * SEED_BYTES} hexadecimal digits, not {quote(text)}')
    return bytes.fromhex(text.strip()) if text else None


def _deal(fields: object, line: int, number: int) -> RecordedDeal:
    try:
        deck = parse_cards(_field(fields, "deck", str))
        words = _JOINERS.sub(r"\1", " ".join(_field(fields, "plays", str).split())).split()
    except ValueError as error:
        raise RecordError(str(error), line, number) from None
    plays = []
    for turn, word in enumerate(words, 1):
        try:
            plays.append(Move.parse(word))
        except NotationError as error:
            raise RecordError(str(error), line, number, turn) from None
    return RecordedDeal(deck, tuple(plays))


def _outcome(fields: dict[str, Any]) -> Outcome:
    name = _field(fields, "termination", str).strip().lower()
    if name not in list(Termination):
        raise ValueError(f"unknown termination {quote(name)}: choose from {', '.join(Termination)}")
    winner, seat = _optional(fields, "winner", int), _optional(fields, "seat", int)
    return Outcome(Termination(name), winner, seat, _optional(fields, "detail", str) or "")
