"""The game as a real 80x24 terminal shows it."""

import re

import pytest

from tests.harness import unique


@pytest.fixture
def play(server, at_terminal):
    def start(*flags, **options):
        return at_terminal(
            "play", "--server", server.address, "--name", unique("ada"), "--pace", 0, *flags, **options
        )

    return start


def colours(person):
    return {cell.fg for row in person.screen.buffer.values() for cell in row.values()} - {"default"}


def test_a_deal_is_played_in_place_and_its_sheet_waits_for_enter(play):
    person = play("--vs", "greedy", "--seed", 52, "--target", 50)
    person.sees(r"4\) 7♦ takes")
    assert person.text.startswith("Scopa  family to 50") and "red" in colours(person)
    person.types("7d\n").sees("7D can capture in 2 ways")
    person.types("rules\n").sees("The rules of family")
    person.types("\n").sees(r"2\) 7♦ takes")
    for turn in range(1, 36, 2):
        person.sees(rf"(?s)turn {turn}/36.*^1\) ")
        person.types("1\n")
    person.sees(r"worth +\d+\+\d+")
    assert person.text.startswith("End of deal 1")
    person.types("\n").sees(r"(?s)deal 2.*^1\) ")
    person.types("\x04")  # Ctrl-D
    assert person.ends() == 0 and "scopa play --resume" in person.text


def test_ten_cards_and_their_moves_fit_without_colour(play):
    person = play("--vs", "greedy", "--rules", "scientifico", "--seed", 12, NO_COLOR="1")
    person.sees(r"(?s)Your turn.*10\) .*^>$")
    assert person.text.startswith("Scopa") and not colours(person)
    assert re.search(r"^Hand    (│\w. │ ?){10}$", person.text, re.MULTILINE)


def test_a_terminal_without_utf8_gets_only_ascii(play):
    person = play("--vs", "greedy", "--seed", 52, LC_ALL="C")
    person.sees(r"4\) 7D takes AD\+3D\+3H")
    assert person.raw.isascii() and "|7D |" in person.text and "?" not in person.text


def test_a_small_terminal_scrolls_instead(play):
    person = play("--vs", "greedy", "--seed", 52, rows=20)
    person.sees("Your turn")
    person.types("1\n").sees("turn 3/36")
    assert not re.search(rb"\x1b\[\d+;\d+H", person.raw)


def test_typing_survives_a_ticking_clock_and_a_resignation_shows_at_once(play):
    ada = play("--open", "--seed", 52, "--clock", "5m")
    bo = play("--join", ada.sees(r"--join (\w+)")[1])
    bo.sees("its creator chose this match's seed")
    bo.types("1\n").sees("It is not your turn")
    ada.sees("Your turn")
    ada.types("7d x")
    clock = ada.sees(r"You +▒▒▒ +(\d:\d\d)")[1]
    ada.sees(rf"You +▒▒▒ +(?!{clock})\d:")
    ada.sees("^> 7d x$")
    bo.types("resign\n")
    assert (ada.ends(), bo.ends()) == (0, 0)
    ada.sees("resigned. You win the match.")
