"""Notifications as the payloads of NOTIFY, in the form that version 1.0 reads and writes.

The first line names the sender. Each further line is a match that has changed, and any players new to it.
"""

from collections.abc import Callable, Iterable

from scopa.server.store.notifications import Changed, Notification, PresenceChanged

CHANNEL = "scopa"
_MAX_PAYLOAD = 7900  # NOTIFY takes fewer than 8,000 bytes


def encode(sender: str, notifications: Iterable[Notification], stored: Callable[[str], str]) -> list[str]:
    """`stored` gives a text as it will be sent. Presence is left out: every replica reads all of that."""
    payloads, room = [], 0
    for each in notifications:
        if not isinstance(each, PresenceChanged):
            line = " ".join((each.match_id, *(each.new_players if isinstance(each, Changed) else ())))
            size = 1 + len(stored(line).encode())
            if size > room:
                payloads.append(sender)
                room = _MAX_PAYLOAD
            payloads[-1] += f"\n{line}"
            room -= size
    return payloads


def decode(payload: str) -> tuple[str, list[Changed]]:
    sender, *lines = payload.split("\n")
    return sender, [Changed(words[0], tuple(words[1:])) for words in map(str.split, lines) if words]
