"""What a transaction tells the other replicas once it has committed.

A notification can be lost, late or doubled. It saves time, and polling finds the same without it.
"""

from typing import Literal, NamedTuple

# The columns issued_at, kind, seat, data and waived of the table `commands`.
EntryColumns = tuple[int, str, int | None, str, int | None]


class Changed(NamedTuple):
    """A match's log has grown, or the match is new."""

    match_id: str
    new_players: tuple[str, ...] = ()


class Moved(NamedTuple):
    """A move was appended. Unlike other entries, it has no text that a player's deletion would rewrite."""

    match_id: str
    position: int
    entry: EntryColumns
    previous: EntryColumns  # the entry that it follows


class PresenceChanged(NamedTuple):
    """A player of this match has gone away or come back."""

    match_id: str
    player: str


Notification = Changed | Moved | PresenceChanged


class Topic(NamedTuple):
    """What a replica can ask a broker to notify it of."""

    kind: Literal["match", "player"]
    name: str
