from collections import Counter
from random import Random

import pytest

from scopa.engine import Match, sample_match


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
