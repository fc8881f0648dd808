"""Competitions of small shell bots, which start quickly, in the real sandbox."""

import csv
import json
import re
import shlex
import shutil
import signal
import subprocess

import pytest

from scopa.cli.competition.store import open_store
from scopa.cli.errors import CommandError
from scopa.engine import parse_records
from tests.forking import popen
from tests.harness import ROOT, SCOPA, missing, scopa, wait_until
from tests.ladders.running import by_bot

TERMS = 'pairs = 1\nclock = "60+1"\nrules.target = 1\nlimits.start_seconds = 120\n'
# Plays its first legal move. The code that takes the place of `:` runs before each move.
BOT = r"""while read -r line; do
  move=${line#*\"legal_moves\":*[}; case $move in \"*) ;; *) continue ;; esac
  :
  move=${move#\"}; echo "${move%%\"*}"
done
"""
GREEDY = '[bots.greedy]\nstrategy = "greedy"\n'


class Course:
    def __init__(self, folder):
        self.folder, self.file = folder, folder / "course.toml"
        self.file.write_text(TERMS)

    def add(self, name, each_move=":", keys='run = "sh bot.sh"'):
        (self.folder / name).mkdir()
        (self.folder / name / "bot.sh").write_text(BOT.replace("  :\n", f"  {each_move}\n"))
        self.append(f'[bots.{name}]\nfolder = "{name}"\n{keys}\n')

    def append(self, text):
        self.file.write_text(self.file.read_text() + text)

    def edit(self, old, new):
        self.file.write_text(self.file.read_text().replace(old, new))

    def command(self, *flags):
        return ["ladder", self.file, "--json", "--concurrency", "1", *flags]

    def run(self, *flags, code=0):
        """Gives the JSON. `notes` is then what went to stderr, and `matches` the players of each match id."""
        done = scopa(*self.command("--matches-csv", self.folder / "matches.csv", *flags))
        assert done.returncode == code, done.stderr
        rows = csv.DictReader((self.folder / "matches.csv").read_text().splitlines())
        self.notes, self.matches = (
            done.stderr,
            {row["match_id"]: (row["side_0"], row["side_1"]) for row in rows},
        )
        return json.loads(done.stdout)

    def start(self, *flags):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return popen([SCOPA, *self.command(*flags)], text=True, **pipes)

    def log(self, name):
        file = self.folder / "course.results" / "logs" / f"{name}.log"
        return file.read_text() if file.exists() else ""


@pytest.fixture
def course(tmp_path):
    if not shutil.which("bwrap"):
        missing("bubblewrap")
    return Course(tmp_path)


def test_broken_bots_get_a_verdict_and_the_rest_play_without_sight_of_the_course(course):
    look = f"cat {course.file} {course.folder}/*/secret ../*/secret ../../*.db; echo x > {course.folder}/left"
    course.add("ada", keys='build = "mv bot.sh built.sh"\nrun = "sh built.sh"')
    (course.folder / "ada" / "secret").write_text("SECRET")
    course.add("spy", keys=f'build = "{look}; true"\nrun = "({look}) >&2; sh bot.sh"')
    course.add("unbuilt", keys='build = "echo no compiler; exit 2"\nrun = "sh bot.sh"')
    course.add("illegal", "move='\"7Dx7D\"'")
    course.add("empty", keys='strategy = "bot.py:Bot"')
    course.add("class", keys='strategy = "bot.py:Bot"')
    (course.folder / "class/bot.py").write_text(
        "class Bot:\n def choose(self, view): return view.legal_moves[0]"
    )

    standings = by_bot(course.run())
    assert {name: each["matches"] for name, each in standings.items() if each["rating"] is not None} == {
        "ada": 4,
        "spy": 4,
        "class": 4,
    }
    assert "unbuilt  not ready: its build exited with code 2\n    | no compiler\n" in course.notes
    assert re.search("forfeited both trial matches.*7Dx7D", standings["illegal"]["withdrawal"])
    assert standings["empty"]["withdrawal"] == "there is no Python file 'bot.py' in its folder"
    assert course.log("spy").count("course.toml: No such file") >= 2  # in its build, and as it played
    assert not re.search("SECRET|SQLite|bots.ada", course.log("spy"))
    assert sorted(each.name for each in (course.folder / "ada").iterdir()) == ["bot.sh", "secret"]
    assert not (course.folder / "left").exists()


