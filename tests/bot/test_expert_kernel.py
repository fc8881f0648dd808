"""The compiled rules agree with the engine, and the network learns."""

from random import Random

import numba
import numpy as np
import pytest

from scopa.bot.baseline import greedy_score
from scopa.bot.expert import board
from scopa.bot.expert.features import MOST_ACTIVE, ROWS, describe
from scopa.bot.expert.network import ACTIVATIONS, forward, zeroed
from scopa.bot.expert.weights import weights_for
from scopa.bot.support import EXPERT_PRESETS, expert_supports
from scopa.engine import Match, Rules, parse_cards, score_deal
from tests.engine.tables import most_crowded_of_all, most_crowded_quindici, random_states
from tests.engine.test_properties import variants


# Kernels have no door for Python, so these give them one.
@numba.njit
def moves_of(game, table, card, limit):
    moves = np.zeros(2000, np.int64)
    return moves[: board.add_moves(game, table, card, moves, np.int64(0), limit)]


@numba.njit
def play(game, position, move):
    return board.play(game, position, move), board.greedy_score(position.table, move)


@numba.njit
def pile_points(game, piles, side):
    return board.pile_points(game, piles, side)


@numba.njit
def evaluate(game, position, hand, network, activations):
    forward(game, position, hand, network, activations)
    return describe(game, position, hand, activations)


def kernel_moves(deal, limit=2000):
    game, table = board.game_of(deal.rules), board.mask_of(deal.table)
    return sorted(
        move for card in deal.hands[deal.to_move] for move in moves_of(game, table, card - 1, limit)
    )


def steps(rules, rng):
    """The engine's deal and the kernel's position, before and after each move of a random match."""
    game = board.game_of(rules)
    for finished in [*random_states(rules, rng)][-1].deals:
        match = Match.from_deck(rules, finished.deck, finished.dealer)
        table = board.mask_of(match.deal.table)
        position = board.Position(0, table, board.ALL ^ table, (0, 0, 0), (0, 0, 0), board.NOBODY)
        for move in finished.plays:
            position, greed = play(game, position, board.code_of(move))
            assert greed == greedy_score(match.view(), move)
            before, match = match.deal, match.play(move)
            yield before, match.deal, position


@pytest.mark.parametrize("preset", EXPERT_PRESETS)
def test_the_kernel_plays_and_scores_as_the_engine_does_under_every_option(preset):
    rng = Random(preset)
    for rules in filter(expert_supports, variants(preset)):
        for before, deal, position in steps(rules, rng):
            assert kernel_moves(before) == sorted(map(board.code_of, before.legal_moves))
            view = Match(deal, None, 1, ()).view()
            assert position[:5] == board.position_of(view)[:5]
            assert deal.is_over or position.taker == board.position_of(view).taker
            assert position.table == board.mask_of(deal.table)
            score = deal.score().points
            for side in range(rules.sides):
                theirs = rules.side_of(deal.dealer + 1 + side)
                assert position.piles[side] == board.mask_of(deal.piles[theirs])
                assert position.sweeps[side] == deal.sweeps[theirs]
                points = pile_points(board.game_of(rules), position.piles, side) + position.sweeps[side]
                assert points == score[theirs]


@pytest.mark.parametrize("reach", [most_crowded_quindici, most_crowded_of_all])
def test_the_kernel_finds_every_capture_on_a_crowded_table_or_as_many_as_it_is_asked_for(reach):
    deal = reach().deal
    every = sorted(map(board.code_of, deal.legal_moves))
    assert kernel_moves(deal) == every
    some = kernel_moves(deal, limit=6)
    assert set(some) < set(every)
    assert len(some) == 6 * len(deal.hands[deal.to_move])


@pytest.mark.parametrize("pile", ["AD 2D", "AD 2D 3D 5D", "AD 2D 3D 4D 5D 6D 7D JD QD KD", "7D 7H 7S", ""])
def test_the_kernel_scores_piles_that_random_play_seldom_makes(pile):
    rules, cards = Rules.of(napola=True, re_bello=True), parse_cards(pile)
    rest = parse_cards("JH JS JC KH")
    masks = (board.mask_of(cards), board.mask_of(rest), 0)
    found = tuple(pile_points(board.game_of(rules), masks, side) for side in range(2))
    assert found == score_deal(rules, (cards, rest), (0, 0)).points


@pytest.mark.parametrize("preset", EXPERT_PRESETS)
def test_the_vector_code_computes_what_numpy_does(preset):
    rules = Rules.of(preset, napola=True, re_bello=True, target=1)
    network, activations = weights_for(rules).network, zeroed(ACTIVATIONS)
    for before, deal, position in steps(rules, Random(preset)):
        hand = board.mask_of(before.hands[before.to_move]) & board.mask_of(deal.hands[before.to_move])
        size = evaluate(board.game_of(rules), position, hand, network, activations)
        rows, scales = activations["rows"][:size], activations["scales"][:size]
        assert size <= MOST_ACTIVE and rows.min() >= 0 and rows.max() < ROWS
        second = np.maximum(scales @ network["first"][rows], 0) @ network["second"]
        assert activations["points"] == pytest.approx(np.maximum(second, 0) @ network["third"], abs=1e-3)
