import pytest

from scopa.engine import DECK, Category, Rules, parse_cards, score_deal


def sheet(*piles, preset="family", sweeps=None, **options):
    """The lines of a score sheet. The last side has every card that the others lack."""
    held = [parse_cards(pile) for pile in piles]
    held.append([card for card in DECK if not any(card in pile for pile in held)])
    score = score_deal(Rules.of(preset, **options), held, sweeps or [0] * len(held))
    return {"total": score.points} | {line.category: (line.counts, line.points) for line in score.categories}


def test_a_tied_primiera_scores_for_nobody():
    piles = [parse_cards("7D 7H 7S 2C"), parse_cards("7C 6D 6H 6S")]
    assert (Category.PRIMIERA, (75, 75), (0, 0)) in score_deal(Rules.of(), piles, (0, 0)).categories


def test_four_suits_beat_a_higher_primiera_of_three():
    lines = sheet("AC 2C 3C 4C 5C 6C 7C JC QC KC JD JH JS")
    assert lines["primiera"] == ((51, 63), (1, 0))
    assert lines["total"] == (1, 3)


def test_nobody_wins_the_primiera_when_each_side_lacks_a_suit():
    assert sheet(" ".join(str(card) for card in DECK if card.suit in "DH"))["primiera"] == ((42, 42), (0, 0))


def test_half_the_cards_and_half_the_diamonds_score_nothing():
    lines = sheet(" ".join(map(str, DECK[:20])))
    assert (lines["cards"], lines["diamonds"]) == (((20, 20), (0, 0)), ((5, 5), (0, 0)))


def test_one_card_more_than_half_scores():
    lines = sheet(" ".join(map(str, DECK[:21])))
    assert (lines["cards"], lines["diamonds"]) == (((21, 19), (1, 0)), ((6, 4), (1, 0)))


def test_with_three_sides_a_point_needs_a_lead_over_both_others():
    assert sheet("AD 2D 3D 4D", "5D 6D 7D", preset="trio")["diamonds"] == ((4, 3, 3), (1, 0, 0))
    assert sheet("AD 2D 3D 4D", "5D 6D 7D JD", preset="trio")["diamonds"] == ((4, 4, 2), (0, 0, 0))


def test_the_settebello_and_each_sweep_score():
    assert sheet("7D", sweeps=(2, 1))["total"] == (3, 4)


@pytest.mark.parametrize(
    ("pile", "points"),
    [("AD 2D 4D", 0), ("AD 2D 3D", 3), ("AD 2D 3D 4D 6D", 4), ("AD 2D 3D 4D 5D 6D 7D JD QD KD", 10)],
)
def test_the_napola_scores_its_unbroken_run(pile, points):
    assert sheet(pile, napola=True)["napola"][1] == (points, 0)


def test_the_options_score_only_when_asked_for():
    assert sheet("KD", re_bello=True)["re_bello"] == ((1, 0), (1, 0))
    assert set(sheet("AD 2D 3D KD")) == {"total", "cards", "diamonds", "settebello", "primiera", "sweeps"}
