"""Reads `--clock` (the time to start with, and after a `+` the seconds added a move) and `--turn-limit`."""

import contextlib
from typing import TYPE_CHECKING

from scopa.cli.errors import CommandError

if TYPE_CHECKING:
    from scopa.client import TimeControl

_LONGEST = 86400  # seconds, for either part
_LIKELY_MINUTES = 30


def parse_clock(text: str, *, for_people: bool) -> "TimeControl | None":
    """A number without a unit is seconds, and `none` is no clock.

    A chess player reads `5+3` as five minutes, so a clock `for_people` must give its unit if it is that
    small. It must also be a second or more.
    """
    from scopa.client import TimeControl

    written = text.strip().lower()
    if written in ("none", "off"):
        return None
    start, plus, added = (part.strip() for part in written.partition("+"))
    with contextlib.suppress(ValueError):
        reserve = _seconds(start)
        increment = float(added.removesuffix("s")) if plus else 0.0
        if for_people and not start.endswith(("m", "s")) and 0 <= reserve <= _LIKELY_MINUTES:
            raise CommandError(f"--clock {text}: write {start}m for minutes, or {start}s for seconds", 2)
        if (1 if for_people else 0.001) <= reserve <= _LONGEST and 0 <= increment <= _LONGEST:
            return TimeControl(round(reserve, 3), round(increment, 3))
    if for_people:
        raise CommandError(f"--clock takes a second to a day, written 5m+3 or 90s, not {text!r}", 2)
    raise CommandError(
        f"--clock is seconds to start with and seconds a move, as 10+0.5, or none; not {text!r}", 2
    )


def with_turn_limit(clock: "TimeControl | None", text: str) -> "TimeControl | None":
    """`clock` with the limit that `--turn-limit` gives. A number without a unit is seconds."""
    from scopa.client import TimeControl

    written = text.strip().lower()
    if written in ("none", "off"):
        return clock
    with contextlib.suppress(ValueError):
        if 1 <= (limit := _seconds(written)) <= _LONGEST:
            return (clock or TimeControl())._replace(turn_limit=round(limit, 3))
    raise CommandError(f"--turn-limit takes a second to a day, written 30s or 2m, not {text!r}", 2)


def _seconds(text: str) -> float:
    return float(text[:-1]) * 60 if text.endswith("m") else float(text.removesuffix("s"))
