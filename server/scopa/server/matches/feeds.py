"""The feeds that are open on this replica, and how they learn of new matches."""

import hashlib
from collections.abc import Callable, Iterable, Mapping
from functools import partial

from scopa.server.errors import Reason, Refusal
from scopa.server.matches.clock import ServiceClock
from scopa.server.matches.committer import Committer
from scopa.server.matches.feed import Feed, Sink
from scopa.server.pacing import Cost, Pacer
from scopa.server.settings import Settings
from scopa.server.store import Database
from scopa.server.store import matches as stored

# Every Play stream carries all of its player's matches, so their cost is streams times matches. That product
# may be this many times the larger of the two limits on them.
_COPIES = 25


class Feeds:
    def __init__(
        self, database: Database, committer: Committer, clock: ServiceClock, pacer: Pacer, settings: Settings
    ) -> None:
        self._database, self._committer, self._clock, self._pacer = database, committer, clock, pacer
        self._house_bots, limits = settings.house_bots, settings.limits
        self._max_copies = _COPIES * max(limits.max_matches_per_player, limits.max_streams_per_player)
        self._by_player: dict[str, list[Feed]] = {}  # oldest first
        self._replicas_by_bot: dict[str, list[str]] = {}  # the other replicas that run each house bot
        self.on_connected: Callable[[str], None] | None = None  # takes the player of each new feed

    @property
    def connected(self) -> Mapping[str, object]:
        """The players with a feed on this replica."""
        return self._by_player

    def open(self, player: str, sink: Sink, all_rules: bool) -> Feed:
        feed = Feed(player, sink, all_rules, self._committer, self._clock, self._pacer)
        self._by_player.setdefault(player, []).append(feed)
        if self.on_connected:
            self.on_connected(player)
        return feed

    def close(self, feed: Feed) -> None:
        feed.close()
        feeds = self._by_player.get(feed.player, [])
        if feed in feeds:
            feeds.remove(feed)
            if not feeds:
                del self._by_player[feed.player]

    async def catch_up(self, feed: Feed, cursors: dict[str, int | None]) -> None:
        """Send a new feed the matches of its cursors, and its player's other unfinished ones."""
        feed.resume(cursors)
        async with self._pacer.at_most(4, (feed.player, "catch up")):
            unfinished = await self._database.read(stored.unfinished, [feed.player])
            await self._pacer.wait(feed.player, Cost.COMMAND * len(unfinished))
        self._limit_copies(feed.player, len(unfinished))
        for _, match_id, _ in unfinished:
            if self._is_served_here(feed.player, match_id):
                feed.add(match_id)
        await feed.sent(timeout=1)  # commands come next; with many matches they must not wait for all

    def announce(self, match_id: str, players: Iterable[str], joined: bool = True) -> None:
        """Add a match to the feeds of these players."""
        for player in players:
            if (feeds := self._by_player.get(player)) and self._is_served_here(player, match_id):
                self._limit_copies(player, len(feeds[0]))
                for feed in feeds:
                    feed.add(match_id, joined)

    async def discover(self, players: Iterable[str]) -> None:
        """Add the unfinished matches that the database has for these players."""
        for player, match_id, joined in await self._database.read(stored.unfinished, list(players)):
            self.announce(match_id, [player], bool(joined))

    async def share_house_bots(self) -> None:
        """Divide each house bot's matches among the replicas that run it, when those have changed."""
        moved = Refusal(Reason.MATCH_NOT_FOUND, "this house bot plays the match on another replica")
        for bot in self._house_bots:
            others = [
                key
                for key, replica in self._clock.replicas.items()
                if bot in replica.house_bots and key != self._clock.replica
            ]
            if sorted(others) != self._replicas_by_bot.get(bot, []):
                self._replicas_by_bot[bot] = sorted(others)
                for feed in self._by_player.get(bot, ()):
                    feed.keep_only(partial(self._is_served_here, bot), moved)
                await self.discover([bot])

    def _is_served_here(self, player: str, match_id: str) -> bool:
        """False for a house bot's match that another replica's copy of the bot plays.

        This is rendezvous hashing, so when a replica comes or goes, only its own share of matches moves.
        """
        others = self._replicas_by_bot.get(player)
        return (
            not others
            or max([self._clock.replica, *others], key=partial(_rank, match_id)) == self._clock.replica
        )

    def _limit_copies(self, player: str, matches: int) -> None:
        """End the player's newest streams, while all together would carry too many matches."""
        feeds = self._by_player.get(player, [])
        while len(feeds) > 1 and len(feeds) * matches > self._max_copies:
            message = (
                f"your Play streams times your matches may be at most {self._max_copies}: use fewer streams"
            )
            feeds[-1].sink.close(Refusal(Reason.TOO_MANY_STREAMS, message))
            self.close(feeds[-1])


def _rank(match_id: str, replica: str) -> bytes:
    return hashlib.blake2b(f"{match_id} {replica}".encode(), digest_size=8).digest()
