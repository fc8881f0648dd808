import json

import pytest

from scopa.engine import PRESETS, Move, Rules, legal_moves, parse_cards, parse_records
from tests.engine.tables import VECTORS


def lines(name):
    return (VECTORS / f"{name}.jsonl").read_text().splitlines()


def test_every_position_has_exactly_its_legal_moves():
    assert len(lines("positions")) == 200
    for case in map(json.loads, lines("positions")):
        found = legal_moves(Rules.of(case["preset"]), parse_cards(case["hand"]), parse_cards(case["table"]))
        assert sorted(map(str, found)) == sorted(str(Move.parse(move)) for move in case["moves"]), case


@pytest.mark.parametrize("number", range(len(lines("matches"))))
def test_a_match_has_its_outcome(number):
    (record,) = parse_records(lines("matches")[number])
    match = record.referee()
    assert json.loads(lines("outcomes")[number]) == {
        "points": [list(deal.score().points) for deal in match.deals],
        "totals": list(match.totals),
        "winner": match.outcome.winner,
    }


def test_the_matches_cover_every_preset():
    assert {json.loads(line)["rules"]["preset"] for line in lines("matches")} == set(PRESETS)
