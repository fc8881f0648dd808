"""Deleting a player.

One transaction gives the player a placeholder and revokes their tokens. From then on nothing can add them to
a match or a ladder, and their name stays taken. The rest is done in short steps that can all be repeated, so
any replica finishes a deletion that a crash has interrupted. The last step frees the name.
"""

import asyncio
import contextlib
from functools import partial
from itertools import product

from scopa.server.errors import Reason, Refusal
from scopa.server.ladders import transaction
from scopa.server.logs import log
from scopa.server.matches import unreadable
from scopa.server.matches.clock import ServiceClock
from scopa.server.matches.committer import Committer
from scopa.server.matches.results import Results
from scopa.server.moderation import ladders, matches
from scopa.server.moderation.placeholder import Replacer, new_placeholder
from scopa.server.moderation.steps import CALLER, PlayerGone, Steps
from scopa.server.moderation.suspension import require_not_house_bot
from scopa.server.pacing import Pacer
from scopa.server.players import lookup
from scopa.server.players.grants import SignOut
from scopa.server.store import Database, Transaction, erasure, requests, results, totals
from scopa.server.store import players as stored
from scopa.server.store.players import Player
from scopa.server.store.requests import Request
from scopa.server.store.specs import Status

_REWRITTEN_AT_ONCE, _ENDED_AT_ONCE, _SCANNED_AT_ONCE = 10, 32, 200  # matches
_RESUMED_AT_ONCE = 16  # players
_SCAN_COST = 3e-6  # seconds, to look for a leave in one match in memory
# Replicas look for revocations every second. The name is held until all have ended the old owner's streams.
_HOLD_NAME = 2.5  # seconds
_UNFINISHED = (Status.WAITING, Status.PLAYING)


class Deletions:
    def __init__(
        self, database: Database, committer: Committer, feed: Results, clock: ServiceClock, pacer: Pacer
    ) -> None:
        self._database, self._committer, self._feed = database, committer, feed
        self._clock, self._pacer = clock, pacer
        feed.on_added.append(lambda tx, added: erasure.note_former_players(tx, [each.id for each in added]))

    async def begin(self, name_or_id: str, request: Request | None) -> Player | None:
        """Returns the player to pass to `finish`, or None for a retry of a deletion that has finished."""
        return await self._database.write(_begin, name_or_id, request)

    async def finish(self, player: Player) -> None:
        async with self._pacer.at_most(1, (CALLER, player.placeholder)):
            with contextlib.suppress(PlayerGone):
                await self._finish(Steps(self._database, self._pacer, player), Replacer(player))
                log.info("player deleted", player=player.placeholder)

    async def resume(self) -> None:
        """Finish the deletions that were interrupted."""
        players = await self._database.read(stored.being_deleted, _RESUMED_AT_ONCE)
        for failure in await asyncio.gather(*map(self.finish, players), return_exceptions=True):
            if failure:
                raise failure

    async def reload_joins(self) -> None:
        """Update the matches in memory that somebody has left, whose logs a deletion may have rewritten."""
        cache = self._committer.cache
        async for match_id in self._pacer.each(CALLER, _SCAN_COST, cache.ids()):
            loaded = cache.get(match_id)
            if loaded and loaded.has_former_players:
                entries = await self._database.read(erasure.entries_with_text, match_id)
                loaded.rename_players({position: data for position, _, _, data in entries})

    async def _finish(self, steps: Steps, replacer: Replacer) -> None:
        ladder_ids = await steps.leave_ladders(matches.DELETED)  # first, or they would start new matches
        await self._end_matches(steps)
        await self._find_former_seats(steps)
        await self._feed.update()  # which counts the matches that have ended, and notes who left them
        while await steps.write(_rewrite_some_matches, replacer):
            pass
        for ladder_id in ladder_ids:
            await _rewrite_ladder(steps, replacer, ladder_id)
        await steps.write(_sign_out, steps.player)  # so that every replica calls `reload_joins` again
        await self.reload_joins()
        if self._database.shared:
            await asyncio.sleep(_HOLD_NAME)
        await self._database.write(_remove, steps.player, replacer)

    async def _end_matches(self, steps: Steps) -> None:
        name = steps.player.name
        while match_ids := await steps.write(erasure.seated_in, name, _UNFINISHED, _ENDED_AT_ONCE):
            ends = (self._end_match(steps, match_id) for match_id in match_ids)
            for failure in await asyncio.gather(*ends, return_exceptions=True):
                if failure:
                    raise failure

    async def _end_match(self, steps: Steps, match_id: str) -> None:
        decide = partial(matches.give_up, steps.player.name)
        try:
            await self._committer.submit(CALLER, match_id, decide, in_same_transaction=steps.require_player)
        except Refusal as refusal:
            if refusal.reason is not Reason.MATCH_UNREADABLE:
                raise
            await steps.write(_abort_unreadable, match_id, self._clock.now())

    async def _find_former_seats(self, steps: Steps) -> None:
        for status, private in product(_UNFINISHED, (0, 1)):  # a match's status only ever rises
            after: str | None = ""
            while after is not None:
                after = await steps.write(_note_former_players, private, status, after)


