"""What the expert promises: legal, honest, repeatable, in time, exact at the end, and strong."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice, permutations
from random import Random

import numpy as np
import pytest

from scopa.bot.analysis import rank_moves
from scopa.bot.arena import compare, play_match
from scopa.bot.baseline import Greedy
from scopa.bot.expert import Expert, Hard, players, warm_up
from scopa.bot.expert.board import mask_of
from scopa.bot.expert.equity import equity
from scopa.bot.expert.move_search import MoveSearch
from scopa.bot.expert.search import WORLD
from scopa.bot.support import EXPERT_PRESETS
from scopa.engine import DECK, Match, Move, Rules, legal_moves, parse_cards, sample_match
from scopa.engine.announcements import declaration
from tests.engine.tables import (
    most_crowded_of_all,
    most_crowded_quindici,
    played,
    position,
    random_states,
    stacked,
)
from tests.engine.test_properties import variants


def views(preset, seed=0, **options):
    """The mover's view at each real choice of a random match."""
    states = random_states(Rules.of(preset, **{"target": 1, **options}), Random(seed))
    return [match.view(match.to_move) for match in states if len(match.legal_moves) > 1]


@pytest.fixture
def searches(monkeypatch):
    """Every MoveSearch that a bot has made, for its count of work."""
    had = []
    monkeypatch.setattr(players, "MoveSearch", lambda *args: had.append(MoveSearch(*args)) or had[-1])
    return had


@pytest.mark.parametrize("preset", EXPERT_PRESETS)
def test_it_plays_legally_under_every_option(preset):
    for seed, rules in enumerate(each for each in variants(preset) if not each.kings_redeal):
        bots = [Expert(seed, effort=0.04), Hard(seed), Greedy(seed)][: rules.sides]
        assert play_match(bots, Rules.of(preset, **rules.overrides | {"target": 1}), seed).outcome


@pytest.mark.parametrize("reach", [most_crowded_quindici, most_crowded_of_all])
def test_a_crowded_table_takes_no_more_work_than_any_other(reach, searches):
    match = reach()
    while match.deal_number == 1 and match.to_move is not None:
        view = match.view(match.to_move)
        match = match.play(Expert(0).choose(view))
        assert not searches or searches.pop().work <= 1.2 * max(players.WORK, players.budget(view, 1))


@pytest.mark.parametrize("preset", EXPERT_PRESETS)
def test_its_choice_does_not_change_when_only_hidden_cards_do(preset):
    rng, differed = Random(0), 0
    for view in views(preset)[::3]:
        one, other = sample_match(view, rng), sample_match(view, rng)
        differed += one.deal.hands != other.deal.hands
        assert Expert(5, 0.1).choose(one.view(view.seat)) == Expert(5, 0.1).choose(other.view(view.seat))
    assert differed


def test_one_expert_chooses_the_same_in_any_order_and_from_many_threads():
    bot, positions = Expert(1, effort=0.2), views("family")
    alone = [Expert(1, effort=0.2).choose(view) for view in positions]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(bot.choose, positions[::-1]))[::-1] == alone


@pytest.mark.parametrize("preset", ["family", "quindici", "scopone"])
@pytest.mark.parametrize(("seconds", "most"), [(4, 36_000), (1, 9_000), (0.15, 1_500), (0, 20)])
def test_it_works_less_when_its_own_clock_is_short(preset, seconds, most, searches):
    for view in views(preset):
        clocks = tuple(seconds if seat == view.seat else 600 for seat in range(view.rules.seats))
        assert Expert(0).choose(view._replace(clocks=clocks)) in view.legal_moves
    assert most / 10 < max(search.work for search in searches) <= most


def test_a_long_clock_changes_nothing_and_neither_does_the_other_clock():
    for view in views("family"):
        clocks = (12.0, 0.01) if view.seat == 0 else (0.01, 12.0)
        assert Expert(0).choose(view._replace(clocks=clocks)) == Expert(0).choose(view)


def minimax(deal, seat, worth):
    if deal.is_over:
        return worth(deal.score().points[seat], deal.score().points[1 - seat])
    best = max if deal.to_move == seat else min
    return best(minimax(deal.play(move), seat, worth) for move in deal.legal_moves)


