"""Metrics and logs for a move, from MakeMove or from Play."""

import time

from scopa.server import logs, metrics
from scopa.server.errors import Refusal
from scopa.server.logs import log
from scopa.server.matches.ids import is_id
from scopa.server.matches.proposals import Done


def observe_move(player: str, match_id: str, received: float, result: Done | BaseException) -> None:
    if isinstance(result, Done):
        metrics.MOVE_DURATION.observe(time.monotonic() - received)
        if logs.debugging:
            log.debug("move accepted", match=match_id, player=player, sequence=result.sequence)
    elif isinstance(result, Refusal):
        metrics.MOVES_REFUSED.labels(result.reason.name).inc()
        log.debug(
            "move refused", match=is_id(match_id) and match_id, player=player, reason=result.reason.name
        )
