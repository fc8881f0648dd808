"""A match's time control. It is outside the store, which a private ladder would be slow to import."""

from typing import NamedTuple


class TimeControl(NamedTuple):
    reserve_ms: int  # 0 for no clocks
    increment_ms: int
    turn_limit_ms: int = 0  # 0 for none
