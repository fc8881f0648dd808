"""What one caller can send within the default limits. The bystander benchmark and the fault storm use it.

A load is an async generator of a registered Caller and a size. It prepares, yields, sends, and yields again.
"""

from tests.benchmarks.loads import backend, floods, http, ladders, large_requests, lobby, old_matches, streams  # noqa: F401
from tests.benchmarks.loads.ladders import HOUSE_BOTS
from tests.benchmarks.loads.old_matches import VETERAN
from tests.benchmarks.loads.registry import LOADS

__all__ = ["HOUSE_BOTS", "LOADS", "VETERAN"]
