import contextlib
import json
import re
import sqlite3

import grpc
import psycopg
import pytest

from scopa.engine import parse_records
from scopa.server.moderation.placeholder import Replacer
from scopa.server.store.players import Player
from tests.harness import ADMIN_TOKEN, wait_until
from tests.server.calls import Caller, PlayStream, Table, play_turns, refused, register, updates
from tests.server.tokens import Key, jwt_flags, key_set

NAME, EXTERNAL_ID, DISPLAY_NAME, WORDS = "Zoë_Quill", "auth0|Quill", "Quill Éva", "my Quillish words"
TRACE = re.compile("quill", re.IGNORECASE)  # is in each of those, however the rest is escaped
PLACEHOLDER = re.compile("deleted~[0-9a-f]{8}")


def query(database, sql):
    shared = database.startswith("postgresql:")
    with contextlib.closing(psycopg.connect(database) if shared else sqlite3.connect(database)) as connection:
        return connection.execute(sql).fetchall()


def tables_with_a_trace(database):
    """Searches every column of every table."""
    tables = (
        "SELECT tablename FROM pg_tables WHERE schemaname = 'public'"
        if database.startswith("postgresql:")
        else "SELECT name FROM sqlite_master WHERE type = 'table'"
    )
    names = [name for (name,) in query(database, tables)]
    return {name for name in names if TRACE.search(repr(query(database, f"SELECT * FROM {name}")))}


def numbering(events):
    return [(event.sequence, event.WhichOneof("kind")) for event in events]


def history(caller, match_id):
    """The events so far of an unfinished match."""
    last, stream = caller.snapshot(match_id).sequence, caller.WatchMatch(match_id=match_id, after_sequence=0)
    with contextlib.ExitStack() as stack:
        stack.callback(stream.cancel)
        return [update.event for _, update in zip(range(last), updates(stream), strict=False)]


def playing(caller):
    return [match.id for match in caller.ListMatches(mine=True, statuses=["MATCH_STATUS_PLAYING"]).matches]


def test_deletion_leaves_no_trace_and_the_next_owner_inherits_nothing(start_server, database, tmp_path):
    key, keys = Key(), tmp_path / "jwks.json"
    keys.write_text(key_set(key))
    server = start_server(*jwt_flags(keys), database=database)
    other = start_server(*jwt_flags(keys), database=database) if database.startswith("post") else server
    admin = Caller(server, ADMIN_TOKEN)
    token = admin.CreatePlayer(name=NAME, external_id=EXTERNAL_ID, display_name=DISPLAY_NAME).token
    zoe, by_jwt = Caller(other, token, NAME), Caller(other, key.sign(EXTERNAL_ID))
    bruno, carla = register(other), register(other)

    resigned, accused, running = Table(zoe, bruno), Table(bruno, zoe), Table(zoe, bruno, request_id="first")
    resigned.play(3)
    zoe.Resign(match_id=resigned.id, detail=WORDS)
    bruno.Resign(match_id=accused.id, detail=f"{NAME.upper()} and {DISPLAY_NAME} cheat")
    timed_out = admin.StartMatch(
        players=[EXTERNAL_ID] * 2, labels={"user": EXTERNAL_ID, "room": "7"}, time_control={"reserve_ms": 1}
    ).match.id
    declined, invited = (bruno.CreateMatch(invitees=[NAME]).snapshot.match.id for _ in range(2))
    zoe.LeaveMatch(match_id=declined, detail=WORDS)
    left = [bruno.CreateMatch(rules={"preset": "scopone"}).snapshot.match.id for _ in range(2)]
    for match_id in left:
        zoe.JoinMatch(match_id=match_id)
        zoe.LeaveMatch(match_id=match_id)
    bruno.LeaveMatch(match_id=left[0])

    own = zoe.CreateLadder(players=[bruno.name, carla.name], pairs=1, supervised=True).ladder.id
    zoe.SuperviseLadder(ladder_id=own, run=1, crashes=[{"player": bruno.name, "detail": WORDS}])
    entered = carla.CreateLadder(players=[NAME, carla.name], pairs=3, concurrency=1).ladder.id
    for player in (zoe, carla):
        player.JoinLadder(ladder_id=entered)
    with PlayStream(by_jwt) as stream, PlayStream(carla):
        play_turns(wait_until(lambda: playing(carla))[0], [zoe, carla], 2)  # or neither would be rated
        for _ in range(3):
            zoe.Resign(match_id=wait_until(lambda: playing(carla))[0], detail=WORDS)
        wait_until(lambda: playing(carla))
        zoe.JoinLadder(ladder_id="standing-family")
        zoe.LeaveLadder(ladder_id="standing-family", detail=WORDS)
        assert carla.GetLadder(ladder_id=entered).ladder.pairings[0].player == NAME
        finished = [resigned.id, accused.id, declined, timed_out, left[0]]
        before = [numbering(bruno.events(match_id)) for match_id in finished]
        assert TRACE.search(str(history(bruno, left[1])))
        assert admin.GetPlayer(name=NAME).player.totals
        assert tables_with_a_trace(database) >= {
            *("players", "tokens", "matches", "seats", "former_seats", "commands", "match_labels"),
            *("player_totals", "ladders", "ladder_tallies", "ladder_results"),
        }

        admin.DeletePlayer(name=EXTERNAL_ID, request_id="once")
        with refused("TOKEN_INVALID", "deleted"):
            stream.until(lambda: False)

    assert tables_with_a_trace(database) == set()
    assert [numbering(bruno.events(match_id)) for match_id in finished] == before
    records = [bruno.ExportRecord(match_id=each.id).record for each in (resigned, accused, running)]
    outcomes = [next(parse_records(record)).referee().outcome for record in records]
    assert [(each.termination, each.winner, PLACEHOLDER.sub("P", each.detail)) for each in outcomes] == [
        ("resignation", 1, "(removed)"),
        ("resignation", 1, "P and P cheat"),
        ("abandoned", 1, "the player was deleted"),
    ]
    ladder = wait_until(
        lambda: (now := carla.GetLadder(ladder_id=entered).ladder).matches_settled == 6 and now
    )
    assert [(each.wins, each.HasField("rating")) for each in ladder.entrants] == [(4, True), (0, True)]
    assert carla.GetLadder(ladder_id=own).ladder.status == 4  # stopped
    shown = [
        *(bruno.events(match_id) for match_id in (*finished, running.id, invited)),
        *(records, history(bruno, left[1]), admin.ListResults(), admin.ListMatches(), admin.ListPlayers()),
        *(ladder, carla.ListLadderResults(ladder_id=entered), carla.GetLeaderboard()),
    ]
    assert not TRACE.search(str(shown))
    assert [match.id for match in admin.ListMatches(labels={"room": "7"}).matches] == [timed_out]
    assert admin.GetPlayer(name=bruno.name).player.totals[0].wins == 2

    with refused("PLAYER_NOT_FOUND"):
        bruno.CreateMatch(invitees=[NAME])
    heir = register(other, NAME)
    admin.DeletePlayer(name=EXTERNAL_ID, request_id="once")
    for old in (zoe, by_jwt, by_jwt.on(server)):
        with refused("TOKEN_INVALID"):
            old.GetCaller()
    assert not (heir.ListMatches(mine=True).matches or admin.GetPlayer(name=NAME).player.totals)
    with refused("NOT_LADDER_CREATOR"):
        heir.StopLadder(ladder_id=own)
    again = [heir.CreateMatch(request_id="first").snapshot.match.id for _ in range(2)]
    assert again[0] == again[1] != running.id
    assert Caller(other, key.sign(EXTERNAL_ID)).GetCaller().name != NAME
    with refused("TOKEN_INVALID"):
        by_jwt.GetCaller()
    assert [line for line in server.log() + other.log() if line["level"] == "error"] == []


