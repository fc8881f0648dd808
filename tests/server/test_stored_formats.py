"""stored_formats.json was written by version 1.0. Never change it: databases hold text like it.

Every field has a value of its own, so that two fields cannot be swapped unnoticed.
"""

import dataclasses
import json
from pathlib import Path

import pytest

from scopa.engine import PRESETS, Move, Outcome, Rules, Termination
from scopa.server.ladders import codec as ladder_codec
from scopa.server.ladders import state as ladders
from scopa.server.ladders.ratings import Tally
from scopa.server.ladders.sprt import Sprt
from scopa.server.store import codec
from scopa.server.store.entries import Ended, Entry, Invited, Joined, Left, Opened, Played
from scopa.server.store.specs import Spec, Summary, TimeControl

STORED = json.loads(Path(__file__).with_name("stored_formats.json").read_text())

ENTRIES = [
    (Opened(at=1), (1, "open", None, "", None)),
    (Joined(at=2, seat=1, player="Niccolò"), (2, "join", 1, "Niccolò", None)),
    (Left(at=3, seat=2), (3, "leave", 2, "", None)),
    (Invited(at=7, seat=3, player="anna"), (7, "invite", 3, "anna", None)),
    (Played(at=4, seat=0, move=Move.parse("7Dx3C+4S"), waived_ms=9), (4, "move", 0, "7Dx3C+4S", 9)),
    (Ended(at=5, termination=Termination.TIME, seat=1, detail="late"), (5, "time", 1, "late", None)),
    (Ended(at=6, termination=Termination.ABORTED, seat=None, detail=""), (6, "aborted", None, "", None)),
]
SPEC = Spec(
    id="m",
    created_ms=1,
    rules=Rules.of("pairs", target=21, napola=True),
    seed=bytes(range(32)),
    reserved=("anna", "", "Niccolò", ""),
    time_control=TimeControl(reserve_ms=2, increment_ms=3),
    wait_timeout_ms=4,
    idle_timeout_ms=5,
    private=True,
    seed_chosen=False,
    illegal_move_forfeits=True,
    queue="q",
    ladder_id="l",
    ladder_slot=6,
    withheld=True,
)
RESULT = ladders.Result(
    winner=1, match_id="m2", termination="time", seat=0, detail="too slow", totals=(31, 32)
)
LADDER = ladders.Ladder(
    id="l",
    creator="anna",
    terms=ladders.Terms(
        format=ladders.Format.GAUNTLET,
        rules=Rules.of("assi", target=21),
        clock=TimeControl(reserve_ms=1, increment_ms=2),
        pairs=3,
        seed="ab",
        seed_chosen=True,
        concurrency=4,
        sprt=Sprt(elo0=5, elo1=6, alpha=0.07, beta=0.08),
        patience=9.5,
        supervised=False,
    ),
    entrants={
        "a": ladders.Entrant(
            joined=True,
            house=False,
            withdrawal="gone",
            last_seen=10.5,
            ignore_streams_until=11.5,
            max_matches=12,
            faults=13,
            faults_in_a_row=14,
            penalty=15,
            matches=16,
            wins=17,
            forfeits=18,
            walkovers=19,
            last_forfeit="late",
            deals=20,
            points={"cards": 21},
            thinking=ladders.Thinking(moves=22, seconds=23.5, longest=24.5),
            thinking_alone=ladders.Thinking(moves=25, seconds=26.5, longest=27.5),
        )
    },
    running_since=28.5,
    end=ladders.Status.STOPPED,
    run=29,
    supervised_at=30.5,
    fixtures=[
        ladders.Fixture(
            number=7,
            players=["a", "b"],
            playing=True,
            match_id="m1",
            ruling=ladders.Ruling(side=1, detail="crashed"),
            result=RESULT._replace(deals=33, points=({"cards": 34}, {"sweeps": 35})),
            time_out_undecided=False,
            faults=[36, 37],
            had_other_matches=["a"],
            must_play_alone=["b"],
            withheld=["m0", "m1"],
        )
    ],
    scheduled=38,
    settled=39,
    matches_created=40,
    sprt_tally=Tally(pairs_won=41, pairs_split=42, pairs_lost=43, singles_won=44, singles_lost=45),
)


