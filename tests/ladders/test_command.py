import csv
import json
import os
import pty
import re
import signal

import pytest

from scopa.bot.report import exports
from scopa.cli.commands.clock_flag import parse_clock
from scopa.cli.errors import CommandError
from scopa.cli.ladder.plan import Plan, explain_numbered_names, parse_bots
from scopa.client import TimeControl, connect
from scopa.client.ladders import LadderResult
from scopa.engine import Outcome, Termination, parse_records
from tests.harness import ADMIN_TOKEN, SCOPA, scopa, unique
from tests.ladders.running import BOTS, QUICK, Runner, by_bot, ladder


def test_greedy_beats_random_and_every_output_tells_the_same(tmp_path, state_home):
    files = ("--csv", "table.csv", "--matches-csv", "matches.csv", "--records", "records.jsonl")
    result = ladder("greedy", "random", "--pairs", 20, "--seed", 1, "--clock", "60+1", *files, cwd=tmp_path)
    greedy, random = result["standings"]
    assert (greedy["bot"], greedy["matches"], greedy["wins"] + random["wins"]) == ("greedy", 40, 40)
    assert greedy["wins"] >= 33  # 93.4%, less three standard errors
    assert random["high"] < greedy["low"] < greedy["rating"] < greedy["high"]

    table, matches = (
        list(csv.DictReader((tmp_path / name).read_text().splitlines())) for name in files[1:4:2]
    )
    assert [float(row["rating"]) for row in table] == [greedy["rating"], random["rating"]]
    records = list(parse_records((tmp_path / "records.jsonl").read_text()))
    winners = [record.players[record.referee().outcome.winner] for record in records]
    assert winners == [row["winner"] for row in matches]
    assert winners.count("greedy") == greedy["wins"]
    assert list((state_home / "scopa" / "ladders").iterdir()) == []


def test_a_seed_stops_a_test_at_the_same_pair_at_any_concurrency_and_on_any_server(server):
    terms = ("greedy", "random", "--sprt", 0, 100, "--seed", 2, *QUICK)
    one = ladder(*terms, "--concurrency", 1)
    many = ladder(*terms, "--server", server.address)
    assert one["sprt"]["verdict"] == "h1" and one["matches"] < 100
    for field in ("standings", "pairings", "sprt"):
        assert one[field] == many[field]


@pytest.mark.parametrize(("pairs", "code", "verdict"), [(1000, 3, "h0"), (1, 4, "undecided")])
def test_the_exit_code_tells_a_test_that_was_not_passed(pairs, code, verdict):
    bots = ("random", "greedy")
    assert ladder(*bots, "--sprt", 0, 200, "--pairs", pairs, *QUICK, code=code)["sprt"]["verdict"] == verdict


def test_a_gauntlet_of_a_command_a_twin_and_a_connected_player_where_registration_is_closed(start_server):
    server = start_server("--registration", "admin", "--bots", "random")
    bots = (f"outsider=exec:{SCOPA} bot --strategy greedy", "random", "player:Random")
    terms = (*bots, "--gauntlet", "--pairs", 2, "--rules", "pairs", "--server", server.address, *QUICK)
    assert "give --admin-token" in scopa("ladder", *terms).stderr
    standings = by_bot(ladder(*terms, "--admin-token", ADMIN_TOKEN))
    assert {bot: each["matches"] for bot, each in standings.items()} == {
        "outsider": 8,
        "random": 4,
        "Random-2": 4,
    }


def test_a_bot_keeps_its_place_in_a_standing_ladder_which_a_terminal_shows_live(server):
    name, where = unique("regular"), ("--server", server.address, "--rules", "assi")
    screen, terminal = pty.openpty()
    runner = Runner("--standing", f"{name}=greedy", *where, stderr=terminal)
    seen = ""
    while not re.search(rf"{name} +[-+]\d+", seen):
        seen += os.read(screen, 65536).decode(errors="replace")
    code, table, _ = runner.stop(signal.SIGINT)
    os.close(screen), os.close(terminal)
    assert (code, runner.processes()) == (0, [])
    assert re.search(rf"{name} .* 0  left", table)
    standing = by_bot(json.loads(scopa("leaderboard", *where, "--join", name, "--json").stdout))[name]
    assert standing["matches"] >= 1 and standing["withdrawal"] is None


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["greedy"], "two bots or more"),
        (["greedy", "random", "--rules", "trio"], "needs two sides"),
        (["greedy", "random", "--sprt", 10, 0], "the lower first"),
        (["greedy", "random", "--report", "nowhere/report.html"], "there is no directory nowhere"),
        (["greedy", "--standing", "--seed", 1], "--seed does not apply"),
        (["greedy", "exec:./bot", "--untrusted"], "make bot a stdio: bot"),
        (["greedy", "random", "--untrusted", "--seed", 0], "take no seed"),
        (["greedy", "random", "--untrusted", "--clock", "none"], "need a clock"),
        (["--resume"], "no ladder was interrupted"),
    ],
)
def test_a_mistake_is_one_line_before_anything_starts(args, message, state_home):
    done = scopa("ladder", *args)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1)
    assert message in done.stderr
    assert not state_home.exists()


def test_a_built_in_bot_that_cannot_play_the_rules_is_refused(expert_lacks_games):
    done = scopa("ladder", "greedy", "Expert", "--rules", "cirulla")
    assert (done.returncode, done.stderr) == (2, "scopa: expert cannot play cirulla\n")