def test_a_deletion_finishes_after_a_crash_half_way(start_server):
    server = start_server()
    admin, bruno = Caller(server, ADMIN_TOKEN), register(server)
    admin.CreatePlayer(name=NAME)
    for _ in range(45):
        admin.StartMatch(players=[NAME, bruno.name])
    with contextlib.closing(sqlite3.connect(server.database, isolation_level=None)) as connection:
        # The deletion cannot get past this match, so the server is sure to be killed half way.
        last = "(SELECT max(id) FROM matches)"
        connection.execute(
            f"CREATE TRIGGER stuck BEFORE UPDATE OF spec ON matches WHEN OLD.id = {last}"
            " BEGIN SELECT RAISE(ABORT, 'stuck'); END"
        )
        with pytest.raises(grpc.RpcError):
            admin.DeletePlayer(name=NAME)
        with refused("NAME_TAKEN"):
            register(server, NAME)
        server.kill()
        [(rewritten,)] = connection.execute("SELECT count(*) FROM seats WHERE player LIKE 'deleted~%'")
        assert 0 < rewritten < 45
        connection.execute("DROP TRIGGER stuck")
        connection.execute(f"UPDATE matches SET spec = substr(spec, 2) WHERE id = {last}")  # a damaged row
    server.start()
    wait_until(lambda: not query(server.database, "SELECT 1 FROM players WHERE placeholder IS NOT NULL"))
    assert tables_with_a_trace(server.database) == set()
    assert admin.on(server).GetPlayer(name=bruno.name).player.totals[0].wins == 45


@pytest.mark.parametrize(
    ("name", "termination", "detail", "expected"),
    [
        ("time", "time", "time ran out of time on turn 1 of deal 1", "P ran out of time on turn 1 of deal 1"),
        ("1", "time", "bo ran out of time on turn 1 of deal 1", "bo ran out of time on turn 1 of deal 1"),
        (
            "anna",
            "cancelled",
            "anna-2 declined: ask Anna, not annabel",
            "anna-2 declined: ask P, not annabel",
        ),
        ("anna", "aborted", "anna-2 failed, unlike anna.", "anna-2 failed, unlike P."),
        ("deleted", "aborted", "deleted~0a0a0a0a and deleted", "deleted~0a0a0a0a and P"),
    ],
)
def test_only_the_deleted_players_name_is_replaced(name, termination, detail, expected):
    replacer = Replacer(Player(name, name, "salt", placeholder="P"))
    assert replacer.detail(termination, detail, False, [name, "anna-2"]) == expected


@pytest.mark.parametrize(
    ("external_id", "expected"),
    [
        ("4821", "9b1deb4d-3b7d-4821-9bdd-2b0d7b3dcb6d for P"),
        ("9B1DEB4D-3B7D-4821-9BDD-2B0D7B3DCB6D", "P for 4821"),
    ],
)
def test_a_uuid_is_replaced_whole_or_not_at_all(external_id, expected):
    replacer = Replacer(Player("eva", "eva", "salt", external_id=external_id, placeholder="P"))
    assert replacer.mentions("9b1deb4d-3b7d-4821-9bdd-2b0d7b3dcb6d for 4821") == expected


def test_unreadable_json_keeps_a_field_that_has_the_players_name():
    text = json.dumps({"id": "x", "creator": "id", "entrants": {"id": {}}})
    replaced = Replacer(Player("id", "id", "salt", placeholder="P")).in_unreadable(text)
    assert json.loads(replaced) == {"id": "x", "creator": "P", "entrants": {"P": {}}}
