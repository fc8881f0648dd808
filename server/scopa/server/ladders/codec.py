"""The stored formats of a ladder: its state, and its results. The rules of store/codec.py apply here too."""

import json
from typing import Any

from scopa.engine import Rules
from scopa.server.ladders.ratings import Tally
from scopa.server.ladders.sprt import Sprt
from scopa.server.ladders.state import (
    Entrant,
    Fixture,
    Format,
    Ladder,
    NumberedResult,
    Result,
    Ruling,
    Status,
    Terms,
    Thinking,
)
from scopa.server.store.codec import decode_time_control, encode_time_control, to_json


def encode_ladder(ladder: Ladder) -> str:
    return to_json(
        {
            "id": ladder.id,
            "creator": ladder.creator,
            "terms": _encode_terms(ladder.terms),
            "entrants": {player: _encode_entrant(each) for player, each in ladder.entrants.items()},
            "since": ladder.running_since,
            "end": ladder.end,
            "run": ladder.run,
            "heard": ladder.supervised_at,
            "games": [_encode_fixture(each) for each in ladder.fixtures],
            "drawn": ladder.scheduled,
            "settled": ladder.settled,
            "slots": ladder.matches_created,
            "evidence": encode_tally(ladder.sprt_tally),
        }
    )


def decode_ladder(text: str) -> Ladder:
    stored = json.loads(text)
    return Ladder(
        id=stored["id"],
        creator=stored["creator"],
        terms=_decode_terms(stored["terms"]),
        entrants={player: _decode_entrant(each) for player, each in stored["entrants"].items()},
        running_since=stored["since"],
        end=stored["end"] and Status(stored["end"]),
        run=stored["run"],
        supervised_at=stored["heard"],
        fixtures=[_decode_fixture(each) for each in stored["games"]],
        scheduled=stored["drawn"],
        settled=stored["settled"],
        matches_created=stored["slots"],
        sprt_tally=decode_tally(stored["evidence"]),
    )


def encode_result(players: list[str], result: Result) -> str:
    """A row of `ladder_results`. Deals and points are left out: the entrants' totals include them."""
    return to_json([players, *_encode_outcome(result)])


def decode_result(number: int, text: str) -> NumberedResult:
    players, *outcome = json.loads(text)
    return NumberedResult(number, players, _decode_result([*outcome, 0, [{}, {}]]))


def encode_tally(tally: Tally) -> list[int]:
    """Also the order of the columns of `ladder_tallies`."""
    return [tally.pairs_won, tally.pairs_split, tally.pairs_lost, tally.singles_won, tally.singles_lost]


def decode_tally(stored: Any) -> Tally:
    won, split, lost, singles_won, singles_lost = stored
    return Tally(
        pairs_won=won, pairs_split=split, pairs_lost=lost, singles_won=singles_won, singles_lost=singles_lost
    )


def _encode_terms(terms: Terms) -> dict[str, Any]:
    sprt = terms.sprt
    return {
        "format": terms.format,
        "rules": {"preset": terms.rules.preset, **terms.rules.overrides},
        "clock": encode_time_control(terms.clock),
        "pairs": terms.pairs,
        "seed": terms.seed,
        "seed_chosen": terms.seed_chosen,
        "concurrency": terms.concurrency,
        "sprt": sprt and [sprt.elo0, sprt.elo1, sprt.alpha, sprt.beta],
        "patience": terms.patience,
        "supervised": terms.supervised,
        # Version 1.0 refuses a ladder with an unknown term, so it cannot play this one in pairs.
        **({"fresh_decks": True} if terms.fresh_decks else {}),
        **({"listed": True} if terms.listed else {}),
    }


