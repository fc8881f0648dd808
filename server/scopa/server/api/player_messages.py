"""Players as messages."""

from google.protobuf.timestamp_pb2 import Timestamp


def encode_time(unix_ms: int | None) -> Timestamp | None:
    return Timestamp(seconds=unix_ms // 1000, nanos=unix_ms % 1000 * 1_000_000) if unix_ms else None
