"""Escoba, chkobba, cirulla and their options, in positions that random play seldom reaches."""

from dataclasses import replace

import pytest

from scopa.engine import (
    WILD_CARD,
    DealStarted,
    HandDeclared,
    IllegalMoveError,
    Move,
    MovePlayed,
    OpeningCaptured,
    Record,
    RecordError,
    Rules,
    Termination,
    TurnStarted,
    events_between,
    parse_cards,
)
from scopa.engine.shuffle import redeal_cause
from tests.engine.tables import last_two_turns, moves, played, position, stacked
from tests.engine.test_scoring import sheet

CIRULLA = Rules.of("cirulla")
PLAIN_HANDS = "4D 6D 6H JH QH JS"  # neither declares
ALL_DIAMONDS = "AD 2D 3D 4D 5D 6D 7D JD QD KD"


def cards(text):
    return tuple(sorted(parse_cards(text)))


@pytest.mark.parametrize(
    ("preset", "table", "sweeps", "wild_value"),
    [
        ("escoba", "AS 2S 5C 7C", 1, None),
        ("escoba", "5S KS 6C QC", 2, None),
        ("escoba", "3S 7S KS KC", 0, None),
        ("escoba", "7H AS 2S 2C", 0, None),
        ("quindici", "AS 2S 5C 7C", 0, None),
        ("cirulla", "3S 7S KS KC", 2, None),
        ("cirulla", "7H AS 2S 2C", 1, 10),
        ("cirulla", "7H 5S 6S KS", 2, 9),
        ("cirulla", "7H AS 2S 5C", 1, None),
        ("cirulla", "7H 4S 5S 6S", 0, None),
    ],
)
def test_the_opening(preset, table, sweeps, wild_value):
    match = stacked(Rules.of(preset), table, PLAIN_HANDS)
    view, opening = match.view(), OpeningCaptured(1, cards(table), sweeps, wild_value)
    assert (view.sweeps, view.to_move, view.turn, view.plays, view.wild_value) == (
        (0, sweeps),
        0,
        1,
        (),
        None,
    )
    assert (view.table, view.piles[1]) == (((), cards(table)) if sweeps else (cards(table), ()))
    assert view.opening == (opening if sweeps else None)
    told = [DealStarted(1, 1, cards(table)), *[opening] * bool(sweeps), TurnStarted(view)]
    assert events_between(None, match)[1:] == told


@pytest.mark.parametrize(
    ("table", "again"),
    [("AS AC 3S KS", True), ("AS 7H 3S KS", False), ("KD KH KS KC", False), ("AS AC AH AD", True)],
)
def test_cirulla_deals_again_on_two_aces_and_never_on_kings(table, again):
    match = stacked(CIRULLA, table, PLAIN_HANDS)
    assert bool(redeal_cause(CIRULLA, match.deal.deck)) == again
    if again:
        with pytest.raises(RecordError, match="two or more aces"):
            Record.of(match, "ab").referee()


@pytest.mark.parametrize(
    ("table", "card", "wild_value", "expected"),
    [
        ("2S 3S 5C KC", "5D", None, "5Dx5C 5DxKC 5Dx2S+3S+5C"),
        ("4S 6C KC", "AD", None, "ADx4S+6C+KC"),
        ("AS 3C KC", "AD", None, "ADxAS ADxAS+3C+KC"),
        ("", "AD", None, "AD"),
        ("7H QC", "AD", 1, "ADx7H"),
        ("7H QC", "7S", 1, "7S"),
        ("4S QC", "7H", 1, "7Hx4S+QC"),
        ("7H 2C", "5D", 10, "5Dx7H"),
    ],
)
def test_what_a_card_may_take_in_cirulla(table, card, wild_value, expected):
    assert sorted(map(str, position(card, table, "cirulla", wild_value).legal_moves)) == sorted(
        expected.split()
    )


@pytest.mark.parametrize(
    ("preset", "options", "table", "move", "sweeps"),
    [
        ("cirulla", {}, "4S 6C KC", "ADx4S+6C+KC", 1),
        ("cirulla", {}, "AS 3C KC", "ADxAS+3C+KC", 1),
        ("cirulla", {"ace_sweeps": False}, "4S KC", "ADx4S+KC", 0),
        ("cirulla", {"ace_sweeps": False}, "AS 3C KC", "ADxAS+3C+KC", 1),
        ("assi", {"ace_sweeps": True}, "5H KS", "ADx5H+KS", 1),
        ("quindici", {"ace_sweeps": False}, "4S KC", "ADx4S+KC", 1),
    ],
)
def test_when_an_ace_sweeps(preset, options, table, move, sweeps):
    assert played(position("AD 6D", table, preset, **options), move).deal.sweeps == (sweeps, 0)


@pytest.mark.parametrize("last_sweep", [False, True])
@pytest.mark.parametrize("ace_sweeps", [False, True])
def test_an_ace_on_the_last_turn_sweeps_only_with_both_options(ace_sweeps, last_sweep):
    deal = last_two_turns("assi", "5H", "KS AD", ace_sweeps=ace_sweeps, last_sweep=last_sweep)
    for move in moves("KS ADx5H+KS"):
        deal = deal.play(move)
    assert deal.sweeps == (0, ace_sweeps and last_sweep)


@pytest.mark.parametrize(("table", "sweeps"), [("5H", (0, 1)), ("5H QS", (0, 0))])
def test_the_last_capture_can_be_a_sweep_but_getting_the_leftovers_cannot(table, sweeps):
    deal = last_two_turns("classic", table, "2S 7C", last_sweep=True)
    assert deal.play(Move.parse("2S")).play(Move.parse("7Cx2S+5H")).sweeps == sweeps


