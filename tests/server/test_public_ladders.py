"""Listing ladders and their matches, and the administrator's changes to a standing ladder."""

from scopa.v1 import match_pb2
from tests.harness import ADMIN_TOKEN, scopa, wait_until
from tests.server.calls import Caller, PlayStream, play_turns, refused, register

STANDING = "standing-classic"


def all_pages(call, field, **fields):
    page = call(**fields)
    rest = (
        all_pages(call, field, **fields | {"page_token": page.next_page_token})
        if page.next_page_token
        else []
    )
    return [*getattr(page, field), *rest]


def test_only_a_ladder_that_asks_for_it_is_listed_and_fresh_decks_are_never_shared(anna, anyone):
    terms = {"players": ["greedy", "random"], "pairs": 2, "rules": {"target": 1}}
    hidden = anna.CreateLadder(**terms, supervised=True).ladder
    older = anna.CreateLadder(**terms, supervised=True, listed=True).ladder
    fresh = anna.CreateLadder(**terms, fresh_decks=True, listed=True).ladder
    assert [(each.listed, each.fresh_decks) for each in (hidden, fresh)] == [(False, False), (True, True)]
    listed = all_pages(anyone.ListPublicLadders, "ladders", page_size=1)
    assert [each.id for each in listed if each.creator == anna.name] == [fresh.id, older.id]

    wait_until(lambda: anyone.GetLadder(ladder_id=fresh.id).ladder.matches_settled == 4, timeout=60)
    matches = all_pages(anyone.ListLadderMatches, "matches", ladder_id=fresh.id, page_size=3, player="GREEDY")
    results = anyone.ListLadderResults(ladder_id=fresh.id).results
    assert [match.id for match in matches] == [result.match_id for result in reversed(results)]
    assert len({match.seed_hash for match in matches}) == 4
    assert not anyone.ListLadderMatches(ladder_id=fresh.id, unfinished=True).matches
    with refused("NOT_ENTERED", "no entrant"):
        anyone.ListLadderMatches(ladder_id=fresh.id, player=anna.name)
    with refused("INVALID_REQUEST", "page_token"):
        anyone.ListLadderMatches(ladder_id=fresh.id, page_token="x")


def test_the_administrator_removes_an_entrant_and_resets_a_standing_ladder(start_server, database):
    server = start_server(database=database)
    anna, bruno, carla = (register(server, name) for name in ("anna", "bruno", "carla"))
    admin, anyone = Caller(server, ADMIN_TOKEN), Caller(server)

    def standings():
        entrants = anyone.GetLadder(ladder_id=STANDING).ladder.entrants
        return {each.player: (each.matches, each.wins, each.HasField("rating")) for each in entrants}

    def in_play():
        return wait_until(lambda: anyone.ListLadderMatches(ladder_id=STANDING, unfinished=True).matches)[0].id

    def play_and_resign(loser, winner):
        match_id = in_play()
        play_turns(match_id, [loser, winner], 2)
        loser.Resign(match_id=match_id)
        return match_id

    assert not anyone.ListPublicLadders().ladders
    for player in (anna, bruno, carla):
        player.JoinLadder(ladder_id=STANDING)
    [listed] = anyone.ListPublicLadders().ladders
    assert (listed.id, [each.never_played for each in listed.entrants]) == (STANDING, [True] * 3)
    with PlayStream(anna), PlayStream(bruno):
        first = play_and_resign(bruno, anna)
        with refused("NOT_ALLOWED", "no rematch"):
            anna.Rematch(match_id=first)
        assert standings() == {"anna": (1, 1, True), "bruno": (1, 0, True), "carla": (0, 0, False)}
        second = in_play()
        listed = all_pages(
            anyone.ListLadderMatches, "matches", ladder_id=STANDING, player="anna", page_size=1
        )
        assert [match.id for match in listed] == [second, first]
        assert not anyone.ListLadderMatches(ladder_id=STANDING, player="carla").matches

        admin.ResetLadder(preset="classic", request_id="reset")
        assert standings() == dict.fromkeys(["anna", "bruno", "carla"], (0, 0, False))
        assert anna.snapshot(second).match.outcome.termination == match_pb2.TERMINATION_ABORTED
        play_and_resign(anna, bruno)
        assert admin.ResetLadder(preset="classic", request_id="reset").ladder.entrants[0].player == "bruno"

        fourth = in_play()
        for _ in range(2):
            admin.RemoveEntrant(preset="Classic", name="ANNA", request_id="remove")
        assert standings() == dict.fromkeys(["bruno", "carla"], (0, 0, False))
        assert anna.snapshot(fourth).match.outcome.termination == match_pb2.TERMINATION_ABORTED
        with refused("NOT_ENTERED", "no entrant 'anna'"):
            admin.RemoveEntrant(preset="classic", name="anna")
        gauge = f'scopa_ladder_entrants{{ladder="{STANDING}",state="connected"}}'
        wait_until(lambda: server.metrics()[gauge] == 1)
    assert server.metrics()['scopa_ladder_matches_ended_total{kind="standing",termination="aborted"}'] == 2


def test_scopa_admin_removes_an_entrant_and_resets_a_standing_ladder(server, anna, bruno):
    env = {"SCOPA_SERVER": server.address, "SCOPA_ADMIN_TOKEN": ADMIN_TOKEN}
    for player in (anna, bruno):
        player.JoinLadder(ladder_id="standing-quindici")
    bruno.LeaveLadder(ladder_id="standing-quindici")
    assert scopa("admin", "reset-ladder", " Quindici", env=env).stderr == "Reset standing-quindici.\n"
    assert scopa("admin", "remove-entrant", "quindici", anna.name, env=env).returncode == 0
    assert {each.player for each in anna.GetLeaderboard(preset="quindici").ladder.entrants} == {
        "random",
        "greedy",
    }
