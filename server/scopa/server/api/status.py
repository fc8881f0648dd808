"""Refusals as gRPC statuses."""

import grpc
from google.rpc import error_details_pb2, status_pb2

from scopa.server.errors import Reason, Refusal
from scopa.v1 import errors_pb2

_REASONS_BY_CODE = {
    grpc.StatusCode.INVALID_ARGUMENT: (
        Reason.INVALID_REQUEST,
        Reason.INVALID_NAME,
        Reason.INVALID_RULES,
        Reason.REQUEST_ID_REUSED,
        Reason.CARD_NOT_IN_HAND,
        Reason.CARD_NOT_ON_TABLE,
        Reason.CAPTURE_REQUIRED,
        Reason.SINGLE_CARD_FIRST,
        Reason.INVALID_CAPTURE,
    ),
    grpc.StatusCode.OUT_OF_RANGE: (Reason.CURSOR_AHEAD,),
    grpc.StatusCode.UNAUTHENTICATED: (Reason.TOKEN_MISSING, Reason.TOKEN_INVALID),
    grpc.StatusCode.PERMISSION_DENIED: (
        Reason.ADMIN_ONLY,
        Reason.REGISTRATION_CLOSED,
        Reason.NOT_SEATED,
        Reason.NOT_ENTERED,
        Reason.NOT_LADDER_CREATOR,
    ),
    grpc.StatusCode.ALREADY_EXISTS: (Reason.NAME_TAKEN,),
    grpc.StatusCode.NOT_FOUND: (Reason.PLAYER_NOT_FOUND, Reason.MATCH_NOT_FOUND, Reason.LADDER_NOT_FOUND),
    grpc.StatusCode.FAILED_PRECONDITION: (
        Reason.MATCH_FULL,
        Reason.MATCH_NOT_STARTED,
        Reason.MATCH_STARTED,
        Reason.MATCH_OVER,
        Reason.RECORD_NOT_READY,
        Reason.NOT_YOUR_TURN,
        Reason.TURN_ALREADY_PLAYED,
        Reason.TURN_NOT_REACHED,
        Reason.LADDER_OVER,
    ),
    grpc.StatusCode.RESOURCE_EXHAUSTED: (
        Reason.RATE_LIMITED,
        Reason.TOO_MANY_MATCHES,
        Reason.TOO_MANY_STREAMS,
        Reason.LADDER_FULL,
        Reason.TOO_MANY_LADDERS,
    ),
    grpc.StatusCode.UNAVAILABLE: (Reason.DRAINING, Reason.STORE_UNAVAILABLE, Reason.SLOW_READER),
}
CODES = {reason: code for code, reasons in _REASONS_BY_CODE.items() for reason in reasons}


def encode_error(refusal: Refusal) -> errors_pb2.Error:
    code = CODES[refusal.reason].value[0]
    return errors_pb2.Error(code=code, reason=refusal.reason.name, message=str(refusal))


def trailing_metadata(refusal: Refusal) -> tuple[tuple[str, str | bytes], ...]:
    error = encode_error(refusal)
    status = status_pb2.Status(code=error.code, message=error.message)
    status.details.add().Pack(error_details_pb2.ErrorInfo(reason=error.reason, domain="scopa.v1"))
    return ("grpc-status-details-bin", status.SerializeToString()), ("scopa-reason", error.reason)
