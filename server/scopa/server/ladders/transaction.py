"""Reading and changing a stored ladder."""

import contextlib
from collections.abc import Iterator, Sequence
from functools import lru_cache

from scopa.engine import Termination
from scopa.engine.errors import quote
from scopa.server import metrics
from scopa.server.errors import Reason, Refusal
from scopa.server.ladders import codec, faults, results
from scopa.server.ladders.permanent import empty_ladder
from scopa.server.ladders.ratings import Tally
from scopa.server.ladders.state import ABSENT_AFTER, Fixture, Format, Ladder, NumberedResult, Status, Thinking
from scopa.server.logs import log
from scopa.server.matches.ids import is_id
from scopa.server.matches.state import State
from scopa.server.pacing import Cost
from scopa.server.store import Transaction, matches
from scopa.server.store import ladders as stored

Tallies = dict[tuple[str, str], Tally]


class UnreadableLadder(Refusal):
    def __init__(self) -> None:
        message = "this server cannot read the ladder: it is damaged, or a newer version of Scopa wrote it"
        super().__init__(Reason.LADDER_UNREADABLE, message)


def cost_of(ladder: Ladder) -> float:
    """The estimated CPU seconds for reading and writing the ladder once."""
    return Cost.CALL + Cost.FIXTURE * len(ladder.fixtures) + Cost.ROW * len(ladder.entrants)


def read(tx: Transaction, ladder_id: str) -> Ladder:
    empty = _check_id(ladder_id)
    text = stored.read(tx, ladder_id)
    if ladder := _decode(ladder_id, text) if text else empty:
        return ladder
    raise _not_found(ladder_id)


def read_with_tallies(tx: Transaction, ladder_id: str) -> tuple[Ladder, Tallies]:
    ladder, tallies = read(tx, ladder_id), stored.tallies(tx, ladder_id)
    return ladder, {pair: codec.decode_tally(counts) for pair, counts in tallies.items()}


def read_results(tx: Transaction, ladder_id: str, after: int, size: int) -> list[NumberedResult]:
    read(tx, ladder_id)
    return [codec.decode_result(*row) for row in stored.results(tx, ladder_id, after, size)]


def add(tx: Transaction, ladder: Ladder) -> None:
    stored.insert(tx, ladder.id, "", ladder.terms.listed)
    _save(tx, ladder, codec.encode_ladder(ladder))


@contextlib.contextmanager
def ladder_transaction(tx: Transaction, ladder_id: str) -> Iterator[Ladder]:
    """Lock a ladder for the block to change. Then count the results that are complete, and save it all."""
    if empty := _check_id(ladder_id):
        stored.insert(tx, ladder_id, codec.encode_ladder(empty))
    before = stored.lock(tx, ladder_id)
    if before is None:
        raise _not_found(ladder_id)
    ladder = _decode(ladder_id, before)
    yield ladder
    counted = results.count(ladder)
    if counted.tallies:
        added = {pair: codec.encode_tally(tally) for pair, tally in counted.tallies.items()}
        stored.add_tallies(tx, ladder_id, added)
    if counted.fixtures and ladder.terms.format is not Format.PERMANENT:
        rows = {
            fixture.number: codec.encode_result(fixture.players, fixture.result)
            for fixture in counted.fixtures
            if fixture.result
        }
        stored.add_results(tx, ladder_id, rows)
    if counted.released:
        matches.stop_withholding(tx, counted.released)
    if (after := codec.encode_ladder(ladder)) != before:
        _save(tx, ladder, after)


def stop(tx: Transaction, ladder_id: str) -> list[str]:
    """Returns the matches that the caller has to abort, because the scheduler cannot read their ladder."""
    try:
        with ladder_transaction(tx, ladder_id) as ladder:
            ladder.end = ladder.end or Status.STOPPED
    except UnreadableLadder:
        stored.close(tx, ladder_id)
        return matches.release_ladder(tx, ladder_id)
    return []


def record_endings(tx: Transaction, endings: Sequence[State], now: int) -> None:
    """Runs in the transaction that ends these matches, so that each reaches its ladder exactly once."""
    # Every replica locks ladders in the same order, so that two transactions cannot deadlock.
    for ladder_id in sorted(filter(None, {state.spec.ladder_id for state in endings})):
        # A match must be able to end even if its ladder is damaged.
        with contextlib.suppress(UnreadableLadder), ladder_transaction(tx, ladder_id) as ladder:
            fixtures = {fixture.match_id: fixture for fixture in ladder.fixtures}
            own = [state for state in endings if state.spec.id in fixtures]
            for state in own:
                _record_ending(ladder, fixtures[state.spec.id], state)
            if own and not ladder.terms.supervised:
                faults.decide_time_outs(ladder, now / 1000)


def record_abort(tx: Transaction, ladder_id: str, match_id: str) -> None:
    """For a match that was aborted because it cannot be read. Its fixture is played again."""
    with contextlib.suppress(UnreadableLadder), ladder_transaction(tx, ladder_id) as ladder:
        for fixture in [each for each in ladder.fixtures if each.match_id == match_id]:
            results.end_fixture(ladder, fixture, None, ())


def _record_ending(ladder: Ladder, fixture: Fixture, state: State) -> None:
    assert state.outcome
    if state.outcome.termination is Termination.CANCELLED:
        leaver = state.outcome.seat
        for seat, player in enumerate(state.players):
            if seat == leaver or (leaver is None and not state.joined[seat]):
                faults.withdraw(ladder, player, "did not accept a match of this ladder")
    result = state.match and results.result_of(state.spec.id, state.match)
    thinking = [Thinking(moves, total / 1000, longest / 1000) for moves, total, longest in state.move_times]
    results.end_fixture(ladder, fixture, result, thinking)


def _decode(ladder_id: str, text: str) -> Ladder:
    try:
        return codec.decode_ladder(text)
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        _report_unreadable(ladder_id, type(error).__name__)
        raise UnreadableLadder from None


@lru_cache(maxsize=1024)
def _report_unreadable(ladder_id: str, cause: str) -> None:
    """The cache makes this happen once for each ladder."""
    log.error("a ladder cannot be read", ladder=ladder_id, cause=cause)
    metrics.UNREADABLE.inc()


def _save(tx: Transaction, ladder: Ladder, text: str) -> None:
    open_for = None if ladder.end else ladder.creator or None
    stored.save(tx, ladder.id, text, open_for, _idle_at(ladder), over=bool(ladder.end))


def _idle_at(ladder: Ladder) -> int:
    """The service time from which the scheduler can ignore the ladder, until a request changes it."""
    if any(fixture.ruling for fixture in ladder.fixtures):
        return stored.FOREVER
    has_players = any(not (entrant.house or entrant.withdrawal) for entrant in ladder.entrants.values())
    if ladder.end or (ladder.terms.format is Format.PERMANENT and not has_players):
        return 0
    return (
        round(1000 * ((ladder.supervised_at or ladder.running_since) + ABSENT_AFTER))
        if ladder.terms.supervised
        else stored.FOREVER
    )


def _check_id(ladder_id: str) -> Ladder | None:
    """Refuse an impossible id. For a permanent ladder, return its state before anyone has joined."""
    empty = empty_ladder(ladder_id)
    if not (empty or is_id(ladder_id)):
        raise _not_found(ladder_id)
    return empty


def _not_found(ladder_id: str) -> Refusal:
    return Refusal(Reason.LADDER_NOT_FOUND, f"there is no ladder {quote(ladder_id)}")
