"""`scopa replay` and `scopa rules`."""

import json
import re

import pytest

from scopa.engine import Match, Move, Record, Rules, format_record
from tests.engine.tables import VECTORS, most_crowded_of_all, stacked
from tests.harness import scopa

FIRST = (VECTORS / "matches.jsonl").read_text().splitlines()[0]


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        (tmp_path / "games.jsonl").write_bytes(text.encode(encoding))
        return tmp_path / "games.jsonl"

    return save


def test_the_referee_gives_the_outcome_of_every_vector():
    done = scopa("replay", VECTORS / "matches.jsonl", "--json")
    expected = list(map(json.loads, (VECTORS / "outcomes.jsonl").read_text().splitlines()))
    found = [{key: line[key] for key in expected[0]} for line in map(json.loads, done.stdout.splitlines())]
    assert (done.returncode, found) == (0, expected)


def test_a_record_as_windows_and_people_save_it_reads_like_the_clean_one(saved):
    messy = "\r\n\r\n" + json.dumps(json.loads(FIRST.lower()), indent=2).replace("\n", "\r\n")
    assert scopa("replay", saved(messy, "utf-8-sig")).stdout == scopa("replay", "-", input=FIRST).stdout != ""


def test_a_file_that_is_not_unicode_replays_with_its_letters_marked_and_the_cause(tmp_path):
    (tmp_path / "r.jsonl").write_bytes(f"{FIRST}\n{FIRST.replace('north', 'Győző')}".encode("cp1250"))
    done = scopa("replay", tmp_path / "r.jsonl", "--json")
    first, second = map(json.loads, done.stdout.splitlines())
    assert done.returncode == 0 and second == first | {"players": ["Gy\ufffdz\ufffd", "west"]}
    assert "line 2 has letters that cannot be read" in done.stderr and "not saved as Unicode" in done.stderr


def test_a_bad_record_fails_with_its_place_after_the_good_ones(saved):
    path = saved(f"{FIRST}\n\n{FIRST.replace('3Dx3C KCx', '3D KCx')}")
    done = scopa("replay", path, "--json")
    assert (done.returncode, len(done.stdout.splitlines())) == (1, 1)
    assert (
        done.stderr
        == f"scopa: {path}: line 3, deal 2, turn 1: 3D must take 3C: a card that can capture has to\n"
    )


def test_a_seed_that_is_not_the_published_one_is_refused():
    record = json.loads(format_record(Record.of(Match.start(seed=1), "ab"))) | {"seed_hash": "0" * 64}
    done = scopa("replay", "-", input=json.dumps(record))
    assert done.returncode == 1 and "the seed does not match its published hash" in done.stderr


@pytest.mark.parametrize(
    ("source", "message"),
    [("-", "holds no record"), ("nowhere", "cannot read nowhere"), ("1m" * 10, "scopa export")],
)
def test_no_record_is_an_error(source, message):
    done = scopa("replay", source, "--json")
    assert done.returncode == 1 and message in done.stderr


def test_names_and_details_stay_text(saved, at_terminal):
    match = Match.start(seed=1).forfeit(0, detail="\x1b]0;owned\x07[/bold]\n\u202e")
    path = saved(format_record(Record.of(match, ["\x1b[2J\ud800", "[red]:cat:"])))
    printed = scopa("replay", path).stdout
    assert "?[2J? resigned (?]0;owned?[/bold]??). [red]:cat: wins the match." in printed
    person = at_terminal("replay", path)
    person.sees(re.escape("[red]:cat:"))
    person.types("e\n").sees(re.escape("?[2J? resigned (?]0;owned?[/bold]??)."))


def test_a_person_steps_through_a_record(saved, at_terminal):
    person = at_terminal("replay", saved(FIRST))
    person.sees("Next: west laid A♥")
    person.types("\n").sees(r"Next: north took A♥\+J♠ with Q♦")
    person.types("next\n").sees("turn 3/36")
    person.types("excuse me\nb\nback\n").sees("turn 1/36")
    person.types("d\n").sees(r"18\+16\+18\+21 +21\+21\+21\+18")
    person.types("e\n").sees("north wins the match, 11 to 9.")
    assert person.types("\n").ends() == 0


def test_the_most_crowded_table_fits_a_real_screen(saved, at_terminal):
    person = at_terminal("replay", saved(format_record(Record.of(most_crowded_of_all(), "abcd"))))
    person.sees("turn 1/40")
    person.types("e\n").sees("The match is unfinished")
    person.types("b\n").sees(r"(?s)\AScopa.*turn 20/40.*^Table   (│\w.){19} │$.*holds")


def test_six_open_hands_fit_a_real_screen_in_the_italian_deck(saved, at_terminal):
    match = stacked(Rules.of("six"), "KD KH QS QC", "").play(Move.parse("AD"))
    person = at_terminal("replay", saved(format_record(Record.of(match, "abcdef"))), SCOPA_DECK="italian")
    person.sees(r"(?s)\AScopa  six.*Denari.*(\n. [a-f]  (\w[dcsb] ?){3}){6}\n.*bastoni.*Next: a laid Ad")


@pytest.mark.timeout(400)  # the first use compiles the search
def test_analysis_marks_passing_up_a_sweep_with_the_settebello(saved):
    pytest.importorskip("numba")
    rules = Rules.of(target=2)
    match = stacked(rules, "AH AS 2H 3H", "7D KD KC KH QC KS").play(Move.parse("KC"))
    path = saved(format_record(Record.of(match, ["ada", "bo"])))
    (mistake,) = json.loads(scopa("replay", path, "--analyse", "--json", timeout=360).stdout)["mistakes"]
    assert mistake.pop("cost") > 0.1
    assert mistake == {"deal": 1, "turn": 1, "seat": 0, "played": "KC", "best": "7DxAH+AS+2H+3H"}
    assert re.search(r"ada laid K♣\n +\?\? .*Better: 7♦ takes", scopa("replay", path, "--analyse").stdout)


def test_analysis_of_rules_that_the_expert_cannot_play_is_refused_before_it_starts(expert_lacks_games, saved):
    path = saved(format_record(Record.of(Match.start(Rules.of("escoba"), seed=1), ["ada", "bo"])))
    done = scopa("replay", path, "--analyse")
    problem = f"cannot analyse match 1 of {path}: the expert cannot play escoba. It replays without --analyse"
    assert (done.returncode, done.stderr) == (1, f"scopa: {problem}\n")


def test_the_rules_are_told_from_their_resolved_values():
    text = " ".join(
        scopa("rules", "Scopone", "--capture", "fifteen", "--napola", "--target", 21).stdout.split()
    )
    for part in ("4 players in 2 teams", "Each gets 9 cards", "make 15", "the napola", "21 or more", "kings"):
        assert part in text
    assert "re bello" not in text and "quindici" in scopa("rules").stdout


def test_an_unknown_preset_is_refused_with_the_choices():
    done = scopa("rules", "briscola")
    assert done.returncode == 2 and "choose from family, classic, trio" in done.stderr
