import asyncio
import socket

import pytest
from grpc import StatusCode

from scopa.client import MatchStatus, PlayerJoined, PlayerLeft, ScopaError, Snapshot, TimeControl, connect
from scopa.client import connection as connection_module
from scopa.client.tracker import Tracker
from scopa.engine import (
    PRESETS,
    Match,
    MatchEnded,
    MatchStarted,
    Move,
    MovePlayed,
    Rules,
    Termination,
    TurnStarted,
    events_between,
)
from scopa.v1 import events_pb2
from scopa.wire.rules import encode_rules
from tests.client.support import play_out, player
from tests.harness import ADMIN_TOKEN, free_port, unique


async def refusal(awaitable):
    with pytest.raises(ScopaError) as caught:
        await awaitable
    return caught.value


async def test_the_server_describes_itself_in_engine_values(server):
    async with connect(server.address) as client:
        assert client.info.presets == tuple(PRESETS.values())
        assert client.info.house_bots == ("random", "greedy")
        assert client.info.limits.wait_timeout == 600


async def test_a_session_gives_exactly_the_engines_events(server):
    async with player(server.address) as client, client.play() as session:
        await client.create_match("greedy", seed=7)
        updates = await play_out(session)
        record = await client.export_record(updates[0].match.id)
    before, expected = None, []
    state = Match.start(seed=7)
    expected += events_between(None, state, 0)
    for move in (move for deal in record.deals for move in deal.plays):
        before, state = state, state.play(move)
        expected += events_between(before, state, 0)
    events = [update.event for update in updates[1:] if not isinstance(update.event, PlayerJoined)]
    assert len(events) >= len(expected) - 5  # the snapshot may already include the start
    assert events == expected[-len(events) :]
    assert updates[-1].match.status is MatchStatus.FINISHED
    assert (updates[-1].match.outcome, updates[-1].match.totals) == (state.outcome, state.totals)


async def test_turns_only_leaves_out_what_a_bot_does_not_need(server):
    async with player(server.address) as client, client.play(turns_only=True) as session:
        await client.create_match("random", rules=Rules.of(target=1))
        events = [update.event for update in await play_out(session)]
    assert {type(event) for event in events} <= {
        Snapshot,
        PlayerJoined,
        MatchStarted,
        TurnStarted,
        MatchEnded,
    }
    assert all(event.view.legal_moves for event in events if isinstance(event, TurnStarted))


async def test_unary_calls_and_watch_are_enough_to_play(server):
    rules, clock = Rules.of("classic", target=1, napola=True), TimeControl(90, 0.5)
    async with player(server.address) as client, connect(server.address) as spectator:
        match = (await client.create_match(client.name, rules=rules, time_control=clock)).match
        assert (match.rules, match.time_control, match.players) == (rules, clock, (client.name,) * 2)
        moves = {}
        while (view := (await client.get_match(match.id)).view).legal_moves:
            moves[await client.make_move(match.id, view.turn, view.legal_moves[0])] = view.legal_moves[0]
        updates = [update async for update in spectator.watch(match.id, after_sequence=0)]
        assert [update.sequence for update in updates] == list(range(1, len(updates) + 1))
        assert {at: event.move for _, at, event in updates if isinstance(event, MovePlayed)} == moves
        assert [each async for each in spectator.watch(match.id, after_sequence=len(updates))] == []
        [(_, _, snapshot)] = [update async for update in spectator.watch(match.id)]
        assert snapshot.seed == (await spectator.export_record(match.id)).seed
        assert snapshot.deals[-1].totals == snapshot.match.totals


async def test_updates_keep_the_seats_current(server):
    async with player(server.address) as host, player(server.address) as guest, guest.play() as session:
        match = (await host.create_match(rules=Rules.of("trio"))).match
        watching = host.watch(match.id)
        await anext(watching)
        await guest.join_match(match.id)
        assert (await anext(watching)).match.players == (host.name, guest.name, "")
        await anext(session)
        await guest.leave_match(match.id)
        left = await anext(watching)
        assert (left.event, left.match.players) == (PlayerLeft(1, guest.name), (host.name, "", ""))
        await host.leave_match(match.id)
        assert [each async for each in watching][-1].match.outcome.termination is Termination.CANCELLED


