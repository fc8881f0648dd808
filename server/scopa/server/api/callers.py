"""Who is calling, and whether they may."""

import hmac
from typing import Any, NamedTuple

from grpc.aio import ServicerContext

from scopa.server.api.rates import RateLimit
from scopa.server.errors import Reason, Refusal
from scopa.server.players import Players, hash_token
from scopa.server.settings import Settings

Context = ServicerContext[Any, Any]


class Caller(NamedTuple):
    key: str  # what their limits are counted under
    player: str | None = None
    token_hash: str | None = None
    admin: bool = False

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


class Gate:
    def __init__(self, settings: Settings, players: Players) -> None:
        self._players, self._trust_proxy = players, settings.trust_proxy
        self._admin_hash = hash_token(settings.admin_token) if settings.admin_token else ""
        self.requests = RateLimit(settings.limits.max_requests_per_second, 1, "requests in a second")

    async def admit(self, context: Context, use_token: bool) -> Caller:
        """Identify the caller, and count the call against their rate."""
        metadata: dict[str, Any] = dict(context.invocation_metadata() or ())
        header = metadata.get("authorization") if use_token else None
        if header is None:
            caller = Caller(self._address(context, metadata))
        else:
            scheme, _, token = header.strip().partition(" ")
            if scheme.lower() != "bearer":
                raise Refusal(Reason.TOKEN_MISSING, 'send the token as "authorization: Bearer TOKEN"')
            token_hash = hash_token(token.strip())
            if player := self._players.known_owner(token_hash):
                caller = Caller(player, player, token_hash)
            elif hmac.compare_digest(token_hash, self._admin_hash):
                caller = Caller("(admin)", None, token_hash, admin=True)
            else:
                caller = await self._look_up(token_hash, self._address(context, metadata))
        self.requests.take(caller.key)
        return caller

    async def _look_up(self, token_hash: str, address: str) -> Caller:
        if refusal := self.requests.refusal(address):
            raise refusal
        player = await self._players.owner(token_hash)
        if player is None:
            self.requests.charge(address)
            raise Refusal(Reason.TOKEN_INVALID, "the token is unknown here or has been revoked")
        return Caller(player, player, token_hash)

    def _address(self, context: Context, metadata: dict[str, Any]) -> str:
        forwarded = metadata.get("x-real-ip") if self._trust_proxy else None
        return f"@{forwarded[:64] if forwarded else context.peer().rpartition(':')[0]}"
