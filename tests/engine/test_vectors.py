import itertools
import json

import pytest

from scopa.engine import PRESETS, Move, Rules, legal_moves, parse_cards, parse_records
from tests.engine.tables import VECTORS


def lines(name):
    return [
        line
        for folder in (VECTORS, VECTORS / "relatives")
        for line in (folder / f"{name}.jsonl").read_text().splitlines()
    ]


def test_every_position_has_exactly_its_legal_moves():
    assert len(lines("positions")) == 390
    for case in map(json.loads, lines("positions")):
        hand, table = parse_cards(case["hand"]), parse_cards(case["table"])
        found = legal_moves(Rules.of(case["preset"]), hand, table, case.get("wild"))
        assert sorted(map(str, found)) == sorted(str(Move.parse(move)) for move in case["moves"]), case


@pytest.mark.parametrize(
    ("line", "outcome"), list(zip(lines("matches"), lines("outcomes"), strict=True)), ids=itertools.count()
)
def test_a_match_has_its_outcome(line, outcome):
    (record,) = parse_records(line)
    match = record.referee()
    assert json.loads(outcome) == {
        "points": [list(deal.score().points) for deal in match.deals],
        "totals": list(match.totals),
        "winner": match.outcome.winner,
    }


def test_the_matches_cover_every_preset():
    assert {json.loads(line)["rules"]["preset"] for line in lines("matches")} == set(PRESETS)
