"""The compiled rules agree with the engine, and the network learns."""

from random import Random

import numba
import numpy as np
import pytest

from scopa.bot.baseline import greedy_score
from scopa.bot.expert import board
from scopa.bot.expert.dealing import declaring_hands, random_deals
from scopa.bot.expert.features import MOST_ACTIVE, ROWS, describe
from scopa.bot.expert.network import ACTIVATIONS, forward, zeroed
from scopa.bot.expert.weights import weights_for
from scopa.bot.support import EXPERT_PRESETS, expert_supports
from scopa.engine import DECK, Deal, Match, Rules, parse_cards, score_deal
from tests.engine.tables import most_crowded_of_all, most_crowded_quindici, random_states
from tests.engine.test_properties import variants


# Python cannot call a kernel directly.
@numba.njit
def moves_of(game, position, card, limit):
    moves = np.zeros(2000, np.int64)
    return moves[: board.add_moves(game, position, card, moves, np.int64(0), limit)]


@numba.njit
def play(game, position, move):
    return board.play(game, position, move), board.greedy_score(game, position.table, move)


@numba.njit
def start(game, table, opening_sweeps):
    return board.start(game, table, opening_sweeps, np.int64(7))


@numba.njit
def declare(position, side, hand, points, wild):
    return board.declare(position, side, hand, points, wild)


@numba.njit
def pile_points(game, piles, side):
    return board.pile_points(game, piles, side)


@numba.njit
def evaluate(game, position, hand, network, activations):
    forward(game, position, hand, network, activations)
    return describe(game, position, hand, activations)


def position_of(deal):
    return board.position_of(Match(deal, None, 1, ()).view())


def kernel_moves(deal, limit=2000):
    game, position = board.game_of(deal.rules), position_of(deal)
    return sorted(
        move for card in deal.hands[deal.to_move] for move in moves_of(game, position, card - 1, limit)
    )


def after_declarations(position, deal, already):
    for each in deal.declarations[already:]:
        side, hand = (each.seat - deal.dealer - 1) % 2, board.mask_of(each.cards)
        position = declare(position, side, hand, *declaring_hands()[hand])
    return position


def steps(rules, rng):
    """The engine's deal and the kernel's position, before and after each move of a random match."""
    game = board.game_of(rules)
    for finished in [*random_states(rules, rng)][-1].deals:
        match = Match.from_deck(rules, finished.deck, finished.dealer)
        table, sweeps = (
            (finished.opening.cards, finished.opening.sweeps) if finished.opening else (match.deal.table, 0)
        )
        position = after_declarations(start(game, board.mask_of(table), sweeps), match.deal, 0)
        for move in finished.plays:
            position, greed = play(game, position, board.code_of(move))
            assert greed == greedy_score(match.view(), move)
            before, match = match.deal, match.play(move)
            position = after_declarations(position, match.deal, len(before.declarations))
            yield before, match.deal, position


def check_against_the_engine(rules, rng):
    for before, deal, position in steps(rules, rng):
        assert kernel_moves(before) == sorted(map(board.code_of, before.legal_moves))
        expected = position_of(deal)
        assert position == (expected._replace(taker=position.taker) if deal.is_over else expected)
        assert position.table == board.mask_of(deal.table)
        score = deal.score().points
        for side in range(rules.sides):
            theirs = rules.side_of(deal.dealer + 1 + side)
            assert position.piles[side] == board.mask_of(deal.piles[theirs])
            assert (
                pile_points(board.game_of(rules), position.piles, side) + position.scored[side]
                == score[theirs]
            )
        yield before


@pytest.mark.parametrize("preset", EXPERT_PRESETS)
def test_the_kernel_plays_and_scores_as_the_engine_does_under_every_option(preset):
    rng = Random(preset)
    for rules in variants(preset):
        assert expert_supports(rules) and list(check_against_the_engine(rules, rng))


def test_the_kernel_follows_openings_and_the_wild_card_in_hand_and_on_the_table():
    rng = Random(0)
    deals = [
        deal for _ in range(8) for deal in check_against_the_engine(Rules.of("cirulla", target=121), rng)
    ]
    assert any(deal.opening for deal in deals)
    assert any(deal.wild_value and "7H" in map(str, deal.table) for deal in deals)
    assert len({deal.wild_value for deal in deals}) > 3


def test_training_deals_what_the_engine_would_announce():
    rules = Rules.of("cirulla")
    deals = random_deals(rules, 200, np.random.default_rng(0))
    assert deals["opening_sweeps"].any() and deals["declared"][:, :2, 1].any()
    for dealt in deals:
        first, second, table = (
            [c for c in DECK if mask >> c - 1 & 1] for mask in (*dealt["hands"][:2], dealt["table"])
        )
        top = [card for pair in zip(first, second, strict=True) for card in pair] + table
        deal = Deal.start(rules, top + [card for card in DECK if card not in top], dealer=1)
        assert dealt["opening_sweeps"] == (deal.opening.sweeps if deal.opening else 0)
        declared = [[each.points, each.wild_value or 0] for each in deal.declarations]
        assert [each for each in dealt["declared"][:2].tolist() if each[0]] == declared


@pytest.mark.parametrize("reach", [most_crowded_quindici, most_crowded_of_all])
def test_the_kernel_finds_every_capture_on_a_crowded_table_or_as_many_as_it_is_asked_for(reach):
    deal = reach().deal
    every = sorted(map(board.code_of, deal.legal_moves))
    assert kernel_moves(deal) == every
    some = kernel_moves(deal, limit=6)
    assert set(some) < set(every)
    assert len(some) == 6 * len(deal.hands[deal.to_move])


@pytest.mark.parametrize("pile", ["AD 2D", "AD 2D 3D 5D", "AD 2D 3D 4D 5D 6D 7D JD QD KD", "7D 7H 7S", ""])
@pytest.mark.parametrize(
    "rules", [Rules.of(napola=True, re_bello=True), Rules.of("cirulla")], ids=["napola", "cirulla"]
)
def test_the_kernel_scores_piles_that_random_play_seldom_makes(pile, rules):
    cards = parse_cards(pile)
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
        assert activations["third"] == pytest.approx(np.maximum(second, 0) @ network["third"], abs=1e-3)
