"""A ladder inside a transaction: lock it, change it, count what that completes, and write it all back."""

import contextlib
import itertools
import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from scopa.engine import Termination
from scopa.engine.errors import quote
from scopa.server.errors import Reason, Refusal
from scopa.server.ladders import faults, results
from scopa.server.ladders.ratings import Tally
from scopa.server.ladders.standing import empty_ladder
from scopa.server.ladders.state import SILENCE, Format, Game, Ladder, Result, Thinking
from scopa.server.matches.committer import Ending
from scopa.server.matches.ids import is_id
from scopa.server.store import Transaction
from scopa.server.store import ladders as stored
from scopa.server.store.rows import Command

Tallies = dict[tuple[str, str], Tally]


class Played(NamedTuple):
    number: int
    players: list[str]
    result: Result


def read(tx: Transaction, ladder_id: str) -> Ladder:
    empty = _check_id(ladder_id)
    text = stored.read(tx, ladder_id)
    if ladder := Ladder.load(text) if text else empty:
        return ladder
    raise _not_found(ladder_id)


def read_with_tallies(tx: Transaction, ladder_id: str) -> tuple[Ladder, Tallies]:
    return read(tx, ladder_id), {
        pair: Tally(*counts) for pair, counts in stored.tallies(tx, ladder_id).items()
    }


def read_results(tx: Transaction, ladder_id: str, after: int, size: int) -> list[Played]:
    read(tx, ladder_id)
    rows = ((number, json.loads(text)) for number, text in stored.results(tx, ladder_id, after, size))
    return [Played(number, players, Result(*result)) for number, (players, *result) in rows]


def add(tx: Transaction, ladder: Ladder) -> None:
    stored.insert(tx, ladder.id, "")
    _save(tx, ladder, ladder.dump())


@contextlib.contextmanager
def changing(tx: Transaction, ladder_id: str) -> Iterator[Ladder]:
    if empty := _check_id(ladder_id):
        stored.insert(tx, ladder_id, empty.dump())
    before = stored.lock(tx, ladder_id)
    if before is None:
        raise _not_found(ladder_id)
    ladder = Ladder.load(before)
    yield ladder
    counted = results.count(ladder)
    if counted.tallies:
        stored.add_tallies(tx, ladder_id, counted.tallies)
    if counted.games and ladder.terms.format is not Format.STANDING:
        rows = {
            game.number: json.dumps([game.players, *game.result[:6]]) for game in counted.games if game.result
        }
        stored.add_results(tx, ladder_id, rows)
    if counted.unsealed:
        stored.unseal(tx, counted.unsealed)
    if (after := ladder.dump()) != before:
        _save(tx, ladder, after)


def take_endings(tx: Transaction, endings: Sequence[Ending]) -> None:
    """Runs in the transaction that ends these matches, so each reaches its ladder exactly once."""
    # In one order on every replica, so that two groups cannot deadlock.
    for ladder_id in sorted(filter(None, {ending.state.spec.ladder_id for ending in endings})):
        with changing(tx, ladder_id) as ladder:
            games = {game.match_id: game for game in ladder.games}
            own = [ending for ending in endings if ending.state.spec.id in games]
            for ending in own:
                _take_ending(ladder, games[ending.state.spec.id], ending)
            if own and not ladder.terms.supervised:
                faults.judge_time_outs(ladder, own[-1].log[-1].at / 1000)


def _take_ending(ladder: Ladder, game: Game, ending: Ending) -> None:
    state = ending.state
    assert state.outcome
    if state.outcome.termination is Termination.CANCELLED:
        leaver = state.outcome.seat
        for seat, player in enumerate(state.players):
            if seat == leaver or (leaver is None and not state.joined[seat]):
                faults.withdraw(ladder, player, "did not accept a match of this ladder")
    result = state.game and results.result_of(state.spec.id, state.game)
    results.end_game(ladder, game, result, _thinking(ending.log))


def _thinking(log: Sequence[Command]) -> list[Thinking]:
    waits: tuple[list[int], ...] = ([], [])
    for before, command in itertools.pairwise(log):
        if command.kind == "move" and command.seat is not None:
            waits[command.seat % 2].append(command.at - before.at)
    return [Thinking(len(side), sum(side) / 1000, max(side, default=0) / 1000) for side in waits]


def _save(tx: Transaction, ladder: Ladder, text: str) -> None:
    open_for = None if ladder.end else ladder.creator or None
    stored.save(tx, ladder.id, text, open_for, _idle_at(ladder), over=bool(ladder.end))


def _idle_at(ladder: Ladder) -> int:
    """The service time from which nothing will happen in it without a request."""
    if any(game.ruling for game in ladder.games):
        return stored.FOREVER
    guests = any(not (entrant.house or entrant.withdrawal) for entrant in ladder.entrants.values())
    if ladder.end or (ladder.terms.format is Format.STANDING and not guests):
        return 0
    return (
        round(1000 * ((ladder.heard or ladder.since) + SILENCE))
        if ladder.terms.supervised
        else stored.FOREVER
    )


def _check_id(ladder_id: str) -> Ladder | None:
    """Gives what a standing ladder is before anyone has joined it."""
    empty = empty_ladder(ladder_id)
    if not (empty or is_id(ladder_id)):
        raise _not_found(ladder_id)
    return empty


def _not_found(ladder_id: str) -> Refusal:
    return Refusal(Reason.LADDER_NOT_FOUND, f"there is no ladder {quote(ladder_id)}")
