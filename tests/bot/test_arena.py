import pytest

from scopa.bot.arena import compare, play_match
from scopa.bot.baseline import Greedy, Random
from scopa.engine import PRESETS, IllegalMoveError, Move, Record, Rules


class Fixed:
    def __init__(self, answer):
        self.answer = answer

    def choose(self, view):
        return self.answer(view)


@pytest.mark.parametrize("preset", PRESETS)
def test_each_strategy_plays_the_seats_of_its_side_and_a_seed_repeats_the_match(preset):
    rules = Rules.of(preset, target=3)
    seen = set()
    sides = [
        Fixed(lambda view, side=side: seen.add((side, view.seat)) or view.legal_moves[0])
        for side in range(rules.sides)
    ]
    match = play_match(sides, rules, seed=4)
    assert seen == {(rules.side_of(seat), seat) for seat in range(rules.seats)}
    assert Record.of(match, "abcdef"[: rules.seats]).referee().outcome == match.outcome
    assert play_match(sides, rules, seed=4) == match


def test_greedy_beats_random_as_often_as_it_is_known_to():
    result = compare(Greedy(1), Random(2), pairs=100)
    assert result.matches == 200
    assert abs(result.share - 0.934) < result.margin < 0.05
    assert result.lead > 1
    assert 0 < result.thinking < 1
    assert f"{result.share:.1%} ± " in str(result)


@pytest.mark.parametrize(("preset", "share"), [("family", 1 / 2), ("trio", 1 / 3), ("pairs", 1 / 2)])
def test_swapping_sides_cancels_luck_and_few_pairs_claim_no_certainty(preset, share):
    result = compare(Greedy(1), Greedy(1), Rules.of(preset), pairs=5)
    assert (result.share, result.lead) == pytest.approx((share, 0))
    assert result.margin > 0.5


def test_an_illegal_move_is_raised_with_its_position():
    with pytest.raises(IllegalMoveError, match="not in your hand") as raised:
        play_match([Fixed(lambda view: Move(view.table[0]))] * 2, seed=0)
    assert "deal 1, turn 1" in raised.value.__notes__[0]


def test_other_mistakes_name_their_cause():
    with pytest.raises(TypeError, match="must return a Move, not None"):
        play_match([Fixed(lambda view: None)] * 2)
    with pytest.raises(ValueError, match="trio needs 3 strategies"):
        play_match([Greedy(), Greedy()], Rules.of("trio"))
    with pytest.raises(ValueError, match="pairs must be at least 1"):
        compare(Greedy(), Greedy(), pairs=0)
