"""Training of the move network. The search plays against itself, and the network learns to predict it."""

import sys
from math import exp, log
from typing import Any

import numpy as np

from scopa.bot.expert.board import Game, Position, code_of, game_of, mask_of, play, start
from scopa.bot.expert.descent import Adam, add_gradient, random_network
from scopa.bot.expert.jit import entry, kernel, variable
from scopa.bot.expert.move_features import OUTLOOK, describe_kept, describe_move
from scopa.bot.expert.move_search import MoveSearch
from scopa.bot.expert.network import ACTIVATIONS, propagate, zeroed
from scopa.bot.expert.searchers import INFERRING, MOVE_ACTIVATIONS, MOVE_NETWORK, SCALES, SEARCHERS
from scopa.bot.expert.styles import CHOICES
from scopa.bot.expert.suspicion import SUSPICION, review_suspicion
from scopa.bot.expert.weights import load
from scopa.engine import PRESETS, Match

_PRESETS = (PRESETS["family"], PRESETS["classic"])  # in turn
_SEEDS = 5_000_000  # of decks. Those from here on are kept for measuring
_TURNS = 30  # the last hand is solved, so there is nothing to learn in it
_MOVES = 6  # the most of one choice that are searched
_WORK = 2400  # for a choice: too little for the search to use the move network itself
_EXPLORATION = 0.08

_PASSES, _DEALS_A_STEP, _RATE, _DECAY = 16, 32, 0.005, 0.08
# By style: the odds that it learns are `exp(sharpness * searched lead)`, and its errors have this weight.
_SHARPNESS, _ERROR_WEIGHTS = (30.0, 6.0), (10.0, 30.0)

SEARCHED_DEAL = np.dtype(
    [
        ("table", "i8"),
        # By turn. `sizes` is the number of moves that were searched, or 0 if there was no choice.
        ("plays", "i8", _TURNS),
        ("hands", "i8", _TURNS),
        ("sizes", "i8", _TURNS),
        ("moves", "i8", (_TURNS, _MOVES)),  # the best first
        ("leads", "f4", (_TURNS, _MOVES)),
        ("suspicions", "f4", (_TURNS, 40)),
    ]
)
_CHOICE_LOG = np.dtype(
    [
        ("activations", MOVE_ACTIVATIONS, _MOVES),
        ("outlook", OUTLOOK),
        ("predicted", "f8", _MOVES),
        ("wanted", "f8", _MOVES),
        ("loss", "f8"),
        ("choices", "i8"),
    ]
)


def _search_deal(seed: int, number: int, deal: Any) -> None:
    """Play a deal as far as its last hand, and fill `deal`, apart from its suspicions."""
    rng = np.random.default_rng([seed, number])
    match = Match.start(_PRESETS[number % 2], int(rng.integers(_SEEDS)))
    deal["table"] = mask_of(match.deal.table)
    for turn in range(_TURNS):
        view = match.view(match.to_move)
        move = view.legal_moves[0]
        if len(view.legal_moves) > 1:
            search = MoveSearch(view, int(rng.integers(2**63)))
            ranked = search.rank(view.legal_moves, _WORK, _MOVES)[:_MOVES]
            size = deal["sizes"][turn] = len(ranked)
            deal["moves"][turn, :size] = [code_of(each.move) for each in ranked]
            deal["leads"][turn, :size] = [each.points for each in ranked]
            move = ranked[rng.integers(size) if rng.random() < _EXPLORATION else 0].move
        deal["plays"][turn], deal["hands"][turn] = code_of(move), mask_of(view.hand)
        match = match.play(move)


def _searched_deals(size: int, seed: int) -> Any:
    deals, suspicion = np.zeros(size, SEARCHED_DEAL), zeroed(SUSPICION)
    memory = load("duel").network, zeroed(ACTIVATIONS), zeroed(CHOICES), suspicion
    for number, deal in enumerate(deals):
        _search_deal(seed, number, deal)
        for seat in range(2):
            review_suspicion(game_of(_PRESETS[number % 2]), deal["table"], deal["plays"], seat, *memory)
            deal["suspicions"][seat::2] = suspicion["cards"][seat:_TURNS:2]
        if (number + 1) % 10_000 == 0:
            print(f"{number + 1:>9} deals searched", file=sys.stderr)
    return deals


@kernel
def _learn_choice(
    game: Game, position: Position, deal: Any, network: Any, gradient: Any, choice_log: Any
) -> None:
    """Add the gradient of each style's cross-entropy."""
    turn, activations, outlook = position.turn, choice_log.activations, choice_log.outlook
    size, predicted, wanted = deal.sizes[turn], choice_log.predicted, choice_log.wanted
    for index in range(size):
        after, active = play(game, position, deal.moves[turn, index]), activations[index]
        rows = describe_move(game, after, deal.suspicions[turn], outlook, active)
        active.size = describe_kept(after, deal.hands[turn] & after.unplayed, outlook, active, rows)
        propagate(network, active)
        for style in range(SEARCHERS):
            active.third[style] += after.scored[turn & 1]
    for style in range(SEARCHERS):
        predicted_total = wanted_total = 0.0
        for index in range(size):
            gap = activations[index].third[style] - activations[0].third[style]
            predicted[index] = exp(SCALES[style] * min(gap, 20.0))
            wanted[index] = exp(_SHARPNESS[style] * (deal.leads[turn, index] - deal.leads[turn, 0]))
            predicted_total, wanted_total = predicted_total + predicted[index], wanted_total + wanted[index]
        for index in range(size):
            error = predicted[index] / predicted_total - wanted[index] / wanted_total
            activations[index].third_errors[style] = _ERROR_WEIGHTS[style] * error
        choice_log.loss += log(predicted_total) * (style == INFERRING)
    choice_log.choices += 1
    for index in range(size):
        add_gradient(network, activations[index], gradient)


@entry
def _learn_deal(game: Game, deal: Any, network: Any, gradient: Any, choice_log: Any) -> None:
    position = start(game, deal.table, variable(0), variable(7))
    for turn in range(_TURNS):
        if deal.sizes[turn]:
            _learn_choice(game, position, deal, network, gradient, choice_log)
        position = play(game, position, deal.plays[turn])


def _untrained(rng: np.random.Generator) -> Any:
    """A move network that starts with what the value network knows of a position."""
    network, value = random_network(MOVE_NETWORK, rng), load("duel").network
    for layer in "first", "second":
        height, width = value[layer].shape
        network[layer] *= 0.1
        network[layer][:height, :width] = value[layer]
    network["third"] = 0
    network["third"][: len(value["third"]), :SEARCHERS] = (value["third"][:, :1] - value["third"][:, 1:2]) / 2
    return network


def train_moves(size: int, seed: int = 0) -> Any:
    """A move network that has learnt from `size` searched deals."""
    deals, rng = _searched_deals(size, seed), np.random.default_rng(seed)
    network, games = _untrained(rng), [game_of(rules) for rules in _PRESETS]
    steps = max(size // _DEALS_A_STEP, 1)
    optimiser = Adam(network, _RATE, _PASSES * steps, _DECAY)
    for done in range(1, _PASSES + 1):
        choice_log = zeroed(_CHOICE_LOG)
        for batch in np.array_split(rng.permutation(size), steps):
            for number in batch:
                _learn_deal(games[number % 2], deals[number], network, optimiser.gradient, choice_log)
            optimiser.step()
        print(f"pass {done:>2}, log loss {choice_log['loss'] / choice_log['choices']:.4f}", file=sys.stderr)
    return network
