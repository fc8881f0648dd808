import html
import json

from scopa.cli.game.viewer_state import ViewerState
from scopa.engine import Rules
from tests.harness import ADMIN_TOKEN, scopa, unique
from tests.server.calls import Caller

SHOWN = "[red]D'Éva <b>"  # markup to a terminal library and to a page


def test_a_player_is_created_shown_suspended_and_deleted_by_external_id(server):
    def run(*args):
        done = scopa(*args, "--server", server.address, env={"SCOPA_ADMIN_TOKEN": ADMIN_TOKEN})
        assert done.returncode == 0, done.stderr
        return done.stdout

    user = unique("auth0|")
    token = run("admin", "create-player", "--external-id", user, "--display-name", SHOWN, "--lifetime", "1h")
    match = Caller(server, ADMIN_TOKEN).StartMatch(players=[user, "greedy"]).match
    Caller(server, token.strip()).Resign(match_id=match.id)
    assert f"{SHOWN} resigned" in run("watch", match.id)
    assert f"{SHOWN}, greedy" in run("admin", "list-matches", "--player", user)
    run("admin", "suspend-player", user)
    assert run("admin", "get-player", user).splitlines() == [
        f"{SHOWN} ({match.seats[0].player})  id:{user}  won 0 of 1  suspended",
        "  family: matches 1, wins 0, losses 1, forfeits 1, points 0",
    ]
    run("admin", "delete-player", user)
    listed = [json.loads(line) for line in run("admin", "list-players", "--json").splitlines()]
    assert listed and user not in [player["external_id"] for player in listed]


def test_a_list_tells_apart_players_who_are_in_different_matches(server):
    admin, shown, label = Caller(server, ADMIN_TOKEN), unique("Éva "), unique()
    names = [admin.CreatePlayer(display_name=shown).name for _ in range(2)]
    for name in names:
        admin.StartMatch(players=[name, "greedy"], labels={"cup": label})
    flags = "--label", f"cup={label}", "--server", server.address
    listed = scopa("admin", "list-matches", *flags, env={"SCOPA_ADMIN_TOKEN": ADMIN_TOKEN}).stdout
    assert all(f"{shown} ({name}), greedy" in listed for name in names), listed


def test_the_board_keeps_the_end_of_a_name_that_tells_two_players_apart():
    players = ("kovacs_eva-k3x7q", "kovacs_eva-22abc")
    state = ViewerState(Rules.of(), players, display_names=("Kovács Éva",) * 2)
    assert [state.name(0), state.name(1)] == ["Kovács… (…k3x7q)", "Kovács… (…22abc)"]


def test_a_ladders_standings_and_report_show_a_display_name_as_text(server, tmp_path):
    created = Caller(server, ADMIN_TOKEN).CreatePlayer(display_name=SHOWN)
    bots = f"player:{created.name}", "player:greedy", "--pairs", 1, "--patience", 1
    done = scopa("ladder", *bots, "--server", server.address, "--report", tmp_path / "report.html")
    assert f"-  {SHOWN}" in done.stdout, done.stderr
    page = (tmp_path / "report.html").read_text()
    assert html.escape(SHOWN) in page and SHOWN not in page
