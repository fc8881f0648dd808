"""The positions with the most legal moves that play can reach, and the search that finds no worse."""

from functools import cache
from itertools import combinations_with_replacement

import pytest

from scopa.engine import PRESETS, IllegalMoveError, Move, Record, TurnStarted
from scopa.wire.events import decode_event, encode_event
from tests.engine.tables import most_crowded_of_all, most_crowded_quindici

WORST = [(most_crowded_quindici, 20, 972), (most_crowded_of_all, 19, 1620)]


@pytest.mark.parametrize(("reach", "cards", "moves"), WORST)
def test_the_worst_case_is_reached_by_legal_play_and_every_move_of_it_works(reach, cards, moves):
    match = reach()
    assert Record.of(match, "abcd"[: match.rules.seats]).referee() == match
    assert (len(match.deal.table), len(set(match.legal_moves))) == (cards, moves)
    assert all(len(match.play(move).deal.table) == cards - len(move.captures) for move in match.legal_moves)


@pytest.mark.parametrize("reach", [most_crowded_quindici, most_crowded_of_all])
def test_the_worst_turn_is_a_small_message(reach):
    match = reach()
    event = TurnStarted(match.view(match.to_move))
    message = encode_event(event)
    assert message.ByteSize() < 16 * 1024
    assert decode_event(message, match.rules) == event


def test_a_refusal_there_is_still_one_short_sentence():
    with pytest.raises(IllegalMoveError, match="or one of 310 more") as refused:
        most_crowded_of_all().play(Move.parse("AD"))
    assert len(str(refused.value)) < 160


def with_card(subsets, value):
    return subsets[:value] + [a + b for a, b in zip(subsets[value:], subsets, strict=False)]


@cache
def possible_tables(table_size, fifteen):
    """Each table, as a count of cards by value, with the number of its subsets for each total.

    Any cards may be left of those dealt face up. Each of the rest was laid down when it could take nothing.
    """
    tables = {}

    def grow(counts, subsets, highest):
        tables[counts] = subsets
        for value in range(1, highest + 1):
            if counts[value] < 4 and not subsets[15 - value if fifteen else value]:
                grow(
                    (*counts[:value], counts[value] + 1, *counts[value + 1 :]),
                    with_card(subsets, value),
                    value,
                )

    for size in range(table_size + 1):
        for dealt in combinations_with_replacement(range(1, 11), size):
            subsets = [1] + [0] * 15
            for value in dealt:
                subsets = with_card(subsets, value)
            if not (fifteen and dealt and not subsets[15]):  # those could as well have been laid down
                grow(tuple(map(dealt.count, range(11))), subsets, 10)
    return tables


def most_moves(rules, fifteen):
    most = 0
    for counts, subsets in possible_tables(rules.table_size, fifteen).items():
        held = rules.hand_size
        if rules.seats * rules.hand_size == rules.turns:  # one hand a deal, which shrinks as the table grows
            held -= max(0, sum(counts) - rules.table_size) // rules.seats
        moves = []
        for value in range(1, 11):
            captures = subsets[15 - value] if fifteen else counts[value] or subsets[value]
            moves += [captures or 1] * (4 - counts[value])
        most = max(most, sum(sorted(moves)[-held:]))
    return most


@pytest.mark.parametrize(
    ("preset", "fifteen", "most"),
    [
        ("quindici", True, 972),
        ("scopone", True, 1620),
        ("scientifico", True, 1620),
        ("classic", False, 75),
        ("scopone", False, 184),
        ("scientifico", False, 60),
    ],
)
def test_no_table_allows_more_moves(preset, fifteen, most):
    assert most_moves(PRESETS[preset], fifteen) == most


def upper_bound(capture, held, wild_values=(0,)):
    """The most moves and table cards, if 7H could join any table with any of `wild_values` (0 is absent)."""
    most_moves = most_cards = 0
    for laid, subsets_of_laid in possible_tables(4, capture == "fifteen").items():
        for wild in wild_values:
            subsets = with_card(subsets_of_laid, wild) if wild else subsets_of_laid
            moves = []
            for value in range(1, 11):
                sums = 0 if capture == "fifteen" else laid[value] + (value == wild) or subsets[value]
                moves += [sums + subsets[15 - value] or 1] * (4 - laid[value] + (wild_values != (0,)))
            most_moves = max(most_moves, sum(sorted(moves)[-held:]))
            most_cards = max(most_cards, sum(laid) + bool(wild))
    return most_moves, most_cards


@pytest.mark.slow
def test_neither_the_wild_card_nor_the_capture_of_cirulla_allows_more_moves():
    assert upper_bound("fifteen", 3, range(11)) == (1530, 21)
    assert upper_bound("sum_or_fifteen", 3, range(11)) == (294, 14)
    assert upper_bound("sum_or_fifteen", 10) == (421, 13)
