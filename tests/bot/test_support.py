"""A strategy that declares which rules it plays, and the baselines in every game."""

import hashlib
from dataclasses import replace
from functools import partial

import pytest

from scopa.bot import Greedy, Random, UnsupportedRulesError
from scopa.bot.analysis import find_mistakes, rank_moves
from scopa.bot.arena import compare, play_match
from scopa.bot.expert import Expert, Hard
from scopa.bot.support import built_in_supports, supports
from scopa.engine import PRESETS, Match, Move, Record, Rules
from tests.engine.tables import position

FIRST_PRESETS, LATER_PRESETS = list(PRESETS)[:8], list(PRESETS)[8:]


class HeadsUp(Greedy):
    @staticmethod
    def supports_rules(rules):
        return rules.seats == 2


def test_a_declaration_is_found_on_a_strategy_its_class_and_its_factory():
    for strategy in HeadsUp(), HeadsUp, partial(HeadsUp, seed=1):
        assert supports(strategy, Rules.of("cirulla")) and not supports(strategy, Rules.of("pairs"))
    assert all(supports(Greedy, rules) for rules in PRESETS.values())


def test_the_arena_refuses_either_strategy_before_it_plays():
    for strategies in (HeadsUp(), Greedy()), (Greedy(), HeadsUp()):
        with pytest.raises(UnsupportedRulesError, match=r"^HeadsUp cannot play six$"):
            compare(*strategies, Rules.of("six"))


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        (replace(Rules.of(target=5), declarations=True), "family with declarations=true"),
        (replace(Rules.of("six"), sides=3), "six with sides=3"),
    ],
)
def test_the_expert_and_its_analysis_refuse_rules_that_it_was_not_built_for(rules, words):
    assert not any([built_in_supports("expert", rules), supports(Expert, rules), supports(Hard, rules)])
    match = play_match([Greedy(1)] * rules.sides, rules, seed=1)
    start = Match.start(rules, 1)
    view = start.view(start.to_move)
    for attempt in partial(rank_moves, view), partial(find_mistakes, Record.of(match, "abcdef")):
        with pytest.raises(UnsupportedRulesError, match=f"^expert cannot play {words}$"):
            attempt()


@pytest.mark.parametrize("preset", LATER_PRESETS)
def test_greedy_beats_random(preset):
    assert compare(Greedy(1), Random(2), PRESETS[preset], pairs=5).share >= 0.8


@pytest.mark.parametrize(
    ("preset", "hand", "table", "best"),
    [
        ("cirulla", "KS 6S", "KD 6D", "KSxKD"),  # towards the grande
        ("classic", "KS 6S", "KD 6D", "6Sx6D"),
        ("cirulla", "2S 6S", "2D 6D", "2Sx2D"),  # towards the piccola
        ("escoba", "6S 5S", "QH 4H 4S 2H", "5Sx2H+4H+4S"),  # a six is worth no more than any card
    ],
)
def test_greedy_values_what_the_game_scores(preset, hand, table, best):
    assert Greedy(1).choose(position(hand, table, preset).view(0)) == Move.parse(best)


def test_the_baselines_play_the_first_presets_exactly_as_in_version_1_0():
    digest = hashlib.sha256()
    for preset in FIRST_PRESETS:
        rules = Rules.of(preset, napola=preset == "pairs")
        match = play_match([Greedy(1), Random(2), Greedy(3)][: rules.sides], rules, seed=5)
        digest.update(" ".join(str(move) for deal in match.deals for move in deal.plays).encode())
    assert digest.hexdigest()[:16] == "5bc4bbd334e2e9bc"
