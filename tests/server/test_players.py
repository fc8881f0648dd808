import uuid
from pathlib import Path

import grpc
import pytest

from tests.harness import ADMIN_TOKEN, unique
from tests.server.calls import Caller, PlayStream, Table, refused, register


def test_a_token_tells_who_is_calling(server, anna, anyone):
    assert anna.GetCaller().name == anna.name
    with refused("TOKEN_MISSING"):
        anyone.GetCaller()
    with refused("TOKEN_INVALID"):
        Caller(server, anna.token + "x").GetCaller()
    with refused("TOKEN_MISSING", "Bearer"):
        Caller(server, metadata=[("authorization", anna.token)]).GetCaller()


def test_a_stale_token_does_not_stop_registering(server):
    assert Caller(server, "stale").Register(name=unique()).token


def test_registering_again_with_the_same_request_id_gives_the_same_token(anyone):
    name, request_id = unique(), uuid.uuid4().hex
    assert anyone.Register(name=name, request_id=request_id) == anyone.Register(
        name=name, request_id=request_id
    )
    for other in ("", uuid.uuid4().hex):
        with refused("NAME_TAKEN"):
            anyone.Register(name=name.upper(), request_id=other)
    with refused("INVALID_REQUEST", "hard to guess"):
        anyone.Register(name=unique(), request_id="1")


def test_names_are_trimmed_and_may_have_accents(anyone, anna):
    name = unique("Niccolò")
    assert anyone.Register(name=f" {name}\r\n").name == name
    typed = name.upper().replace("Ò", "O\u0300")
    assert anna.CreateMatch(invitees=[typed]).snapshot.match.seats[1].player == name


@pytest.mark.parametrize(
    "name", ["", " ", "<script>", "=1+1", "-x", "a b", "a\x1b[2J", "a\0", "a\u202eb", "x" * 33]
)
def test_a_name_that_could_be_more_than_text_is_refused(anyone, name):
    with refused("INVALID_NAME", "letters"):
        anyone.Register(name=name)


def test_revoking_ends_streams_and_a_new_token_takes_the_match_up(server, admin, table):
    player = table.mover
    with PlayStream(player) as stream:
        admin.RevokeTokens(name=player.name)
        with refused("TOKEN_INVALID"):
            stream.until(lambda: False)
    with refused("TOKEN_INVALID"):
        player.GetCaller()
    assert Caller(server, admin.CreateToken(name=player.name).token).MakeMove(**table.next_move()).sequence


def test_only_the_administrator_administers(anna, anyone, admin):
    for method in ("CreatePlayer", "CreateToken", "RevokeTokens", "AbortMatch"):
        with refused("ADMIN_ONLY"):
            getattr(anna, method)()
        with refused("TOKEN_MISSING"):
            getattr(anyone, method)()
    for name in ("nobody", ""):
        with refused("PLAYER_NOT_FOUND"):
            admin.RevokeTokens(name=name)


def test_closed_registration_leaves_it_to_the_administrator(start_server):
    server = start_server("--registration", "admin")
    assert not Caller(server).GetServerInfo().open_registration
    with refused("REGISTRATION_CLOSED"):
        Caller(server).Register(name="anna")
    token = Caller(server, ADMIN_TOKEN).CreatePlayer(name="anna").token
    assert Caller(server, token).GetCaller().name == "anna"


def test_no_token_is_stored_and_no_token_seed_or_hand_is_logged(start_server):
    server = start_server("--log-level", "debug")
    table = Table(register(server), register(server))
    with refused("CARD_NOT_IN_HAND"):
        table.mover.move(table.id, 1, str(table.game.view(1 - table.game.to_move).hand[0]))
    table.play(3)
    table.mover.Resign(match_id=table.id, detail="my hand was 7D")
    assert server.stop() == 0
    logged, stored = server.log_path.read_text(), Path(server.database).read_bytes()
    for token in (ADMIN_TOKEN, *(player.token for player in table.players)):
        assert token not in logged and token.encode() not in stored
    assert table.game.seed.hex() not in logged
    assert not [card for card in table.game.deal.deck if f" {card}" in logged or f'"{card}' in logged]
    moves = [line for line in server.log() if line["event"] == "move accepted"]
    assert [line["match"] for line in moves] == [table.id] * 3
    assert {line["player"] for line in moves} == {player.name for player in table.players}


@pytest.mark.parametrize("method", ["RevokeTokens", "SuspendPlayer", "DeletePlayer"])
def test_the_first_sign_out_on_a_server_holds_as_soon_as_it_is_answered(start_server, method):
    server = start_server()
    player = register(server)
    player.GetCaller()  # the token is now cached
    getattr(Caller(server, ADMIN_TOKEN), method)(name=player.name)
    with pytest.raises(grpc.RpcError):
        player.GetCaller()
