import itertools

import grpc
import pytest

from scopa.engine import PRESETS, Match, Rules, events_between
from scopa.v1.game_service_pb2 import WatchMyMatchesResponse
from scopa.wire.events import decode_event
from tests.server.calls import PlayStream, Table, refused, register, updates


def test_every_viewer_gets_the_same_numbers_and_only_their_own_cards(server, anyone):
    rules = Rules.of("pairs", target=1)
    table = Table(*(register(server) for _ in range(4)), rules=rules)
    table.play()
    for seat, viewer in [*enumerate(table.players), (None, anyone)]:
        game = Match.start(rules, 1)
        expected = events_between(None, game, seat)
        while not game.outcome:
            before, game = game, game.play(game.legal_moves[0])
            expected += events_between(before, game, seat)
        events = viewer.events(table.id)
        assert [event.sequence for event in events] == list(range(1, len(expected) + 5))
        assert [decode_event(event, rules) for event in events[4:]] == expected
        assert [event.sequence for event in events if table.game.seed.hex() in str(event)] == [len(events)]


def test_streamed_fetched_and_replayed_state_agree(anna, bruno):
    table = Table(anna, bruno, time_control={"reserve_ms": 600_000, "increment_ms": 1000})
    stream = updates(anna.WatchMatch(match_id=table.id))
    first, live = next(stream).snapshot, []
    assert not first.seed and first.view.clocks_ms == [600_000] * 2
    for _ in range(40):
        table.play(1)
        fetched = anna.snapshot(table.id)
        while not live or live[-1].sequence < fetched.sequence:
            live.append(next(stream).event)
        assert live[-1].turn_started.view == fetched.view
    bruno.Resign(match_id=table.id)
    live += [update.event for update in stream]
    assert live[-1].HasField("match_ended")
    assert anna.events(table.id, after=first.sequence) == live


def test_a_stream_resumes_after_any_event_but_not_from_the_future(table, anna):
    table.play(40)
    last = anna.Resign(match_id=table.id).sequence
    events = anna.events(table.id)
    for after in range(last + 1):
        assert anna.events(table.id, after) == events[after:]
    with refused("CURSOR_AHEAD"):
        anna.events(table.id, last + 1)
    [only] = updates(anna.WatchMatch(match_id=table.id))
    assert only.snapshot.match.HasField("outcome")


def test_play_carries_old_and_new_matches_and_outlives_refusals(table, carla):
    player = table.mover
    with PlayStream(player) as stream:
        stream.until(lambda: stream.updates)
        assert stream.updates[0].snapshot.view.legal_moves
        error = stream.command(make_move=table.next_move() | {"turn": 9}).error
        assert (error.code, error.reason) == (
            grpc.StatusCode.FAILED_PRECONDITION.value[0],
            "TURN_NOT_REACHED",
        )
        assert stream.command().error.reason == "INVALID_REQUEST"
        reply = stream.command(make_move=table.next_move())
        assert not reply.HasField("error") and reply.match_id == table.id
        assert stream.updates[1].event.sequence == reply.sequence
        assert stream.command(make_move=table.next_move()).sequence == reply.sequence

        invitation = carla.CreateMatch(invitees=[player.name]).snapshot.match.id
        stream.until(lambda: stream.updates[-1].snapshot.invited)
        assert not stream.command(join_match={"match_id": invitation}).HasField("error")
        assert stream.has("match_started")
        stream.half_close()
        carla.Resign(match_id=invitation)
        stream.until(lambda: stream.has("match_ended"))


def test_commands_for_one_match_are_carried_out_in_order(anna):
    table = Table(anna, anna)
    commands = []
    while not table.game.outcome:
        commands.append({"id": len(commands), "make_move": table.next_move()})
        table.game = table.game.play(table.game.legal_moves[0])
    with PlayStream(anna, commands=commands) as stream:
        stream.until(lambda: len(stream.replies) == len(commands))
    assert [(reply.command_id, reply.error.reason) for reply in stream.replies] == [
        (n, "") for n in range(len(commands))
    ]
    assert tuple(anna.snapshot(table.id).match.outcome.totals) == table.game.totals


def test_play_resumes_by_cursor_and_falls_back_on_a_snapshot(anna, bruno, carla):
    ended, ahead, foreign = Table(anna, bruno), Table(anna, bruno), Table(bruno, carla)
    seen = ended.play(2)
    bruno.Resign(match_id=ended.id)
    cursors = {ended.id: seen, ahead.id: 999, foreign.id: 0, "gone": 0}
    with PlayStream(
        anna, resume=[{"match_id": key, "after_sequence": n} for key, n in cursors.items()]
    ) as stream:
        stream.until(lambda: len(stream.replies) == 3 and len(stream.updates) == 3)
    assert not any(reply.HasField("command_id") for reply in stream.replies)
    assert {reply.match_id: reply.error.reason for reply in stream.replies} == {
        ahead.id: "CURSOR_AHEAD",
        foreign.id: "NOT_SEATED",
        "gone": "MATCH_NOT_FOUND",
    }
    assert [update.event for update in stream.updates[:2]] == anna.events(ended.id, seen)
    assert stream.updates[2].snapshot.match.id == ahead.id


@pytest.mark.every_transport
def test_a_quiet_stream_has_heartbeats(start_server):
    player = register(start_server("--heartbeat", "50ms"))
    match_id = player.CreateMatch(rules={"preset": PRESETS["trio"].preset}).snapshot.match.id
    beats = list(itertools.islice(player.WatchMatch(match_id=match_id, after_sequence=1), 3))
    assert [(len(beat.updates), beat.heartbeat.interval_ms) for beat in beats] == [(0, 50)] * 3


def test_watch_my_matches_streams_what_play_does(table, anna, carla, anyone):
    seen = table.play(2)
    resume = [{"match_id": table.id, "after_sequence": seen - 1}, {"match_id": "gone"}]
    invitation = carla.CreateMatch(invitees=[anna.name], rules={"preset": "cirulla"}).snapshot.match.id
    stream, got = anna.WatchMyMatches(resume=resume, all_rules=True), WatchMyMatchesResponse()
    while not any(update.snapshot.match.id == invitation for update in got.updates):
        got.MergeFrom(next(stream))
    last = anna.Resign(match_id=table.id).sequence
    while got.updates[-1].event.sequence != last:
        got.MergeFrom(next(stream))
    stream.cancel()
    assert [each.event for each in got.updates if each.HasField("event")] == anna.events(table.id, seen - 1)
    assert [(reply.match_id, reply.error.reason) for reply in got.replies] == [("gone", "MATCH_NOT_FOUND")]
    with refused("TOKEN_MISSING"):
        next(anyone.WatchMyMatches())
