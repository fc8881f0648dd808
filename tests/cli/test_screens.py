"""Every picture of every kind of match fits 80x24, with room left for the moves."""

import re
import sys
from itertools import pairwise, product
from random import Random

import pytest

from scopa.cli.game.advice import hint
from scopa.cli.game.board import board, menu
from scopa.cli.game.cards import card_text
from scopa.cli.game.rulebook import rulebook
from scopa.cli.game.sheet import piles, score_sheet
from scopa.cli.game.terminal import HEIGHT, WIDTH
from scopa.cli.game.viewer_state import ViewerState
from scopa.engine import PRESETS, Capture, DealEnded, Match, Rules, TurnStarted, events_between
from tests.engine.tables import most_crowded_of_all, most_crowded_quindici, random_states


def fitted(lines, height=HEIGHT):
    text = "\n".join(line.plain for line in lines)
    assert len(lines) <= height and all(line.cell_len <= WIDTH for line in lines), text
    return text


def state_of(match, seat, names="abcd"):
    state = ViewerState(match.rules, tuple(names[: match.rules.seats]))
    return state.after(TurnStarted(match.view(seat)))


@pytest.mark.parametrize("preset", PRESETS)
def test_a_whole_match_fits_with_long_names_clocks_and_every_option(preset):
    rules = Rules.of(preset, napola=True, re_bello=True, target=5)
    state = ViewerState(rules, ("W" * 64, "漢" * 40, "漢" * 40, "x")[: rules.seats][::-1])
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
    numbers, moves = [], state.view.legal_moves
    while len(numbers) < len(moves):
        lines, _ = menu(moves, len(numbers), 5)
        numbers += sorted(map(int, re.findall(r"(\d+)\) ", fitted(lines, 5))))
    assert numbers == list(range(1, len(moves) + 1))


def test_a_hint_without_the_expert_is_greedys_and_says_so(monkeypatch):
    monkeypatch.setitem(sys.modules, "scopa.bot.analysis", None)
    lines = hint(Match.start(Rules.of("classic"), 1).view(1))
    assert re.match(r"Hint: 3\) Q♥ takes 2♣\+7♥ +worth \+6 .*expert extra", fitted(lines, 3))


@pytest.mark.parametrize(("preset", "capture"), list(product(PRESETS, Capture)))
def test_the_rules_fit_one_screen(preset, capture):
    fitted(rulebook(Rules.of(preset, capture=capture, napola=True, re_bello=True, target=121)))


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
