"""Rate limits, as a token bucket for each caller."""

import time
from collections.abc import Container

from scopa.server.errors import Reason, Refusal
from scopa.server.settings import Settings


class RateLimit:
    """Allows `count` in each `seconds`, in a burst if the caller has been idle."""

    def __init__(self, count: int, seconds: float, what: str, exempt: Container[str] = ()) -> None:
        self._exempt = exempt
        self._cost, self._seconds = seconds / count, seconds
        self._message = f"too many {what}: the limit is {count}; wait a moment"
        self._full_at: dict[str, float] = {}  # when each bucket will have filled up again
        self._prune_at_size = 1024

    def refusal(self, key: str) -> Refusal | None:
        """None unless the bucket is empty."""
        if (
            self._full_at.get(key, 0) + self._cost / 2 > time.monotonic() + self._seconds
            and key not in self._exempt
        ):
            return Refusal(Reason.RATE_LIMITED, self._message)
        return None

    def charge(self, key: str) -> None:
        now = time.monotonic()
        self._full_at[key] = min(max(self._full_at.get(key, now), now) + self._cost, now + self._seconds)
        if len(self._full_at) > self._prune_at_size:
            self._full_at = {each: full for each, full in self._full_at.items() if full > now}
            self._prune_at_size = 2 * len(self._full_at) + 1024

    def take(self, key: str) -> None:
        if refusal := self.refusal(key):
            raise refusal
        self.charge(key)


class RateLimits:
    def __init__(self, settings: Settings) -> None:
        limits = settings.limits
        # These callers act for many people. If they were limited, one person could use up their whole rate.
        exempt = {*settings.house_bots, "(admin)", "(results)"} if settings.allowed.limits else ()
        self.requests = RateLimit(limits.max_requests_per_second, 1, "requests in a second", exempt)
        self.registrations = RateLimit(limits.max_registrations_per_minute, 60, "registrations in a minute")
