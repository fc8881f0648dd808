"""Two servers on one PostgreSQL database."""

import contextlib
from concurrent.futures import ThreadPoolExecutor

import grpc
import psycopg
import pytest

from scopa.engine import Rules
from scopa.v1 import match_pb2
from tests.faults.nats import Nats
from tests.faults.pooler import PgBouncer
from tests.harness import ADMIN_TOKEN, Server
from tests.server.calls import Caller, PlayStream, Table, refused, register


@pytest.fixture(scope="module", params=["NOTIFY", "NATS behind a transaction pooler"])
def replicas(request, postgres, tmp_path_factory):
    url, directory, flags = postgres.new_database(), tmp_path_factory.mktemp("replicas"), ()
    with contextlib.ExitStack() as stack:
        if request.param != "NOTIFY":
            flags = "--broker", stack.enter_context(Nats(directory)).url
            url = stack.enter_context(PgBouncer(postgres, "transaction")).url(url)
        with ThreadPoolExecutor() as pool:  # together, so that they race to create the schema
            servers = list(
                pool.map(Server.start, [Server(directory, *flags, database=url) for _ in range(2)])
            )
        yield servers
        assert [server.stop() for server in servers] == [0, 0]
    assert [line for server in servers for line in server.log() if line["level"] != "info"] == []


@pytest.fixture
def players(replicas):
    return [register(server) for server in replicas]


def test_players_on_different_replicas_challenge_and_play_each_other(players):
    with PlayStream(players[0]) as west, PlayStream(players[1]) as east:
        table = Table(*players, rules=Rules.of(target=1))
        table.play()
        for stream, player in zip((west, east), players, strict=True):
            stream.until(lambda stream=stream: stream.has("match_ended"))
            snapshot, *rest = stream.updates
            assert [update.event for update in rest] == player.events(table.id, snapshot.snapshot.sequence)


def test_an_invitation_its_confirmation_and_a_rematch_reach_the_other_replica(players):
    host, guest = players
    match_id = host.CreateMatch(wait_timeout_ms=60_000).snapshot.match.id
    with PlayStream(host) as west, PlayStream(guest) as east:
        host.InviteToSeat(match_id=match_id, seat=1, player=guest.name)
        for stream in (east, west):
            stream.until(lambda stream=stream: any(update.snapshot.invited for update in stream.updates))
            stream.command(join_match={"match_id": match_id})
    guest.Resign(match_id=match_id)
    with ThreadPoolExecutor() as pool:
        [rematch] = set(pool.map(lambda each: each.Rematch(match_id=match_id).snapshot.match.id, players))
    assert host.snapshot(rematch).match.status == match_pb2.MATCH_STATUS_PLAYING


def test_any_replica_answers_any_call_from_the_latest_state(replicas, players):
    table = Table(*players)
    for turn in range(1, 20):
        table.players = [player.on(replicas[turn // 3 % 2]) for player in players]
        move, mover, sequence = table.next_move(), table.mover, table.play(1)
        elsewhere = mover.on(replicas[1 - turn // 3 % 2])
        assert elsewhere.snapshot(table.id).view.turn == turn + 1
        assert elsewhere.MakeMove(**move).sequence == sequence


def test_of_two_moves_for_one_turn_exactly_one_is_played(replicas, players):
    def attempt(caller, table, move):
        try:
            return caller.move(table.id, 1, move) and move
        except grpc.RpcError as error:
            return dict(error.trailing_metadata())["scopa-reason"]

    for seed in range(10):
        table = Table(*players, seed=seed)
        with ThreadPoolExecutor() as pool:
            results = set(
                pool.map(attempt, map(table.mover.on, replicas), [table] * 2, table.game.legal_moves)
            )
        [played] = results - {"TURN_ALREADY_PLAYED"}
        assert [move.card for move in players[0].snapshot(table.id).view.plays] == [played.card]


def test_the_queue_and_request_ids_are_shared(replicas):
    players = [register(replicas[n % 2]) for n in range(12)]
    twice = [player.on(server) for player in players for server in replicas]
    with ThreadPoolExecutor(24) as pool:
        ids = list(pool.map(lambda player: player.FindMatch(request_id="go").snapshot.match.id, twice))
    assert ids[::2] == ids[1::2]
    assert sorted(map(ids.count, set(ids))) == [4] * 6
    assert {len(player.ListMatches(mine=True).matches) for player in players} == {1}


def test_a_time_out_is_applied_once(replicas, players):
    def time_outs():
        return sum(each.metrics()['scopa_matches_ended_total{termination="time"}'] for each in replicas)

    before, table = time_outs(), Table(*players, time_control={"reserve_ms": 300})
    endings = [player.events(table.id)[-1] for player in players]
    assert endings[0] == endings[1]
    assert endings[0].match_ended.outcome.termination == match_pb2.TERMINATION_TIME
    assert time_outs() == before + 1


def test_a_token_revoked_on_one_replica_is_refused_on_the_other(replicas, players):
    with PlayStream(players[1]) as stream:
        Caller(replicas[0], ADMIN_TOKEN).RevokeTokens(name=players[1].name)
        with refused("TOKEN_INVALID"):
            stream.until(lambda: False)
    with refused("TOKEN_INVALID"):
        players[1].GetCaller()


def test_polling_finds_what_no_hint_told(replicas, players):
    table = Table(*players)
    with PlayStream(players[1]) as stream, psycopg.connect(replicas[0].database) as database:
        stream.until(lambda: stream.updates)
        database.execute("INSERT INTO commands VALUES (%s, 2, 0, 'resignation', 0, '')", [table.id])
        database.commit()
        stream.until(lambda: stream.has("match_ended"))
    assert stream.updates[-1].event.match_ended.outcome.winner == 1
