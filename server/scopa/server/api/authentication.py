"""Finds out who is calling."""

import hmac
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from scopa.server.api.call_queue import CallQueue
from scopa.server.api.channel import Encoding
from scopa.server.api.rates import RateLimit
from scopa.server.errors import Reason, Refusal
from scopa.server.pacing import Cost
from scopa.server.players.grants import Grant
from scopa.server.players.registry import Players, hash_token
from scopa.server.settings import Settings
from scopa.server.store import StoreError

if TYPE_CHECKING:
    from scopa.server.players.identity_provider import IdentityProvider


class Origin(NamedTuple):
    """What a transport knows about where a call comes from."""

    headers: Mapping[str, str]  # with lower-case names
    address: Callable[[], str]  # the client's network address without its port; asked for only when needed
    transport: str = "grpc"  # or connect, grpc-web or websocket
    encoding: Encoding | None = None  # None for binary messages


class Caller(NamedTuple):
    key: str  # limits are counted for each key: a player, the administrator or a network address
    player: str | None = None
    token_hash: str | None = None
    admin: bool = False
    results_only: bool = False  # the caller has the token that can only read the results feed
    grant: Grant | None = None  # of a player's token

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
    def __init__(self, settings: Settings, players: Players, requests: RateLimit, queue: CallQueue) -> None:
        self._queue = queue
        self._players, self._requests, self._trust_proxy = players, requests, settings.trust_proxy
        self._admin_hash = hash_token(settings.admin_token) if settings.admin_token else ""
        self._results_hash = hash_token(settings.results_token) if settings.results_token else ""
        self._provider = _provider_of(settings, players)

    async def refresh_keys(self) -> None:
        if self._provider:
            await self._provider.keys.refresh()

    async def identify(self, origin: Origin) -> Caller:
        header = origin.headers.get("authorization")
        if header is None:
            return self.anonymous(origin)
        scheme, _, token = header.strip().partition(" ")
        if scheme.lower() != "bearer":
            raise Refusal(Reason.TOKEN_MISSING, 'send the token as "authorization: Bearer TOKEN"')
        token_hash = hash_token(token.strip())
        if grant := self._players.cached_grant(token_hash):
            return Caller(grant.player, grant.player, token_hash, grant=grant)
        if hmac.compare_digest(token_hash, self._admin_hash):
            return Caller("(admin)", None, token_hash, admin=True)
        if hmac.compare_digest(token_hash, self._results_hash):
            return Caller("(results)", None, token_hash, results_only=True)
        return await self._look_up(token.strip(), token_hash, self.anonymous(origin).key)

    def anonymous(self, origin: Origin) -> Caller:
        forwarded = origin.headers.get("x-real-ip") if self._trust_proxy else None
        return Caller(f"@{forwarded[:64] if forwarded else origin.address()}")

    async def _look_up(self, token: str, token_hash: str, address_key: str) -> Caller:
        """A wrong token costs a query, so it counts against the rate of the address that sent it."""
        if refusal := self._requests.refusal(address_key):
            raise refusal
        try:
            identity = None
            if self._provider and "." in token:  # the service's own tokens have no dot
                # Any number may run at once, because a check can wait a long time for the provider's keys.
                await self._queue.wait(address_key, Cost.CALL)
                identity = await self._provider.check(token)
            async with self._queue.turn(address_key, "token", 16, Cost.CALL):
                grant = await (
                    self._players.sign_in(identity) if identity else self._players.check_token(token_hash)
                )
        except Refusal as refusal:
            if not isinstance(refusal, StoreError):
                self._requests.charge(address_key)
            raise
        self._players.grants.add(token_hash, grant)
        return Caller(grant.player, grant.player, token_hash, grant=grant)


def _provider_of(settings: Settings, players: Players) -> "IdentityProvider | None":
    if not (settings.jwt_keys and settings.jwt_issuer and settings.jwt_audience):
        return None
    from scopa.server.players.identity_provider import IdentityProvider  # slow to import

    return IdentityProvider(
        settings.jwt_keys, settings.jwt_issuer, settings.jwt_audience, on_new_keys=players.grants.clear
    )
