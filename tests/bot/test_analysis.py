from dataclasses import replace

import pytest

from scopa.bot.analysis import find_mistakes, rank_moves
from scopa.bot.arena import play_match
from scopa.bot.baseline import Greedy, Random
from scopa.bot.expert import Expert
from scopa.bot.support import EXPERT_PRESETS
from scopa.engine import Match, Move, Record, RecordError, Rules
from tests.engine.tables import most_crowded_of_all, played, stacked


def sweep_on_offer(other_hand="3S 6H KC"):
    first, second, third = other_hand.split()
    return stacked(Rules.of(), "AH 2S 3C AC", f"7D {first} QC {second} JS {third}")


@pytest.mark.parametrize("preset", EXPERT_PRESETS)
def test_every_legal_move_is_ranked_best_first_with_a_fair_chance(preset):
    match = Match.start(Rules.of(preset), seed=2)
    view = match.view(match.to_move)
    ranked = rank_moves(view)
    assert sorted(str(each.move) for each in ranked) == sorted(map(str, view.legal_moves))
    assert ranked[0].win_chance == pytest.approx(max(each.win_chance for each in ranked), abs=0.002)
    assert ranked[0].win_chance == pytest.approx(1 / view.rules.sides, abs=0.2)
    assert ranked == rank_moves(view)


def test_moves_stay_in_order_when_only_the_best_are_searched_to_the_end_of_the_deal():
    match, greedy = Match.start(Rules.of(), seed=80), Greedy(1)
    for _ in range(25):
        match = match.play(greedy.choose(match.view(match.to_move)))
    chances = [each.win_chance for each in rank_moves(match.view(match.to_move))]
    assert len(chances) == 3
    assert chances == sorted(chances, reverse=True)


def test_a_sweep_with_the_settebello_is_worth_its_points():
    best, second, *_ = rank_moves(sweep_on_offer().view(0), seed=-1)
    assert best.move == Move.parse("7Dx AH 2S 3C AC")
    assert best.points > 1.5
    assert best.win_chance > second.win_chance + 0.05


def test_chances_follow_the_score_of_the_match():
    view = sweep_on_offer().view(0)
    assert rank_moves(view._replace(totals=(10, 0)))[0].win_chance > 0.99
    assert rank_moves(view._replace(totals=(0, 10)))[0].win_chance < 0.15


def test_a_crowded_table_is_ranked_in_full_and_a_spectator_has_nothing_to_rank():
    match = most_crowded_of_all()
    assert len(rank_moves(match.view(match.to_move))) == 1620
    assert rank_moves(match.view()) == []


def test_a_blunder_is_found_and_judged_the_same_whatever_the_hidden_cards():
    found, again = (
        find_mistakes(Record.of(played(sweep_on_offer(hand), "QC"), "ab"))
        for hand in ("3S 6H KC", "7H 7S 7C")
    )
    assert found == again
    (mistake,) = found
    assert (mistake.deal_number, mistake.turn, mistake.seat) == (1, 1, 0)
    assert (mistake.played.move, mistake.best.move.card) == (Move.parse("QC"), Move.parse("7D").card)
    assert mistake.cost == mistake.best.win_chance - mistake.played.win_chance > 0.05


def test_the_mistakes_of_a_match_are_the_weaker_players_and_come_costliest_first():
    match = play_match([Expert(0), Random(0)], Rules.of(target=7), seed=1)
    mistakes = find_mistakes(Record.of(match, "ab"), limit=4)
    assert [mistake.seat for mistake in mistakes] == [1] * 4
    assert [mistake.cost for mistake in mistakes] == sorted((each.cost for each in mistakes), reverse=True)
    for mistake in mistakes:
        assert match.deals[mistake.deal_number - 1].plays[mistake.turn - 1] == mistake.played.move


def test_a_bad_record_is_refused():
    record = Record.of(played(sweep_on_offer(), "QC"), "ab")
    bad = replace(record, deals=(record.deals[0]._replace(plays=(Move.parse("KD"),)),))
    with pytest.raises(RecordError, match="not in your hand"):
        find_mistakes(bad)
