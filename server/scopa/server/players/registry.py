"""Creates players and their tokens, and finds the player of a token."""

import base64
import hashlib
import hmac
import secrets
from functools import partial
from itertools import islice
from typing import NamedTuple

from scopa.engine.errors import quote
from scopa.server.errors import Reason, Refusal
from scopa.server.logs import log
from scopa.server.players.similar_names import similar_keys
from scopa.server.store import Database, Transaction
from scopa.server.store import players as stored
from scopa.server.text import name_key, valid_name

_MAX_SUGGESTIONS = 3
_CACHED = 100_000  # tokens, and names
_OVERLAP_MS = 10_000  # longer than a transaction can take, so that no revocation is missed


class Credentials(NamedTuple):
    name: str
    token: str


def hash_token(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


class Players:
    def __init__(self, database: Database, max_name_length: int) -> None:
        self._database = database
        self._max_name_length = max_name_length
        self._owners: dict[str, str] = {}  # a cache, by token hash
        self._house_bots: dict[str, str] = {}  # by token hash
        self._registered: set[str] = set()  # a cache; a player is never renamed or removed
        self._checked_at: int | None = None

    async def register(self, name: str, request_id: str) -> Credentials:
        name, secret = valid_name(name, self._max_name_length), _secret(request_id)

        def add(tx: Transaction) -> Credentials:
            if stored.add(tx, name_key(name), stored.Player(name, secrets.token_hex(16), house=False)):
                return _issue(tx, _require(tx, name), secret)
            earlier = _credentials(_require(tx, name), secret)
            if stored.token_owner(tx, hash_token(earlier.token)) is None:
                raise Refusal(Reason.NAME_TAKEN, f"the name {name} is taken")
            return earlier

        credentials = await self._database.write(add)
        log.info("player registered", player=credentials.name)
        return credentials

    async def house_bot(self, name: str) -> Credentials:
        """Create a player that the server runs itself. Its token is valid only in this process."""
        name = valid_name(name, self._max_name_length)

        def add(tx: Transaction) -> Credentials:
            stored.add(tx, name_key(name), stored.Player(name, secrets.token_hex(16), house=True))
            player = _require(tx, name)
            if not player.house:
                raise Refusal(Reason.NAME_TAKEN, f"a registered player has the name {name}")
            return _credentials(player, _secret(""))

        credentials = await self._database.write(add)
        self._house_bots[hash_token(credentials.token)] = credentials.name
        return credentials

    async def create_token(self, name: str, request_id: str) -> Credentials:
        secret = _secret(request_id)
        credentials = await self._database.write(lambda tx: _issue(tx, _require(tx, name), secret))
        log.info("token created", player=credentials.name)
        return credentials

    async def revoke_tokens(self, name: str) -> None:
        name = (await self._database.read(_require, name)).name
        await self._database.write(stored.revoke_tokens, name)
        log.info("tokens revoked", player=name)

    async def resolve(self, names: list[str]) -> list[str]:
        """The names as they were registered. An empty one stays empty."""
        if self._registered.issuperset(names):
            return names
        found = await self._database.read(
            lambda tx: [name.strip() and _require(tx, name).name for name in names]
        )
        if len(self._registered) >= _CACHED:
            self._registered.clear()
        self._registered.update(found)
        return found

    def cached_owner(self, token_hash: str) -> str | None:
        """The owner of a token that was used here before."""
        return self._owners.get(token_hash) or self._house_bots.get(token_hash)

    async def owner(self, token_hash: str) -> str | None:
        player = await self._database.read(stored.token_owner, token_hash)
        if player is not None:
            if len(self._owners) >= _CACHED:
                self._owners.clear()
            self._owners[token_hash] = player
        return player

    async def forget_revoked(self, now: int) -> set[str]:
        """Stop accepting the tokens that any replica has revoked lately, and return their hashes."""
        since = (now if self._checked_at is None else self._checked_at) - _OVERLAP_MS
        revoked = await self._database.read(stored.revoked_since, since)
        self._checked_at = now
        for token_hash in revoked:
            self._owners.pop(token_hash, None)
        return revoked


def _require(tx: Transaction, name: str) -> stored.Player:
    player = stored.find(tx, name_key(name))
    if player is None:
        keys = islice(similar_keys(name_key(name), partial(stored.first_key_from, tx)), _MAX_SUGGESTIONS)
        similar = " or ".join(each.name for key in keys if (each := stored.find(tx, key)))
        suggestion = f" (did you mean {similar}?)" if similar else ""
        raise Refusal(Reason.PLAYER_NOT_FOUND, f"no player here is called {quote(name)}{suggestion}")
    return player


def _secret(request_id: str) -> str:
    if request_id and not 16 <= len(request_id) <= 128:
        why = "it can fetch the token again, so it must be hard to guess"
        raise Refusal(Reason.INVALID_REQUEST, f"request_id must have 16 to 128 characters here: {why}")
    return request_id or secrets.token_hex(32)


def _credentials(player: stored.Player, secret: str) -> Credentials:
    """The token is derived from the request id, so a retry gets it again although only its hash is stored."""
    digest = hmac.digest(player.salt.encode(), secret.encode(), "sha256")
    return Credentials(player.name, "scopa_" + base64.b32encode(digest).decode().rstrip("=").lower())


def _issue(tx: Transaction, player: stored.Player, secret: str) -> Credentials:
    credentials = _credentials(player, secret)
    stored.add_token(tx, hash_token(credentials.token), player.name)
    if stored.token_owner(tx, hash_token(credentials.token)) is None:
        raise Refusal(Reason.REQUEST_ID_REUSED, "the token of this request_id has been revoked")
    return credentials
