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


@cache
def possible_tables(table_size, fifteen):
    """Each table, as a count of cards by value, with the number of its subsets for each total.

    Any cards may be left of those dealt face up. Each of the rest was laid down when it could take nothing.
    """
    tables = {}

    def with_card(subsets, value):
        return subsets[:value] + [a + b for a, b in zip(subsets[value:], subsets, strict=False)]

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
