"""How another seat may play: a mixture of styles, from greedy through strong to random.

Under a style, a move's odds are `exp(a * greed + b * lead)`, where `lead` is the network's estimate for the
position after it. A seat picks among the moves of its cards in proportion to their odds. The odds depend only
on what everyone can see, so they are worked out once for all the hands that the seat may hold.
"""

from math import exp
from typing import Any

import numpy as np

from scopa.bot.expert.board import Game, Position, Three, add_moves, greedy_score, play, start
from scopa.bot.expert.jit import entry, kernel, lowest, variable
from scopa.bot.expert.network import expected_points, lead

# a, b, and the shares of opponents and of partners assumed to play that way. A partner is often this bot.
_STYLES = (
    (4.0, 0.0, 0.20, 0.05),  # greedy
    (0.5, 5.0, 0.30, 0.15),  # greedy but careful, as rules of thumb are
    (0.0, 14.0, 0.25, 0.65),  # strong
    (0.05, 4.0, 0.18, 0.12),  # sensible but loose
    (0.0, 0.0, 0.07, 0.03),  # random
)
STYLES = len(_STYLES)
_GREED, _LEAD, PRIOR, PARTNER_PRIOR = (np.array(column) for column in zip(*_STYLES, strict=True))

MISTAKE_CHANCE = 0.04  # of a random move under any style, so that no hand is ever ruled out
CAPTURES_TRIED = 6  # for one card, below the root: a crowded table allows hundreds
MOST_MOVES = 40 * CAPTURES_TRIED  # never reached, as no hand has forty cards, so the last row is spare

# The moves of some cards in one position. Those of a card are from `firsts[card]` up to `ends[card]`.
CHOICES = np.dtype(
    [
        ("moves", "i8", MOST_MOVES),
        ("odds", "f8", (MOST_MOVES, STYLES)),
        ("firsts", "i8", 40),
        ("ends", "i8", 40),
        ("totals", "f8", (40, STYLES)),
    ]
)


@kernel
def weigh_move(game: Game, position: Position, move: int, network: Any, activations: Any, odds: Any) -> None:
    points = expected_points(game, play(game, position, move), variable(0), network, activations)
    scored = position.scored  # it is the same for every move, and could make the odds overflow
    to_come = points[0] - scored[0], points[1] - scored[1], points[2] - scored[2]
    ahead = min(max(lead(game, to_come, position.turn % game.sides), -30.0), 30.0)
    greed = greedy_score(game, position.table, move)
    for style in range(STYLES):
        odds[style] = exp(_GREED[style] * greed + _LEAD[style] * ahead)


@kernel
def list_moves(game: Game, position: Position, cards: int, choices: Any) -> int:
    """Fill `choices` with the moves of `cards`, and return how many there are."""
    size = variable(0)
    while cards:
        card = lowest(cards)
        cards &= cards - 1
        choices.firsts[card] = size
        size = choices.ends[card] = add_moves(game, position, card, choices.moves, size, CAPTURES_TRIED)
    return size


@kernel
def weigh(game: Game, position: Position, cards: int, network: Any, activations: Any, choices: Any) -> None:
    """Fill in the odds of the listed moves of `cards`."""
    last_card = position.turn // game.seats % game.hand_size == game.hand_size - 1
    while cards:
        card = lowest(cards)
        cards &= cards - 1
        first, end = choices.firsts[card], choices.ends[card]
        forced = last_card and end == first + 1
        for style in range(STYLES):
            choices.totals[card, style] = choices.odds[first, style] = forced
        for index in range(first + forced, end):
            weigh_move(game, position, choices.moves[index], network, activations, choices.odds[index])
            for style in range(STYLES):
                choices.totals[card, style] += choices.odds[index, style]


@entry
def review(
    game: Game, opening: Three, plays: Any, held: Any, network: Any, activations: Any, choices: Any, odds: Any
) -> None:
    """Replay a deal. `opening` is its first table, the dealer's opening sweeps, and what 7H counts.

    For each card of `held[turn]`, `odds[turn, card]` gets the odds of all its moves together.
    `odds[turn, 40]` gets those of the move that was played.
    """
    position = start(game, opening[0], opening[1], opening[2])
    for turn, move in enumerate(plays):
        cards = held[turn]
        if cards:
            list_moves(game, position, cards, choices)
            weigh(game, position, cards, network, activations, choices)
            weigh_move(game, position, move, network, activations, odds[turn, 40])
            for card in range(40):
                for style in range(STYLES):
                    odds[turn, card, style] = choices.totals[card, style] if cards >> card & 1 else 0.0
        position = play(game, position, move)
