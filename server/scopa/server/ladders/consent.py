"""Holds a ladder back until its entrants have agreed to it, where the policy asks for that."""

from collections.abc import Container

from scopa.server.ladders import faults
from scopa.server.ladders.state import Ladder, Status


def await_consent(ladder: Ladder, house_bots: Container[str], now: float) -> bool:
    """Returns whether an entrant has yet to join. Stops the ladder if one declines or takes too long.

    Nobody is invited to a match or given a result before then.
    """
    missing = {
        player: entrant
        for player, entrant in ladder.entrants.items()
        if not (entrant.joined or player == ladder.creator or player in house_bots)
    }
    if not missing or ladder.matches_created:  # it may have started under another policy
        return False
    overdue = ladder.status(now) is Status.RUNNING and now - ladder.running_since > ladder.terms.patience
    if not ladder.end and (overdue or any(entrant.withdrawal for entrant in missing.values())):
        ladder.end = Status.STOPPED
        for player in missing:
            faults.withdraw(ladder, player, "did not join the ladder")
    return True
