import math

import pytest

from scopa.server.ladders.ratings import Tally
from scopa.server.ladders.sprt import Sprt, Verdict
from tests.ladders.simulation import sprt_trials


@pytest.mark.parametrize(("test", "luck"), [(Sprt(0, 50), 0.6), (Sprt(-60, 0, alpha=0.1, beta=0.02), 0.0)])
def test_each_kind_of_error_is_about_as_rare_as_asked(test, luck):
    trials = 800
    false_h1, _ = sprt_trials(test, test.elo0, luck, trials)
    true_h1, _ = sprt_trials(test, test.elo1, luck, trials)
    for found, asked in [(false_h1, test.alpha), (1 - true_h1, test.beta)]:
        assert found == pytest.approx(asked, abs=3 * math.sqrt(asked * (1 - asked) / trials))


@pytest.mark.parametrize(
    "tally", [Tally(30, 55, 15), Tally(5, 0, 0), Tally(0, 9, 0), Tally(4, 0, 7), Tally(0, 3, 8)]
)
def test_the_ratio_is_that_of_a_search_over_how_often_pairs_split(tally):
    def likeliest(elo):
        share = 1 / (1 + 10 ** (-elo / 400))
        splits = (2 * min(share, 1 - share) * (step + 0.5) / 20_000 for step in range(20_000))
        chances = ((share - split / 2, split, 1 - share - split / 2) for split in splits)
        return max(
            sum(count * math.log(chance) for count, chance in zip(tally[:3], each, strict=True))
            for each in chances
        )

    assert Sprt(-10, 40).llr(tally) == pytest.approx(likeliest(40) - likeliest(-10), abs=1e-3)


def test_a_few_wins_do_not_decide_a_close_question():
    assert Sprt(0, 10).verdict(Tally(10)) is Verdict.UNDECIDED


def test_a_bot_that_splits_every_pair_is_found_no_better():
    assert Sprt(0, 10).verdict(Tally(0, 110, 0)) is Verdict.H0


def test_single_matches_are_tested_as_independent_trials():
    share = 1 / (1 + 10 ** (-50 / 400))
    expected = 60 * math.log(2 * share) + 40 * math.log(2 * (1 - share))
    assert Sprt(0, 50).llr(Tally(singles_won=60, singles_lost=40)) == pytest.approx(expected)
