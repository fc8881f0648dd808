"""Checks an identity provider's JWTs with PyJWT. This module picks the key, and explains each refusal."""

import time
from collections.abc import Callable
from typing import Any

import jwt

from scopa.engine.errors import quote
from scopa.server.errors import Reason, Refusal
from scopa.server.players.grants import expired
from scopa.server.players.registry import Identity
from scopa.server.players.signing_keys import SigningKeys
from scopa.server.text import MAX_EXTERNAL_ID, is_external_id, tidy_display_name

_CLOCK_SKEW = 30  # seconds by which the provider's clock may be ahead; `exp` gets no such allowance
_LATEST = 2**40  # seconds; a later `exp` is as good as none, and might not fit a timer


class _NoKey(Refusal):
    """None of the known keys has signed the token, but the provider may have a new one."""

    def __init__(self, message: str) -> None:
        super().__init__(Reason.TOKEN_INVALID, message)


class IdentityProvider:
    def __init__(self, keys: str, issuer: str, audience: str, on_new_keys: Callable[[], None]) -> None:
        self.keys = SigningKeys(keys, on_new_keys)
        self._issuer, self._audience = issuer, audience

    async def check(self, token: str) -> Identity:
        """Raises Refusal. It waits for the provider only if none of the known keys has signed the token."""
        try:
            return _identity(self._claims(token))
        except _NoKey:
            await self.keys.look_for_new_keys()
        try:
            return _identity(self._claims(token))
        except _NoKey:
            if self.keys.failure is None:
                raise
        message = "the token's key is unknown, and the identity provider's keys cannot be read just now"
        raise Refusal(Reason.KEYS_UNAVAILABLE, message)

    def _claims(self, token: str) -> dict[str, Any]:
        try:
            for key in self._keys_for(jwt.get_unverified_header(token)):
                try:
                    return jwt.decode(
                        token,
                        key,
                        algorithms=[key.algorithm_name],
                        issuer=self._issuer,
                        audience=self._audience,
                        leeway=_CLOCK_SKEW,
                        options={"require": ["exp", "sub"]},
                    )
                except jwt.InvalidSignatureError:
                    continue
        except jwt.ExpiredSignatureError:
            raise expired() from None
        except jwt.ImmatureSignatureError:
            raise _invalid("the token is not valid yet: its nbf or iat is in the future") from None
        except jwt.InvalidAudienceError:
            raise _invalid(f"the token's audience (aud) is not {quote(self._audience)}") from None
        except jwt.InvalidIssuerError:
            raise _invalid(f"the token's issuer (iss) is not {self._issuer!r}") from None
        except jwt.MissingRequiredClaimError as error:
            raise _invalid(f"the token lacks the claim {error.claim}") from None
        except jwt.exceptions.InvalidSubjectError:
            raise _invalid("the token's subject (sub) is not a string") from None
        except (jwt.PyJWTError, ValueError, TypeError, OverflowError, RecursionError):
            raise _invalid("the token is not a well-formed JWT") from None
        raise _NoKey("the token's signature is wrong: it was signed with another key, or changed since")

    def _keys_for(self, header: dict[str, Any]) -> list[jwt.PyJWK]:
        """The algorithm is the key's own. The token only chooses among those that the key allows."""
        algorithm, key_id = header.get("alg"), header.get("kid")
        if str(algorithm).lower() == "none":
            raise _invalid("the token is unsigned: its algorithm is none")
        named = [key for key in self.keys.keys if key_id is None or key.key_id in (key_id, None)]
        if not named:
            raise _NoKey(f"the token is signed with a key that the identity provider lacks: {quote(key_id)}")
        if keys := [key for key in named if key.algorithm_name == algorithm]:
            return keys
        raise _NoKey(f"the token's algorithm is {quote(algorithm)}, which its key does not use")


def _identity(claims: dict[str, Any]) -> Identity:
    subject, name = claims["sub"], claims.get("name")
    expires, issued = float(min(int(claims["exp"]), _LATEST)), max(0, int(claims.get("iat", 0)))
    if expires <= time.time():
        raise expired()
    if not is_external_id(subject):
        raise _invalid(f"the token's subject (sub) must be text of 1 to {MAX_EXTERNAL_ID} characters")
    return Identity(subject, tidy_display_name(name) if isinstance(name, str) else "", 1000 * issued, expires)


def _invalid(message: str) -> Refusal:
    return Refusal(Reason.TOKEN_INVALID, message)
