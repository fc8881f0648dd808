"""Every Prometheus metric. Labels come from small fixed sets: never a match or a player."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate

from prometheus_client import REGISTRY, Counter, Gauge, Info, disable_created_metrics
from prometheus_client.core import HistogramMetricFamily
from prometheus_client.registry import Collector

disable_created_metrics()  # type: ignore[no-untyped-call]

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5)


class Durations(Collector):
    """A histogram that only the event loop writes to, so it needs no locks, which would slow a move."""

    def __init__(self, name: str, documentation: str) -> None:
        self._name, self._documentation = name, documentation
        self._counts, self._sum = [0] * (len(_SECONDS) + 1), 0.0
        REGISTRY.register(self)

    def observe(self, seconds: float) -> None:
        self._counts[bisect_left(_SECONDS, seconds)] += 1
        self._sum += seconds

    def collect(self) -> Iterator[HistogramMetricFamily]:
        bounds = [*(str(float(each)) for each in _SECONDS), "+Inf"]
        buckets = list(zip(bounds, accumulate(self._counts), strict=True))
        yield HistogramMetricFamily(self._name, self._documentation, buckets, self._sum)


BUILD = Info("scopa_build", "The version of the server")
RPCS = Counter("scopa_rpcs", "Finished calls and streams", ["method", "code"])
OPEN_STREAMS = Gauge("scopa_open_streams", "Streams open on this server", ["method"])
# The same two by transport. They have names of their own, because a new label would end the released series.
TRANSPORT_RPCS = Counter(
    "scopa_transport_rpcs", "Finished calls and streams", ["transport", "method", "code"]
)
TRANSPORT_STREAMS = Gauge(
    "scopa_transport_open_streams", "Streams open on this server", ["transport", "method"]
)
SLOW_READERS = Counter("scopa_slow_readers", "Streams ended because the client fell too far behind")
MOVES = Counter("scopa_moves", "Moves committed by this server")
MOVES_REFUSED = Counter("scopa_moves_refused", "Moves refused", ["reason"])
MOVE_DURATION = Durations("scopa_move_duration_seconds", "From receiving a move to having it committed")
COMMIT_DURATION = Durations("scopa_commit_duration_seconds", "Committing one group of log entries")
LIVE_MATCHES = Gauge("scopa_live_matches", "Unfinished matches in this server's memory")
MATCHES_ENDED = Counter("scopa_matches_ended", "Matches ended by this server", ["termination"])
ACTIVE_LADDERS = Gauge("scopa_active_ladders", "Ladders that can start matches, on all servers", ["kind"])
LADDER_MATCHES_ENDED = Counter(
    "scopa_ladder_matches_ended", "Ladders' matches ended by this server", ["kind", "termination"]
)
LADDER_ENTRANTS = Gauge("scopa_ladder_entrants", "Entrants of each standing ladder", ["ladder", "state"])
STORE_UP = Gauge("scopa_store_up", "1 while the database takes writes, else 0")
STORE_ERRORS = Counter("scopa_store_errors", "Failed database transactions")
BROKER_DOWN = Gauge("scopa_broker_down", "1 while this server has a broker and cannot reach it, else 0")
BROKER_SUBSCRIPTIONS = Gauge("scopa_broker_subscriptions", "Matches and players that this server hears of")
BROKER_SENT = Counter("scopa_broker_sent", "Messages sent to the broker")
BROKER_RECEIVED = Counter("scopa_broker_received", "Messages received from the broker")
BROKER_UNTRUSTED = Counter("scopa_broker_untrusted", "Received messages that were old, or not a replica's")
UNREADABLE = Counter("scopa_unreadable", "Stored matches and ladders that this server could not read")
