import copy
import pickle

import pytest

from scopa.engine import (
    DECK,
    Card,
    Match,
    Move,
    NotationError,
    Outcome,
    Rules,
    Suit,
    Termination,
    format_cards,
    parse_cards,
)
from scopa.engine.wording import detail_to_show


@pytest.mark.parametrize("text", ["7D", "7d", " 7 D ", "7♦", "7♢", "7♦\ufe0f", "7\u00a0d"])
def test_a_card_is_read_as_people_type_it(text):
    card = Card(text)
    assert (str(card), card.value, card.rank, card.suit) == ("7D", 7, "7", Suit.DIAMONDS)


def test_a_rank_may_be_given_by_its_value():
    assert format_cards(parse_cards("1d, 8h 9s+10c")) == "AD JH QS KC"


def test_every_card_is_read_back_from_its_name_and_its_number():
    assert [Card(str(card)) for card in DECK] == [Card(number) for number in range(1, 41)] == list(DECK)


def test_any_kind_of_integer_names_a_card():
    class ArrayInteger:
        def __index__(self):
            return 25

    assert Card(ArrayInteger()) is Card("7D")


@pytest.mark.parametrize("name", ["", "7", "D", "11D", "0D", "7X", "7D 3C", 0, 41, -1, None, 7.0])
def test_what_is_no_card_is_refused(name):
    with pytest.raises(NotationError):
        Card(name)


@pytest.mark.parametrize(
    "text", ["7Dx3C+4S", "7d x 4s+3c", "7♦ × 4♠ + 3♣", "7d takes 3c, 4s", "7d 4s 3c", "7DX4S3C"]
)
def test_a_capture_is_read_in_any_order_and_spacing(text):
    move = Move.parse(text)
    assert (str(move), move) == ("7Dx3C+4S", Move(Card("7D"), parse_cards("4S 3C")))


@pytest.mark.parametrize("text", ["", "x", "7Dx", "x7D", "7Dx3Cx4S", "7D 2Hx3C", "6Dx3C+3C", "seven"])
def test_what_is_no_move_is_refused(text):
    with pytest.raises(NotationError):
        Move.parse(text)


def test_an_error_quotes_its_input_short_and_printable():
    with pytest.raises(NotationError) as refused:
        Move.parse("\x1b[2J" * 1000)
    assert str(refused.value).isprintable() and len(str(refused.value)) < 150


def test_values_survive_repr_copy_and_pickle():
    match = Match.start(seed=1)
    match = match.play(match.legal_moves[0])
    move = match.legal_moves[0]
    assert eval(repr((move, move.card))) == (move, move.card)
    assert pickle.loads(pickle.dumps(match)).play(move) == copy.deepcopy(match).play(move) == match.play(move)


def test_a_printed_view_counts_the_turn_within_the_deal_and_gives_the_wild_value():
    match = Match.start(Rules.of("cirulla"), seed=1607)
    assert str(match.view(0)) == "cirulla, deal 1, turn 1, seat 0: hand AS 5D KC, table -, 7H counts 1"
    while match.turn < 38:
        match = match.play(match.legal_moves[0])
    assert str(match.view(0)).startswith("cirulla, deal 2, turn 2, seat 0: ")


@pytest.mark.parametrize(
    ("detail", "shown"),
    [
        (
            "x; family, deal 2, turn 2, seat 0: hand 4S, table AS",
            "x; family, deal 2, turn 2, seat 0: hand 4♠, table A♠",
        ),
        (
            "x; family, deal 2, turn 72, seat 0: hand 4S, table -",
            "x; family, deal 2, turn 36, seat 0: hand 4♠, table -",
        ),
        ("AS IF I could win on turn 40", "AS IF I could win on turn 40"),
    ],
)
def test_a_resignation_is_reworded_for_the_screen_only_if_it_gives_a_position(detail, shown):
    assert detail_to_show(Outcome(Termination.RESIGNATION, 1, 0, detail), Rules.of()) == shown
