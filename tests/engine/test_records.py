import json
from dataclasses import replace
from itertools import count
from random import Random

import pytest

from scopa.engine import Match, Record, RecordError, Rules, format_record, parse_records
from tests.engine.tables import VECTORS, random_states

LINES = (VECTORS / "matches.jsonl").read_text().splitlines()[:2]
CLEAN = "\n".join(LINES) + "\n"


def edited(change):
    return "\n".join(json.dumps(change(json.loads(line))) for line in LINES)


def with_deals(change):
    return edited(lambda r: r | {"deals": [{k: change(v) for k, v in d.items()} for d in r["deals"]]})


SAVED = {
    "a BOM": CLEAN.encode("utf-8-sig"),
    "joined files with a BOM each": b"".join(line.encode("utf-8-sig") for line in LINES),
    "UTF-16": CLEAN.encode("utf-16"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "blank lines": "\n \n" + CLEAN.replace("\n", "\n\n\t\n"),
    "pretty-printing": "\n".join(json.dumps(json.loads(line), indent=2) for line in LINES),
    "an array": json.dumps([json.loads(line) for line in LINES], indent=2),
    "lower case": CLEAN.lower(),
    "loose spacing": with_deals(lambda text: text.replace(" ", "  ").replace("x", " x ").replace("+", " + ")),
    "commas": with_deals(lambda text: text.replace(" ", ", ")),
    "suit symbols": with_deals(lambda text: text.translate(str.maketrans("DHSC", "♦♥♠♣"))),
    "comments and a Markdown fence": f"# Friday\n```json\n{LINES[0]}\n// again\n{LINES[1]}\n```",
    "whole numbers with a point": edited(lambda r: r | {"first_dealer": float(r["first_dealer"])}),
    "more fields": edited(lambda record: record | {"event": {"club": "Bari"}}),
}


@pytest.mark.parametrize("data", SAVED.values(), ids=SAVED)
def test_a_file_reads_the_same_with(data):
    assert list(parse_records(data)) == list(parse_records(CLEAN))


@pytest.mark.parametrize(
    ("name", "encoding", "read"),
    [("Niccolò", "cp1252", "Niccol\ufffd"), ("Győző", "cp1250", "Gy\ufffdz\ufffd")],
)
def test_a_file_that_is_not_unicode_is_read_with_its_unreadable_letters_marked(name, encoding, read):
    (record,) = parse_records(LINES[0].replace("north", name).encode(encoding))
    assert record.players[0] == read and record.referee().outcome


def fault(text):
    with pytest.raises(RecordError) as refused:
        for record in parse_records(text):
            record.referee()
    return str(refused.value)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("3Dx3C KCx", "3D KCx", "line 3, deal 2, turn 1: 3D must take 3C: a card that can capture has to"),
        ("AH QDxAH+JS", "AH QDxAH+JZ", "line 3, deal 1, turn 2: cannot read 'AH+JZ' as cards"),
        ("AH QDxAH+JS", "KD QDxAH+JS", "line 3, deal 1, turn 1: KD is not in your hand"),
        (' 2Hx2C"', '"', "line 3, deal 2: deal 1 is not over"),
        (' 2Hx2C"', ' 2Hx2C 7D"', "line 3, deal 1, turn 37: the deal is over"),
        ("4D AS AH", "4D 4D AH", "line 3, deal 1: a deck is the forty cards once each, but it repeats 4D"),
        ('"target": 11', '"target": 2', "line 3, deal 3: the match is over"),
        ('"target": 11', '"target": "11"', "line 3: target must be a whole number, not '11'"),
        ('"family"', '"briscola"', "line 3: unknown preset 'briscola': choose from family"),
        ('"first_dealer": 0', '"first_dealer": 2', "line 3, deal 1: the dealer must be a seat from 0 to 1"),
        ('"first_dealer": 0', '"first_dealer": true', 'line 3: "first_dealer" must be a whole number'),
        ('"first_dealer": 0,', "", 'line 3: "first_dealer" is missing'),
        ('"north", ', "", 'line 3: "players" must be 2 names for family'),
        ("record/1", "record/2", "line 3: the format is 'scopa-record/2'; this version reads scopa-record/1"),
        ('"players":', '"players"', "line 3: not valid JSON: Expecting ':' delimiter at line 3, column"),
        ('"deals": [', '"deals": [], "x": [', "line 3: the record has no deals"),
        ('"deals": [', '"deals": [7, ', 'line 3, deal 1: expected an object with "deck", not 7'),
        ('"deals"', '"seed": "abc", "deals"', 'line 3: "seed" must be 64 hexadecimal digits'),
        (
            '"deals"',
            '"outcome": {"termination": "score", "winner": 1}, "deals"',
            "line 3: the record claims a win for side 1 (score), but play gives a win for side 0 (score)",
        ),
    ],
)
def test_an_error_names_the_line_deal_turn_and_cause(old, new, message):
    assert fault(f"{LINES[1]}\n\n{LINES[0].replace(old, new, 1)}").startswith(message)


