"""The bytes that the server writes itself mean what the protobuf library would have written."""

import random

import pytest

from scopa.engine import PRESETS, MovePlayed, Rules, TurnStarted, events_between
from scopa.engine.shuffle import new_seed
from scopa.server.matches.frames import EventEncoder, reply_frame
from scopa.server.matches.state import State
from scopa.server.store.entries import Joined, Played
from scopa.server.store.specs import Spec, TimeControl
from scopa.v1.game_service_pb2 import PlayResponse, Reply, WatchMatchResponse
from scopa.wire.events import encode_event


@pytest.mark.parametrize(
    "rules",
    [*PRESETS.values(), Rules.of("scientifico", capture="fifteen", target=121, napola=True)],
    ids=lambda rules: rules.preset,
)
def test_events_equal_the_librarys_encoding(rules):
    rng, encoder = random.Random(1), EventEncoder("m" * 20)
    spec = Spec(
        id="m" * 20,
        created_ms=0,
        rules=rules,
        seed=new_seed(1),
        reserved=("all",) * rules.seats,
        time_control=TimeControl(2**32 - 9999, 500) if rules.kings_redeal else None,
        wait_timeout_ms=1,
        idle_timeout_ms=1,
    )
    state, events = State.initial(spec).apply(Joined(0, 0, "all"))
    told = [None] * rules.seats + events_between(None, state.match)  # after the joins, the engine's own
    while not state.outcome:
        for_spectators, by_seat = (encoder if rng.random() < 0.9 else EventEncoder(spec.id)).encode(
            state, events
        )
        for seat, frames in [(None, for_spectators), *enumerate(by_seat)]:
            sent = [update.event for update in PlayResponse.FromString(frames).updates]
            for sequence, event, message in zip(
                range(state.sequence - len(events) + 1, state.sequence + 1), told, sent, strict=True
            ):
                if isinstance(event, TurnStarted | MovePlayed):
                    expected = encode_event(
                        event if isinstance(event, MovePlayed) else TurnStarted(state.view(seat))
                    )
                    expected.match_id, expected.sequence = spec.id, sequence
                    assert message == expected
        before, move = state.match, rng.choice(state.match.legal_moves)
        state, events = state.apply(Played(state.since + rng.randrange(900), state.to_move, move))
        told = events_between(before, state.match)


@pytest.mark.parametrize("number", [0, 1, 127, 128, 16383, 16384, 2**32 - 1])
def test_replies_equal_the_librarys_encoding(number):
    expected = Reply(command_id=number, match_id="m" * 20, sequence=number)
    assert PlayResponse.FromString(reply_frame(number, "m" * 20, number) * 2).replies == [expected] * 2


def test_a_frame_of_a_play_response_is_also_one_of_a_watch_response():
    for field in WatchMatchResponse.DESCRIPTOR.fields:
        twin = PlayResponse.DESCRIPTOR.fields_by_name[field.name]
        assert (twin.number, twin.message_type) == (field.number, field.message_type)
