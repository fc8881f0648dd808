from concurrent.futures import ThreadPoolExecutor

import pytest

from scopa.engine import PRESETS
from scopa.v1 import match_pb2, rules_pb2
from scopa.wire.rules import decode_rules
from tests.server.calls import Caller, Table, refused, register

WAITING, PLAYING, FINISHED = 1, 2, 3


def test_server_info_lists_presets_limits_and_bots(anyone):
    info = anyone.GetServerInfo(all_rules=True)
    assert list(map(decode_rules, info.presets)) == list(PRESETS.values())
    assert (info.limits.max_name_length, info.limits.wait_timeout_ms) == (32, 600_000)
    assert info.house_bots == ["random", "greedy"] and info.version


def test_an_open_match_starts_when_its_seats_are_taken(anna, bruno, carla):
    created = anna.CreateMatch().snapshot
    assert created.match.status == WAITING and not created.HasField("view") and not created.match.seed_chosen
    with refused("MATCH_NOT_STARTED"):
        anna.move(created.match.id, 1, "7D")
    joined = bruno.JoinMatch(match_id=created.match.id).snapshot
    assert (joined.match.status, joined.view.seat, len(joined.view.hand)) == (PLAYING, 1, 3)
    assert bruno.JoinMatch(match_id=created.match.id).snapshot.sequence == joined.sequence
    with refused("MATCH_FULL"):
        carla.JoinMatch(match_id=created.match.id)
    with refused("MATCH_STARTED"):
        bruno.LeaveMatch(match_id=created.match.id)


def test_a_challenge_is_for_its_invitee_who_may_decline(anna, bruno, carla):
    match_id = anna.CreateMatch(invitees=[bruno.name]).snapshot.match.id
    assert bruno.snapshot(match_id).invited and not anna.snapshot(match_id).invited
    with refused("MATCH_FULL"):
        carla.JoinMatch(match_id=match_id)
    for _ in range(2):
        bruno.LeaveMatch(match_id=match_id)
    outcome = anna.snapshot(match_id).match.outcome
    assert (outcome.termination, outcome.seat) == (match_pb2.TERMINATION_CANCELLED, 1)
    assert outcome.detail == f"{bruno.name} declined" and not outcome.HasField("winner")
    with refused("PLAYER_NOT_FOUND", "'nobody'"):
        anna.CreateMatch(invitees=["nobody"])


def test_leaving_an_open_seat_frees_it(anna, bruno, carla):
    match_id = anna.CreateMatch(rules={"preset": "trio"}).snapshot.match.id
    bruno.JoinMatch(match_id=match_id)
    bruno.LeaveMatch(match_id=match_id)
    assert not bruno.ListMatches(mine=True).matches
    seats = carla.JoinMatch(match_id=match_id).snapshot.match.seats
    assert [seat.player for seat in seats] == [anna.name, carla.name, ""]


def test_a_retried_create_creates_once(anna):
    with ThreadPoolExecutor(4) as pool:
        ids = set(pool.map(lambda _: anna.CreateMatch(request_id="once").snapshot.match.id, range(4)))
    assert [match.id for match in anna.ListMatches(mine=True).matches] == list(ids)
    with refused("REQUEST_ID_REUSED"):
        anna.CreateMatch(request_id="once", private=True)


def test_a_match_echoes_its_resolved_rules(anna):
    options = {
        "preset": " Pairs",
        "target": 21,
        "napola": True,
        "capture": rules_pb2.CAPTURE_FIFTEEN,
        "kings_redeal": False,
    }
    match = anna.CreateMatch(rules=options).snapshot.match
    overrides = {"target": 21, "napola": True, "capture": "fifteen", "kings_redeal": False}
    assert decode_rules(match.rules).overrides == overrides
    assert [seat.side for seat in match.seats] == [0, 1, 0, 1]


@pytest.mark.parametrize(
    ("options", "saying"),
    [
        ({"preset": "briscola"}, "family, classic, trio"),
        ({"target": 0}, "from 1 to 121"),
        ({"capture": 9}, "sum, ace_takes_all, fifteen"),
        ({"preset": "scientifico", "kings_redeal": True}, "choose a preset from family"),
    ],
)
def test_impossible_rules_are_refused_with_the_choices(anna, options, saying):
    for call in (anna.CreateMatch, anna.FindMatch):
        with refused("INVALID_RULES", saying):
            call(rules=options)