@pytest.mark.parametrize("text", ['{"a":' * 100_000, "9" * 10_000, "null", "\x00\x01", '{"format": 1}'])
def test_what_is_no_record_is_refused_briefly(text):
    assert len(fault(text)) < 120


def test_a_damaged_record_is_a_record_error_and_never_a_crash():
    rng = Random(0)
    match = Match.start(Rules.of("trio", napola=True), 1)
    whole = format_record(Record.of(match.play(match.legal_moves[0]).forfeit(1), "abc", "id"))
    fields = [(key,) for key in json.loads(whole)] + [("rules", "preset"), ("rules", "napola")]
    fields += [("deals", 0), ("players", 0)] + [("outcome", key) for key in ("termination", "seat", "winner")]
    damaged = [whole[:cut] + whole[cut + rng.randint(1, 9) :] for cut in range(len(whole))]
    for *path, key in fields:
        for value in (None, -1, 1.5, True, "", "\ud800", [], [[]], {}, {"a": 1}, 10**30):
            record = json.loads(whole)
            (record[path[0]] if path else record)[key] = value
            damaged.append(json.dumps(record))
    refused = 0
    for text in damaged:
        try:
            [record.referee() for record in parse_records(text)]
        except RecordError as error:
            assert str(error).isprintable()
            refused += 1
    assert refused > len(damaged) * 0.7


@pytest.fixture(scope="module")
def seeded():
    *_, last = random_states(Rules.of(), Random(1))
    return Record.of(last, ["north", "west"])


def test_the_seed_is_checked_against_its_hash(seeded):
    assert fault(format_record(replace(seeded, seed=bytes(32)))).endswith("does not match its published hash")


def test_the_dealer_and_the_decks_are_checked_against_the_seed(seeded):
    assert "deal first" in fault(format_record(replace(seeded, first_dealer=1 - seeded.first_dealer)))
    first, second, *rest = seeded.deals
    swapped = replace(seeded, deals=(first, second._replace(deck=second.deck[::-1]), *rest))
    assert fault(format_record(swapped)) == "line 1, deal 2: the deck is not the one that the seed gives"


def test_a_table_that_should_have_been_dealt_again_is_refused():
    matches = (Match.start(seed=seed) for seed in count())
    match = next(m for m in matches if sum(card.rank == "K" for card in m.deal.table) == 3)
    record = replace(Record.of(match, "ab"), rules=Rules.of("classic"), seed=None)
    assert "three or more kings" in fault(format_record(record))


def test_the_last_deal_may_be_unfinished():
    fields = json.loads(LINES[0])
    fields["deals"] = [fields["deals"][0], fields["deals"][1] | {"plays": "3Dx3C"}]
    (record,) = parse_records(json.dumps(fields))
    match = record.referee()
    assert (match.outcome, match.totals, match.turn) == (None, (2, 2), 38)
