import itertools
from collections import Counter

import pytest

from scopa.server.ladders.budget import in_rounds, missing_pairs, spend
from scopa.server.ladders.ratings import rate
from tests.competition.simulation import average, by_budget, compete, round_robin, scores

BOTS = list("abcdefgh")


def pairs_by_bot(pairings):
    return Counter(bot for pairing in pairings for bot in pairing)


def test_a_budget_misorders_fewer_bots_than_a_round_robin_and_its_intervals_hold_the_truth():
    case = {"bots": 20, "spread": 250, "matches": 1140, "trials": 30}  # the start of the benchmark
    even, chosen = average(scores(round_robin, **case)), average(scores(by_budget, **case))
    assert chosen.misordered < 0.95 * even.misordered
    assert 0.92 < chosen.ratings_held < 0.98
    assert 0.92 < chosen.leads_held < 0.98


def test_a_budget_makes_up_no_differences_among_equal_bots():
    assert average(scores(by_budget, bots=12, spread=0, matches=396, trials=40)).ratings_held > 0.92


def test_a_budget_is_spent_exactly_and_mostly_on_the_close_pairings():
    tallies = compete(by_budget, {"a": 500, "b": 490, "c": 0, "d": -10, "far": -900}, 2000, seed=1)
    matches = {pairing: sum(tally) for pairing, tally in tallies.items()}
    assert sum(matches.values()) == 2000
    assert min(matches["a", "b"], matches["c", "d"]) > 5 * matches["a", "c"] > 0
    assert sum(count for pairing, count in matches.items() if "far" in pairing) >= 2000 // 5


@pytest.mark.parametrize("budget", [8, 9, 27, 100])
def test_a_budget_of_any_size_gives_each_bot_half_an_even_share_and_then_nothing_is_missing(budget):
    chosen = list(spend(in_rounds(BOTS), {}, budget, dict))
    assert len(chosen) == budget
    assert min(pairs_by_bot(chosen)[bot] for bot in BOTS) >= budget // len(BOTS)
    assert list(spend(in_rounds(BOTS), Counter(chosen), budget, dict)) == []


def test_a_bot_that_comes_after_the_budget_is_spent_plays_half_an_even_share():
    tallies = compete(by_budget, dict(zip(BOTS, range(0, 800, 100), strict=True)), 720, seed=1)
    played = {pairing: sum(tally) // 2 for pairing, tally in tallies.items()}
    chosen = pairs_by_bot(spend(in_rounds([*BOTS, "late"]), played, 360, lambda: rate(tallies)))
    assert chosen["late"] == chosen.total() // 2 == 40
    assert set(chosen) == {*BOTS, "late"}


def test_a_withdrawn_bot_leaves_its_share_to_the_others():
    withdrawn = set()
    schedule = spend(in_rounds(BOTS), {}, 100, dict, withdrawn.isdisjoint)
    assert len(list(itertools.islice(schedule, 3))) == 3
    withdrawn.add("a")
    rest = list(schedule)
    assert (len(rest), pairs_by_bot(rest)["a"]) == (97, 0)
    assert list(spend(in_rounds("ab"), {}, 100, dict, withdrawn.isdisjoint)) == []


def test_a_round_robin_is_even_all_the_way_and_plays_only_what_is_missing():
    pairings = in_rounds(BOTS)
    assert sorted(pairings) == list(itertools.combinations(BOTS, 2))
    for length in range(len(pairings)):
        counts = [pairs_by_bot(pairings[:length])[bot] for bot in BOTS]
        assert max(counts) - min(counts) <= 2
    played = dict.fromkeys(pairings, 3) | {("a", "b"): 1, ("a", "c"): 5, ("g", "h"): 2}
    assert Counter(missing_pairs(pairings, played, 3)) == {("a", "b"): 2, ("g", "h"): 1}
