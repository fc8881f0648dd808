from random import Random

import pytest

from scopa.engine import (
    DECK,
    Card,
    DealEnded,
    DealStarted,
    IllegalMoveError,
    Match,
    MatchEnded,
    MatchStarted,
    Move,
    MovePlayed,
    Outcome,
    Rules,
    Termination,
    TurnStarted,
    Violation,
    events_between,
    parse_cards,
)
from tests.engine.tables import last_two_turns, played, random_states


def test_cards_are_dealt_one_at_a_time_starting_after_the_dealer():
    deal = Match.from_deck(Rules.of("trio"), DECK, dealer=1).deal
    assert deal.hands == (DECK[1:9:3], DECK[2:9:3], DECK[0:9:3])
    assert (deal.table, deal.to_move, deal.stock_size) == (DECK[9:13], 2, 27)


def test_clearing_the_table_on_turn_35_is_a_sweep():
    deal = played(last_two_turns("family", "5H", "5D KS"), "5Dx5H KS")
    assert (deal.is_over, deal.sweeps) == (True, (1, 0))


def test_clearing_the_table_on_turn_36_is_none():
    deal = played(last_two_turns("family", "2H", "3D 5S"), "3D 5Sx2H+3D")
    assert (deal.is_over, deal.sweeps, deal.leftovers) == (True, (0, 0), ())


@pytest.mark.parametrize(("preset", "side"), [("family", 1), ("classic", 0)])
def test_who_takes_the_leftovers(preset, side):
    deal = played(last_two_turns(preset, "5H QC", "5D KS", last_capturer=1), "5Dx5H KS")
    assert (deal.leftovers, deal.leftovers_side, deal.table) == (parse_cards("QC KS"), side, ())
    assert deal.piles[side][-2:] == deal.leftovers


def ending_at(totals):
    """A match whose first deal has just brought the score to `totals`."""
    deal = played(last_two_turns("family", "5H QC", "5D KS"), "5Dx5H")
    points = deal.play(Move.parse("KS")).score().points
    before = tuple(total - gained for total, gained in zip(totals, points, strict=True))
    return played(Match(deal, bytes(32), 1, before), "KS")


@pytest.mark.parametrize("totals", [(11, 11), (10, 9), (14, 14)])
def test_play_goes_on_with_the_next_dealer_until_one_side_is_ahead_at_the_target(totals):
    match = ending_at(totals)
    assert (match.outcome, match.totals, match.deal_number, match.deal.dealer) == (None, totals, 2, 0)


@pytest.mark.parametrize(("totals", "winner"), [((12, 11), 0), ((10, 11), 1)])
def test_the_side_ahead_at_the_target_wins(totals, winner):
    assert ending_at(totals).outcome == Outcome(Termination.SCORE, winner)


@pytest.mark.parametrize(
    ("preset", "totals", "seat", "winner"),
    [
        ("family", (10, 0), 0, 1),
        ("pairs", (0, 10), 3, 0),
        ("pairs", (10, 0), 2, 1),
        ("trio", (9, 2, 5), 0, 2),
        ("trio", (9, 2, 5), 2, 0),
        ("trio", (9, 4, 4), 0, None),
        ("trio", (0, 0, 0), 1, None),
    ],
)
def test_a_forfeit_gives_the_match_to_the_leader_of_the_other_sides(preset, totals, seat, winner):
    match = Match.start(Rules.of(preset), 1)._replace(totals=totals).forfeit(seat, Termination.TIME, "slow")
    assert match.outcome == Outcome(Termination.TIME, winner, seat, "slow")


def test_a_finished_match_takes_nothing_more():
    match = Match.start(seed=1)
    ended = match.abort("maintenance")
    assert (ended.outcome.winner, ended.to_move, ended.legal_moves) == (None, None, ())
    assert not any(ended.view(seat).legal_moves for seat in (0, 1))
    for attempt in (lambda: ended.play(match.legal_moves[0]), lambda: ended.forfeit(0), ended.abort):
        with pytest.raises(IllegalMoveError) as refused:
            attempt()
        assert refused.value.violation is Violation.MATCH_OVER


@pytest.mark.parametrize("seat", [-1, 2])
def test_a_seat_that_does_not_exist_has_no_view(seat):
    with pytest.raises(ValueError, match="a seat is from 0 to 1"):
        Match.start(seed=1).view(seat)


def test_a_bad_deck_is_refused_with_its_faults():
    with pytest.raises(ValueError, match="it repeats 7D and it lacks KC"):
        Match.from_deck(Rules.of(), (*DECK[:-1], Card("7D")), 0)


def test_the_events_tell_the_whole_match_in_order():
    states = list(random_states(Rules.of(), Random(1)))
    steps = zip([None, *states], states, strict=False)
    events = [event for before, after in steps for event in events_between(before, after, 0)]
    one_deal = [DealStarted, *[TurnStarted, MovePlayed] * 36, DealEnded]
    last = states[-1]
    assert list(map(type, events)) == [MatchStarted, *one_deal * last.deal_number, MatchEnded]
    moves = [event for event in events if isinstance(event, MovePlayed)]
    assert [event.move for event in moves] == [move for deal in last.deals for move in deal.plays]
    assert [event.turn for event in moves] == list(range(1, last.turn))
    assert sum(event.sweep for event in moves) == sum(sum(deal.sweeps) for deal in last.deals) > 0


def test_a_resignation_is_one_event():
    match = Match.start(seed=1)
    assert events_between(match, match.forfeit(0)) == [
        MatchEnded(Outcome(Termination.RESIGNATION, 1, 0), (0, 0))
    ]
