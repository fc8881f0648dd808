import pytest

from scopa.v1 import match_pb2
from tests.harness import ADMIN_TOKEN, unique, wait_until
from tests.server.calls import Caller, refused, register


def test_it_seats_players_and_house_bots_at_once(admin, anna, anyone):
    players = ["greedy", anna.name.upper(), "random", "greedy"]
    terms = {"rules": {"preset": "scopone"}, "time_control": {"reserve_ms": 600_000}, "private": True}
    match = admin.StartMatch(players=players, labels={"lobby": "7", "note": "è 🂡"}, **terms).match
    assert match.status == match_pb2.MATCH_STATUS_PLAYING and match.time_control.reserve_ms == 600_000
    assert [seat.player for seat in match.seats] == ["greedy", anna.name, "random", "greedy"]
    assert anna.snapshot(match.id).match == match and match.labels == {"lobby": "7", "note": "è 🂡"}
    wait_until(lambda: anna.snapshot(match.id).view.legal_moves)
    with refused("MATCH_NOT_FOUND"):
        anyone.snapshot(match.id)


def test_a_retry_gives_the_same_match(admin, anna, bruno):
    request = {"request_id": unique(), "players": [anna.name, bruno.name]}
    labels = {f"key{n}": "value" for n in range(16)}
    first = admin.StartMatch(**request, labels=labels).match
    assert admin.StartMatch(**request, labels=dict(reversed(labels.items()))).match == first
    anna.Resign(match_id=first.id)
    assert admin.StartMatch(**request, labels=labels).match == anna.snapshot(first.id).match
    assert len(anna.ListMatches(mine=True).matches) == 1
    with refused("REQUEST_ID_REUSED"):
        admin.StartMatch(**request)


@pytest.mark.parametrize(
    ("fields", "reason", "saying"),
    [
        ({"players": ["greedy"]}, "INVALID_REQUEST", "needs 2 players"),
        ({"players": ["greedy", " "]}, "INVALID_REQUEST", "empty"),
        ({"players": ["greedy", "gredy"]}, "PLAYER_NOT_FOUND", "gredy"),
        ({"labels": {"": "a"}}, "INVALID_REQUEST", "1 to 64"),
        ({"labels": {"a": "b" * 257}}, "INVALID_REQUEST", "256"),
        ({"labels": {"a": "b\0"}}, "INVALID_REQUEST", "control character"),
        ({"labels": {str(n): "" for n in range(17)}}, "INVALID_REQUEST", "16"),
        ({"labels": {str(n): "é" * 256 for n in range(4)}}, "INVALID_REQUEST", "2048"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(admin, fields, reason, saying):
    with refused(reason, saying):
        admin.StartMatch(**{"players": ["greedy", "random"], **fields})


def test_matches_are_listed_by_label_and_by_player(start_server, database):
    server = start_server("--max-matches-per-player", 3, database=database)
    admin, anna, bruno = Caller(server, ADMIN_TOKEN), register(server), register(server)
    first, second, third, fourth = (
        admin.StartMatch(players=[player.name] * 2, labels=labels, private=True).match.id
        for player, labels in [
            (anna, {"season": "1", "cup": "o'ro"}),
            (bruno, {"season": "1", "cup": "o'ro"}),
            (anna, {"season": "1"}),
            (anna, {"season": "2"}),
        ]
    )
    with refused("TOO_MANY_MATCHES", f"{anna.name} is in 3"):
        admin.StartMatch(players=[bruno.name, anna.name])
    anna.Resign(match_id=first)

    def listed(token="", **filters):
        page = admin.ListMatches(page_size=2, page_token=token, **filters)
        rest = listed(page.next_page_token, **filters) if page.next_page_token else []
        return [match.id for match in page.matches] + rest

    def newest_first(*ids):
        return sorted(ids, reverse=True)

    assert listed(labels={"season": "1"}) == newest_first(first, second, third)
    assert listed(labels={"season": "1", "cup": "o'ro"}) == newest_first(first, second)
    assert listed(labels={"season": "1"}, player=bruno.name) == [second]
    assert listed(labels={"season": "1"}, statuses=[match_pb2.MATCH_STATUS_FINISHED]) == [first]
    assert listed(labels={"season": "3"}) == []
    assert listed(player=anna.name) == newest_first(first, third, fourth)
    for filters in ({"player": anna.name}, {"labels": {"season": "1"}}):
        with refused("ADMIN_ONLY"):
            bruno.ListMatches(**filters)
