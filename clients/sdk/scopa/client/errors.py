"""The one exception that the client's calls raise."""

import grpc

from scopa.engine.text import printable
from scopa.v1 import errors_pb2

UNREACHABLE = "UNREACHABLE"  # the client's own reason: no Scopa server answered

_CODES = {code.value[0]: code for code in grpc.StatusCode}


class ScopaError(Exception):
    """The server refused a call, or cannot be reached. As a string it is a message to show a player.

    `reason` is a name from errors.proto such as "NOT_YOUR_TURN", "UNREACHABLE", or empty when the refusal
    came from gRPC or a proxy.
    """

    def __init__(self, code: grpc.StatusCode, reason: str, message: str) -> None:
        super().__init__(code, reason, message)
        self.code, self.reason, self.message = code, reason, message

    def __str__(self) -> str:
        return self.message


def from_status(error: grpc.aio.AioRpcError) -> ScopaError:
    reason = (error.trailing_metadata() or grpc.aio.Metadata()).get("scopa-reason")
    return _error(error.code(), str(reason or ""), error.details() or error.code().name)


def from_reply(error: errors_pb2.Error) -> ScopaError:
    return _error(_CODES.get(error.code, grpc.StatusCode.UNKNOWN), error.reason, error.message)


def _error(code: grpc.StatusCode, reason: str, message: str) -> ScopaError:
    return ScopaError(code, reason, printable(message))
