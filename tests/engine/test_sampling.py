from collections import Counter
from random import Random

import pytest

from scopa.engine import Match, Rules, sample_match
from tests.engine.tables import stacked


def test_every_unseen_card_is_as_likely_to_be_in_the_other_hand():
    view, rng = Match.start(seed=1).view(0), Random(1)
    held = Counter(card for _ in range(2200) for card in sample_match(view, rng).deal.hands[1])
    assert set(held) == set(view.unseen)
    assert all(abs(times - 200) < 55 for times in held.values())  # four standard deviations


def test_the_same_randomness_gives_the_same_sample():
    view = Match.start(seed=1).view(0)
    assert sample_match(view, Random(1)) == sample_match(view, Random(1)) != sample_match(view, Random(2))


def test_a_finished_match_cannot_be_sampled():
    with pytest.raises(ValueError, match="the match is over"):
        sample_match(Match.start(seed=1).abort().view(0), Random(1))


def test_a_sample_keeps_a_shown_hand_and_gives_no_other_hand_a_declaration():
    view, rng = stacked(Rules.of("cirulla"), "QD QH QS JD", "7H KD 2S KH 2C JS").view(), Random(1)
    samples = [sample_match(view, rng).deal for _ in range(300)]
    assert {deal.declarations for deal in samples} == {view.declarations}
    assert {deal.hands[0] for deal in samples} == {view.shown_hands[0]}
    assert {card for deal in samples for card in deal.hands[1]} == set(view.unseen)