@pytest.mark.parametrize("preset", ["family", "classic", "assi", "quindici", "escoba", "chkobba", "cirulla"])
def test_the_last_hand_is_played_perfectly(preset):
    last_hands = [view for seed in range(3) for view in views(preset, seed, target=6) if not view.stock_size]
    assert len(last_hands) > 10
    for view in last_hands:
        chances = equity(view, view.rules.turns)[1 - len(view.plays) % 2]
        deal = sample_match(view, Random(0)).deal

        def worth(own, other, chances=chances):
            return chances[own, other] + 0.002 * (own - other)

        chosen = minimax(deal.play(Expert(0).choose(view)), view.seat, worth)
        assert chosen == pytest.approx(minimax(deal, view.seat, worth))


@pytest.mark.parametrize("preset", ["family", "classic", "quindici"])
def test_a_close_choice_just_before_the_last_hand_has_its_exact_value_over_every_way_to_deal_it(preset):
    rules = Rules.of(preset, target=21)
    states = (match for seed in count() for match in random_states(rules, Random(seed)))
    choices = (each for each in states if len(each.deal.plays) == 29 and len(each.legal_moves) > 1)
    ranked = ((match, *rank_moves(match.view(match.to_move))[:2]) for match in choices)
    close = ((match, best) for match, best, second in ranked if best.win_chance - second.win_chance < 0.01)
    for match, best in islice(close, 3):
        chances, deck = equity(match.view(match.to_move), rules.turns)[0], match.deal.deck

        def worth(own, other, chances=chances):
            return chances[own, other] + 0.002 * (own - other)

        deals = (match.deal._replace(deck=deck[:34] + stock) for stock in permutations(deck[34:]))
        last_hands = {deal.hands: deal for deal in (each.play(best.move) for each in deals)}
        assert len(last_hands) == 20
        exact = np.mean([minimax(deal, match.to_move, worth) for deal in last_hands.values()])
        assert best.win_chance + 0.002 * best.points == pytest.approx(exact)


@pytest.mark.parametrize("learnt_styles", [False, True])
def test_it_infers_that_a_player_who_left_the_settebello_has_no_seven_but_not_for_certain(learnt_styles):
    match = played(stacked(Rules.of(), "7D QH KS JC", "2H 3S 4C 6H 5S AC"), "2H")
    worlds = np.zeros(4000, WORLD)
    MoveSearch(match.view(1), 0).belief(1, learnt_styles).sample(worlds)
    with_a_seven = np.mean(worlds["hands"][:, 0] & mask_of(parse_cards("7H 7S 7C")) != 0)
    assert 0 < with_a_seven < 0.06  # it would be 0.18 by chance alone


def sampled_hands(view):
    worlds = np.zeros(4000, WORLD)
    MoveSearch(view, 0).belief(1).sample(worlds)
    hands = set(worlds["hands"][:, 1 - len(view.plays) % 2].tolist())
    return [tuple(card for card in DECK if mask >> card - 1 & 1) for mask in hands]


def test_a_declared_hand_is_known_and_any_other_is_not_one_that_would_be_declared():
    rules = Rules.of("cirulla")
    declared = stacked(rules, "KD KH QS QC", "4H AS 5H 2S 6H 7H").view(0)
    assert sampled_hands(declared) == [parse_cards("AS 2S 7H")]
    hands = sampled_hands(stacked(rules, "KD KH QS QC", "4H AS 5H 2S 6H KS").view(0))
    assert len(hands) > 1000 and not any(declaration(rules, 1, hand) for hand in hands)


@pytest.mark.parametrize("bot", [Hard(0), Expert(0)], ids=["hard", "expert"])
def test_it_leaves_no_sweep_for_a_hand_that_is_shown(bot):
    def sweeps_left(match, move):
        return bool(match.play(move).deal.sweeping_moves)

    cases = [
        match
        for seed in range(30)
        for match in random_states(Rules.of("cirulla", target=1), Random(seed))
        if match.to_move == match.deal.dealer ^ 1
        and any(match.deal.shown_hands[match.deal.dealer :][:1])
        and len({sweeps_left(match, move) for move in match.legal_moves}) == 2
    ]
    left = sum(sweeps_left(match, bot.choose(match.view(match.to_move))) for match in cases)
    assert len(cases) >= 10 and left <= len(cases) / 4


