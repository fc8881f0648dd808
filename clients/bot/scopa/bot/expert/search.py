"""The search. A world is one guess at the hidden hands and at the style of each other seat.

All worlds are searched in one tree, which branches where the other seats play differently in them.
At its own turns the searcher makes one choice for all the worlds that it cannot yet tell apart, so it never
plans on knowing a hidden card.
"""

from typing import Any

import numpy as np

from scopa.bot.expert.board import DIAMONDS, Game, Position, add_moves, play
from scopa.bot.expert.jit import entry, kernel, lowest, variable
from scopa.bot.expert.network import ACTIVATIONS, expected_points, lead
from scopa.bot.expert.styles import CAPTURES_TRIED, CHOICES, MOST_MOVES, weigh

MOST_WORLDS = 16384
MOST_PLIES = 8
MOST_SEATS = 6
EQUITY_POINTS = 64  # the most points of a side in a deal that a table of chances can have
POINT_WORTH = 0.002  # as a chance of winning, so that it plays for points once the match is decided

WORLD = np.dtype([("hands", "i8", MOST_SEATS), ("styles", "i1", MOST_SEATS), ("noise", "u4")], align=True)
_PLY = np.dtype([("choices", CHOICES), ("ends", "i4", MOST_MOVES), ("worlds", "i2", MOST_WORLDS)])
SEARCH = np.dtype(
    [
        ("activations", ACTIVATIONS),
        ("seat", "i8"),
        ("hand", "i8"),
        ("horizon", "i8"),  # the turn at which positions are evaluated
        ("steps", "i8"),  # moves made by single worlds
        # The chance of finishing the match ahead of a side, by both sides' points in this deal.
        ("equity", "f8", (3, EQUITY_POINTS + 1, EQUITY_POINTS + 1)),
        ("most_points", "i8"),  # that the tables in `equity` are filled for
        ("worlds", WORLD, MOST_WORLDS),
        ("picks", "i2", MOST_WORLDS),
        ("plies", _PLY, MOST_PLIES + 1),
    ]
)


@kernel
def _evaluate(game: Game, position: Position, network: Any, search: Any) -> tuple[float, float]:
    side = search.seat % game.sides
    points = expected_points(game, position, search.hand & position.unplayed, network, search.activations)
    if game.cappotto:
        for other in range(game.sides):
            if position.piles[other] & DIAMONDS == DIAMONDS:
                return 1.0 if other == side else 0.0, lead(game, points, side)
    odds_against = 0.0
    for other in range(game.sides):
        if other != side:
            own = min(max(points[side], 0.0), search.most_points - 1)
            theirs = min(max(points[other], 0.0), search.most_points - 1)
            row, column, chance = int(own), int(theirs), 1e-9
            for down in range(2):
                for across in range(2):
                    share = abs(row + 1 - down - own) * abs(column + 1 - across - theirs)
                    chance += share * search.equity[other, row + down, column + across]
            odds_against += max(1 / chance - 1, 0.0)
    return 1 / (1 + odds_against), lead(game, points, side)


@kernel
def _pick(world: Any, seat: int, position: Position, choices: Any) -> int:
    """The move of a seat in one world. The world's random noise is the same for every move at the root."""
    style, cards = world.styles[seat], world.hands[seat] & position.unplayed
    total, left = 0.0, cards
    while left:
        total += choices.totals[lowest(left), style]
        left &= left - 1
    bits = (world.noise + position.turn * 0x9E3779B9) * 0x2C1B3C6D & 0xFFFFFFFF
    mark = total * ((bits ^ bits >> 15) * 0x297A2D39 & 0xFFFFFFFF) / 2.0**32
    while cards & cards - 1 and mark >= choices.totals[lowest(cards), style]:
        mark -= choices.totals[lowest(cards), style]
        cards &= cards - 1
    card = lowest(cards)
    index: int = choices.firsts[card]
    while mark >= choices.odds[index, style] and choices.moves[index + 1] & 63 == card:
        mark -= choices.odds[index, style]
        index += 1
    return index


@kernel
def _group_by_move(game: Game, position: Position, network: Any, search: Any, ply: Any, worlds: Any) -> int:
    """Sort `worlds` into `ply.worlds` by the move that is played in each, and return the number of moves."""
    seat, cards = position.turn % game.seats, 0
    for world in worlds:
        cards |= search.worlds[world].hands[seat]
    size = weigh(game, position, cards & position.unplayed, network, search.activations, ply.choices)
    ply.choices.moves[size] = -1
    for index in range(size):
        ply.ends[index] = 0
    for world in worlds:
        search.picks[world] = _pick(search.worlds[world], seat, position, ply.choices)
        ply.ends[search.picks[world]] += 1
    start = 0
    for index in range(size):
        ply.ends[index], start = start, start + ply.ends[index]
    for world in worlds:
        ply.worlds[ply.ends[search.picks[world]]] = world
        ply.ends[search.picks[world]] += 1
    search.steps += len(worlds)
    return size


@kernel
def _expect(game: Game, position: Position, network: Any, search: Any, worlds: Any) -> tuple[float, float]:
    """The chance of winning the match and the lead in this deal, as means over `worlds`."""
    if position.turn == search.horizon:
        return _evaluate(game, position, network, search)
    ply = search.plies[search.horizon - position.turn]
    moves, chance, ahead = ply.choices.moves, 0.0, 0.0

    if position.turn % game.seats == search.seat:
        cards, size, chance = search.hand & position.unplayed, variable(0), -1.0
        while cards:
            size = add_moves(game, position, lowest(cards), moves, size, CAPTURES_TRIED)
            cards &= cards - 1
        for index in range(size):
            then = _expect(game, play(game, position, moves[index]), network, search, worlds)
            if then[0] + POINT_WORTH * then[1] > chance + POINT_WORTH * ahead:
                chance, ahead = then
        return chance, ahead

    start = 0
    for index in range(_group_by_move(game, position, network, search, ply, worlds)):
        end = ply.ends[index]
        if end > start:
            then = _expect(game, play(game, position, moves[index]), network, search, ply.worlds[start:end])
            chance += then[0] * (end - start)
            ahead += then[1] * (end - start)
        start = end
    return chance / len(worlds), ahead / len(worlds)


@entry
def evaluate_moves(
    game: Game, position: Position, moves: Any, worlds: Any, network: Any, search: Any, out: Any
) -> None:
    """Put in `out[i]` the chance and the lead after `moves[i]`, over the worlds with those numbers."""
    for index, move in enumerate(moves):
        out[index, 0], out[index, 1] = _expect(game, play(game, position, move), network, search, worlds)
