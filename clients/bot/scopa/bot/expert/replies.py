"""The move that another seat makes in each world of the search."""

from typing import Any

from scopa.bot.expert.board import Game, Position
from scopa.bot.expert.jit import count, kernel, lowest
from scopa.bot.expert.searchers import SEARCHERS, prepare, weigh_hand
from scopa.bot.expert.styles import STYLES, list_moves, weigh
from scopa.bot.expert.weights import Networks


@kernel
def _noise(world: Any, position: Position) -> float:
    """A random number from 0 to 1 for a turn. It is the same for every move at the root."""
    bits = (world.noise + position.turn * 0x9E3779B9) * 0x2C1B3C6D & 0xFFFFFFFF
    return float((bits ^ bits >> 15) * 0x297A2D39 & 0xFFFFFFFF) / 2.0**32


@kernel
def _pick(world: Any, seat: int, position: Position, choices: Any) -> int:
    """The move of a seat that has a fixed style in this world."""
    style, cards = world.styles[seat], world.hands[seat] & position.unplayed
    total, left = 0.0, cards
    while left:
        total += choices.totals[lowest(left), style]
        left &= left - 1
    mark = total * _noise(world, position)
    while cards & cards - 1 and mark >= choices.totals[lowest(cards), style]:
        mark -= choices.totals[lowest(cards), style]
        cards &= cards - 1
    card = lowest(cards)
    index: int = choices.firsts[card]
    while mark >= choices.odds[index, style] and index + 1 < choices.ends[card]:
        mark -= choices.odds[index, style]
        index += 1
    return index


@kernel
def _pick_as_searcher(
    game: Game, position: Position, style: int, network: Any, search: Any, choices: Any, worlds: Any
) -> None:
    """Put in `search.picks` the move in each of the worlds that have this learnt style."""
    seat, searcher = 1 - search.seat, search.searcher
    prepared, weighed, size = 0, 0, 0
    for number in worlds:
        world = search.worlds[number]
        if world.styles[seat] != STYLES + style:
            continue
        hand = world.hands[seat] & position.unplayed
        first = choices.firsts[lowest(hand)]
        if count(hand) == 1 and choices.ends[lowest(hand)] == first + 1:  # there is no choice
            search.picks[number] = first
            continue
        if hand != weighed:  # worlds are in order of their hands
            prepare(game, position, hand & ~prepared, style, network, searcher, choices)
            size = weigh_hand(game, position, hand, style, network, searcher, choices)
            prepared, weighed = prepared | hand, hand
        mark, index = _noise(world, position), 0
        while mark >= searcher.chances[index] and index + 1 < size:
            mark -= searcher.chances[index]
            index += 1
        search.picks[number] = searcher.picks[index]


@kernel
def group_by_move(
    game: Game, position: Position, networks: Networks, search: Any, ply: Any, worlds: Any
) -> int:
    """Sort `worlds` into `ply.worlds` by the move that is played in each, and return the number of moves."""
    seat, cards, in_fixed_style = position.turn % game.seats, 0, 0
    for world in worlds:
        hand = search.worlds[world].hands[seat] & position.unplayed
        cards |= hand
        in_fixed_style |= hand * (search.worlds[world].styles[seat] < STYLES)
    size = list_moves(game, position, cards, ply.choices)
    weigh(game, position, in_fixed_style, networks.value, search.activations, ply.choices)
    for style in range(SEARCHERS * search.learnt_styles):
        _pick_as_searcher(game, position, style, networks.moves, search, ply.choices, worlds)
    for index in range(size):
        ply.ends[index] = 0
    for world in worlds:
        if search.worlds[world].styles[seat] < STYLES:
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
