"""The search. A world is one guess at the hidden hands and at the style of each other seat.

All worlds are searched in one tree, which branches where the other seats play differently in them.
At its own turns the expert makes one choice for all the worlds that it cannot yet tell apart, so it never
plans on knowing a hidden card.
"""

from typing import Any

import numpy as np

from scopa.bot.expert.board import DIAMONDS, Game, Position, play
from scopa.bot.expert.endgame import ENDGAME, EQUITY_POINTS, POINT_WORTH, UNBOUNDED, solve, solve_every_split
from scopa.bot.expert.jit import entry, kernel, lowest
from scopa.bot.expert.network import ACTIVATIONS, expected_points, lead
from scopa.bot.expert.replies import group_by_move
from scopa.bot.expert.searchers import SEARCHER
from scopa.bot.expert.styles import CHOICES, MOST_MOVES, list_moves, weigh
from scopa.bot.expert.suspicion import reveals, suspect
from scopa.bot.expert.weights import Networks

MOST_WORLDS = 16384
MOST_PLIES = 8
MOST_SEATS = 6

WORLD = np.dtype([("hands", "i8", MOST_SEATS), ("styles", "i1", MOST_SEATS), ("noise", "u4")], align=True)
_PLY = np.dtype([("choices", CHOICES), ("ends", "i4", MOST_MOVES), ("worlds", "i2", MOST_WORLDS)])
SEARCH = np.dtype(
    [
        ("searcher", SEARCHER),
        ("activations", ACTIVATIONS),
        ("endgame", ENDGAME),
        ("seat", "i8"),
        ("hand", "i8"),
        ("horizon", "i8"),  # the turn at which positions are evaluated
        ("solving", "i8"),  # whether they are solved, and not estimated by the value network
        ("learnt_styles", "i8"),  # whether worlds may have them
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
def _estimate(game: Game, position: Position, network: Any, search: Any) -> tuple[float, float]:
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
def _solve(game: Game, position: Position, search: Any) -> tuple[float, float]:
    """As `_estimate`, but exact, for two players in their last hand or just before it is dealt."""
    size = search.most_points + 1
    chances = search.equity[1 - search.seat, :size, :size]
    if position.turn == game.turns - 6:
        chance, own, other = solve_every_split(game, position, chances, search.endgame)
    else:
        chance, own, other = solve(
            game, position, search.hand, chances, search.endgame, -UNBOUNDED, UNBOUNDED
        )
    return chance, own - other


@kernel
def _list_own_moves(game: Game, position: Position, network: Any, search: Any, choices: Any) -> bool:
    """Fill `choices`, and return whether the other player may infer something from the move.

    If so, `suspect` needs the odds of every card that the expert might hold, and not only of its hand.
    """
    revealing = bool(search.learnt_styles) and reveals(position)
    list_moves(game, position, position.unplayed & (-1 if revealing else search.hand), choices)
    if revealing:
        weigh(game, position, position.unplayed, network, search.activations, choices)
    return revealing


@kernel
def _expect(
    game: Game, position: Position, networks: Networks, search: Any, worlds: Any
) -> tuple[float, float]:
    """The chance of winning the match and the lead in this deal, as means over `worlds`."""
    if position.turn == search.horizon:
        if search.solving:
            return _solve(game, position, search)
        return _estimate(game, position, networks.value, search)
    ply = search.plies[search.horizon - position.turn]
    choices, chance, ahead = ply.choices, 0.0, 0.0

    if position.turn % game.seats == search.seat:
        revealing = _list_own_moves(game, position, networks.value, search, choices)
        cards, chance = search.hand & position.unplayed, -1.0
        while cards:
            for move in choices.moves[choices.firsts[lowest(cards)] : choices.ends[lowest(cards)]]:
                if revealing:
                    suspect(
                        game,
                        position,
                        move,
                        networks.value,
                        search.activations,
                        choices,
                        search.searcher.suspicion,
                    )
                then = _expect(game, play(game, position, move), networks, search, worlds)
                if then[0] + POINT_WORTH * then[1] > chance + POINT_WORTH * ahead:
                    chance, ahead = then
            cards &= cards - 1
        return chance, ahead

    start = 0
    for index in range(group_by_move(game, position, networks, search, ply, worlds)):
        end = ply.ends[index]
        if end > start:
            after = play(game, position, choices.moves[index])
            then = _expect(game, after, networks, search, ply.worlds[start:end])
            chance += then[0] * (end - start)
            ahead += then[1] * (end - start)
        start = end
    return chance / len(worlds), ahead / len(worlds)


@entry
def evaluate_moves(
    game: Game, position: Position, moves: Any, worlds: Any, networks: Networks, search: Any, out: Any
) -> None:
    """Put in `out[i]` the chance and the lead after `moves[i]`, over the worlds with those numbers."""
    choices = search.plies[search.horizon - position.turn].choices
    revealing = _list_own_moves(game, position, networks.value, search, choices)
    for index, move in enumerate(moves):
        if revealing:
            suspect(
                game, position, move, networks.value, search.activations, choices, search.searcher.suspicion
            )
        out[index, 0], out[index, 1] = _expect(game, play(game, position, move), networks, search, worlds)
