"""What each screen shows, and that it fits 80x24 with room left for the moves."""

import re
import sys
from itertools import pairwise
from random import Random

import pytest

from scopa.cli.game.advice import hint
from scopa.cli.game.board import board
from scopa.cli.game.cards import card_text
from scopa.cli.game.deck import FRENCH, ITALIAN
from scopa.cli.game.move_menu import MoveMenu
from scopa.cli.game.pages import help_page, rules_page
from scopa.cli.game.sheet import piles, score_sheet
from scopa.cli.game.terminal import HEIGHT, WIDTH, Terminal, wrapped
from scopa.cli.game.terms import _seats
from scopa.cli.game.transcript import describe_event
from scopa.cli.game.viewer_state import ViewerState
from scopa.engine import (
    PRESETS,
    DealEnded,
    Match,
    MatchEnded,
    Outcome,
    Rules,
    Termination,
    TurnStarted,
    events_between,
)
from tests.engine.tables import most_crowded_of_all, most_crowded_quindici, random_states, stacked


def fitted(lines, height=HEIGHT):
    text = "\n".join(line.plain for line in lines)
    assert len(lines) <= height and all(line.cell_len <= WIDTH for line in lines), text
    return text


def state_of(match, seat, names="abcdef"):
    state = ViewerState(match.rules, tuple(names[: match.rules.seats]))
    return state.after(TurnStarted(match.view(seat)))


@pytest.mark.parametrize("preset", PRESETS)
def test_a_whole_match_fits_with_long_names_clocks_and_every_option(preset):
    rules = Rules.of(preset, napola=True, re_bello=True, target=5)
    state = ViewerState(rules, ("W" * 64, "漢" * 40, "漢" * 40, "x", "א" * 32, "y" * 32)[: rules.seats][::-1])
    for before, after in pairwise([None, *random_states(rules, Random(preset))]):
        for event in events_between(before, after, seat=0):
            state = state.after(event)
            if isinstance(event, DealEnded):
                fitted(score_sheet(state))
            elif isinstance(event, TurnStarted):
                timed = state._replace(view=event.view._replace(clocks=(86400,) * rules.seats))
                text = fitted(board(timed), HEIGHT - 5)
                assert all(f"│{card_text(card)}" in text for card in event.view.table + event.view.hand)
                fitted(piles(state))


@pytest.mark.parametrize("reach", [most_crowded_quindici, most_crowded_of_all])
def test_the_most_crowded_table_shows_every_card_and_pages_through_every_move(reach):
    match = reach()
    state = state_of(match, match.to_move)
    text = fitted(board(state), HEIGHT - 5)
    assert all(f"│{card_text(card)}" in text for card in match.deal.table)
    numbers, moves, menu = [], state.view.legal_moves, MoveMenu(state.view, by_value=False)
    while len(numbers) < len(moves):
        numbers += sorted(map(int, re.findall(r"(\d+)\) ", fitted(menu.lines(5), 5))))
        menu.next_page()
    assert len(set(MoveMenu(state.view, by_value=True).numbers.values())) == len(moves)
    assert numbers == list(range(1, len(moves) + 1))


def test_a_hint_without_the_expert_is_greedys_and_says_so(monkeypatch):
    monkeypatch.setitem(sys.modules, "scopa.bot.analysis", None)
    lines = hint(MoveMenu(Match.start(Rules.of("classic"), 1).view(1), by_value=False))
    assert re.match(r"Hint: 3\) Q♥ takes 2♣\+7♥ +worth \+6 .*expert is not installed", fitted(lines, 3))


@pytest.mark.parametrize("deck", [FRENCH, ITALIAN])
def test_the_rules_and_the_help_fit_the_width_in_the_words_of_the_deck(deck):
    fitted(help_page(deck, attended=True))
    for preset in PRESETS:
        text = fitted(rules_page(Rules.of(preset, napola=True, re_bello=True, target=121), deck), 2 * HEIGHT)
        assert ("diamonds" in text, "Q 9" in text, "C 9" in text) == (
            deck is FRENCH,
            deck is FRENCH,
            deck is ITALIAN,
        )


def test_partner_and_opponents_are_told_apart_when_one_bot_has_every_seat():
    text = fitted(board(state_of(Match.start(Rules.of("pairs"), 1), 0, ["ada", *["greedy"] * 3])))
    assert "You & greedy 3" in text and "greedy 2 & greedy 4" in text
    assert re.findall(r"greedy (\d) +(partner|opponent)", text) == [
        ("2", "opponent"),
        ("3", "partner"),
        ("4", "opponent"),
    ]


@pytest.mark.parametrize(
    ("preset", "totals", "seat", "sentence"),
    [
        ("family", (0, 0), 0, "You resigned. b wins the match."),
        ("pairs", (0, 0), 1, "b resigned. You & c win the match."),
        ("trio", (3, 3, 0), 2, "c resigned. Nobody wins."),
    ],
)
def test_a_result_says_why_and_who_won(preset, totals, seat, sentence):
    match = Match.start(Rules.of(preset), 1)._replace(totals=totals)
    (end,) = events_between(match, match.forfeit(seat))
    assert state_of(match, 0).after(end).result() == sentence