@pytest.mark.parametrize(("entry", "columns"), ENTRIES)
def test_a_log_entry(entry, columns):
    assert codec.encode_entry(entry) == columns
    decoded = codec.decode_entry(*columns)
    assert (type(decoded), decoded) == (type(entry), entry)


def test_a_move_that_version_1_0_stored_has_nothing_waived():
    assert codec.decode_entry(4, "move", 0, "5H", None) == Played(4, 0, Move.parse("5H"), waived_ms=0)


def test_every_kind_of_entry_has_an_example():
    assert {type(entry) for entry, _ in ENTRIES} == set(Entry.__args__)


def test_a_spec_is_stored_without_the_rules_that_are_at_their_default():
    assert codec.decode_spec("m", STORED["spec"], 1) == SPEC
    rules = {"preset": "pairs", "capture": "sum", "leftovers": "last_capturer"}
    rules |= {"seats": 4, "target": 21, "napola": True}
    assert json.loads(codec.encode_spec(SPEC)) == json.loads(STORED["spec"]) | {"rules": rules}


@pytest.mark.parametrize("preset", PRESETS)
def test_the_rules_of_every_preset_come_back(preset):
    spec = dataclasses.replace(SPEC, rules=PRESETS[preset])
    assert repr(codec.decode_spec("m", codec.encode_spec(spec), 1).rules) == repr(spec.rules)


@pytest.mark.parametrize("known", ['"napola"', '"private"'])
def test_a_spec_with_an_unknown_rule_or_field_is_refused(known):
    with pytest.raises(ValueError, match="'future'"):
        codec.decode_spec("m", STORED["spec"].replace(known, f'"future":1,{known}'), 1)


def test_a_summary():
    summary = Summary(
        players=("anna", "Niccolò"),
        joined=(True, False),
        outcome=Outcome(Termination.RESIGNATION, winner=1, seat=0, detail="ciao"),
        totals=(3, 4),
    )
    assert codec.decode_summary(STORED["summary"]) == summary
    assert codec.encode_summary(summary) == STORED["summary"]


def test_the_name_of_a_queue():
    assert codec.queue_name(SPEC.rules, SPEC.time_control) == STORED["queue"]


def test_a_ladder():
    assert ladder_codec.decode_ladder(STORED["ladder"]) == LADDER
    assert ladder_codec.encode_ladder(LADDER) == STORED["ladder"]


def test_a_ladder_on_fresh_decks():
    ladder = dataclasses.replace(LADDER, terms=LADDER.terms._replace(fresh_decks=True))
    stored = STORED["ladder"].replace('"supervised":false', '"supervised":false,"fresh_decks":true')
    assert (ladder_codec.encode_ladder(ladder), ladder_codec.decode_ladder(stored)) == (stored, ladder)


def test_a_ladder_result():
    assert ladder_codec.decode_result(7, STORED["result"]) == (7, ["a", "b"], RESULT)
    assert json.loads(ladder_codec.encode_result(["a", "b"], RESULT)) == json.loads(STORED["result"])


def test_the_stored_names_of_ladder_formats_and_statuses():
    assert list(ladders.Format) == ["round_robin", "gauntlet", "standing"]
    assert list(ladders.Status) == ["running", "paused", "finished", "stopped"]


def test_later_options_are_stored_under_these_names():
    spec = dataclasses.replace(SPEC, unlisted=True, lasting=True, rematch_of="earlier")
    added = {"unlisted": True, "lasting": True, "rematch_of": "earlier"}
    assert json.loads(text := codec.encode_spec(spec)) == json.loads(codec.encode_spec(SPEC)) | added
    assert codec.decode_spec("m", text, 1) == spec
    ladder = dataclasses.replace(LADDER, terms=LADDER.terms._replace(listed=True))
    assert json.loads(text := ladder_codec.encode_ladder(ladder))["terms"]["listed"] is True
    assert ladder_codec.decode_ladder(text) == ladder
