"""Runs the work on one player as many short transactions."""

from collections.abc import Callable
from typing import Concatenate, ParamSpec, TypeVar

from scopa.server.errors import Reason, Refusal
from scopa.server.moderation import ladders
from scopa.server.pacing import Cost, Pacer
from scopa.server.store import Database, Transaction, erasure
from scopa.server.store import players as stored
from scopa.server.store.players import Player

_P = ParamSpec("_P")
_T = TypeVar("_T")

CALLER = "(moderation)"  # whose share of the server this work uses
_COST = 10 * Cost.CALL  # of a step
_LADDERS_AT_ONCE = 20


class PlayerGone(Refusal):
    """Another replica has finished deleting the player, and the name may be somebody else's by now."""

    def __init__(self) -> None:
        super().__init__(Reason.PLAYER_NOT_FOUND, "the player has been deleted")


class Steps:
    def __init__(self, database: Database, pacer: Pacer, player: Player) -> None:
        self._database, self._pacer, self.player = database, pacer, player

    def require_player(self, tx: Transaction) -> None:
        """Raise PlayerGone, or else keep the name from being freed until the transaction ends."""
        if [each.salt for each in stored.find_all(tx, [self.player.name_key], keep=True)] != [
            self.player.salt
        ]:
            raise PlayerGone

    async def write(
        self, work: Callable[Concatenate[Transaction, _P], _T], *args: _P.args, **kwargs: _P.kwargs
    ) -> _T:
        def step(tx: Transaction) -> _T:
            self.require_player(tx)
            return work(tx, *args, **kwargs)

        await self._pacer.wait(CALLER, _COST)
        return await self._database.write(step)

    async def leave_ladders(self, reason: str) -> list[str]:
        """Stop the player's ladders, and withdraw them from the others. Returns the ids of both kinds."""
        names = [name for name in (self.player.name, self.player.placeholder) if name]
        found, after = [], ""
        while page := await self._database.read(erasure.ladders_naming, names, after, _LADDERS_AT_ONCE):
            await self._pacer.wait(CALLER, Cost.ROW * len(page))
            found += [ladder_id for ladder_id, is_named in page if is_named]
            after = page[-1][0]
        for ladder_id in found:
            await self.write(ladders.take_out, ladder_id, self.player.name, reason)
        return found