@pytest.mark.parametrize("cappotto", [True, False])
def test_the_tenth_diamond_is_a_certain_win_only_with_cappotto(cappotto):
    match = Match.start(Rules.of(cappotto=cappotto, target=121), 0)
    piles, hand, table = [(), ()], parse_cards("AS 3S KS"), parse_cards("5H KD")
    piles[match.to_move] = parse_cards("AD 2D 3D 4D 5D 6D 7D JD QD 2H 3H 4H 6H 7H")
    view = match.view(match.to_move)._replace(
        hand=hand,
        table=table,
        piles=tuple(piles),
        plays=tuple(map(Move, piles[match.to_move][:12])),
        legal_moves=legal_moves(match.rules, hand, table),
    )
    [chance] = [each.win_chance for each in rank_moves(view) if each.move == Move.parse("KSxKD")]
    assert chance == pytest.approx(1) if cappotto else chance < 0.9


def test_it_takes_the_settebello_with_a_sweep():
    view = stacked(Rules.of(), "AH 2S 3C AC", "7D 3S 4C 6H 5S KC").view(0)
    assert Expert(0).choose(view) == Hard(0).choose(view) == Move.parse("7Dx AH 2S 3C AC")


def test_the_score_of_the_match_changes_some_choices():
    def choices(own, other):
        return [
            Expert(0, effort=0.1).choose(view._replace(totals=(other, own) if view.seat else (own, other)))
            for seed in range(2)
            for view in views("family", seed, target=11)[:40]
        ]

    assert choices(10, 6) != choices(6, 10)


@pytest.mark.parametrize("target", [1, 11, 121])
def test_chances_rise_with_points_and_are_certain_once_the_match_is_decided(target):
    match = Match.start(Rules.of(target=target), 0)
    view = match.view(match.to_move)
    assert 0.35 < equity(view, 36)[1][2, 2] < 0.65
    for totals in (0, 0), (target - 1, target - 1), (target + 30, target + 30):
        chances = equity(view._replace(totals=totals), 36)[1]
        assert (np.diff(chances, axis=0) > -1e-9).all() and (np.diff(chances, axis=1) < 1e-9).all()
    assert (chances[3, 2], chances[2, 3]) == pytest.approx((1, 0))


@pytest.mark.parametrize("preset", EXPERT_PRESETS)
def test_it_outscores_greedy_in_every_preset(preset):
    assert (
        compare(
            Expert(0, effort=0.03),
            Greedy(0),
            Rules.of(preset, target=max(21, Rules.of(preset).target)),
            pairs=4,
        ).lead
        > 0
    )


@pytest.mark.parametrize("effort", [0, -1, float("nan"), float("inf")])
def test_an_effort_that_means_nothing_is_refused(effort):
    with pytest.raises(ValueError, match="effort must be a number above 0"):
        Expert(effort=effort)


def test_a_viewer_who_is_not_to_move_is_told_so():
    with pytest.raises(ValueError, match="not this viewer's turn"):
        Expert().choose(Match.start(seed=0).view())


def test_a_view_that_no_preset_can_reach_is_refused_before_it_meets_compiled_code():
    for hand, table in ("AD 2D 3D 4D 5D", "KH KS QH QS"), ("AD 2D 3D", "KH"):
        with pytest.raises(ValueError, match="no deal has these hands"):
            Expert().choose(position(hand, table).view(0))
    match = Match.start(Rules(preset="family", hand_size=9), seed=0)
    with pytest.raises(ValueError, match="expert cannot play family with hand_size=9"):
        Expert().choose(match.view(match.to_move))


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)


def test_another_process_loads_the_kernels_and_compiles_nothing_while_it_plays():
    warm_up()
    result = python("""
from numba.core import event
from scopa.bot.arena import play_match
from scopa.bot.expert import Expert, warm_up
from scopa.engine import Rules
with event.install_recorder("numba:compile") as compiled:
    warm_up()
    for preset in "classic", "quindici", "scientifico":
        play_match([Expert(0, 0.3)] * 2, Rules.of(preset, target=1), 0)
print(len(compiled.buffer))""")
    assert (result.stdout, result.stderr) == ("0\n", "")


def test_without_numba_the_error_says_what_to_install():
    result = python("import sys; sys.modules['numba'] = None; import scopa.bot.analysis")
    assert "pip install -e '.[expert]'" in result.stderr.splitlines()[-1]
