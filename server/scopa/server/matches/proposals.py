"""What the committer is asked to do, and how it answers."""

from collections.abc import Callable
from contextvars import Context
from dataclasses import dataclass

from scopa.server.matches.decisions import Decision
from scopa.server.matches.loaded import LoadedMatch
from scopa.server.store import Transaction

SERVER = "(server)"  # the caller of the proposals that the server makes by itself, such as time-outs
MOVE_WEIGHT, OTHER_WEIGHT = 1, 10  # starting or ending a match costs about as much as ten moves


@dataclass(slots=True)
class Done:
    loaded: LoadedMatch
    sequence: int  # of the first event that the request caused


@dataclass(slots=True)
class Proposal:
    caller: str  # whose share of the server it uses
    received: float  # time.monotonic() when the request reached this server
    match_id: str
    decide: Decision
    answer: Callable[[Done | Exception], None]
    weight: int = OTHER_WEIGHT  # how much of a round it takes up
    in_same_transaction: Callable[[Transaction], object] | None = None  # runs if its entry is appended
    loaded: LoadedMatch | None = None  # set when the match had to be loaded for it
    context: Context | None = None  # that of the call that made it, while tracing is on
