import itertools
import math
import random

import choix
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.genmod.families import Binomial
from statsmodels.genmod.generalized_linear_model import GLM

from scopa.server.ladders.ratings import ELO, Tally, rate
from tests.ladders.simulation import coverage, play

ELOS = (300, 120, 100, -50)


@pytest.fixture(scope="module")
def tallies():
    rng = random.Random(5)
    return {
        (a, b): play(rng, ELOS[a] - ELOS[b], 600, luck=0.6) for a, b in itertools.combinations(range(4), 2)
    }


def test_ratings_agree_with_choix(tallies):
    wins = np.zeros((4, 4))
    for (a, b), tally in tallies.items():
        wins[a, b], wins[b, a] = tally.wins, tally.losses
    ratings = rate(tallies)
    expected = ELO * choix.ilsr_pairwise_dense(wins)
    assert [ratings[player].elo.value for player in range(4)] == pytest.approx(expected, abs=0.2)


def test_intervals_agree_with_a_regression_clustered_by_pair(tallies):
    design, outcomes = [], []
    for (a, b), tally in tallies.items():
        for legs, count in zip([(1, 1), (1, 0), (0, 0)], tally, strict=False):
            design += [np.eye(4)[a] - np.eye(4)[b]] * 2 * count
            outcomes += legs * count
    mean_zero = np.vstack([np.eye(3), -np.ones(3)])
    pairs = np.arange(len(outcomes)) // 2
    fit = GLM(outcomes, design @ mean_zero, Binomial()).fit(cov_type="cluster", cov_kwds={"groups": pairs})

    ratings = rate(tallies)
    for player, (low, high) in enumerate(ELO * fit.t_test(mean_zero).conf_int()):
        assert ratings[player].elo[1:] == pytest.approx((low, high), abs=0.3)
    first, second, *_ = ratings
    lead = ELO * fit.t_test(mean_zero[first] - mean_zero[second]).conf_int()[0]
    assert ratings[first].lead[1:] == pytest.approx(lead, abs=0.4)


@pytest.mark.parametrize(
    ("elos", "pairs", "luck"),
    [((0, 0), 100, 0.9), ((30, 0), 100, -0.6), ((460, 0), 250, 0.5), ((200, 100, 0), 60, 0.5)],
)
def test_intervals_cover_the_truth_about_95_times_in_100(elos, pairs, luck):
    assert 0.93 <= coverage(elos, pairs, luck, ladders=1000) <= 0.97


def test_pairs_whose_luck_cancels_say_more_than_as_many_single_matches():
    paired, single = (
        rate({(0, 1): tally})[0].elo for tally in (Tally(20, 170, 10), Tally(0, 0, 0, 210, 190))
    )
    assert paired.value == pytest.approx(single.value)
    assert paired.high - paired.low < 0.6 * (single.high - single.low)


def test_an_unbeaten_bot_is_surely_ahead_only_once_it_has_won_enough():
    assert rate({(0, 1): Tally(1)})[0].lead.low < 0
    for pairs in (10, 500, 500_000):
        lead = rate({(0, 1): Tally(pairs)})[0].lead
        assert 0 < lead.low < lead.value < lead.high < 4000


def test_groups_that_never_met_are_not_ranked_against_each_other():
    ratings = rate({("a", "b"): Tally(200, 100, 0), ("c", "d"): Tally(140, 100, 60)})
    assert list(ratings) == ["a", "c", "d", "b"]
    assert [rating.lead.low > 0 for rating in list(ratings.values())[:3]] == [False, True, False]


def test_without_results_there_is_no_rating():
    assert rate({}) == rate({(0, 1): Tally()}) == {}


COUNTS = st.sampled_from([0, 0, 1, 2, 40, 500_000])
PAIRINGS = st.sampled_from(list(itertools.combinations(range(6), 2)))


@given(st.dictionaries(PAIRINGS, st.builds(Tally, *[COUNTS] * 5)), st.permutations(range(6)))
def test_any_results_give_finite_ratings_that_depend_on_no_order(tallies, renamed):
    ratings = rate(tallies)
    others = rate({(renamed[a], renamed[b]): tally for (a, b), tally in reversed(tallies.items())})
    assert sum(rating.elo.value for rating in ratings.values()) == pytest.approx(0, abs=0.01)
    for player, (elo, _) in ratings.items():
        assert -math.inf < elo.low < elo.value < elo.high < math.inf
        assert others[renamed[player]].elo == pytest.approx(elo, abs=0.01)