def transcript_and_board(match, seat):
    state, lines = ViewerState(match.rules, ("ada", "bo")), []
    for event in events_between(None, match, seat):
        state = state.after(event)
        lines += describe_event(state, event)
    return fitted(lines), fitted(board(state), HEIGHT - 5)


@pytest.mark.parametrize(
    ("preset", "table", "order", "sentences"),
    [
        ("escoba", "AS 2S 5C 7C", "", ["bo dealt and took A♠+2♠+5♣+7♣, which make 15: a sweep"]),
        ("escoba", "5S KS 6C QC", "", ["which make 30: 2 sweeps"]),
        ("cirulla", "7H AS 2S 2C", "KD KH QD QH 5D 5H", ["A♠+2♠+2♣+7♥ (7♥ as 10), which make 15"]),
        (
            "cirulla",
            "5S KS 6C QC",
            "2S 7H 3S KD 4S KH",
            [
                "which make 30: 2 sweeps",
                "ada declared 2♠ 3♠ 4♠: 3 points for a sum of 9 or less",
                "bo declared 7♥ K♦ K♥ (7♥ as 10): 10 points for three of a kind",
                "7♥ is wild: it counts 10 until it is captured",
            ],
        ),
    ],
)
def test_what_scores_without_a_move_is_explained(preset, table, order, sentences):
    for text in transcript_and_board(stacked(Rules.of(preset), table, order), seat=None):
        assert all(sentence in text for sentence in sentences), text


def test_a_declared_hand_is_face_up_and_a_wild_card_shows_its_value():
    match = stacked(Rules.of("cirulla"), "5S 4S 6C QC", "2S 7H 3S KD JS KH")
    assert re.search(r"You +▒▒▒ *\n +bo +7♥ K♦ K♥", transcript_and_board(match, seat=0)[1])
    assert re.search(r"Hand +│7♥ │.*\n +└=10┘", transcript_and_board(match, seat=1)[1])


@pytest.mark.parametrize(
    ("outcome", "sentence"),
    [
        (
            Outcome(Termination.SCORE, 0, None, "cappotto: all ten diamonds"),
            "Cappotto: all ten diamonds. You win the match, 9 to 12.",
        ),
        (
            Outcome(Termination.TIME, 0, 1, "b ran out of time on turn 40"),
            "b ran out of time on turn 4 of deal 2. You win the match.",
        ),
        (
            Outcome(Termination.TIME, 0, 1, "b ran out of time on turn 14 of deal 2"),
            "b ran out of time on turn 14 of deal 2. You win the match.",
        ),
        (
            Outcome(Termination.ILLEGAL_MOVE, 0, 1, "played 7Dx3C+4H on turn 72: 4H is not on the table"),
            "b made an illegal move (played 7♦x3♣+4♥ on turn 36 of deal 2: 4♥ is not on the table). "
            "You win the match.",
        ),
    ],
)
def test_a_result_spells_cards_and_counts_turns_as_the_board_does(outcome, sentence):
    assert state_of(Match.start(seed=1), 0).after(MatchEnded(outcome, (9, 12))).result() == sentence


@pytest.mark.parametrize(
    ("detail", "cause"),
    [
        ("eva-k3x7q missed 3 turns in a row", "Éva missed 3 turns in a row."),
        ("eva-k3x7q did not move for 60 s", "Éva did not move for 60 s."),
        ("the player was deleted", "Éva forfeited (the player was deleted)."),
        ("", "Éva did not move for too long."),
    ],
)
def test_an_abandoned_match_gives_its_real_cause_with_the_display_name(detail, cause):
    state = ViewerState(Rules.of(), ("eva-k3x7q", "bo"), display_names=("Éva", ""))
    end = MatchEnded(Outcome(Termination.ABANDONED, 1, 0, detail), (0, 0))
    assert state.after(end).result() == f"{cause} bo wins the match."


def test_the_italian_deck_shows_no_french_card(capsys):
    state = state_of(stacked(Rules.of(), "JD QH KS 7C", "AC 2D 7D 3D KH"), 0)._replace(deck=ITALIAN)
    Terminal(ITALIAN).print([*board(state), *MoveMenu(state.view, by_value=True).lines(5)])
    text = capsys.readouterr().out
    assert all(word in text for word in ("Denari", "cavallo", "bastoni", "7) 7d takes 7b", "10) Rc takes Rs"))
    assert not re.search("[♦♥♠♣JQK]", text)


def test_text_with_wide_letters_wraps_by_columns():
    assert fitted(wrapped("漢字漢字 " * 12)).count("漢") == 24


def test_the_terms_number_the_seats_of_one_player_as_the_board_does():
    players = ("ada", "easy", "easy", "easy", "", "")
    assert _seats(players, "ada", 2) == "you & easy 3 & (open) against easy 2 & easy 4 & (open)"
    assert ViewerState(Rules.of("six"), players).name(2) == "easy 3"