def test_a_class_that_cannot_play_the_rules_is_refused_before_anything_starts(tmp_path, state_home):
    (tmp_path / "duel.py").write_text(
        "from scopa.bot import Greedy\n"
        "class Duel(Greedy):\n"
        "    supports_rules = staticmethod(lambda rules: rules.seats == 2)\n"
    )
    done = scopa("ladder", f"{tmp_path}/duel.py:Duel", "greedy", "--rules", "six")
    assert (done.returncode, done.stderr, state_home.exists()) == (2, "scopa: Duel cannot play six\n", False)


def test_bots_are_named_for_what_they_are():
    words = [
        " Greedy ",
        "greedy",
        "easy",
        f"{BOTS}:Hang",
        "EXEC: X=1 node --fast bots/my.js",
        "v2=exec:a b=c",
        f"Stdio: python3 -u {BOTS}",
        "ada",
    ]
    names = ["greedy", "greedy-2", "random", "Hang", "my", "v2", "bots", "ada"]
    assert [bot.name for bot in parse_bots(words, shared=True)] == names


@pytest.mark.parametrize(
    "word",
    [
        "<script>",
        "=1+1",
        "<script>=greedy",
        "=1+1=greedy",
        "gredy",
        "exec:",
        "player:ada",
        "no.py:Bot",
        "a.py",
        f"{BOTS}:Hagn",
    ],
)
def test_what_is_no_bot_is_refused(word):
    with pytest.raises(CommandError):
        parse_bots([word], shared=False)


def test_different_bots_of_one_name_are_told_apart():
    bots = parse_bots(["greedy", "greedy", "exec:ann/bot.py", "exec:bo/Bot.py"], shared=False)
    assert explain_numbered_names(bots) == ["bot is ann/bot.py", "Bot-2 is bo/Bot.py"]


def test_each_bot_has_a_seed_of_its_own():
    plan = Plan(parse_bots(["greedy", "greedy"], shared=False), *[None] * 5, 1, 0, 0)
    seeds = {each.seed_for(bot) for each in (plan, plan._replace(seed=2)) for bot in plan.bots}
    assert len(seeds - {1, 2}) == 4


def test_clocks_are_read_as_people_write_them():
    assert [parse_clock(text, for_people=False) for text in ("10+0.5", " 10s + 1s", "5", "None")] == [
        TimeControl(10, 0.5),
        TimeControl(10, 1),
        TimeControl(5, 0),
        None,
    ]
    for text in ("", "0", "fast", "1+-1", "nan", "1+2+3", "inf"):
        with pytest.raises(CommandError):
            parse_clock(text, for_people=False)


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1+1"])
def test_a_formula_stays_text_in_a_spreadsheet(text):
    result = LadderResult(1, "id", (text, "b"), Outcome(Termination.RESIGNATION, 0, 1, text), (0, 0))
    [row] = csv.DictReader(exports.matches_csv([result]).splitlines())
    assert [row[column][0] for column in ("side_0", "winner", "detail")] == ["'"] * 3


def test_bots_keep_their_names_in_any_script(tmp_path):
    (tmp_path / "hu.py").write_text("class Győző:\n    def choose(self, view): ...\n", encoding="utf-8-sig")
    words = [
        f"{tmp_path}/hu.py:Gyo\u030bzo\u030b",
        "Straße=greedy",
        "STRASSE=greedy",
        "exec:node 李.js",
        "Niccolo\u0300",
    ]
    names = ["Győző", "Straße", "STRASSE-2", "李", "Niccolò"]
    assert [bot.name for bot in parse_bots(words, shared=True)] == names


@pytest.mark.parametrize("bot", ["my.py:Mine", "exec:python ./my.py --fast"])
def test_an_output_may_not_replace_a_bot(tmp_path, bot):
    (tmp_path / "my.py").write_text("class Mine: ...")
    done = scopa("ladder", bot, "greedy", "--csv", "my.py", cwd=tmp_path)
    assert (done.returncode, (tmp_path / "my.py").read_text()) == (2, "class Mine: ...")
    assert "would replace a file of one of the bots" in done.stderr


def test_a_leaderboard_takes_names_as_people_write_them(server):
    def leaderboard(*args, **options):
        return scopa("leaderboard", "--server", server.address, "--rules", "quindici", *args, **options)

    assert "Gy\\u0151z\\u0151" in leaderboard("--join", "Győző", env={"PYTHONIOENCODING": "ascii"}).stdout
    assert "(did you mean Győző?)" in leaderboard("--leave", "gyozo").stderr
    assert re.search("Győző .* left", leaderboard("--leave", "GYO\u030bZO\u030b").stdout)
    assert "check your terminal's encoding" in leaderboard("--join", os.fsdecode(b"Gy\xf5z\xf5")).stderr


async def test_a_ladder_is_listed_and_shown_by_its_id(server, tmp_path):
    where = "--server", server.address
    played = ladder("player:random", "player:greedy", "--pairs", 2, "--listed", *where, *QUICK)
    async with connect(server.address) as client:
        assert (await client.ladders.get(played["ladder_id"])).listed
    records = tmp_path / "records.jsonl"
    shown = scopa("standings", played["ladder_id"].upper(), *where, "--json", "--records", records)
    assert json.loads(shown.stdout) == {**played, "seed": None}
    assert len(list(parse_records(records.read_text()))) == 4
    missing = scopa("standings", "nothing", *where)
    assert (missing.returncode, "there is no ladder 'nothing'" in missing.stderr) == (1, True)