def test_another_run_plays_only_what_is_missing_and_never_blends_versions(course):
    course.add("ada", keys='build = "true"\nrun = "sh bot.sh"')
    course.append(GREEDY)
    course.add("bo")

    def new_matches(*flags):
        """Who played the matches that the last run lacked, and how many count in all."""
        before = course.matches
        result = course.run(*flags)
        assert result["matches"] == len(course.matches)
        return sorted(two for match, two in course.matches.items() if match not in before), result["matches"]

    def legs(bot, *opponents):
        return sorted(leg for each in opponents for leg in [(bot, each), (each, bot)])

    first, original = course.run(), course.matches
    assert course.run("--records", course.folder / "all.jsonl")["standings"] == first["standings"]
    assert {each.match_id for each in parse_records((course.folder / "all.jsonl").read_text())} == set(
        original
    )
    assert ("Building" in course.notes, "Trying" in course.notes) == (False, False)

    course.add("cy")
    assert new_matches() == (legs("cy", "ada", "bo", "greedy"), 12)
    (course.folder / "bo" / "weights").write_text("1")
    course.edit('build = "true"', 'build = "true; true"')
    assert new_matches() == (sorted(legs("ada", "bo", "cy", "greedy") + legs("bo", "cy", "greedy")), 12)
    assert len(new_matches("--clock", "61+1", "--gauntlet")[0]) == len(course.matches) == 6

    (course.folder / "bo" / "weights").unlink()
    course.edit("true; true", "true")
    result = course.run("--budget", 16, "--report", course.folder / "report.html")
    assert (result["matches"], result["format"], result["budget"]) == (16, "budget", 16)
    assert "16 matches: budget of 16, family" in (course.folder / "report.html").read_text(encoding="utf-8")
    assert "Matches kept from earlier runs: 12. To play now: 4." in course.notes
    assert course.matches.items() > original.items()


def test_results_survive_kill_9_and_ctrl_c_and_a_second_run_waits_its_turn(course):
    course.add("ada", "echo move >&2")
    course.append(GREEDY)

    def stop_later(run, how):
        moves = len(course.log("ada").split())
        wait_until(lambda: len(course.log("ada").split()) > moves + 400, 120)
        run.send_signal(how)
        return run.communicate(timeout=120)

    with course.start("--pairs", "9999") as first:
        try:
            wait_until(lambda: course.log("ada"), 120)
            second = course.start("--pairs", "9999", "--report", course.folder / "report.html")
            assert any("Waiting for another run" in line for line in second.stderr)
            stop_later(first, signal.SIGKILL)
        finally:
            first.kill()
    with second:
        try:
            kept = next(filter(None, (re.search(r"earlier runs: (\d+)", line) for line in second.stderr)))
            interrupted = json.loads(stop_later(second, signal.SIGINT)[0])["matches"]
        finally:
            second.kill()
    assert (second.returncode, 0 < int(kept[1]) < interrupted) == (130, True)
    assert f"{interrupted:,} of 19,998 matches" in (course.folder / "report.html").read_text(encoding="utf-8")

    pairs = interrupted // 2 + 1
    assert course.run("--pairs", pairs)["matches"] == len(course.matches) == 2 * pairs
    assert list(course.matches.values()).count(("ada", "greedy")) == pairs
    assert "To play now: 2." in course.notes


