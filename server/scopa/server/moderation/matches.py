"""Ends a player's matches, and rewrites the stored ones when the player is deleted.

The rewrite changes only text. Every entry keeps its position, kind and seat, so a match replays with the same
events and the same numbers. It works on the stored JSON, so that a newer version's fields survive.
"""

import json

from scopa.engine import Termination
from scopa.server.matches import decisions
from scopa.server.matches.decisions import Moment
from scopa.server.matches.state import State
from scopa.server.moderation.placeholder import Replacer
from scopa.server.store import Transaction, erasure
from scopa.server.store.codec import KINDS_WITH_PLAYER, to_json
from scopa.server.store.entries import Ended, Entry
from scopa.server.store.erasure import MatchText

DELETED = "the player was deleted"


def give_up(player: str, state: State, now: Moment) -> Entry | int:
    """The decision that takes a deleted player out of a match."""
    seat = state.seat_of(player)
    if state.outcome or seat is None:
        return state.sequence
    if state.match is None:
        return decisions.leave(player, "", state, now)
    return Ended(now.at, Termination.ABANDONED, seat, DELETED)


def rewrite(tx: Transaction, replacer: Replacer, match_id: str, wrote_crashes: bool = False) -> None:
    """`wrote_crashes` is for the supervisor of the match's ladder, who words the detail of a crash."""
    erasure.rename_seats(tx, match_id, replacer.name, replacer.placeholder)
    before = erasure.read_text(tx, match_id)
    if before is None:  # it has been pruned
        return
    players = _players(before)

    def new_detail(termination: str, seat: int | None, detail: str) -> str:
        # A damaged summary does not say whose seat it was, so the words may be the deleted player's.
        own = seat is not None and players[seat : seat + 1] in ([replacer.name], [])
        own |= wrote_crashes and termination == Termination.CRASH
        return replacer.detail(termination, detail, own, players)

    for position, kind, seat, data in erasure.entries_with_text(tx, match_id):
        new = replacer.player(data) if kind in KINDS_WITH_PLAYER else new_detail(kind, seat, data)
        if new != data:
            erasure.write_entry_text(tx, match_id, position, new)
    try:
        spec, summary, labels = (json.loads(text or "{}") for text in before[1:])
        spec["reserved"], summary["players"] = replacer.players(spec["reserved"]), replacer.players(players)
        if outcome := summary["outcome"]:
            outcome[3] = new_detail(outcome[0], outcome[2], outcome[3])
        new_labels = {
            replacer.label_key(key): replacer.mentions(text, players) for key, text in labels.items()
        }
    except (ValueError, LookupError, TypeError, AttributeError):
        spec, summary = replacer.in_unreadable(before.spec), replacer.in_unreadable(before.summary)
        labels = before.labels and replacer.mentions(before.labels)
        erasure.write_text(tx, MatchText(match_id, spec, summary, labels))
        erasure.index_labels(tx, match_id, {})
        return
    if outcome:  # an unfinished match has the player only in its log, and its row belongs to the committer
        labels_text = to_json(new_labels) if labels else None
        erasure.write_text(tx, MatchText(match_id, to_json(spec), to_json(summary), labels_text))
        if new_labels != labels:
            erasure.index_labels(tx, match_id, new_labels)


def _players(match: MatchText) -> list[str]:
    try:
        return list(json.loads(match.summary)["players"])
    except (ValueError, LookupError, TypeError):
        return []
