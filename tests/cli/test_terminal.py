"""The game as a real 80x24 terminal shows it."""

import asyncio
import re

import pytest

from scopa.client import TimeControl
from tests.client.support import player
from tests.harness import scopa, unique


@pytest.fixture
def play(server, at_terminal):
    def start(*flags, name=None, **options):
        name = name or unique("ada")
        return at_terminal("play", "--server", server.address, "--name", name, "--pace", 0, *flags, **options)

    return start


def colours(person):
    return {cell.fg for row in person.screen.buffer.values() for cell in row.values()} - {"default"}


def first_number(person, turn):
    return person.sees(rf"(?s)turn {turn}/36.*Your turn\n *(\d+)\) ")[1]


def test_a_deal_is_played_in_place_and_its_sheet_waits_for_enter(play):
    person = play("--vs", "greedy", "--seed", 52, "--target", 50)
    person.sees(r"72\) 7♦ takes")
    assert person.text.startswith("Scopa  family to 50") and "red" in colours(person)
    person.types("7d\n").sees("7♦ can capture in 2 ways")
    person.types("rules\n").sees("The rules of family")
    person.types("\n").sees(r"72\) 7♦ takes")
    for turn in range(1, 36, 2):
        person.types(first_number(person, turn) + "\n")
    person.sees(r"worth +\d+\+\d+")
    assert person.text.startswith("End of deal 1")
    person.types("\n").sees(r"(?s)deal 2.*Your turn")
    person.types("\x04")  # Ctrl-D
    assert person.ends() == 0 and "scopa play --resume" in person.text


def test_ten_cards_and_their_moves_fit_without_colour(play):
    person = play("--vs", "greedy", "--rules", "scientifico", "--seed", 12, NO_COLOR="1")
    person.sees(r"(?s)Your turn(.*?\d\) ){10}.*^>$")
    assert person.text.startswith("Scopa") and not colours(person)
    assert re.search(r"^Hand    (│\w. │ ?){10}$", person.text, re.MULTILINE)


def test_a_terminal_without_utf8_gets_only_ascii(play):
    person = play("--vs", "greedy", "--seed", 52, LC_ALL="C")
    person.sees(r"7\d\) 7D takes AD\+3D\+3H")
    assert person.raw.isascii() and "|7D |" in person.text and "?" not in person.text


def test_a_small_terminal_scrolls_instead(play):
    person = play("--vs", "greedy", "--seed", 52, rows=20)
    person.sees("Your turn")
    person.types("2\n").sees("turn 3/36")
    assert not re.search(rb"\x1b\[\d+;\d+H", person.raw)


def test_typing_survives_a_ticking_clock_and_a_resignation_shows_at_once(play):
    ada = play("--open", "--seed", 52, "--clock", "5m")
    bo = play("--join", ada.sees(r"--join (\w+)")[1])
    bo.sees("Take a seat")
    bo.types("y\n").sees("its creator chose this match's seed")
    bo.types("1\n").sees("It is not your turn")
    ada.sees("Your turn")
    ada.types("7d x")
    clock = ada.sees(r"You +▒▒▒ +(\d:\d\d)")[1]
    ada.sees(rf"You +▒▒▒ +(?!{clock})\d:")
    ada.sees("^> 7d x$")
    bo.types("resign\ny\n").sees("Rematch")
    ada.sees("(?s)resigned. You win the match.*Rematch")
    assert (ada.types("\n").ends(), bo.types("\x04").ends()) == (0, 0)


def test_only_what_was_meant_is_played(play):
    person = play("--vs", "greedy", "--seed", 34)  # holding 2♠ 3♠ Q♦
    person.sees("Your turn")
    for typed, answer in {
        "1\n": "You hold no card worth 1",
        "q\n": "q could be your queen, or quit",
        "due\n": "One move fits that: lay 2♠. Play it",
        "resign\n": "Resign, and lose the match",
        "\n": "You play on",
        "y\n": "Type a move's number",
        "piles\n3\n": "Nothing was played, because the table was hidden",
        "piles\n\n3\n": "You typed that before this table was shown: lay 3♠",
        "n\n": r"Nothing was played\.",
    }.items():
        person.types(typed).sees(answer)
        assert "turn 1/36" in person.text
    person.types("2\n3\n").sees("(?s)turn 3/36.*You .* laid 2♠.*Your turn")
    person.types("3s\x04\x04")  # Ctrl-D after half a line
    assert person.ends() == 0
    command = re.search(r"To go on: scopa (.*?)\r", person.raw.decode())[1].split()
    assert "turn 3/36" in scopa(*command).stdout


