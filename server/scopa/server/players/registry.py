"""Creates players and their tokens, and finds the player of a token."""

import asyncio
import base64
import hashlib
import hmac
import secrets
import time
from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple

from scopa.engine.errors import quote
from scopa.server.errors import Reason, Refusal
from scopa.server.logs import log
from scopa.server.players import look_alikes, lookup
from scopa.server.players.grants import Grant, GrantCache, Revocations, SignOut, expired
from scopa.server.players.made_up_names import made_up_names
from scopa.server.store import Database, Transaction
from scopa.server.store import players as stored
from scopa.server.store.agenda import Agenda
from scopa.server.store.players import Player
from scopa.server.text import name_key, valid_display_name, valid_external_id, valid_name

_CACHED_NAMES = 100_000


class Credentials(NamedTuple):
    name: str
    token: str


class IssuedToken(NamedTuple):
    name: str
    token: str
    expires_ms: int | None


class Identity(NamedTuple):
    """What a valid JWT says."""

    external_id: str
    display_name: str
    issued_ms: int  # 0 if it does not say
    expires: float


def hash_token(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


class Players:
    def __init__(self, database: Database, max_name_length: int, look_alike_names: bool = True) -> None:
        self._look_alike_names = look_alike_names
        self._database = database
        self._max_name_length = max_name_length
        self.grants = GrantCache(database)
        self.deleted_lately = False  # whether any replica has been deleting a player in the last seconds
        self.on_renamed: list[Callable[[str], Awaitable[None]]] = []  # take the player's unique name
        self._house_bots: dict[str, Grant] = {}  # by token hash
        self._registered: set[str] = set()  # a cache of names, emptied when a player is deleted

    async def index_names(self) -> None:
        """Prepare the search for look-alikes, if the policy needs it. Only the first start has much to do."""
        while not self._look_alike_names and await self._database.write(look_alikes.add_skeletons):
            pass

    async def register(
        self,
        name: str | None,
        request_id: str,
        external_id: str = "",
        display_name: str = "",
        lifetime_s: int = 0,
    ) -> IssuedToken:
        """If `name` is None, one is made up."""
        secret, display_name = _secret(request_id), valid_display_name(display_name)
        external_id = external_id and valid_external_id(external_id)
        if name is not None:
            names = [valid_name(name, self._max_name_length)]
        else:
            names = list(made_up_names(display_name, secret, self._max_name_length))

        def add(tx: Transaction) -> IssuedToken:
            for each in names:
                if player := self._add(tx, each, external_id, display_name):
                    return _issue(tx, player, secret, lifetime_s)
                identified = stored.with_external_id(tx, external_id) if external_id else None
                holder = identified or stored.find(tx, name_key(each))
                if holder and (earlier := _issued_earlier(tx, holder, secret)):
                    return earlier
                if identified:
                    message = f"{identified.name} has the external id {quote(external_id)} already"
                    raise Refusal(Reason.EXTERNAL_ID_TAKEN, message)
            if not stored.find(tx, name_key(names[0])) and (taken := self._look_alike(tx, names[0])):
                raise Refusal(Reason.NAME_TAKEN, f"the name {names[0]} looks like {taken}, which is taken")
            raise Refusal(Reason.NAME_TAKEN, f"the name {names[0]} is taken")

        issued = await self._database.write(add)
        log.info("player registered", player=issued.name)
        return issued

    async def house_bot(self, name: str) -> Credentials:
        """Create a player that the server runs itself. Its token is valid only in this process."""
        name = valid_name(name, self._max_name_length)

        def add(tx: Transaction) -> Player:
            stored.add(tx, Player(name_key(name), name, secrets.token_hex(16), house=True))
            player = lookup.by_name(tx, name)
            if not player.house:
                raise Refusal(Reason.NAME_TAKEN, f"a registered player has the name {name}")
            return player

        player = await self._database.write(add)
        token = _token(player, _secret(""))
        self._house_bots[hash_token(token)] = Grant(player.name, session="")
        return Credentials(player.name, token)

    async def create_token(self, name_or_id: str, request_id: str, lifetime_s: int = 0) -> IssuedToken:
        secret = _secret(request_id)
        issued = await self._database.write(lambda tx: _issue(tx, locked(tx, name_or_id), secret, lifetime_s))
        log.info("token created", player=issued.name)
        return issued

    async def revoke_tokens(self, name_or_id: str) -> Player:
        def revoke(tx: Transaction) -> Player:
            player = locked(tx, name_or_id)
            stored.revoke_tokens(tx, player.name)
            stored.update(tx, player, revoked_ms=stored.now_ms(tx))
            stored.sign_out(tx, player, SignOut.REVOKED.value)
            return player

        player = await self._database.write(revoke)
        log.info("tokens revoked", player=player.name)
        return player

    async def set_display_name(self, name_or_id: str, display_name: str) -> str:
        """Returns it as it is stored."""
        shown = valid_display_name(display_name)

        def change(tx: Transaction) -> str:
            player = locked(tx, name_or_id)
            stored.update(tx, player, display_name=shown or None, display_name_ms=stored.now_ms(tx))
            return player.name

        await self._report_rename(await self._database.write(change))
        return shown

    async def _report_rename(self, name: str) -> None:
        for callback in self.on_renamed:
            await callback(name)

    async def resolve(self, names: list[str]) -> list[str]:
        """The names as they were registered. An empty one stays empty."""
        if self._registered.issuperset(names):
            return names
        found = await self._database.read(
            lambda tx: [name.strip() and lookup.by_name(tx, name).name for name in names]
        )
        if len(self._registered) >= _CACHED_NAMES:
            self._registered.clear()
        self._registered.update(found)
        return found

    async def names_of(self, texts: Sequence[str], create: bool = False) -> list[str]:
        """For the administrator: the names of the players with these names or external ids.

        An unknown `id:TEXT` becomes a new player, and with `create` so does an unknown text without a prefix,
        unless it is a deleted player's placeholder.
        """
        never_ids = lookup.NAME_PREFIX, lookup.PLACEHOLDER_PREFIX

        def name_of(tx: Transaction, text: str) -> str:
            is_id = text.startswith(lookup.ID_PREFIX) or (create and not text.strip().startswith(never_ids))
            player = lookup.find(tx, text)
            if player is None and is_id:
                player = self._add_identified(tx, valid_external_id(text.removeprefix(lookup.ID_PREFIX)), "")
            return lookup.require_active(player or lookup.by_name_or_id(tx, text)).name

        return await self._database.write(lambda tx: [name_of(tx, text) for text in texts])

    def cached_grant(self, token_hash: str) -> Grant | None:
        """The grant of a token that was used here before. Raises Refusal if it has expired since."""
        return self.grants.get(token_hash) or self._house_bots.get(token_hash)

    async def check_token(self, token_hash: str) -> Grant:
        """Look up one of the service's own tokens. Raises Refusal."""
        return await self._database.read(_check_token, token_hash)

    async def sign_in(self, identity: Identity) -> Grant:
        """Find or create the player of a valid JWT, and update their display name. Raises Refusal."""
        player = await self._database.read(_check_identity, identity)
        if player is None:
            player = await self._database.write(self._store_identity, identity)
        elif _is_renamed(player, identity):
            player = await self._database.write(self._store_identity, identity)
            await self._report_rename(player.name)
        return Grant(player.name, player.session, identity.expires)

    async def forget_revoked(self, now: int, agenda: Agenda | None) -> Revocations:
        """Stop accepting the tokens that any replica has revoked lately, and return which they are."""
        revocations = await self.grants.forget_revoked(now, agenda)
        self.deleted_lately = SignOut.DELETED in revocations.sessions.values()
        if self.deleted_lately:
            self._registered.clear()
        return revocations

    async def prune(self) -> None:
        while await self._database.write(stored.forget_old):
            pass

    def _store_identity(self, tx: Transaction, identity: Identity) -> Player:
        external_id, display_name, issued_ms, _ = identity
        player = _check_identity(tx, identity) or self._add_identified(tx, external_id, display_name)
        _check_identity(tx, identity)  # a deletion may have finished since the first check
        if display_name:
            stored.update(tx, player, display_name=display_name, display_name_ms=issued_ms)
        return player

    def _add_identified(self, tx: Transaction, external_id: str, display_name: str) -> Player:
        """If another transaction adds this external id first, the result is its player."""
        for name in made_up_names(display_name, secrets.token_hex(16), self._max_name_length):
            if player := self._add(tx, name, external_id, display_name):
                log.info("player registered", player=name)
                return player
            if player := stored.with_external_id(tx, external_id):
                return player
        raise Refusal(Reason.NAME_TAKEN, "no free name was found: --max-name-length is too small")

    def _look_alike(self, tx: Transaction, name: str) -> str | None:
        return None if self._look_alike_names else look_alikes.find(tx, name)

    def _add(self, tx: Transaction, name: str, external_id: str, display_name: str) -> Player | None:
        """None if the name or the external id is taken."""
        if stored.with_external_id(tx, name):  # or the administrator's calls for that id would be ambiguous
            return None
        if self._look_alike(tx, name):
            return None
        now = stored.now_ms(tx)
        player = Player(
            name_key(name),
            name,
            salt=secrets.token_hex(16),
            external_id=external_id or None,
            display_name=display_name or None,
            created_ms=now,
        )
        if not stored.add(tx, player):
            return None
        return player


def locked(tx: Transaction, name_or_id: str) -> Player:
    """A player who is not being deleted, and whom no other transaction can change until this one ends."""
    return lookup.require_not_deleted(stored.lock(tx, lookup.by_name_or_id(tx, name_or_id)))


async def wait_out_second(player: Player) -> None:
    """Call this before answering a revocation, so that a JWT which is issued after the answer is accepted.

    A JWT gives its time of issue in whole seconds, so all those from the second of a revocation are refused.
    """
    if player.external_id:
        await asyncio.sleep(1.01 - time.time() % 1)


def _check_token(tx: Transaction, token_hash: str) -> Grant:
    token = stored.find_token(tx, token_hash)
    player = token and stored.find(tx, name_key(token.player))
    # Read again: a revocation that commits before the player is read has given them a new session.
    token = token and stored.find_token(tx, token_hash)
    if not token or token.revoked or not player:
        raise Refusal(Reason.TOKEN_INVALID, "the token is unknown here or has been revoked")
    expires = token.expires_ms and token.expires_ms / 1000
    if expires and expires <= time.time():
        raise expired()
    if player.suspended_ms:
        raise SignOut.SUSPENDED.refusal()
    return Grant(player.name, player.session, expires)


def _check_identity(tx: Transaction, identity: Identity) -> Player | None:
    """None for a user who has no player yet."""
    player = stored.with_external_id(tx, identity.external_id)
    deleted_ms = stored.deleted_ms(tx, identity.external_id)
    if (player and player.placeholder) or (deleted_ms and identity.issued_ms <= deleted_ms):
        raise SignOut.DELETED.refusal()
    if player and player.revoked_ms and identity.issued_ms <= player.revoked_ms:
        raise SignOut.REVOKED.refusal()
    if player and player.suspended_ms:
        raise SignOut.SUSPENDED.refusal()
    return player


def _is_renamed(player: Player, identity: Identity) -> bool:
    is_newer = identity.issued_ms >= (player.display_name_ms or 0)
    return is_newer and identity.display_name not in ("", player.display_name)


def _secret(request_id: str) -> str:
    if request_id and not 16 <= len(request_id) <= 128:
        why = "it can fetch the token again, so it must be hard to guess"
        raise Refusal(Reason.INVALID_REQUEST, f"request_id must have 16 to 128 characters here: {why}")
    return request_id or secrets.token_hex(32)


def _token(player: Player, secret: str) -> str:
    """The token is derived from the request id, so a retry gets it again although only its hash is stored."""
    digest = hmac.digest(player.salt.encode(), secret.encode(), "sha256")
    return "scopa_" + base64.b32encode(digest).decode().rstrip("=").lower()


def _issue(tx: Transaction, player: Player, secret: str, lifetime_s: int) -> IssuedToken:
    expires_ms = stored.now_ms(tx) + 1000 * lifetime_s if lifetime_s else None
    stored.add_token(tx, hash_token(_token(player, secret)), player.name, expires_ms)
    issued = _issued_earlier(tx, player, secret)
    if issued is None:
        raise Refusal(Reason.REQUEST_ID_REUSED, "the token of this request_id has been revoked")
    return issued


def _issued_earlier(tx: Transaction, player: Player, secret: str) -> IssuedToken | None:
    token = _token(player, secret)
    found = stored.find_token(tx, hash_token(token))
    return IssuedToken(player.name, token, found.expires_ms) if found and not found.revoked else None