def _begin(tx: Transaction, name_or_id: str, request: Request | None) -> Player | None:
    if not requests.remember(tx, request, placeholder := new_placeholder()):
        return stored.with_placeholder(tx, requests.recall(tx, request) or placeholder)
    player = stored.lock(tx, require_not_house_bot(lookup.by_name_or_id(tx, name_or_id)))
    if player is None or player.placeholder:  # another request has finished or begun this deletion
        return player
    stored.wait_for_keepers(tx, player)
    stored.update(tx, player, placeholder=placeholder)
    stored.revoke_tokens(tx, player.name)
    stored.sign_out(tx, player, SignOut.DELETED.value)
    return player._replace(placeholder=placeholder)


def _sign_out(tx: Transaction, player: Player) -> None:
    if current := stored.lock(tx, player):
        stored.sign_out(tx, current, SignOut.DELETED.value)


def _abort_unreadable(tx: Transaction, match_id: str, now: int) -> None:
    if ladder_id := unreadable.abort(tx, match_id, matches.DELETED, now):
        transaction.record_abort(tx, ladder_id, match_id)


def _note_former_players(tx: Transaction, private: int, status: Status, after: str) -> str | None:
    """Returns the id to go on after, or None at the end."""
    match_ids = erasure.unfinished_ids(tx, private, status, after, _SCANNED_AT_ONCE)
    erasure.note_former_players(tx, match_ids)
    return match_ids[-1] if len(match_ids) == _SCANNED_AT_ONCE else None


def _rewrite_some_matches(tx: Transaction, replacer: Replacer) -> bool:
    """Returns whether there were any."""
    results.lock(tx)  # against the deletion of another player of these matches, and against the feed's hooks
    match_ids = erasure.seated_in(tx, replacer.name, [Status.FINISHED], _REWRITTEN_AT_ONCE)
    match_ids = match_ids or erasure.formerly_seated_in(tx, replacer.name, _REWRITTEN_AT_ONCE)
    for match_id in match_ids:
        matches.rewrite(tx, replacer, match_id)
    return bool(match_ids)


async def _rewrite_ladder(steps: Steps, replacer: Replacer, ladder_id: str) -> None:
    """Its state comes first, because results are written from that."""
    supervised_matches = await steps.write(ladders.rewrite_state, ladder_id, replacer)
    after: int | None = 0
    while after is not None:
        after = await steps.write(ladders.rewrite_results, ladder_id, replacer, supervised_matches > 0, after)
    for start in range(1, supervised_matches + 1, _SCANNED_AT_ONCE):
        await steps.write(_rewrite_crashes, replacer, ladder_id, range(start, start + _SCANNED_AT_ONCE))


def _rewrite_crashes(tx: Transaction, replacer: Replacer, ladder_id: str, slots: range) -> None:
    results.lock(tx)
    for match_id in erasure.crashes_in_ladder(tx, ladder_id, slots):
        matches.rewrite(tx, replacer, match_id, wrote_crashes=True)


def _remove(tx: Transaction, player: Player, replacer: Replacer) -> None:
    if not stored.remove(tx, player):
        raise PlayerGone
    stored.rename_token_owner(tx, player.name, replacer.placeholder)
    totals.delete(tx, player.name)
    erasure.forget_presence(tx, player.name)