async def test_the_queue_pairs_two_players(server):
    rules = Rules.of(target=97)
    async with player(server.address) as one, player(server.address) as two:
        waiting, started = await one.find_match(rules=rules), await two.find_match(rules=rules)
        assert (waiting.match.status, started.match.status) == (MatchStatus.WAITING, MatchStatus.PLAYING)
        await one.resign(waiting.match.id, "x" * 1000)
        assert (await two.get_match(waiting.match.id)).match.outcome.winner == 1


async def test_a_list_goes_through_every_page(server):
    async with player(server.address) as client:
        made = await asyncio.gather(*(client.create_match(private=True) for _ in range(60)))
        listed = [match.id async for match in client.list_matches(mine=True, statuses=[MatchStatus.WAITING])]
    assert sorted(listed) == sorted(snapshot.match.id for snapshot in made)


async def test_a_refusal_is_the_same_from_a_call_and_a_session(server):
    async with player(server.address) as client, client.play() as session:
        snapshot = await client.create_match(client.name)
        view, match_id = snapshot.view, snapshot.match.id
        stolen = Move(view.table[0])
        for way in (client, session):
            error = await refusal(way.make_move(match_id, view.turn, stolen))
            assert (error.code, error.reason) == (StatusCode.INVALID_ARGUMENT, "CARD_NOT_IN_HAND")
            assert str(error) == f"{stolen} is not in your hand"
        assert await session.make_move(match_id, view.turn, view.legal_moves[0]) == snapshot.sequence + 1


async def test_revoking_a_token_ends_its_session_with_the_reason(server):
    async with connect(server.address, token=ADMIN_TOKEN) as boss:
        token = await boss.admin.create_player(name := unique("revoked"))
        async with connect(server.address, token=token) as client, client.play() as session:
            await boss.admin.revoke_tokens(name)
            assert (await refusal(session.receive())).reason == "TOKEN_INVALID"


async def test_nothing_listening_is_an_error_at_once():
    address = f"127.0.0.1:{free_port()}"
    error = await refusal(connect(address, patience=None).__aenter__())
    assert (error.code, error.reason) == (StatusCode.UNAVAILABLE, "UNREACHABLE")
    assert str(error) == f"cannot reach a Scopa server at {address}: nothing is listening there"


async def test_a_web_proxy_is_not_used_for_this_machine(server, monkeypatch):
    for name in ("no_proxy", "no_grpc_proxy"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("grpc_proxy", f"http://127.0.0.1:{free_port()}")
    async with connect(server.address) as client:
        assert client.info.version


async def test_a_port_that_never_answers_is_an_error(monkeypatch):
    monkeypatch.setattr(connection_module, "_FIRST_CONTACT_TIMEOUT", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as mute:
        error = await refusal(connect(f"127.0.0.1:{mute.getsockname()[1]}").__aenter__())
    assert "does not answer" in str(error)


@pytest.mark.parametrize("address", ["", "localhost", "localhost:", "http://localhost:1", "localhost:99999"])
async def test_a_malformed_address_is_refused(address):
    with pytest.raises(ValueError, match="HOST:PORT"):
        await connect(address).__aenter__()


def test_unknown_and_repeated_updates_are_skipped_but_the_place_is_kept():
    def event(sequence, **kind):
        return events_pb2.Update(event={"match_id": "m", "sequence": sequence, **kind})

    match = {"id": "m", "status": "MATCH_STATUS_PLAYING", "rules": encode_rules(Rules.of())}
    move = {"move_played": {"turn": 1, "move": {"card": "CARD_7D"}}}
    start = events_pb2.Update(snapshot={"match": match, "sequence": 4})
    tracker = Tracker()
    updates = tracker.read(
        [start, event(5), events_pb2.Update(), event(6, **move), event(6, **move), event(7)]
    )
    assert [update.sequence for update in updates] == [4, 6]
    assert tracker.cursors["m"].sequence == 7
