import pytest

from scopa.engine import AmbiguousMoveError, IllegalMoveError, Move, Violation
from tests.engine.tables import moves, position


@pytest.mark.parametrize(
    ("preset", "table", "card", "expected"),
    [
        ("family", "2H 4S 6C", "6D", "6Dx6C"),
        ("family", "AH 3H 4H 5H 7H", "JD", "JDxAH+7H JDx3H+5H JDxAH+3H+4H"),
        ("family", "5H 5S", "5D", "5Dx5H 5Dx5S"),
        ("family", "5H 5S", "KD", "KDx5H+5S"),
        ("family", "5H 5S", "AD", "AD"),
        ("assi", "5H KS", "AD", "ADx5H+KS"),
        ("assi", "AH AS 5H", "AD", "ADxAH ADxAS"),
        ("assi", "", "AD", "AD"),
        ("quindici", "5H 5S KC", "5D", "5Dx5H+5S 5DxKC"),
        ("quindici", "7H", "7D", "7D"),
    ],
)
def test_what_a_card_may_take(preset, table, card, expected):
    assert set(position(card, table, preset).legal_moves) == set(moves(expected))


@pytest.mark.parametrize(
    ("preset", "table", "move", "sweeps"),
    [
        ("family", "2H 4S", "6Dx2H+4S", 1),
        ("family", "2H 4S KC", "6Dx2H+4S", 0),
        ("family", "", "6D", 0),
        ("assi", "5H KS", "ADx5H+KS", 0),
        ("assi", "AH", "ADxAH", 1),
        ("assi", "6H", "6Dx6H", 1),
        ("quindici", "QH", "6DxQH", 1),
    ],
)
def test_what_counts_as_a_sweep(preset, table, move, sweeps):
    assert position("AD 6D", table, preset).play(Move.parse(move)).deal.sweeps == (sweeps, 0)


def test_the_table_is_not_refilled_after_a_sweep():
    assert position("AD 6D", "6H").play(Move.parse("6Dx6H")).deal.table == ()


@pytest.mark.parametrize(
    ("preset", "move", "violation", "sentence"),
    [
        ("family", "7D", "card_not_in_hand", "7D is not in your hand"),
        ("family", "6Dx6H", "card_not_on_table", "6H is not on the table"),
        ("family", "6Dx6D", "card_not_on_table", "6D is not on the table"),
        ("family", "6D", "capture_required", "6D must take 6C: a card that can capture has to"),
        ("family", "6Dx2H+4S", "single_card_first", "6D must take 6C: a single card comes before a sum"),
        (
            "family",
            "6Dx6C+2H",
            "invalid_capture",
            "6D must take 6C: it takes one card of its own value, and no more",
        ),
        ("family", "KDx2H+4S", "invalid_capture", "KD cannot take 2H+4S: that makes 6, not 10"),
        ("assi", "ADx2H", "invalid_capture", "AD must take 2H+4S+6C: an ace takes the whole table"),
        ("quindici", "6Dx6C", "invalid_capture", "6D cannot take 6C: together they make 12, not 15"),
    ],
)
def test_a_refusal_names_the_rule_in_a_sentence(preset, move, violation, sentence):
    match = position("AD 6D KD", "2H 4S 6C", preset)
    for attempt in (match.play, match.view(0).check):
        with pytest.raises(IllegalMoveError) as refused:
            attempt(Move.parse(move))
        assert (str(refused.value), refused.value.violation) == (sentence, Violation(violation))


def test_a_card_alone_names_its_only_move():
    view = position("AD 6D", "2H 4S").view(0)
    assert [view.parse_move(text) for text in ("6d", "ad")] == moves("6Dx2H+4S AD")


def test_a_card_with_several_captures_is_ambiguous():
    with pytest.raises(AmbiguousMoveError, match="5D can capture in 2 ways") as refused:
        position("5D", "5H 5S").view(0).parse_move("5d")
    assert set(refused.value.choices) == set(moves("5Dx5H 5Dx5S"))


def test_a_view_refuses_a_move_out_of_turn():
    with pytest.raises(ValueError, match="not your turn"):
        position("5D", "5H").view(1).check(Move.parse("5Dx5H"))
