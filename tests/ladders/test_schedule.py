"""The ladder's own logic, with matches that end in any order and a clock that the test turns."""

import random
from collections import Counter, defaultdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scopa.engine import PRESETS
from scopa.server.errors import Refusal
from scopa.server.ladders import codec, faults, permanent, results, schedule
from scopa.server.ladders.ratings import Tally, rate
from scopa.server.ladders.sprt import Sprt, Verdict
from scopa.server.ladders.state import (
    ABSENT_AFTER,
    Entrant,
    Format,
    Ladder,
    Result,
    Status,
    Terms,
    Thinking,
)
from scopa.server.store.specs import TimeControl


class Simulation:
    def __init__(self, players="ab", format=Format.ROUND_ROBIN, order=0, **changes):
        clock = TimeControl(10_000, 500)
        terms = Terms(format, PRESETS["family"], clock, 40, "ab" * 32, True, 16, None, 30, True)
        terms = terms._replace(**changes)
        self.ladder = Ladder("id", "creator", terms, {player: Entrant() for player in players})
        self.rng, self.now, self.run, self.connected = random.Random(order), 0.0, 1, set(players)
        self.tallies, self.counted, self.created, self.released = defaultdict(Tally), {}, [], []
        self.seconds_a_move = 0.0  # of the first player, for each match that it has at once
        self.hangs_in, self.most = set(), 0

    def step(self):
        """A call of the supervisor, a step of the server, and the end of one match."""
        self.now += 0.25
        ladder = self.ladder = codec.decode_ladder(codec.encode_ladder(self.ladder))
        faults.supervise(ladder, self.run, self.now)
        faults.decide_time_outs(ladder, self.now)
        schedule.mark_connected(ladder, self.connected, self.now)
        faults.withdraw_absentees(ladder, self.now)
        for fixture in schedule.start_fixtures(ladder, self.now, dict.fromkeys(ladder.entrants, 1000)):
            fixture.match_id = str(len(self.created))
            fixture.withheld.append(fixture.match_id)
            self.created.append(fixture.match_id)
        self.most = max(self.most, len(self.playing))
        if self.playing:
            self.end(self.rng.choice(self.playing))
        counted = results.count(ladder)
        self.released += counted.released
        for pair, tally in counted.tallies.items():
            self.tallies[pair] = self.tallies[pair].plus(tally)
        for fixture in counted.fixtures:
            assert fixture.number not in self.counted
            self.counted[fixture.number] = (
                fixture.players,
                fixture.result.winner,
                fixture.result.termination,
            )

    @property
    def playing(self):
        return [fixture for fixture in self.ladder.fixtures if fixture.playing]

    def end(self, fixture, timed_out=False):
        took = Thinking(60, 60 * self.seconds_a_move * len(self.playing))
        if fixture.ruling:
            side = fixture.ruling.side
            result = None if side is None else Result(1 - side, fixture.match_id, "resignation")
        elif timed_out or fixture.number in self.hangs_in or took.seconds > 10 + 60 * 0.5:
            result = Result(1 - fixture.players.index("a"), fixture.match_id, "time")
        else:
            luck = random.Random(
                schedule.seed_of(self.ladder.terms, fixture.number) + fixture.players[0].encode()
            ).random()
            result = Result(
                fixture.players.index(min(fixture.players) if luck < 0.65 else max(fixture.players)),
                fixture.match_id,
                "score",
            )
        results.end_fixture(
            self.ladder, fixture, result, [took if each == "a" else Thinking() for each in fixture.players]
        )

    def finish(self):
        while not self.ladder.end or self.ladder.fixtures:
            self.step()
            assert self.now < 2000
        assert sorted(self.released) == sorted(self.created)
        return self

    def endings(self):
        return Counter(termination for _, _, termination in self.counted.values())


@pytest.mark.parametrize(
    ("format", "pairings"), [(Format.ROUND_ROBIN, "ab ac ad bc bd cd"), (Format.GAUNTLET, "ab ac ad")]
)
def test_each_pairing_plays_each_pair_with_sides_swapped(format, pairings):
    counted = Simulation("abcd", format, pairs=3).finish().counted
    expected = [list(leg) for pairing in pairings.split() * 3 for leg in (pairing, pairing[::-1])]
    assert [counted[number][0] for number in sorted(counted)] == expected


