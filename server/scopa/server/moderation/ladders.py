"""Takes a player out of ladders, and rewrites those when the player is deleted."""

from scopa.engine import Termination
from scopa.server.ladders import codec, faults
from scopa.server.ladders.state import Ladder, Result, Status
from scopa.server.ladders.transaction import UnreadableLadder, ladder_transaction
from scopa.server.moderation.placeholder import REMOVED, Replacer
from scopa.server.store import Transaction, erasure
from scopa.server.store import ladders as stored

_RESULTS_AT_ONCE = 100


def take_out(tx: Transaction, ladder_id: str, player: str, reason: str) -> None:
    """Stop the ladder if the player created it, and otherwise withdraw them from it."""
    try:
        with ladder_transaction(tx, ladder_id) as ladder:
            if player == ladder.creator:
                ladder.end = ladder.end or Status.STOPPED
            elif player in ladder.entrants and not ladder.end:
                faults.withdraw(ladder, player, reason)
    except UnreadableLadder:
        if stored.open_for(tx, ladder_id) == player:
            stored.close(tx, ladder_id)


def rewrite_state(tx: Transaction, ladder_id: str, replacer: Replacer) -> int:
    """The placeholder keeps the player's results, so that the others' ratings do not change.

    Returns how many matches the ladder has had if the player was its supervisor, and otherwise 0.
    """
    supervised_matches = 0
    try:
        with ladder_transaction(tx, ladder_id) as ladder:
            supervisor = ladder.terms.supervised and ladder.creator in (replacer.name, replacer.placeholder)
            supervised_matches = ladder.matches_created if supervisor else 0
            _replace_in(ladder, replacer, supervisor)
            erasure.rename_in_tallies(tx, ladder_id, replacer.name, replacer.placeholder)
    except UnreadableLadder:
        erasure.write_ladder_text(tx, ladder_id, replacer.in_unreadable(stored.read(tx, ladder_id) or ""))
        erasure.rename_in_tallies(tx, ladder_id, replacer.name, replacer.placeholder)
    return supervised_matches


def rewrite_results(
    tx: Transaction, ladder_id: str, replacer: Replacer, supervisor: bool, after: int
) -> int | None:
    """Rewrite some results after this number. Returns the last number, or None if there were none."""
    stored.lock(tx, ladder_id)  # against the deletion of another entrant
    rows = stored.results(tx, ladder_id, after, _RESULTS_AT_ONCE)
    for number, text in rows:
        try:
            _, players, result = codec.decode_result(number, text)
            changed = replacer.players(players), _new_result(result, players, replacer, supervisor)
            new = text if changed == (players, result) else codec.encode_result(*changed)
        except (ValueError, LookupError, TypeError, AttributeError):
            new = replacer.in_unreadable(text)
        if new != text:
            erasure.write_ladder_result(tx, ladder_id, number, new)
    return rows[-1][0] if rows else None


def _replace_in(ladder: Ladder, replacer: Replacer, supervisor: bool) -> None:
    names = list(ladder.entrants)
    for name, entrant in ladder.entrants.items():
        if name == replacer.name or (supervisor and entrant.faults):
            entrant.withdrawal = entrant.withdrawal and REMOVED
            entrant.last_forfeit = entrant.last_forfeit and REMOVED
        elif replacer.name in (*names, ladder.creator):
            entrant.withdrawal = replacer.mentions(entrant.withdrawal, names)
            entrant.last_forfeit = replacer.mentions(entrant.last_forfeit, names)
    for fixture in ladder.fixtures:
        players = fixture.players
        fixture.result = fixture.result and _new_result(fixture.result, players, replacer, supervisor)
        if (ruling := fixture.ruling) and (supervisor or replacer.name in players):
            detail = replacer.mentions(ruling.detail, players) if ruling.side is None else REMOVED
            fixture.ruling = ruling._replace(detail=detail)
        fixture.players = replacer.players(players)
        fixture.had_other_matches = replacer.players(fixture.had_other_matches)
        fixture.must_play_alone = replacer.players(fixture.must_play_alone)
    ladder.creator = replacer.player(ladder.creator)
    ladder.entrants = {replacer.player(name): entrant for name, entrant in ladder.entrants.items()}


def _new_result(result: Result, players: list[str], replacer: Replacer, supervisor: bool) -> Result:
    own = result.seat is not None and players[result.seat % 2] == replacer.name
    own |= supervisor and result.termination == Termination.CRASH
    if own or replacer.name in players:
        return result._replace(detail=replacer.detail(result.termination, result.detail, own, players))
    return result