def _decode_terms(stored: dict[str, Any]) -> Terms:
    sprt = stored["sprt"]
    return Terms(
        format=Format(stored["format"]),
        rules=Rules.of(**stored["rules"]),
        clock=decode_time_control(stored["clock"]),
        pairs=stored["pairs"],
        seed=stored["seed"],
        seed_chosen=stored["seed_chosen"],
        concurrency=stored["concurrency"],
        sprt=sprt and Sprt(elo0=sprt[0], elo1=sprt[1], alpha=sprt[2], beta=sprt[3]),
        patience=stored["patience"],
        supervised=stored["supervised"],
        fresh_decks=stored.get("fresh_decks", False),
        listed=stored.get("listed", False),
    )


def _encode_entrant(entrant: Entrant) -> dict[str, Any]:
    return {
        "joined": entrant.joined,
        "house": entrant.house,
        "withdrawal": entrant.withdrawal,
        "seen": entrant.last_seen,
        "unseen_until": entrant.ignore_streams_until,
        "window": entrant.max_matches,
        "faults": entrant.faults,
        "streak": entrant.faults_in_a_row,
        "strikes": entrant.penalty,
        "matches": entrant.matches,
        "wins": entrant.wins,
        "forfeits": entrant.forfeits,
        "walkovers": entrant.walkovers,
        "last_forfeit": entrant.last_forfeit,
        "deals": entrant.deals,
        "points": entrant.points,
        "thinking": _encode_thinking(entrant.thinking),
        "thinking_alone": _encode_thinking(entrant.thinking_alone),
    }


def _decode_entrant(stored: dict[str, Any]) -> Entrant:
    return Entrant(
        joined=stored["joined"],
        house=stored["house"],
        withdrawal=stored["withdrawal"],
        last_seen=stored["seen"],
        ignore_streams_until=stored["unseen_until"],
        max_matches=stored["window"],
        faults=stored["faults"],
        faults_in_a_row=stored["streak"],
        penalty=stored["strikes"],
        matches=stored["matches"],
        wins=stored["wins"],
        forfeits=stored["forfeits"],
        walkovers=stored["walkovers"],
        last_forfeit=stored["last_forfeit"],
        deals=stored["deals"],
        points=stored["points"],
        thinking=_decode_thinking(stored["thinking"]),
        thinking_alone=_decode_thinking(stored["thinking_alone"]),
    )


def _encode_thinking(thinking: Thinking) -> list[float]:
    return [thinking.moves, thinking.seconds, thinking.longest]


def _decode_thinking(stored: list[Any]) -> Thinking:
    return Thinking(moves=stored[0], seconds=stored[1], longest=stored[2])


def _encode_fixture(fixture: Fixture) -> list[Any]:
    """Fixtures are most of a ladder's state, so they are stored as lists, without field names."""
    ruling, result = fixture.ruling, fixture.result
    return [
        fixture.number,
        fixture.players,
        fixture.playing,
        fixture.match_id,
        ruling and [ruling.side, ruling.detail],
        result and [*_encode_outcome(result), result.deals, result.points],
        fixture.time_out_undecided,
        fixture.faults,
        fixture.had_other_matches,
        fixture.must_play_alone,
        fixture.withheld,
    ]


def _decode_fixture(stored: list[Any]) -> Fixture:
    number, players, playing, match_id, ruling, result, undecided, faults, others, alone, withheld = stored
    return Fixture(
        number=number,
        players=players,
        playing=playing,
        match_id=match_id,
        ruling=ruling and Ruling(side=ruling[0], detail=ruling[1]),
        result=result and _decode_result(result),
        time_out_undecided=undecided,
        faults=faults,
        had_other_matches=others,
        must_play_alone=alone,
        withheld=withheld,
    )


def _encode_outcome(result: Result) -> list[Any]:
    return [result.winner, result.match_id, result.termination, result.seat, result.detail, result.totals]


def _decode_result(stored: list[Any]) -> Result:
    winner, match_id, termination, seat, detail, totals, deals, points = stored
    return Result(
        winner=winner,
        match_id=match_id,
        termination=termination,
        seat=seat,
        detail=detail,
        totals=tuple(totals),
        deals=deals,
        points=tuple(points),
    )
