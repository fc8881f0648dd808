"""Replays, and what else a client without game logic is told of a match."""

from dataclasses import replace
from functools import partial
from random import Random

import pytest

from scopa.engine import PRESETS, Match, Record, parse_records
from scopa.engine.events import shared_events
from scopa.engine.scoring import primiera_value
from scopa.server.matches import decisions
from scopa.server.matches.decisions import Moment
from scopa.server.matches.loaded import LoadedMatch
from scopa.server.moderation.matches import give_up
from scopa.server.store.entries import Joined
from scopa.server.store.specs import Spec, TimeControl
from scopa.v1 import match_pb2, score_pb2
from scopa.wire.cards import decode_cards, decode_move
from scopa.wire.events import decode_event, encode_outcome, encode_score
from scopa.wire.replay import encode_replay
from tests.harness import ROOT
from tests.server.calls import Table, refused


@pytest.mark.parametrize("preset", PRESETS)
def test_a_replay_has_the_events_of_the_match_and_every_hand(preset):
    chance, match = Random(1), Match.start(PRESETS[preset], 1)
    events, hands = shared_events(None, match)[1:], {}
    while not match.outcome:
        hands[match.turn] = match.deal.hands
        before, match = match, match.play(chance.choice(match.legal_moves))
        events += shared_events(before, match)
    record = replace(Record.of(match, ["anna"] * match.rules.seats), automatic_turns=(2,))
    replay = encode_replay(record)
    steps = [step for deal in replay.deals for step in deal.steps]
    assert [decode_event(event, match.rules) for step in steps for event in step.events] == events
    in_play = [step for step in steps if step.view.HasField("to_move")]
    assert {
        step.view.turn: tuple(decode_cards(each.cards) for each in step.hands) for step in in_play
    } == hands
    assert [step.events[0].move_played.automatic for step in steps[:4]] == [False, False, True, False]
    assert [len(deal.steps) for deal in replay.deals] == [match.rules.turns + 1] * replay.deal_count
    assert tuple(replay.match.outcome.totals) == tuple(steps[-1].view.totals) == match.totals


def test_a_stranger_gets_a_long_replay_ten_deals_at_a_time(anna, bruno, anyone):
    table = Table(anna, bruno, rules=replace(PRESETS["family"], target=121))
    table.play(10 * 36 + 3)
    with refused("RECORD_NOT_READY"):
        anna.GetReplay(match_id=table.id)
    anna.Resign(match_id=table.id)
    first, rest = anyone.GetReplay(match_id=table.id), anyone.GetReplay(match_id=table.id, first_deal=11)
    assert (first.next_deal, rest.next_deal, first.replay.deal_count) == (11, 0, 11)
    assert first.replay.match == anyone.snapshot(table.id).match
    [record] = parse_records(anyone.ExportRecord(match_id=table.id).record)
    assert [*first.replay.deals, *rest.replay.deals] == list(encode_replay(record).deals)
    last = rest.replay.deals[0].steps[3]
    assert last.events[-1].match_ended.outcome.termination == match_pb2.TERMINATION_RESIGNATION
    assert not last.view.HasField("to_move")
    with refused("INVALID_REQUEST", "last deal is 11"):
        anyone.GetReplay(match_id=table.id, first_deal=12)


def test_a_private_match_has_a_replay_only_for_its_players(anna, bruno, carla):
    table = Table(anna, bruno, private=True)
    anna.Resign(match_id=table.id)
    assert len(bruno.GetReplay(match_id=table.id).replay.deals[0].steps) == 1
    with refused("MATCH_NOT_FOUND"):
        carla.GetReplay(match_id=table.id)


def test_a_snapshot_has_the_last_move_and_hints_name_the_sweeps(table, anyone):
    assert not anyone.snapshot(table.id).HasField("last_move")
    while not table.game.deal.sweeping_moves:
        table.play(1)
    hints = table.mover.GetMatch(match_id=table.id, hints=True)
    assert hints.score_so_far == encode_score(table.game.view().score())
    for other in (table.waiter, anyone):
        assert not other.GetMatch(match_id=table.id, hints=True).sweeping_moves
    table.mover.move(table.id, table.game.turn, decode_move(hints.sweeping_moves[0]))
    last = anyone.snapshot(table.id).last_move
    assert (last.turn, last.move, last.sweep) == (table.game.turn, hints.sweeping_moves[0], True)


def test_a_score_sheet_has_what_each_primiera_card_is_worth(table, anyone):
    table.play(36)
    snapshot = anyone.snapshot(table.id)
    score = snapshot.deals[0].score
    assert [line.category for line in score.categories] == snapshot.match.categories
    assert snapshot.match.categories == anyone.GetServerInfo().preset_details[0].categories
    [primiera] = (line for line in score.categories if line.category == score_pb2.CATEGORY_PRIMIERA)
    assert [sum(each.values) for each in score.primiera_values] == primiera.counts
    for best, worth in zip(score.primiera_cards, score.primiera_values, strict=True):
        assert worth.values == [primiera_value(card) for card in decode_cards(best.cards)]


def test_each_ending_that_the_server_words_has_its_cause():
    def state(*players, clock=None):
        spec = Spec(
            id="", created_ms=0, rules=PRESETS["family"], seed=bytes(32), reserved=("anna", "bruno"),
            time_control=clock, wait_timeout_ms=5000, idle_timeout_ms=5000,
        )  # fmt: skip
        return LoadedMatch(spec, [Joined(0, seat, player) for seat, player in enumerate(players)]).state

    def cause(state, decide):
        while not state.outcome:
            state, _ = state.apply(decide(state, Moment(state.since + 5000, 5000)))
        return match_pb2.Cause.Name(encode_outcome(state.outcome, ()).cause).removeprefix("CAUSE_")

    waiting, playing = state("anna"), state("anna", "bruno")
    assert cause(waiting, decisions.expire) == "NOT_FILLED"
    assert cause(waiting, partial(decisions.leave, "anna", "bruno declined")) == "LEFT"
    assert cause(waiting, partial(decisions.leave, "bruno", "")) == "DECLINED"
    assert cause(waiting, partial(decisions.remove_gone, "anna", "bruno")) == "WENT_AWAY"
    assert cause(playing, decisions.expire) == "IDLE"
    assert cause(state("anna", "bruno", clock=TimeControl(0, 0, 100)), decisions.expire) == "MISSED_TURNS"
    assert cause(playing, partial(give_up, "anna")) == "PLAYER_DELETED"
    assert cause(playing, partial(decisions.resign, "anna", None, "cappotto")) == "UNSPECIFIED"


def test_only_a_cappotto_has_a_cause_among_the_matches_that_were_played_out():
    records = parse_records((ROOT / "tests/vectors/relatives/matches.jsonl").read_text())
    outcomes = [encode_outcome(ended, ()) for record in records if (ended := record.referee().outcome)]
    causes = {
        (each.cause, bool(each.detail))
        for each in outcomes
        if each.termination == match_pb2.TERMINATION_SCORE
    }
    assert causes == {(match_pb2.CAUSE_CAPPOTTO, True), (match_pb2.CAUSE_UNSPECIFIED, False)}
