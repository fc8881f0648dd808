"""A match's state as a function of its log."""

import dataclasses

from scopa.engine import MovePlayed, Rules
from scopa.engine.shuffle import new_seed
from scopa.server.matches import decisions
from scopa.server.matches.state import MoveTimes, State
from scopa.server.store.entries import Joined, Played
from scopa.server.store.specs import Spec, TimeControl

SPEC = Spec(
    id="m" * 20,
    created_ms=0,
    rules=Rules.of("pairs", target=5),
    seed=new_seed(1),
    reserved=("all",) * 4,
    time_control=None,
    wait_timeout_ms=1,
    idle_timeout_ms=10**6,
    ladder_id="ladder",
)


def test_a_retry_gets_the_sequence_of_its_move_however_many_events_came_between():
    state, _ = State.initial(SPEC).apply(Joined(0, 0, "all"))
    first_answers = []
    while not state.outcome:
        state = dataclasses.replace(state, sequence=state.sequence + state.turn % 3)  # as other events would
        turn, move, before = state.turn, state.match.legal_moves[0], state.sequence
        state, events = state.apply(Played(0, state.to_move, move))
        first_answers.append((turn, move, before + 1 + list(map(type, events)).index(MovePlayed)))
    for turn, move, sequence in first_answers:
        assert decisions.move("all", turn, move, state, decisions.Moment(0, 0)) == sequence


def test_a_move_is_timed_from_the_start_of_its_turn_and_counted_for_its_side():
    state, _ = State.initial(SPEC).apply(Joined(1000, 0, "all"))
    first = state.to_move % 2
    for at in (1010, 1110, 1140):
        state, _ = state.apply(Played(at, state.to_move, state.match.legal_moves[0]))
    assert state.move_times[first] == MoveTimes(moves=2, total_ms=40, longest_ms=30)
    assert state.move_times[1 - first] == MoveTimes(moves=1, total_ms=100, longest_ms=100)


def test_a_match_whose_waiting_seat_has_little_time_does_not_stay_first_among_those_due():
    spec = dataclasses.replace(
        SPEC, rules=Rules.of(), reserved=("all",) * 2, time_control=TimeControl(36_000, 0)
    )
    state, _ = State.initial(spec).apply(Joined(0, 0, "all"))
    state, _ = state.apply(Played(32_000, state.to_move, state.match.legal_moves[0]))
    assert state.check_at == 36_000
    assert [state.check_after(now) for now in (36_000, 66_000, 70_000)] == [40_000, 68_000, 70_000]