@settings(max_examples=20)
@given(
    sprt=st.sampled_from([None, Sprt(0, 350)]),
    order=st.integers(),
    concurrency=st.integers(2, 30),
    interruptions=st.sets(st.integers(1, 60), max_size=3),
)
def test_results_are_the_same_at_any_concurrency_and_across_interruptions(
    sprt, order, concurrency, interruptions
):
    calm = Simulation(concurrency=1, sprt=sprt).finish()
    hectic = Simulation(order=order, concurrency=concurrency, sprt=sprt)
    for step in range(60):
        hectic.step()
        if step in interruptions and not hectic.ladder.end:
            for fixture in hectic.playing[::2]:  # the bots die with their supervisor, and some clocks run out
                hectic.end(fixture, timed_out=True)
            if step % 2:
                hectic.run += 1
            else:
                hectic.now += ABSENT_AFTER
    hectic.finish()
    assert (hectic.counted, hectic.tallies) == (calm.counted, calm.tallies)
    assert hectic.most <= concurrency
    assert (len(calm.counted) < 80) == bool(sprt)


@pytest.mark.parametrize("concurrency", [1, 5, 64])
def test_a_hang_forfeits_only_the_match_that_caused_it(concurrency):
    simulation = Simulation(concurrency=concurrency)
    simulation.hangs_in = {30}
    simulation.finish()
    assert simulation.endings() == {"score": 79, "time": 1}
    assert simulation.counted[30][2] == "time"


@pytest.mark.parametrize("seconds", [0.01, 0.1, 0.6])
def test_a_slow_bot_never_loses_on_time_for_having_too_many_matches(seconds):
    simulation = Simulation(pairs=100, concurrency=128)
    simulation.seconds_a_move = seconds
    simulation.finish()
    assert simulation.endings() == {"score": 200}
    assert len(simulation.created) == 200


def test_a_quick_bot_gets_all_the_concurrency():
    assert Simulation(pairs=100, concurrency=64).finish().most == 64


def test_a_bot_that_always_hangs_is_withdrawn_after_three_matches():
    simulation = Simulation(pairs=2000)
    simulation.hangs_in = range(5000)
    a, b = simulation.finish().ladder.entrants.values()
    assert (a.forfeits, a.walkovers, b.wins) == (3, 3997, 3)


def test_a_bot_that_hangs_often_is_withdrawn_and_one_that_seldom_does_is_not():
    often, seldom = Simulation(pairs=150, concurrency=1), Simulation(pairs=150, concurrency=1)
    often.hangs_in, seldom.hangs_in = range(5, 300, 5), range(5, 300, 60)
    assert often.finish().endings() == {"score": 16, "time": 4}
    assert seldom.finish().endings() == {"score": 295, "time": 5}


def test_the_others_play_on_when_two_never_connect_and_neither_beats_the_other():
    simulation = Simulation("abcd", pairs=2)
    simulation.connected = {"a", "b"}
    entrants = simulation.finish().ladder.entrants
    assert simulation.endings() == {"score": 4}
    assert [(each.wins, each.withdrawal) for each in (entrants["c"], entrants["d"])] == [
        (0, "not connected for 30 s")
    ] * 2


def test_a_walkover_is_no_win_and_changes_no_rating():
    simulation = Simulation("abc", pairs=5)
    simulation.connected = {"a", "b"}
    a, b, c = simulation.finish().ladder.entrants.values()
    assert (a.matches, b.matches, a.wins + b.wins, c.matches, c.walkovers) == (10, 10, 10, 0, 20)
    assert list(simulation.tallies) == [("a", "b")]


def test_an_entrant_who_never_played_a_card_is_not_rated_and_lifts_nobody():
    entrants = {name: Entrant(thinking=Thinking(moves)) for name, moves in [("a", 9), ("b", 9), ("c", 0)]}
    ladder = Ladder("id", "", Terms(Format.ROUND_ROBIN, PRESETS["family"], None), entrants)
    played = {("a", "b"): Tally(3, 1, 1)}
    assert results.ratings_of(ladder, {**played, ("b", "c"): Tally(2)}) == rate(played)