def test_trusted_bots_play_seeded_pairs_and_one_that_is_withdrawn_stays_out(tmp_path):
    course, broken = Course(tmp_path), tmp_path / "broken"
    course.append("untrusted = false\nseed = 5\n" + GREEDY)
    course.add("ada", f"[ -e {broken} ] && exit 1", 'build = "mv bot.sh built.sh"\nrun = "sh built.sh"')
    assert course.run()["matches"] == 2

    broken.touch()
    result = course.run("--pairs", 9, "--records", tmp_path / "all.jsonl")
    seeds = [each.seed for each in parse_records((tmp_path / "all.jsonl").read_text())]
    assert [seeds.index(seed) for seed in seeds] == [0, 0, 2, 2, 4]
    assert (by_bot(result)["ada"]["forfeits"], result["faults"]["ada"]) == (3, 3)

    broken.unlink()
    again = course.run("--pairs", 9)
    assert (again["pairings"], again["faults"]) == (result["pairings"], result["faults"])
    assert "stays out until it is changed: too many faults" in by_bot(again)["ada"]["withdrawal"]


def test_names_folders_and_commands_are_in_utf8_whatever_the_locale(course):
    (course.folder / "é").mkdir()
    (course.folder / "é" / "ő.sh").write_text(BOT)
    course.append('[bots."josé"]\nfolder = "é"\nbuild = "echo built"\nrun = "sh ő.sh"\n')
    done = scopa("check-bot", course.file, env={"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"})
    assert done.returncode == 0 and done.stdout.endswith("  ready\n"), done.stderr


def test_a_student_checks_their_own_folder_on_the_terms_of_the_course(course):
    course.append("limits.build_seconds = 1\n[bots.absent]\nfolder = 'absent'\nrun = 'x'\n")
    course.add("ada", keys='build = "sleep 100"\nrun = "sh bot.sh"')
    mine = (course.folder / "ada").rename(course.folder / "mine")
    done = scopa("check-bot", course.file, "ADA", "--folder", ".", cwd=mine)
    assert (done.returncode, done.stdout) == (1, "ada  not ready: its build took more than 1 s\n")
    assert not (course.folder / "course.results").exists()


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (("--seed", "1"), "untrusted bots take no seed"),
        (("--rules", "cirulla"), "course.toml, line 7: expert cannot play cirulla"),
        (("--csv", "course.toml"), "belongs to the competition"),
    ],
)
def test_flags_that_do_not_suit_the_file_are_refused(tmp_path, expert_lacks_games, flags, words):
    Course(tmp_path).append(f"{GREEDY}[bots.expert]\nstrategy = 'expert'")
    done = scopa("ladder", "course.toml", *flags, cwd=tmp_path)
    assert (done.returncode, words in done.stderr) == (2, True), done.stderr


def test_results_are_not_kept_among_other_files_and_a_damaged_database_is_left_alone(tmp_path):
    (tmp_path / "builds").mkdir()
    with pytest.raises(CommandError, match="holds other files"), open_store(tmp_path, ""):
        pass
    (tmp_path / "results.db").write_text("not a database" * 99)
    with pytest.raises(CommandError, match="cannot use the results"), open_store(tmp_path, ""):
        pass
    assert (tmp_path / "results.db").read_text() == "not a database" * 99


def test_the_example_in_the_manual_runs_and_gives_the_verdicts_that_it_shows(course):
    manual = (ROOT / "docs" / "competitions.md").read_text()
    for name, text in re.findall(r"^```(?:toml|python)\n# (\S+)\n(.*?)^```", manual, re.S | re.M):
        (course.folder / name).parent.mkdir(exist_ok=True)
        (course.folder / name).write_text(text)
    course.run("--pairs", 1, "--target", 1, "--clock", "60+1")
    verdicts = re.findall(r"^\w+ +(?:not )?ready.*", manual, re.M)
    assert len(verdicts) == 4
    assert set(verdicts) <= set(course.notes.splitlines())

    command = re.search(r"^scopa (check-bot --run .*?) +#", manual, re.M)[1]
    done = scopa(*shlex.split(command), cwd=course.folder / "ada")
    assert (done.returncode, done.stdout) == (0, "ada  ready\n"), done.stderr
