"""Finds out who is calling."""

import hmac
from collections.abc import Callable, Mapping
from typing import NamedTuple

from scopa.server.api.rates import RateLimit
from scopa.server.errors import Reason, Refusal
from scopa.server.pacing import Cost, Pacer
from scopa.server.players.registry import Players, hash_token
from scopa.server.settings import Settings


class Origin(NamedTuple):
    """What a transport knows about where a call comes from."""

    headers: Mapping[str, str]  # with lower-case names
    address: Callable[[], str]  # the client's network address without its port; asked for only when needed


class Caller(NamedTuple):
    key: str  # limits are counted for each key: a player, the administrator or a network address
    player: str | None = None
    token_hash: str | None = None
    admin: bool = False
    results_only: bool = False  # the caller has the token that can only read the results feed

    def require_player(self) -> str:
        if self.player is None:
            raise Refusal(
                Reason.TOKEN_MISSING, 'this needs a player\'s token, as "authorization: Bearer TOKEN"'
            )
        return self.player

    def require_admin(self) -> None:
        if self.token_hash is None:
            raise Refusal(
                Reason.TOKEN_MISSING, 'this needs the admin token, as "authorization: Bearer TOKEN"'
            )
        if not self.admin:
            raise Refusal(Reason.ADMIN_ONLY, "only the administrator may do this")


class Authenticator:
    def __init__(self, settings: Settings, players: Players, requests: RateLimit, pacer: Pacer) -> None:
        self._pacer = pacer
        self._players, self._requests, self._trust_proxy = players, requests, settings.trust_proxy
        self._admin_hash = hash_token(settings.admin_token) if settings.admin_token else ""
        self._results_hash = hash_token(settings.results_token) if settings.results_token else ""

    async def identify(self, origin: Origin) -> Caller:
        header = origin.headers.get("authorization")
        if header is None:
            return self.anonymous(origin)
        scheme, _, token = header.strip().partition(" ")
        if scheme.lower() != "bearer":
            raise Refusal(Reason.TOKEN_MISSING, 'send the token as "authorization: Bearer TOKEN"')
        token_hash = hash_token(token.strip())
        if player := self._players.cached_owner(token_hash):
            return Caller(player, player, token_hash)
        if hmac.compare_digest(token_hash, self._admin_hash):
            return Caller("(admin)", None, token_hash, admin=True)
        if hmac.compare_digest(token_hash, self._results_hash):
            return Caller("(results)", None, token_hash, results_only=True)
        return await self._look_up(token_hash, self.anonymous(origin).key)

    def anonymous(self, origin: Origin) -> Caller:
        forwarded = origin.headers.get("x-real-ip") if self._trust_proxy else None
        return Caller(f"@{forwarded[:64] if forwarded else origin.address()}")

    async def _look_up(self, token_hash: str, address_key: str) -> Caller:
        """A wrong token costs a query, so it counts against the rate of the address that sent it."""
        if refusal := self._requests.refusal(address_key):
            raise refusal
        async with self._pacer.at_most(16, (address_key, "token")):
            await self._pacer.wait(address_key, Cost.CALL)
            player = await self._players.owner(token_hash)
        if player is None:
            self._requests.charge(address_key)
            raise Refusal(Reason.TOKEN_INVALID, "the token is unknown here or has been revoked")
        return Caller(player, player, token_hash)
