from dataclasses import replace

import pytest

from scopa.engine import (
    PRESETS,
    Capture,
    Category,
    Leftovers,
    Match,
    Record,
    Rules,
    RulesError,
    format_record,
    parse_records,
)
from scopa.engine.rule_text import rule_text
from scopa.engine.rules import OPTIONS, RULES
from scopa.engine.scoring import CATEGORIES
from scopa.v1 import rules_pb2, score_pb2
from scopa.wire.rules import decode_rule_options, decode_rules, encode_rule_options, encode_rules, is_basic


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


@pytest.mark.parametrize("name", OPTIONS)
def test_every_option_survives_a_request_the_wire_and_a_record_and_changes_the_rule_text(name):
    preset, rule = PRESETS["assi"], OPTIONS[name]
    values = {bool: [False, True], int: [rule.default, 21]}.get(rule.kind) or list(rule.kind)
    for value in values:
        rules = Rules.of("assi", **{name: value})
        assert decode_rule_options(encode_rule_options(rules)) == decode_rules(encode_rules(rules)) == rules
        (record,) = parse_records(format_record(Record.of(Match.start(rules, 1), "ab")))
        assert record.rules == rules
        assert (rule_text(rules) == rule_text(preset)) == (rules == preset)


def test_the_protocol_has_exactly_the_engines_rules_and_categories():
    assert set(rules_pb2.Rules.DESCRIPTOR.fields_by_name) == {"preset", *RULES}
    assert set(rules_pb2.RuleOptions.DESCRIPTOR.fields_by_name) == {"preset", *OPTIONS}
    assert set(CATEGORIES) == set(Category)
    assert set(score_pb2.Category.keys()) == {
        "CATEGORY_UNSPECIFIED",
        *(f"CATEGORY_{c.name}" for c in Category),
    }


def test_rules_of_version_1_0_set_no_later_field_on_the_wire():
    basic = list(filter(is_basic, PRESETS.values()))
    assert basic == list(PRESETS.values())[:8]
    for rules in basic:
        assert max(field.number for field, _ in encode_rules(rules).ListFields()) <= 11
    assert not is_basic(Rules.of(last_sweep=True)) and not is_basic(Rules.of(capture="sum_or_fifteen"))


@pytest.mark.parametrize(
    "change", [{"seats": 4}, {"hand_size": 9}, {"seats": 3, "sides": 3}, {"grande": True}]
)
def test_a_rule_that_is_not_an_option_is_refused_rather_than_dropped(change):
    rules = replace(PRESETS["classic"], **change)
    with pytest.raises(RulesError, match=r"classic has \w+=\w+, not \w+. That is not an option"):
        encode_rule_options(rules)
    with pytest.raises(RulesError, match="not an option"):
        format_record(Record.of(Match.start(rules, 1), "abcd"))