@pytest.mark.parametrize(
    ("hand", "points", "wild_value"),
    [
        ("2S 3S 4S", 3, None),
        ("2S 3S 5S", 0, None),
        ("2S 2C 2D", 10, None),
        ("7H KS KC", 10, 10),
        ("7H 2S 2C", 10, 2),
        ("7H 7S 7C", 10, None),
        ("7H 3S 5C", 3, 1),
        ("7H 4S 5C", 0, None),
    ],
)
def test_a_new_hand_declares_and_is_shown_to_everyone(hand, points, wild_value):
    first, second, third = hand.split()
    match = stacked(CIRULLA, "QD QH QS JD", f"{first} 6D {second} JH {third} KH")
    declared = (HandDeclared(0, cards(hand), points, wild_value),) if points else ()
    assert tuple(events_between(None, match)[2:-1]) == declared
    for view in map(match.view, (None, 0, 1)):
        assert (view.declarations, view.value_of(WILD_CARD)) == (declared, wild_value or 7)
        assert view.shown_hands == ((cards(hand), ()) if points else ())
        assert view.score().points == (points, 0)


def test_a_declared_hand_is_shown_until_it_is_played_out():
    view = played(stacked(CIRULLA, "QD QH QS QC", "7H KD 2S KH 2C JS"), "7H KD").view(1)
    assert view.shown_hands == (cards("2S 2C"), ()) and not {*cards("2S 2C")} & {*view.unseen}


def test_the_wild_card_keeps_its_value_through_later_hands_until_it_is_captured():
    match = stacked(CIRULLA, "QD QH QS JD", "2S KD 2C KH 7H JS  2D 3D 4H 3H 7S 3S")
    match = played(match, "2S KDx2S+JD 2C KH 7Hx2C")
    assert match.view().wild_value is None

    match = stacked(CIRULLA, "QD QH QS JD", "2S KD 2C KH 7H JS  2D 3D 4H 3H 7S 3S")
    match = played(match, "2S JSxJD 2Cx2S KH 7H")
    after = played(match, "KDxKH")
    assert [type(event) for event in events_between(match, after)] == [MovePlayed, HandDeclared, TurnStarted]
    assert (after.view().wild_value, after.view().shown_hands) == (2, ((), cards("3D 3H 3S")))
    assert played(after, "2Dx7H").view().wild_value is None


def test_a_refusal_says_what_the_wild_card_counts():
    with pytest.raises(IllegalMoveError) as refused:
        played(position("7S", "7H QC", "cirulla", wild_value=1), "7Sx7H")
    assert str(refused.value) == (
        "7S cannot take 7H: that makes 1, not 7, and together they make 8, not 15 (7H counts 1)"
    )


def test_level_sevens_go_to_the_sixes_in_chkobba_and_to_nobody_in_escoba():
    pile = "7D 7H 6D 6H 6S"
    assert sheet(pile, preset="escoba")["sevens"] == ((2, 2), (0, 0))
    assert sheet(pile, preset="chkobba")["barmila"] == ((2, 2), (1, 0))


def test_level_sevens_and_sixes_go_to_the_aces_only_with_primiera_by_sevens():
    pile = "7D 7H 6D 6H AD AH AS"
    assert sheet(pile, preset="chkobba")["barmila"] == ((2, 2), (0, 0))
    lines = sheet(pile, preset="chkobba", primiera_by_sevens=True)
    assert lines["primiera_by_sevens"] == ((2, 2), (1, 0)) and not {"barmila", "primiera"} & set(lines)


def test_only_the_sides_level_in_sevens_compare_sixes():
    lines = sheet("7D 7H 6D", "7S 7C", preset="trio", primiera_by_sevens=True)
    assert lines["primiera_by_sevens"] == ((2, 2, 0), (1, 0, 0))


@pytest.mark.parametrize(("pile", "grande"), [("AD 2D 3D 4D 5D 6D 7D JD", 0), (ALL_DIAMONDS, 5)])
def test_the_piccola_ends_at_seven(pile, grande):
    lines = sheet(pile, preset="cirulla")
    assert (lines["piccola"][1], lines["grande"][1]) == ((7, 0), (grande, 0))


def test_the_napola_replaces_the_piccola_but_not_the_grande():
    lines = sheet(ALL_DIAMONDS, preset="cirulla", napola=True)
    assert (lines["napola"][1], lines["grande"][1], "piccola" in lines) == ((10, 0), (5, 0), False)


@pytest.mark.parametrize(
    ("preset", "cappotto", "totals", "winner"),
    [("classic", True, (9, 12), 0), ("classic", False, (9, 12), 1), ("cirulla", None, (21, 12), 0)],
)
def test_all_ten_diamonds_win_the_match_even_with_one_among_the_leftovers(preset, cappotto, totals, winner):
    deal = last_two_turns(preset, "KD", "2S 4C", last_capturer=0, cappotto=cappotto)
    deal = deal._replace(piles=(cards(ALL_DIAMONDS)[:-1], cards("7H 7S 7C 6D")[1:]))
    match = played(position("", "")._replace(deal=deal, totals=(6, 12)), "2S 4C")
    assert (match.totals, match.outcome[:2]) == (totals, (Termination.SCORE, winner))
    assert ("cappotto" in match.outcome.detail) == (winner == 0)


def test_the_wild_card_counts_under_any_capture():
    rules = replace(CIRULLA, capture=Rules.of("quindici").capture)
    match = stacked(rules, "5D QH QS JD", "7H 6D KS JH KC KH")
    assert Move.parse("7Hx5D") in match.legal_moves
