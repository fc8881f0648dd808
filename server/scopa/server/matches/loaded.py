"""A match in memory, and the streams that follow it."""

import time
from collections.abc import Callable, Container, Iterable, Mapping
from dataclasses import dataclass
from itertools import takewhile

from scopa.server.errors import Reason, Refusal
from scopa.server.matches.decisions import Moment
from scopa.server.matches.frames import EventEncoder, presence_frame, snapshot_frame
from scopa.server.matches.messages import encode_snapshot
from scopa.server.matches.state import Events, PlayerInvited, State
from scopa.server.pacing import Cost, Pacer
from scopa.server.store.entries import Entry, Invited, Joined, Left, Played
from scopa.server.store.specs import Spec
from scopa.v1.events_pb2 import Snapshot

_CHECKPOINT_EVERY = 32  # entries
_new = tuple.__new__  # builds a named tuple in half the time of its constructor


@dataclass(frozen=True, slots=True, eq=False)
class Follower:
    caller: str
    player: str | None
    send: Callable[[bytes], None]  # takes frames
    on_change: Callable[["LoadedMatch"], None]  # after a player leaves, and when the match ends or is lost


class LoadedMatch:
    __slots__ = (
        *("__weakref__", "_checkpoint", "_encoder", "followers", "id", "last_used", "log", "lost"),
        *("away_players", "display_names", "ended_ms", "shown_at", "state", "up_to_date_at"),
    )

    def __init__(self, spec: Spec, log: Iterable[Entry] = ()) -> None:
        self.id = spec.id
        self.log: list[Entry] = []
        self.state = State.initial(spec)
        self.display_names: dict[str, str] = {}  # by name; misses a later change on another replica
        self.followers: set[Follower] = set()
        self.away_players: Container[str] = ()
        self.lost: Refusal | None = None  # why this server can no longer follow the match
        self.ended_ms: int | None = None  # by this server's clock, unless it was loaded after its end
        # These three are readings of time.monotonic().
        self.last_used = time.monotonic()
        self.shown_at = self.last_used  # when this server could first show the current turn
        self.up_to_date_at = 0.0  # `log` has every entry that was committed before this
        # A recent position in the log and the state there, so that resuming rarely replays the whole log.
        self._checkpoint = 0, self.state
        self._encoder = EventEncoder(spec.id, self.display_names)
        self.extend(log)

    @property
    def cost_of_deals(self) -> float:
        """The estimated CPU seconds for making its snapshot or its record."""
        return Cost.MATCH + Cost.DEAL * (self.state.match.deal_number - 1 if self.state.match else 0)

    def moment(self, now: int, received: float) -> Moment:
        """When a request counts as made, given the service time and when the request reached this server.

        The turn's time runs from when this server could show the turn. It is never more than the service
        time that has passed, which leaves out outages.
        """
        last, since = self.log[-1].at, self.state.since or 0
        at = now if now > last else last  # replicas' clocks differ a little, but a log's time never goes back
        waited = int((received - self.shown_at) * 1000)
        return _new(Moment, (at, 0 if waited < 0 else waited if waited < at - since else at - since))

    @property
    def away_seats(self) -> list[int]:
        state = self.state
        seated = () if state.outcome else enumerate(state.players)
        return [seat for seat, player in seated if state.joined[seat] and player in self.away_players]

    def send_presence(self, player: str) -> None:
        """Tell the followers who is away, now that this player has gone or come back."""
        state = self.state
        if player in state.players and state.joined[state.players.index(player)] and not state.outcome:
            frame = presence_frame(self.id, self.away_seats)
            for follower in list(self.followers):
                follower.send(frame)

    def snapshot(self, player: str | None, now: int) -> Snapshot:
        snapshot = encode_snapshot(
            self.state, player, self.moment(now, time.monotonic()).turn_ms, self.ended_ms
        )
        snapshot.away_seats.extend(self.away_seats)
        if self.display_names:
            for seat in snapshot.match.seats:
                seat.display_name = self.display_names.get(seat.player, "")
        return snapshot

    @property
    def has_former_players(self) -> bool:
        before_play = takewhile(lambda entry: not isinstance(entry, Played), self.log)
        return any(isinstance(entry, Left) for entry in before_play)

    def rename_players(self, players: Mapping[int, str]) -> None:
        """Take over the names that the stored log has at these positions, after a player's deletion."""
        for position, player in players.items():
            entry = self.log[position] if position < len(self.log) else None
            if isinstance(entry, Joined | Invited) and entry.player != player:
                self.log[position] = entry._replace(player=player)
                self.display_names.pop(entry.player, None)
                self._checkpoint = 0, State.initial(self.state.spec)

    def extend(self, entries: Iterable[Entry]) -> None:
        for entry in entries:
            self.advance(entry, *self.state.apply(entry))

    def advance(self, entry: Entry, state: State, events: Events) -> None:
        """Add a committed entry, and send its events to the followers."""
        before, log = self.state, self.log
        if not len(log) % _CHECKPOINT_EVERY:
            self._checkpoint = len(log), before
        if state.turn != before.turn or state.since != before.since:
            self.shown_at = time.monotonic()
        log.append(entry)
        self.state = state
        if self.followers:
            _send(self._encoder, self.followers, state, events)
            if not state.match and events and isinstance(events[-1], PlayerInvited):
                invited = {event.player for event in events if isinstance(event, PlayerInvited)}
                for follower in [each for each in self.followers if each.player in invited]:
                    self._send_invitation(follower)
        if state.outcome:
            self.ended_ms = time.time_ns() // 1_000_000
        if state.outcome or type(entry) is Left:
            self._tell_followers()

    def lose(self, cause: Refusal) -> None:
        self.lost = cause
        self._tell_followers()

    async def follow(
        self, follower: Follower, after: int | None, pacer: Pacer, now: Callable[[], int]
    ) -> None:
        """Send a snapshot, or the events after a sequence, and from then on each new event."""
        if after is None:
            await pacer.wait(follower.caller, self.cost_of_deals)
            follower.send(snapshot_frame(self.snapshot(follower.player, now())))
        elif after > self.state.sequence:
            message = f"after_sequence is {after}, but the match's last event is {self.state.sequence}"
            raise Refusal(Reason.CURSOR_AHEAD, message)
        elif after < self.state.sequence:
            await self._send_history(follower, after, pacer)
            if self.state.spec.lasting and self.state.is_invited(follower.player):
                self._send_invitation(follower)
        if after is not None and (away := self.away_seats):
            follower.send(presence_frame(self.id, away))
        self.followers.add(follower)
        follower.on_change(self)  # the match may have ended, or the player left it, before or meanwhile

    async def _send_history(self, follower: Follower, after: int, pacer: Pacer) -> None:
        """Goes on until it has caught up with the log, which may grow meanwhile."""
        position, state = self._checkpoint
        if state.sequence > after:
            position, state = 0, State.initial(state.spec)
        encoder = EventEncoder(self.id, self.display_names)
        while missing := self.log[position:]:
            async for entry in pacer.each(follower.caller, Cost.ENTRY, missing):
                state, events = state.apply(entry)
                if state.sequence > after:
                    _send(encoder, [follower], state, events, after)
            position += len(missing)

    def _send_invitation(self, follower: Follower) -> None:
        """A client that does not know the event PlayerInvited still knows a snapshot that invites it."""
        follower.send(snapshot_frame(self.snapshot(follower.player, self.log[-1].at)))

    def _tell_followers(self) -> None:
        for follower in list(self.followers):
            follower.on_change(self)


def _send(
    encoder: EventEncoder, followers: Iterable[Follower], state: State, events: Events, after: int = 0
) -> None:
    for_spectators, by_seat = encoder.encode(state, events, after)
    players, to_move = state.players, state.to_move
    for follower in followers:
        player = follower.player
        if player not in players:
            follower.send(for_spectators)
        else:  # this chooses the seat as State.seat_of does, without the cost of a call
            follower.send(by_seat[to_move if players[to_move] == player else players.index(player)])
