"""Rate limits, as a token bucket for each caller."""

import time

from scopa.server.errors import Reason, Refusal


class RateLimit:
    """Allows `count` in each `seconds`, and all of them at once after a quiet spell."""

    def __init__(self, count: int, seconds: float, what: str) -> None:
        self._cost, self._seconds = seconds / count, seconds
        self._message = f"too many {what}: the limit is {count}; wait a moment"
        self._full_at: dict[str, float] = {}  # when each bucket will have filled up again
        self._tidy_at = 1024

    def refusal(self, key: str) -> Refusal | None:
        """None unless the bucket is empty."""
        if self._full_at.get(key, 0) + self._cost / 2 > time.monotonic() + self._seconds:
            return Refusal(Reason.RATE_LIMITED, self._message)
        return None

    def charge(self, key: str) -> None:
        now = time.monotonic()
        self._full_at[key] = min(max(self._full_at.get(key, now), now) + self._cost, now + self._seconds)
        if len(self._full_at) > self._tidy_at:
            self._full_at = {each: full for each, full in self._full_at.items() if full > now}
            self._tidy_at = 2 * len(self._full_at) + 1024

    def take(self, key: str) -> None:
        if refusal := self.refusal(key):
            raise refusal
        self.charge(key)
