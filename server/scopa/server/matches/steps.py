"""The committer's transactions. They run on a database thread."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from scopa.server.errors import Refusal
from scopa.server.matches.loaded import LoadedMatch
from scopa.server.matches.proposals import Proposal
from scopa.server.matches.state import Events, State
from scopa.server.players import lookup
from scopa.server.store import Transaction, codec
from scopa.server.store import matches as stored
from scopa.server.store.entries import Entry, Invited, Joined, Played
from scopa.server.store.matches import LastEntry
from scopa.server.store.notifications import Changed, EntryColumns, Moved

OnEndings = Callable[[Transaction, list[State]], None]


@dataclass(slots=True)
class Step:
    """A proposal that has been decided, and needs its entry committed."""

    proposal: Proposal
    loaded: LoadedMatch
    entry: Entry
    state: State
    events: Events
    refusal: Refusal | None  # the answer, if the entry is a forfeit


def last_entry(loaded: LoadedMatch) -> LastEntry:
    return LastEntry(loaded.id, len(loaded.log) - 1, loaded.log[-1].at)


def notification(step: Step) -> Moved | Changed:
    if isinstance(step.entry, Played):
        return moved(step)
    return Changed(step.loaded.id, (step.entry.player,) if isinstance(step.entry, Joined | Invited) else ())


def moved(step: Step) -> Moved:
    log = step.loaded.log
    return Moved(step.loaded.id, len(log), codec.encode_entry(step.entry), codec.encode_entry(log[-1]))


def write_moves(tx: Transaction, moves: Sequence[Moved]) -> set[str]:
    """As `write`, in one statement, for a group of only moves that leave their matches in play."""
    appended = stored.append_moves(tx, moves)
    tx.notify(each for each in moves if each.match_id in appended)
    return appended


def write(
    tx: Transaction,
    entries: Sequence[tuple[str, int, Entry]],
    row_changes: list[Step],
    last_entries: list[LastEntry],
    notifications: list[Moved | Changed],
    on_endings: OnEndings,
) -> set[str]:
    """Returns the ids of the matches whose entry was appended."""
    stored.require_stored(tx, last_entries)
    appended = stored.append(tx, entries)
    changes = [step for step in row_changes if step.loaded.id in appended]
    if changes:
        stored.update(tx, [step.state.row for step in changes])
    joiners = [
        (step.loaded, step.entry.player) for step in changes if isinstance(step.entry, Joined | Invited)
    ]
    shown = lookup.require_may_play(tx, (player for _, player in joiners))
    for loaded, player in joiners:
        if player in shown:
            loaded.display_names[player] = shown[player]
    for step in changes:
        if step.proposal.in_same_transaction:
            step.proposal.in_same_transaction(tx)
    if endings := [step.state for step in changes if step.state.outcome]:
        on_endings(tx, endings)
    tx.notify(each for each in notifications if each.match_id in appended)
    return appended


def read_new_entries(
    tx: Transaction, last_entries: list[LastEntry]
) -> tuple[dict[str, list[EntryColumns]], dict[str, dict[str, str]]]:
    """The entries by match, and the display names in the matches that have a new player."""
    logs = stored.read_logs_after(tx, last_entries)
    joined = [key for key, log in logs.items() if any(each[1] in codec.KINDS_WITH_PLAYER for each in log)]
    return logs, lookup.display_names_by_match(tx, joined)
