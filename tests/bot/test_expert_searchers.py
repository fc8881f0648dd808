"""The learnt styles: they are recognised, they predict a search, and they keep to what both players see."""

from itertools import islice

import numpy as np
import pytest

from scopa.bot.baseline import Greedy
from scopa.bot.expert import Expert
from scopa.bot.expert.board import code_of, game_of, mask_of
from scopa.bot.expert.move_search import MoveSearch
from scopa.bot.expert.network import ACTIVATIONS, zeroed
from scopa.bot.expert.search import WORLD
from scopa.bot.expert.styles import CHOICES, STYLES
from scopa.bot.expert.suspicion import SUSPICION, review_suspicion
from scopa.bot.expert.weights import DIRECTORY, load
from scopa.engine import Card, Match, Move, Rules
from tests.engine.tables import stacked


def first_hands(bot, seed):
    """Each position of a deal that a bot plays against itself, as far as the last hand."""
    match = Match.start(seed=seed)
    for _ in range(30):
        yield match
        match = match.play(bot.choose(match.view(match.to_move)))


def guesses(match, learnt_styles):
    """The hand and the style of the player who is not to move, in each of 2,000 worlds."""
    worlds, other = np.zeros(2000, WORLD), 1 - len(match.deal.plays) % 2
    MoveSearch(match.view(match.to_move), 0).belief(1, learnt_styles).sample(worlds)
    return worlds["hands"][:, other], worlds["styles"][:, other]


@pytest.mark.parametrize(("bot", "least", "most"), [(Expert(0, 0.1), 0.7, 1), (Greedy(0), 0, 0.2)])
def test_within_a_deal_it_tells_a_player_who_searches_from_a_greedy_one(bot, least, most):
    late = [next(islice(first_hands(bot, seed), 24, None)) for seed in range(12)]
    assert least < np.mean([guesses(match, True)[1] >= STYLES for match in late]) < most


def test_they_guess_the_hand_of_a_player_who_searches_better_than_the_fixed_styles_do():
    deals = (first_hands(Expert(0, 0.1), seed) for seed in range(12))
    matches = [match for deal in deals for match in deal if len(match.deal.plays) % 6 == 3]

    def share_right(learnt_styles):
        hands = [mask_of(match.deal.hands[1 - match.to_move]) for match in matches]
        return np.mean(
            [guesses(match, learnt_styles)[0] == hand for match, hand in zip(matches, hands, strict=True)]
        )

    assert share_right(True) > 1.1 * share_right(False)


def test_the_other_player_is_taken_to_notice_that_we_left_the_settebello():
    match = stacked(Rules.of(), "7D QH KS JC", "2H 3S 4C 6H 5S AC")
    suspicion, plays = zeroed(SUSPICION), np.array([code_of(Move.parse("2H"))])
    memory = load("duel").network, zeroed(ACTIVATIONS), zeroed(CHOICES), suspicion
    review_suspicion(game_of(match.rules), mask_of(match.deal.table), plays, 1, *memory)
    before, after = suspicion["cards"][:2]
    seven, three = Card("7H") - 1, Card("3H") - 1
    assert before[seven] == before[three] and 0 < after[seven] < after[three] / 4


def test_all_the_weights_together_are_under_two_megabytes():
    assert sum(path.stat().st_size for path in DIRECTORY.glob("*.npz")) < 2_000_000
