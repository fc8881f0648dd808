"""Which move a typed line means."""

from random import Random

import pytest

from scopa.cli.game.card_names import read_move
from scopa.cli.game.deck import FRENCH, ITALIAN, SUITS
from scopa.cli.game.move_menu import MoveMenu
from scopa.engine import DECK, PRESETS, AmbiguousMoveError, Move, NotationError
from tests.engine.tables import position, random_states

NAMES = {
    "7D": "settebello, Sette Bello, il settebello, 7 denari, sette di denari, 7 d'oro, seven of coins, 7 ♦️, "
    "siete de oros, sept de carreau, 7 quadri, play 7d, lay 7♦, ７ｄ",
    "KH": "re di coppe, RE COPPE, king of cups, the king of hearts, 10 coppe, k hearts, rey de copas, "
    "12 de copas, roi de cœur",
    "KD": "re bello, rebello, re di denari",
    "QC": "cavallo di bastoni, knight of batons, donna di fiori, queen of clubs, dame de trèfle, 9 mazze",
    "JS": "fante di spade, jack of spades, knave of swords, sota de espadas, otto di spade",
    "AS": "asso di spade, l'asso di picche, ace of swords, as de espadas, as",
    "7H": "matta, la matta",
    "7Dx3C+4S": "settebello takes 3c and 4s, sette di denari prende tre di bastoni e quattro di spade, "
    "take 4 spade + 3 bastoni with the settebello, 7 denari x 3 clubs & 4s",
}


@pytest.mark.parametrize("move", NAMES)
def test_a_card_is_read_as_people_call_it(move):
    for name in NAMES[move].split(", "):
        assert read_move(name, FRENCH) == Move.parse(move), name


def test_every_card_is_read_as_each_deck_shows_it():
    for card in DECK:
        words = f"{ITALIAN.rank_names[card.value - 1]} {ITALIAN.suit_names[SUITS.index(card.suit)]}"
        for deck in (FRENCH, ITALIAN):
            assert read_move(deck.spell(card), deck) == read_move(words, deck) == Move(card)
    assert read_move("7dx3c+4b", ITALIAN) == Move.parse("7Dx3H+4C")


@pytest.mark.parametrize(
    ("text", "deck", "cause"),
    [
        ("donna di coppe", FRENCH, "worth 8 in some decks and 9 in others"),
        ("10 de oros", FRENCH, "a Spanish 10 is the sota"),
        ("re c", FRENCH, "c could be coppe or clubs"),
        ("kc", ITALIAN, "c could be coppe or clubs"),
        *((text, FRENCH, "cannot read") for text in ("7b", "17 denari", "11 coppe", "not the settebello")),
        *((text, ITALIAN, "cannot read") for text in ("res", "red", "sette", "re di", "cab")),
    ],
)
def test_a_name_that_is_not_certain_is_refused(text, deck, cause):
    with pytest.raises(NotationError, match=cause):
        read_move(text, deck)


@pytest.mark.parametrize("preset", ["family", "scientifico", "cirulla"])
def test_at_a_terminal_a_number_up_to_ten_plays_only_the_one_move_of_a_card_of_that_value(preset):
    for match in list(random_states(PRESETS[preset], Random(preset)))[:-1]:
        view = match.view(match.to_move)
        menu = MoveMenu(view, by_value=True)
        for move, number in menu.numbers.items():
            assert menu.choose(str(number), FRENCH) == move
            meant = [
                each for each in view.legal_moves if number in (each.card.value, view.value_of(each.card))
            ]
            assert meant == ([move] if number <= 10 else [])


def test_a_choice_between_captures_is_made_by_number_or_by_the_cards_taken():
    view = position("2S 7D KH", "AD AS 3D 3H").view(0)
    menu = MoveMenu(view, by_value=True)
    for text in ("7", "settebello", "sette"):
        with pytest.raises(AmbiguousMoveError) as asked:
            menu.choose(text, FRENCH)
        assert {str(move) for move in asked.value.choices} == {"7DxAD+3D+3H", "7DxAS+3D+3H"}
    narrowed = MoveMenu(view, True, asked.value.choices)
    assert narrowed.choose("72", FRENCH) == asked.value.choices[1]
    assert str(narrowed.choose("3h 3d as", FRENCH)) == "7DxAS+3D+3H"
    with pytest.raises(ValueError, match="no move 2 in this list"):
        narrowed.choose("2", FRENCH)


def test_a_rank_alone_or_laying_a_card_that_must_capture_plays_nothing():
    menu = MoveMenu(position("2S KH", "2D").view(0), by_value=True)
    with pytest.raises(AmbiguousMoveError):
        menu.choose("re", FRENCH)  # perhaps the start of `resign`
    with pytest.raises(ValueError, match="2S must take 2D"):
        menu.choose("lay 2s", FRENCH)
