"""The policy's limits on what one player can ask of another, or of the house bots."""

from collections.abc import Collection

from scopa.server.errors import Reason, Refusal
from scopa.server.policy import Allowed
from scopa.server.store import Transaction
from scopa.server.store import matches as stored


def require_room(
    tx: Transaction,
    creator: str,
    match_id: str,
    invitees: Collection[str],
    allowed: Allowed,
    house_bots: Collection[str],
) -> None:
    """Raise Refusal if inviting these players to a match would take its creator past a limit."""
    most, most_with_bots = allowed.max_invitations, allowed.max_house_bot_matches
    if not invitees or (most is None and most_with_bots is None):
        return
    others = stored.others_seated_with(tx, creator)
    with_bots = {each for each, player, _ in others if player in house_bots} - {match_id}
    for invitee in sorted(invitees):
        if invitee in house_bots:
            if most_with_bots is not None and len(with_bots) >= most_with_bots:
                message = f"you have {most_with_bots} unfinished matches with house bots, which is the limit"
                raise Refusal(Reason.TOO_MANY_MATCHES, f"{message}: finish or resign one")
        elif (
            most is not None and sum(player == invitee and not joined for _, player, joined in others) >= most
        ):
            message = f"{invitee} has {most} unanswered invitations from you, which is the limit"
            raise Refusal(Reason.TOO_MANY_INVITATIONS, f"{message}: wait for an answer, or leave one")
