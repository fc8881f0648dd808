"""Notifications as the broker's subjects and messages. Nothing here trusts the broker.

A subject is a hash of a match's id or a player's name. A message is encrypted and signed with a key that its
sender made up at its start, and keeps in its row of the table `replicas`. So a replica can open only what
comes from a running replica of the same database. Not even a copy of the database has those keys for long.
"""

import hashlib
import json
import secrets
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from itertools import count

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305

from scopa.server.store.codec import to_json
from scopa.server.store.notifications import Changed, Moved, Notification, PresenceChanged, Topic

_ID_BYTES, _NONCE_BYTES = 6, 12
_OLDEST_MS = 10_000  # an older message could announce a match that a stream has already seen end


class Messages:
    """A message is its sender's id, a nonce, and sealed JSON: the service time, a kind, and its fields."""

    def __init__(self, deployment: str, replica: str, now: Callable[[], int]) -> None:
        self.key = secrets.token_hex(32)
        self.keys: Mapping[str, str] = {}  # those of the running replicas, by id
        self._salt, self._sender, self._now = f"{deployment} ", bytes.fromhex(replica), now
        self._nonces = count()
        self._own_cipher = _cipher(self.key)

    def subject(self, topic: Topic) -> str:
        digest = hashlib.blake2b((self._salt + topic.name).encode(), digest_size=12)
        return f"scopa.{topic.kind}.{digest.hexdigest()}"

    def encode(self, notification: Notification) -> Iterator[tuple[str, bytes]]:
        """Gives subjects and messages."""
        match = Topic("match", notification.match_id)
        if isinstance(notification, Moved):
            yield self._seal(match, "moved", *notification[1:])
        elif isinstance(notification, PresenceChanged):
            yield self._seal(match, "presence", notification.player)
        else:
            yield self._seal(match, "changed")
            for player in notification.new_players:
                yield self._seal(Topic("player", player), "seated", notification.match_id)

    def decode(self, topic: Topic, subject: str, message: bytes) -> Notification | None:
        """None if it is not a recent message of a running replica, or a later version wrote it."""
        start = _ID_BYTES + _NONCE_BYTES
        key = self.keys.get(message[:_ID_BYTES].hex())
        if not key or len(message) < start:
            return None
        try:
            text = _cipher(key).decrypt(message[_ID_BYTES:start], message[start:], subject.encode())
        except InvalidTag:
            return None
        sent_at, kind, *fields = json.loads(text.decode())
        if sent_at < self._now() - _OLDEST_MS:
            return None
        match kind, fields:
            case "moved", [position, entry, previous]:
                return Moved(topic.name, position, tuple(entry), tuple(previous))
            case "presence", [player]:
                return PresenceChanged(topic.name, player)
            case "changed", []:
                return Changed(topic.name)
            case "seated", [match_id]:
                return Changed(match_id, (topic.name,))
        return None

    def _seal(self, topic: Topic, *fields: object) -> tuple[str, bytes]:
        subject, nonce = self.subject(topic), next(self._nonces).to_bytes(_NONCE_BYTES)
        sealed = self._own_cipher.encrypt(nonce, to_json((self._now(), *fields)).encode(), subject.encode())
        return subject, self._sender + nonce + sealed


@lru_cache(maxsize=1024)
def _cipher(key: str) -> ChaCha20Poly1305:
    return ChaCha20Poly1305(bytes.fromhex(key))
