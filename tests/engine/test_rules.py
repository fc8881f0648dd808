from dataclasses import replace

import pytest

from scopa.engine import PRESETS, Capture, Leftovers, Match, Rules, RulesError


def test_the_presets_are_these():
    shapes = {
        name: (r.seats, r.sides, r.hand_size, r.table_size, r.capture, r.leftovers, r.kings_redeal)
        for name, r in PRESETS.items()
    }
    assert shapes == {
        "family": (2, 2, 3, 4, "sum", "last_player", False),
        "classic": (2, 2, 3, 4, "sum", "last_capturer", True),
        "trio": (3, 3, 3, 4, "sum", "last_capturer", True),
        "pairs": (4, 2, 3, 4, "sum", "last_capturer", True),
        "scopone": (4, 2, 9, 4, "sum", "last_capturer", True),
        "scientifico": (4, 2, 10, 0, "sum", "last_capturer", False),
        "assi": (2, 2, 3, 4, "ace_takes_all", "last_capturer", True),
        "quindici": (2, 2, 3, 4, "fifteen", "last_capturer", False),
        "escoba": (2, 2, 3, 4, "fifteen", "last_capturer", False),
        "chkobba": (2, 2, 3, 4, "sum", "last_capturer", False),
        "cirulla": (2, 2, 3, 4, "sum_or_fifteen", "last_capturer", False),
        "six": (6, 2, 3, 4, "sum", "last_capturer", True),
    }
    targets = {name: r.target for name, r in PRESETS.items() if r.target != 11}
    assert targets == {"escoba": 21, "chkobba": 21, "cirulla": 51}
    assert {(r.napola, r.re_bello) for r in PRESETS.values()} == {(False, False)}
    assert Rules.of() == PRESETS["family"]


def test_names_are_read_in_any_case_and_with_hyphens():
    rules = Rules.of(" Classic ", capture="Ace-Takes-All", leftovers="LAST_PLAYER", target=None)
    assert rules.overrides == {"capture": Capture.ACE_TAKES_ALL, "leftovers": Leftovers.LAST_PLAYER}
    assert Rules.of(rules.preset, **rules.overrides) == rules


def test_only_the_values_of_a_preset_matter_and_never_its_name():
    matches = [
        Match.start(rules, seed=3)
        for rules in (Rules.of("quindici"), Rules.of("family", capture="fifteen", leftovers="last_capturer"))
    ]
    assert replace(matches[0].rules, preset="family") == matches[1].rules
    while not matches[0].outcome:
        assert matches[0].legal_moves == matches[1].legal_moves
        matches = [match.play(match.legal_moves[0]) for match in matches]
    assert matches[0].totals == matches[1].totals


@pytest.mark.parametrize(
    ("preset", "options", "message"),
    [
        ("briscola", {}, "unknown preset 'briscola': choose from family, classic, trio, pairs, scopone"),
        ("family", {"capture": "all"}, "choose from sum, ace_takes_all, fifteen"),
        ("family", {"leftovers": "dealer"}, "choose from last_player, last_capturer"),
        ("family", {"seats": 3}, "unknown rule 'seats': choose from target, capture"),
        ("family", {"target": 0}, "target must be from 1 to 121, not 0"),
        ("family", {"target": 122}, "target must be from 1 to 121"),
        ("family", {"target": True}, "target must be a whole number"),
        ("family", {"napola": "no"}, "napola must be true or false"),
        (
            "scientifico",
            {"kings_redeal": True},
            "needs cards dealt to the table: choose a preset from family",
        ),
    ],
)
def test_impossible_rules_are_refused_with_the_choices(preset, options, message):
    with pytest.raises(RulesError, match=message):
        Rules.of(preset, **options)