@pytest.mark.parametrize("chosen", [False, True])
def test_fresh_decks_give_single_matches_on_seeds_that_only_a_chosen_seed_repeats(chosen):
    simulation = Simulation(pairs=10, fresh_decks=True, seed_chosen=chosen).finish()
    [tally] = simulation.tallies.values()
    assert (sum(tally[:3]), sum(tally[3:])) == (0, 20)
    seeds = {schedule.seed_of(simulation.ladder.terms, number) for number in (1, 2, 1, 2)}
    assert len(seeds) == (2 if chosen else 4)


def test_a_test_on_fresh_decks_ends_early():
    ladder = Simulation(pairs=1000, fresh_decks=True, sprt=Sprt(0, 100)).finish().ladder
    assert ladder.terms.sprt.verdict(ladder.sprt_tally) is Verdict.H1
    assert ladder.settled < 500


def test_a_baseline_that_is_not_there_passes_no_test():
    simulation = Simulation(pairs=1000, sprt=Sprt(0, 50))
    simulation.connected = {"a"}
    ladder = simulation.finish().ladder
    assert (ladder.end, ladder.sprt_tally) == (Status.FINISHED, Tally())


def test_a_full_permanent_ladder_drops_whoever_has_been_away_longest():
    ladder = permanent.empty_ladder(permanent.id_for("family"))
    for number in range(permanent.MAX_ENTRANTS):
        assert permanent.admit(ladder, f"p{number}", [], now=0) == []
    schedule.mark_connected(ladder, ladder.entrants, now=100)
    ladder.entrants["p7"].last_seen, ladder.entrants["p9"].last_seen = 50, 20
    assert [permanent.admit(ladder, name, [], now=100) for name in ("x", "y")] == [["p9"], ["p7"]]
    schedule.mark_connected(ladder, ladder.entrants, now=100)
    with pytest.raises(Refusal, match="all are connected"):
        permanent.admit(ladder, "z", [], now=100)


def test_a_full_permanent_ladder_keeps_a_rating_while_it_can_drop_someone_without():
    ladder = permanent.empty_ladder(permanent.id_for("family"))
    for number in range(permanent.MAX_ENTRANTS):
        permanent.admit(ladder, f"p{number}", [], now=number)
    ladder.entrants["p0"].matches, ladder.entrants["p0"].thinking = 1, Thinking(moves=18)
    assert permanent.admit(ladder, "x", [], now=100) == ["p1"]


def test_a_permanent_ladder_full_of_rated_absentees_gives_a_limited_number_of_newcomers_time_to_connect():
    ladder = permanent.empty_ladder(permanent.id_for("family"))
    for number in range(permanent.MAX_ENTRANTS):
        ladder.entrants[f"p{number}"] = Entrant(last_seen=1 + number, matches=1, thinking=Thinking(moves=18))
    for number in range(32):
        assert permanent.admit(ladder, f"new{number}", [], now=1000 + number) == [f"p{number}"]
    with pytest.raises(Refusal, match="try again in a minute"):
        permanent.admit(ladder, "late", [], now=1040)
    assert permanent.admit(ladder, "late", [], now=1060) == ["new0"]


def test_a_permanent_ladder_pairs_only_those_who_are_there_and_never_two_house_bots():
    ladder = permanent.empty_ladder(permanent.id_for("family"))
    permanent.admit(ladder, "guest", ["easy", "hard", "harder"], now=0)
    schedule.mark_connected(ladder, ladder.entrants, now=0)
    schedule.mark_connected(ladder, ["easy", "hard", "harder"], now=10)
    assert permanent.start_fixtures(ladder, 10, random.Random(1)) == []
    schedule.mark_connected(ladder, ["guest"], now=10)
    [fixture] = permanent.start_fixtures(ladder, 10, random.Random(1))
    assert "guest" in fixture.players
    assert schedule.seed_of(ladder.terms, 1) != schedule.seed_of(ladder.terms, 1)
