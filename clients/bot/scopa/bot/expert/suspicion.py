"""What the other player can conclude about our hand, if they assume that we have one of the fixed styles.

It is for the plain two-player game, and uses only what both players have seen.
"""

from typing import Any

import numpy as np

from scopa.bot.expert.board import Game, Position, play, start
from scopa.bot.expert.jit import entry, kernel, lowest, variable
from scopa.bot.expert.styles import MISTAKE_CHANCE, PRIOR, STYLES, list_moves, weigh, weigh_move

_TURNS = 36

SUSPICION = np.dtype(
    [
        ("cards", "f4", (_TURNS, 40)),  # by turn: the chance that we hold each card, up to a common factor
        ("styles", "f8", (_TURNS // 6 + 1, STYLES)),  # by hand: that of each style, from the hands before it
        # Of our first and second move of a hand: its odds, and those of each card, by style.
        ("played", "f8", (2, STYLES)),
        ("totals", "f8", (2, 40, STYLES)),
        ("first_card", "i8"),
    ]
)


@kernel
def reveals(position: Position) -> bool:
    """Whether the other player has a choice of cards still to come, so that this move can inform it."""
    return position.turn % 6 < 3


@kernel
def _chance(played: float, total: float, held: int) -> float:
    return (1 - MISTAKE_CHANCE) * min(played / total, 1.0) + MISTAKE_CHANCE / held


@kernel
def _likelihood(suspicion: Any, hand: int, second: int, third: int, has_played_second: bool) -> float:
    """Of our moves so far in a hand, if these are the two cards that our first move left us."""
    played, totals, likelihood = suspicion.played, suspicion.totals, 0.0
    for style in range(STYLES):
        total = totals[0, suspicion.first_card, style] + totals[0, second, style] + totals[0, third, style]
        chance = suspicion.styles[hand, style] * _chance(played[0, style], total, variable(3))
        if has_played_second:
            chance *= _chance(
                played[1, style], totals[1, second, style] + totals[1, third, style], variable(2)
            )
        likelihood += chance
    return likelihood


@kernel
def suspect(
    game: Game, position: Position, move: int, network: Any, activations: Any, choices: Any, suspicion: Any
) -> None:
    """Update `suspicion` for the rest of the hand, after a move of ours. `choices` has every card's odds."""
    turn, second = position.turn, position.turn % 6 // 2
    weigh_move(game, position, move, network, activations, suspicion.played[second])
    for card in range(40):
        for style in range(STYLES):
            suspicion.totals[second, card, style] = choices.totals[card, style]
    if not second:
        suspicion.first_card = move & 63
    cards = left = position.unplayed ^ 1 << (move & 63)
    while left:
        card, chance = lowest(left), 0.0
        left &= left - 1
        others = 1 << (move & 63) if second else cards ^ 1 << card
        while others:
            chance += _likelihood(suspicion, turn // 6, lowest(others), card, second == 1)
            others &= others - 1
        for later in range(turn + 1, turn - turn % 6 + 6):
            suspicion.cards[later, card] = chance


@entry
def review_suspicion(
    game: Game,
    table: int,
    plays: Any,
    seat: int,
    network: Any,
    activations: Any,
    choices: Any,
    suspicion: Any,
) -> None:
    """Replay a deal, and fill `suspicion` with what the player at `seat` makes of the other's moves."""
    for turn in range(_TURNS):
        for card in range(40):
            suspicion.cards[turn, card] = 1
    styles, played = suspicion.styles, suspicion.played[1]
    for hand in range(len(styles)):
        for style in range(STYLES):
            styles[hand, style] = PRIOR[style]
    position = start(game, table, variable(0), variable(7))
    for turn, move in enumerate(plays):
        end, held = turn - turn % 6 + 6, 0
        if turn & 1 != seat and turn % 6 < 4:
            for later in range(turn, min(end, len(plays)), 2):
                held |= 1 << (plays[later] & 63)
            cards = position.unplayed if reveals(position) else held
            list_moves(game, position, cards, choices)
            weigh(game, position, cards, network, activations, choices)
            if reveals(position):
                suspect(game, position, move, network, activations, choices, suspicion)
            if end <= len(plays):  # the hand is over, so our cards in it are known
                weigh_move(game, position, move, network, activations, played)
                for style in range(STYLES):
                    total = 0.0
                    for later in range(turn, end, 2):
                        total += choices.totals[plays[later] & 63, style]
                    for hand in range(end // 6, len(styles)):
                        styles[hand, style] *= _chance(played[style], total, 3 - turn % 6 // 2)
        position = play(game, position, move)