async def sees(person, pattern):
    return await asyncio.to_thread(person.sees, pattern)


async def test_a_challenge_shows_its_terms_first_and_its_match_has_no_hints_or_stale_moves(server, play):
    async with player(server.address) as rival:
        me = unique("Niccolò")
        person = play("--vs", rival.name.upper(), "--target", 3, "--clock", "47s+3", name=me)
        await sees(person, "Waiting for")
        assert person.types("7d\n\x04").ends() == 0  # Ctrl-D withdraws the challenge
        assert (await anext(rival.list_matches(mine=True))).outcome.termination == "cancelled"

        match = (await rival.create_match(me, time_control=TimeControl(47, 3), seed=34, private=True)).match
        person = play("--vs", rival.name.upper(), name=me.upper())
        await sees(person, "Accept")
        for term in ("family, target 11", "47 seconds each, plus 3 seconds", "chose the seed", "private"):
            assert term in person.text
        assert (await rival.get_match(match.id)).view is None
        await sees(person.types("y\n"), "Waiting for")
        await sees(person.types("hint\n"), "no hints against another player")

        await sees(person.types("7"), "^> 7$")
        view = (await rival.get_match(match.id)).view
        await rival.make_move(match.id, view.turn, view.legal_moves[0])
        await sees(person, "(?s)what you were typing is cleared.*^>$")
        await sees(person.types(first_number(person, 2) + "\n"), "Play it")
        assert (await rival.get_match(match.id)).view.turn == 2
        await sees(person.types("y\n"), "turn 3/36")


async def test_typing_on_a_page_survives_a_turn_that_starts_behind_it(server, play):
    async with player(server.address) as rival:
        match = (await rival.create_match(time_control=TimeControl(600, 0), seed=34, private=True)).match
        person = play("--join", match.id)
        await sees(person, "Take a seat")
        await sees(person.types("y\n"), "Waiting for")
        await sees(person.types("score\n"), "No deal is over yet")
        await sees(person.types("ru"), "^> ru$")
        view = (await rival.get_match(match.id)).view
        await rival.make_move(match.id, view.turn, view.legal_moves[0])
        await sees(person, "Your clock is running")
        await sees(person.types("les\n"), "The rules of family")


async def test_saying_no_declines_a_challenge_and_takes_no_open_seat(server, play):
    async with player(server.address) as rival:
        table = (await rival.create_match(private=True, seed=1)).match
        person = play("--join", table.id, name=(me := unique("ada")))
        await sees(person, f"(?s){rival.name} chose the seed.*Take a seat")
        assert person.types("n\n").ends() == 0
        assert (await rival.get_match(table.id)).match.players == (rival.name, "")

        challenge = (await rival.create_match(me, time_control=TimeControl(1))).match
        person = play("--vs", rival.name, name=me)
        await sees(person, "Accept")
        await sees(person.types("\nno\n"), "(?s)Declined.*Waiting for")
        assert (await rival.get_match(challenge.id)).match.outcome.termination == "cancelled"


def test_two_people_with_wide_and_right_to_left_names_play_a_rematch(play, tmp_path):
    wide, hebrew = unique("山田"), unique("דוד")
    first = play("--vs", hebrew, "--target", 3, "--record", tmp_path / "r.jsonl", name=wide)
    second = play("--vs", wide, "--target", 3, name=hebrew)
    for matches in (1, 2):
        first.sees(r"(?s)family to 3.*^>$"), second.sees(r"(?s)family to 3.*^>$")
        first.types("resign\ny\n").sees("Rematch"), second.sees("Rematch")
        assert len((tmp_path / "r.jsonl").read_text().splitlines()) == matches
        first.types("y\n").sees("Waiting for")
        second.types("y\n" if matches == 1 else "n\n")
    assert (first.ends(), second.ends()) == (0, 0) and f"{hebrew} declined" in first.raw.decode()
    assert re.search(f"{hebrew}[^ ]*\N{LEFT-TO-RIGHT MARK}", first.raw.decode())


def test_rules_that_are_longer_than_the_screen_are_shown_in_parts(play):
    person = play("--vs", "greedy", "--rules", "cirulla", "--napola", "--re-bello")
    person.sees("Your turn")
    person.types("rules\n").sees("(?s)The rules of cirulla.*Press Enter for the rest")
    person.types("\n").sees("(?s)resigns.*Press Enter to go on")
    person.types("\n").sees("Your turn")
