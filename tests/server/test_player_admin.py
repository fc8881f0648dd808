import uuid

import pytest

from scopa.engine import parse_records
from tests.harness import ADMIN_TOKEN, unique, wait_until
from tests.server.calls import Caller, PlayStream, Table, refused, register


def create(server, admin, **fields):
    answer = admin.CreatePlayer(**fields)
    return Caller(server, answer.token, answer.name)


@pytest.mark.parametrize(
    ("display_name", "start"),
    [("D'Angelo", "dangelo-"), ("", "player-"), ("🂡 !", "player-"), ("李雷", "李雷-")],
)
def test_the_server_makes_up_a_name_and_a_retry_gets_the_same(admin, display_name, start):
    fields = {"external_id": unique("auth0|"), "display_name": display_name}
    created = admin.CreatePlayer(**fields, request_id=(request_id := uuid.uuid4().hex))
    assert created.name.startswith(start) and created == admin.CreatePlayer(**fields, request_id=request_id)
    with refused("EXTERNAL_ID_TAKEN", created.name):
        admin.CreatePlayer(**fields)
    assert admin.CreateToken(name=fields["external_id"]).name == created.name


def test_a_text_that_is_both_a_name_and_an_id_needs_its_prefix(server, admin, anna):
    other = admin.CreatePlayer(external_id=anna.name).name
    with refused("INVALID_REQUEST", f"id:{anna.name}"):
        admin.DeletePlayer(name=anna.name)
    assert admin.GetPlayer(name=f"id:{anna.name}").player.name == other
    assert admin.GetPlayer(name=f"name:{anna.name}").player.name == anna.name
    admin.CreatePlayer(external_id=(taken := unique()))
    with refused("NAME_TAKEN"):
        register(server, taken)


def test_bad_fields_are_refused_with_their_cause(admin):
    for method, fields, reason in [
        ("CreatePlayer", {"external_id": "x" * 256}, "INVALID_REQUEST"),
        ("CreatePlayer", {"external_id": "a\0"}, "INVALID_REQUEST"),
        ("CreatePlayer", {"display_name": "x" * 65}, "INVALID_NAME"),
        ("GetPlayer", {"name": "id:a\0"}, "PLAYER_NOT_FOUND"),
        ("ListPlayers", {"page_token": "00"}, "INVALID_REQUEST"),
        ("ListPlayers", {"page_token": "é"}, "INVALID_REQUEST"),
        ("SuspendPlayer", {"name": "greedy"}, "INVALID_REQUEST"),
        ("DeletePlayer", {"name": "greedy"}, "INVALID_REQUEST"),
    ]:
        with refused(reason):
            getattr(admin, method)(**fields)


def test_display_names_are_wherever_names_are(server, admin, anna):
    eva = create(server, admin, display_name="Kovács Éva")
    match_id = anna.CreateMatch().snapshot.match.id
    with PlayStream(anna) as stream:
        joined = eva.JoinMatch(match_id=match_id).snapshot.match
        stream.until(lambda: stream.has("match_started"))
    eva.Resign(match_id=match_id)
    for events in ([update.event for update in stream.updates], anna.events(match_id)):
        assert "Kovács Éva" in [event.player_joined.display_name for event in events]
    invitation = anna.CreateMatch(invitees=[eva.name]).snapshot.match
    for match in (joined, invitation, anna.snapshot(match_id).match, *anna.ListMatches(mine=True).matches):
        assert [seat.display_name for seat in match.seats] == ["", "Kovács Éva"]
    assert next(parse_records(anna.ExportRecord(match_id=match_id).record)).display_names == (
        "",
        "Kovács Éva",
    )
    admin.SetDisplayName(name=eva.name, display_name="Nagy Éva")
    ladder = anna.CreateLadder(players=[anna.name, eva.name], pairs=1).ladder
    anna.StopLadder(ladder_id=ladder.id)
    assert [entrant.display_name for entrant in ladder.entrants] == ["", "Nagy Éva"]


def test_totals_are_by_preset_and_leave_out_aborted_matches(admin, anna, bruno, table):
    table.play()
    anna.Resign(match_id=Table(anna, bruno).id)
    admin.AbortMatch(match_id=Table(anna, bruno).id)
    players = [anna.name, bruno.name, "greedy", bruno.name]
    bruno.Resign(match_id=admin.StartMatch(players=players, rules={"preset": "scopone"}).match.id)
    anna.Resign(match_id=admin.StartMatch(players=[anna.name] * 2).match.id)
    won = table.game.outcome.winner == 0
    assert [
        (each.preset, each.matches, each.wins, each.losses, each.forfeits, each.points)
        for each in admin.GetPlayer(name=anna.name).player.totals
    ] == [("family", 3, won, 2 - won, 1, table.game.totals[0]), ("scopone", 1, 1, 0, 0, 0)]


def test_pages_of_players_have_each_once(admin, anna, bruno):
    first = admin.ListPlayers(page_size=2)
    second = admin.ListPlayers(page_size=2, page_token=first.next_page_token)
    names = [player.name for player in (*first.players, *second.players)]
    assert names == [player.name for player in admin.ListPlayers(page_size=4).players]
    assert len(set(names)) == 4


def test_suspension_stops_calls_streams_and_ladders_until_restored(server, admin, anna, bruno, table):
    own = anna.CreateLadder(players=["greedy", bruno.name], pairs=1).ladder.id
    entered = bruno.CreateLadder(players=[anna.name, bruno.name], pairs=1).ladder.id
    waiting = anna.CreateMatch().snapshot.match.id
    with PlayStream(anna) as stream:
        assert admin.SuspendPlayer(name=anna.name).player.suspended
        with refused("PLAYER_SUSPENDED"):
            stream.until(lambda: False)
    for call in (
        anna.GetCaller,
        lambda: bruno.CreateMatch(invitees=[anna.name]),
        lambda: bruno.CreateLadder(players=[anna.name, bruno.name], pairs=1),
        lambda: admin.StartMatch(players=[anna.name, bruno.name]),
    ):
        with refused("PLAYER_SUSPENDED"):
            call()
    assert bruno.GetLadder(ladder_id=own).ladder.status == 4  # stopped
    assert any("suspended" in each.withdrawal for each in bruno.GetLadder(ladder_id=entered).ladder.entrants)
    assert bruno.snapshot(waiting).match.HasField("outcome")

    assert not admin.RestorePlayer(name=anna.name).player.suspended
    with PlayStream(anna):
        assert table.play(2)


def test_every_replica_learns_display_names_suspensions_and_lifetimes(start_server, postgres):
    database = postgres.new_database()
    one, two = start_server(database=database), start_server(database=database)
    admin, anna = Caller(one, ADMIN_TOKEN), register(two)
    eva = create(one, admin, display_name="Kovács Éva")
    match_id = anna.CreateMatch().snapshot.match.id
    short_lived = Caller(two, admin.CreateToken(name=eva.name, token_lifetime_seconds=2).token)
    with PlayStream(short_lived) as expiring, PlayStream(anna) as stream:
        stream.until(lambda: stream.updates)
        eva.JoinMatch(match_id=match_id)
        stream.until(lambda: stream.has("match_started"))
        assert "Kovács Éva" in [update.event.player_joined.display_name for update in stream.updates]
        admin.SuspendPlayer(name=anna.name)
        for ending, reason in ((stream, "PLAYER_SUSPENDED"), (expiring, "TOKEN_EXPIRED")):
            with refused(reason):
                ending.until(lambda: False)
    eva.Resign(match_id=match_id)
    assert wait_until(lambda: admin.on(two).GetPlayer(name=anna.name).player.totals)[0].wins == 1
