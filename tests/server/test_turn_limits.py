"""Turn limits: the rules without a server, and then with one."""

import random
import time
from functools import partial

import pytest

from scopa.engine import PRESETS, Match, Rules, Termination, parse_records
from scopa.server.errors import Refusal
from scopa.server.matches import decisions
from scopa.server.matches.decisions import Moment
from scopa.server.matches.state import State
from scopa.server.matches.turn_limits import automatic_move
from scopa.server.store import codec
from scopa.server.store.entries import Joined
from scopa.server.store.specs import Spec, TimeControl
from tests.harness import scopa, wait_until
from tests.server.calls import Table, refused, register, updates

LIMIT = TimeControl(0, 0, 1000)


def started(preset, control=LIMIT):
    rules = PRESETS[preset]
    names = tuple("abcdef"[: rules.seats])
    state = State.initial(
        Spec(
            id="m", created_ms=0, rules=rules, seed=bytes(32), reserved=names, time_control=control,
            wait_timeout_ms=10**6, idle_timeout_ms=10**6,
        )
    )  # fmt: skip
    for seat, name in enumerate(names):
        state, _ = state.apply(Joined(0, seat, name))
    return state


def take_turn(state, absent):
    """An absent seat's turn is looked at 200 ms after its limit. The entry goes through the stored format."""
    own = partial(decisions.move, state.players[state.to_move], state.turn, state.match.legal_moves[0])
    decide, took = (decisions.expire, 1200) if absent else (own, 1)
    entry = decide(state, Moment(state.since + took, took))
    return state.apply(codec.decode_entry(*codec.encode_entry(entry)))[0]


def play_out(state, is_absent):
    while not state.outcome:
        state = take_turn(state, is_absent(state))
    return state


@pytest.mark.parametrize("preset", PRESETS)
def test_a_side_forfeits_when_all_its_seats_have_missed_three_turns(preset):
    rules = PRESETS[preset]
    state = play_out(started(preset), lambda state: rules.side_of(state.to_move) == 0)
    assert (state.outcome.termination, rules.side_of(state.outcome.seat)) == (Termination.ABANDONED, 0)
    assert len(state.automatic_turns) == 3 * rules.seats // rules.sides - 1


@pytest.mark.parametrize("control", [LIMIT, TimeControl(1500, 0, 1000)])
def test_the_server_goes_on_moving_while_a_partner_plays(control):
    state = play_out(started("scopone", control), lambda state: state.to_move == 0)
    assert state.outcome.termination is Termination.SCORE
    assert len(state.automatic_turns) == (state.turn - 1) // 4


def test_a_move_of_ones_own_starts_the_count_again():
    state = play_out(started("family"), lambda state: (state.turn - 1) // 2 % 3 < 2)
    assert state.outcome.termination is Termination.SCORE


def test_a_missed_turn_costs_its_limit_and_a_shorter_clock_still_runs_out():
    state = started("family", TimeControl(1900, 0, 1000))
    seat, state = state.to_move, take_turn(state, absent=True)
    assert state.clocks[seat] == 900
    assert play_out(state, lambda state: state.to_move == seat).outcome.termination is Termination.TIME


def test_time_that_the_service_lost_does_not_count():
    state = started("family")
    assert decisions.expire(state, Moment(60_000, 999)) == state.sequence


def test_a_late_move_and_its_retry_get_the_same_answer():
    state = started("family")
    late = partial(decisions.move, state.players[state.to_move], 1, automatic_move(state.view(state.to_move)))
    with pytest.raises(decisions.Forfeit, match="time limit") as first:
        late(state, Moment(1000, 1000))
    with pytest.raises(Refusal) as retry:
        late(state.apply(first.value.entry)[0], Moment(1001, 1))
    assert (retry.value.reason, str(retry.value)) == (first.value.reason, str(first.value))


@pytest.mark.parametrize("preset", PRESETS)
def test_automatic_moves_beat_random_ones(preset):
    rules, chance, totals = Rules.of(preset, target=1), random.Random(1), [0, 0]
    for seed in range(20):
        match = Match.start(rules, seed)
        while not match.outcome:
            view = match.view(match.to_move)
            match = match.play(chance.choice(view.legal_moves) if view.side else automatic_move(view))
        totals = [totals[side] + match.totals[side] for side in (0, 1)]
    assert totals[0] > totals[1]


def test_automatic_moves_are_marked_in_events_snapshots_and_records(anna, bruno):
    table = Table(anna, bruno, time_control={"turn_limit_ms": 100})
    events = [update.event for update in updates(anna.WatchMatch(match_id=table.id, after_sequence=0))]
    assert [each.move_played.automatic for each in events if each.HasField("move_played")] == [True] * 4
    assert "missed 3 turns in a row" in events[-1].match_ended.outcome.detail
    assert anna.snapshot(table.id).automatic_turns == [1, 2, 3, 4]
    with refused("TURN_ALREADY_PLAYED", "reached its time limit"):
        table.mover.MakeMove(**table.next_move())
    line = anna.ExportRecord(match_id=table.id).record
    assert next(parse_records(line)).automatic_turns == (1, 2, 3, 4)
    assert scopa("replay", "-", input=line).stdout.count("(automatic)") == 4


def test_each_turn_limit_has_its_own_queue(anna, bruno, carla):
    def find(player, limit):
        return player.FindMatch(time_control={"turn_limit_ms": limit}).snapshot.match

    first, other, second = find(anna, 77_000), find(bruno, 78_000), find(carla, 77_000)
    assert (second.id, second.time_control.turn_limit_ms) == (first.id, 77_000) and other.id != first.id


def test_a_limit_that_cannot_work_is_refused(anna, bruno):
    with refused("INVALID_REQUEST", "at least 100"):
        anna.CreateMatch(time_control={"turn_limit_ms": 30})
    with refused("INVALID_REQUEST", "reserve_ms"):
        anna.CreateMatch(time_control={"turn_limit_ms": 1000, "increment_ms": 1})
    with refused("INVALID_REQUEST", "a ladder takes no"):
        anna.CreateLadder(players=[anna.name, bruno.name], pairs=1, time_control={"turn_limit_ms": 1000})


@pytest.mark.slow
def test_an_outage_causes_no_automatic_move(start_server):
    server = start_server()
    anna = register(server)
    table = Table(anna, anna, time_control={"turn_limit_ms": 1500})
    server.kill()
    time.sleep(2)  # the outage itself, longer than the limit
    anna = anna.on(server.start())
    table.players = [anna] * 2
    table.play(1)
    assert wait_until(lambda: anna.snapshot(table.id).automatic_turns) == [2]