def test_the_queue_seats_players_who_want_the_same_rules(server, carla):
    players, rules = [register(server) for _ in range(8)], {"preset": "pairs", "target": 77}
    other = carla.FindMatch(rules={"preset": "pairs", "target": 78}).snapshot.match.id
    assert carla.FindMatch(rules={"preset": "pairs", "target": 78}).snapshot.match.id == other

    def find(player):
        return player.FindMatch(rules=rules, request_id="first").snapshot.match.id

    with ThreadPoolExecutor(8) as pool:
        ids = list(pool.map(find, players))
    assert sorted(map(ids.count, set(ids))) == [4, 4] and other not in ids
    assert {carla.snapshot(each).match.status for each in ids} == {PLAYING}
    assert list(map(find, players)) == ids


def test_a_queue_that_everyone_left_starts_afresh(anna, bruno):
    first = anna.FindMatch(rules={"target": 79}).snapshot.match.id
    anna.LeaveMatch(match_id=first)
    second = bruno.FindMatch(rules={"target": 79}).snapshot.match
    assert second.id != first and [seat.player for seat in second.seats] == [bruno.name, ""]
    bruno.LeaveMatch(match_id=second.id)  # the server is shared


def test_lists_are_paged_newest_first_and_filtered(anna, bruno):
    waiting = [anna.CreateMatch().snapshot.match.id for _ in range(3)]
    playing, finished = Table(anna, bruno), Table(anna, bruno)
    anna.Resign(match_id=finished.id)
    first = anna.ListMatches(mine=True, page_size=3)
    second = anna.ListMatches(mine=True, page_size=3, page_token=first.next_page_token)
    assert [match.id for match in [*first.matches, *second.matches]] == sorted(
        [*waiting, playing.id, finished.id]
    )[::-1]
    assert not second.next_page_token
    assert first.matches[0] == anna.snapshot(finished.id).match
    assert [match.id for match in bruno.ListMatches(mine=True, statuses=[WAITING, PLAYING]).matches] == [
        playing.id
    ]
    with refused("INVALID_REQUEST", "500"):
        anna.ListMatches(page_size=501)


def test_a_private_match_does_not_exist_for_outsiders(anna, bruno, carla, anyone, admin):
    table = Table(anna, bruno, private=True)
    assert table.id not in [match.id for match in anyone.ListMatches().matches]
    assert table.id in [match.id for match in admin.ListMatches().matches]
    assert [match.id for match in bruno.ListMatches(mine=True).matches] == [table.id]
    assert not admin.snapshot(table.id).view.hand
    with refused("MATCH_NOT_FOUND"):
        carla.MakeMove(**table.next_move())
    anna.Resign(match_id=table.id)
    for outsider in (carla, anyone):
        for look in (
            outsider.snapshot,
            outsider.events,
            lambda id, who=outsider: who.ExportRecord(match_id=id),
        ):
            with refused("MATCH_NOT_FOUND"):
                look(table.id)


def test_whoever_leaves_a_private_match_stops_seeing_it(anna, bruno):
    match_id = anna.CreateMatch(rules={"preset": "trio"}, private=True).snapshot.match.id
    bruno.JoinMatch(match_id=match_id)
    stream = bruno.WatchMatch(match_id=match_id)
    next(stream)
    bruno.LeaveMatch(match_id=match_id)
    with refused("MATCH_NOT_FOUND"):
        list(stream)


def test_a_player_who_has_the_id_of_a_private_match_sees_its_terms_while_a_seat_is_open(server, anna, bruno):
    match_id = anna.CreateMatch(private=True, time_control={"reserve_ms": 47_000}).snapshot.match.id
    carla = register(server)
    assert carla.snapshot(match_id).match.time_control.reserve_ms == 47_000
    with refused("MATCH_NOT_FOUND"):
        Caller(server).snapshot(match_id)
    bruno.JoinMatch(match_id=match_id)
    with refused("MATCH_NOT_FOUND"):
        carla.snapshot(match_id)
