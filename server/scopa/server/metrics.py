"""Every Prometheus metric. Labels come from small fixed sets: never a match or a player."""

from prometheus_client import Counter, Gauge, Histogram, Info, disable_created_metrics

disable_created_metrics()  # type: ignore[no-untyped-call]

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5)

BUILD = Info("scopa_build", "The version of the server")
RPCS = Counter("scopa_rpcs", "Finished calls and streams", ["method", "code"])
OPEN_STREAMS = Gauge("scopa_open_streams", "Streams open on this server", ["method"])
SLOW_READERS = Counter("scopa_slow_readers", "Streams ended because the client fell too far behind")
MOVES = Counter("scopa_moves", "Moves committed by this server")
MOVES_REFUSED = Counter("scopa_moves_refused", "Moves refused", ["reason"])
MOVE_DURATION = Histogram(
    "scopa_move_duration_seconds", "From receiving a move to having it committed", buckets=_SECONDS
)
COMMIT_DURATION = Histogram(
    "scopa_commit_duration_seconds", "Committing one group of commands", buckets=_SECONDS
)
LIVE_MATCHES = Gauge("scopa_live_matches", "Unfinished matches in this server's memory")
MATCHES_ENDED = Counter("scopa_matches_ended", "Matches ended by this server", ["termination"])
STORE_UP = Gauge("scopa_store_up", "1 while the database takes writes, else 0")
STORE_ERRORS = Counter("scopa_store_errors", "Failed database transactions")
