"""House bots are shared by everybody, so nobody can use one up, and they leave nothing behind."""

from collections import Counter
from functools import partial

import grpc
import pytest

from scopa.server.ladders.scheduler import HOUSE_BOT_MATCHES
from tests.faults.checker import sql
from tests.harness import ADMIN_TOKEN, wait_until
from tests.server.calls import Caller, register


def test_no_player_can_keep_a_house_bot_from_other_players_or_from_their_ladders(start_server):
    server = start_server("--max-matches-per-player", 1, "--bots", "greedy,random")
    for player in (register(server), register(server)):
        match_id = player.CreateMatch(invitees=["greedy"]).snapshot.match.id
        assert wait_until(lambda player=player, match_id=match_id: player.snapshot(match_id).HasField("view"))
    ladder_id = player.CreateLadder(players=["greedy", "random"], pairs=1, rules={"target": 1}).ladder.id
    assert wait_until(lambda: player.GetLadder(ladder_id=ladder_id).ladder.matches_settled == 2)

    anna, admin, most = register(server), Caller(server, ADMIN_TOKEN), 0
    terms = {"players": ["greedy", "random"], "pairs": 500_000, "concurrency": 256, "rules": {"target": 1}}
    ladders = [anna.CreateLadder(**terms).ladder.id for _ in range(4)]
    while sum(each.matches_settled for each in admin.ListLadders().ladders) < 60:
        [(unfinished,)] = sql(
            server.database, "SELECT count(*) FROM matches WHERE status < 3 AND ladder_id > ''"
        )
        most = max(most, unfinished)
    assert 4 <= most <= HOUSE_BOT_MATCHES
    first = admin.ListLadders(page_size=3)
    assert [
        each.id for each in (*first.ladders, *admin.ListLadders(page_token=first.next_page_token).ladders)
    ] == sorted(ladders)
    for each in ladders:
        admin.StopLadder(ladder_id=each)
    assert not admin.ListLadders().ladders
    assert sql(server.database, "SELECT count(*) FROM tokens WHERE player IN ('greedy', 'random')") == [(0,)]


def test_one_replica_plays_each_match_of_a_house_bot_and_another_takes_over(start_server, postgres):
    database = postgres.new_database()
    servers = [start_server("--bots", "greedy", "--log-level", "debug", database=database) for _ in range(2)]
    anna = register(servers[0])

    def bot_moves(server):
        return [
            line["match"]
            for line in server.log()
            if line["event"].startswith("move") and line["player"] == "greedy"
        ]

    def until_annas_turn(match_id):
        return wait_until(lambda: (view := anna.snapshot(match_id).view).legal_moves and view)

    def play_a_turn(match_ids):
        for match_id in match_ids:
            view = until_annas_turn(match_id)
            anna.MakeMove(match_id=match_id, turn=view.turn, move=view.legal_moves[0])
        for match_id in match_ids:
            until_annas_turn(match_id)

    both_known = "SELECT count(*), (SELECT service_at FROM clock) FROM replicas WHERE house_bots = 'greedy'"
    [(_, since)] = wait_until(lambda: (rows := sql(database, both_known))[0][0] == 2 and rows)
    wait_until(lambda: sql(database, both_known)[0][1] > since + 1500)  # both have ticked several times
    match_ids = [anna.CreateMatch(invitees=["greedy"]).snapshot.match.id for _ in range(24)]
    play_a_turn(match_ids)
    here, there = (set(bot_moves(server)) for server in servers)
    assert here and there and Counter([*here, *there]) == Counter(match_ids)

    servers[1].kill()
    play_a_turn(match_ids)
    assert set(bot_moves(servers[0])) == set(match_ids)


def test_a_house_bot_is_refused_and_left_out_of_the_ladder_for_rules_that_it_cannot_play(
    expert_lacks_games, start_server
):
    player = register(start_server("--bots", "greedy,hard"))
    rules = {"preset": "cirulla"}
    for ask in (
        partial(player.CreateMatch, invitees=["HARD"], rules=rules),
        partial(player.CreateLadder, players=["greedy", "hard"], pairs=1, rules=rules),
    ):
        with pytest.raises(grpc.RpcError) as refusal:
            ask()
        assert refusal.value.details() == "hard cannot play cirulla; bots here that can: greedy"
    for preset, bots in ("cirulla", {"greedy"}), ("classic", {"greedy", "hard"}):
        player.JoinLadder(ladder_id=f"standing-{preset}")
        entrants = wait_until(lambda preset=preset: player.GetLeaderboard(preset=preset).ladder.entrants)
        assert {each.player for each in entrants} == {player.name, *bots}
