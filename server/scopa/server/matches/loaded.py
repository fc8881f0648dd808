"""A match in memory, and the streams that follow it."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from scopa.server.errors import Reason, Refusal
from scopa.server.matches.frames import EventEncoder, snapshot_frame, turn_frame
from scopa.server.matches.messages import encode_snapshot
from scopa.server.matches.state import Events, State, replay
from scopa.server.store.entries import Entry, Left
from scopa.server.store.specs import Spec

_CHECKPOINT_EVERY = 32  # entries


@dataclass(frozen=True, slots=True, eq=False)
class Follower:
    player: str | None
    send: Callable[[bytes], None]  # takes frames
    on_change: Callable[["LoadedMatch"], None]  # called after a player leaves, and when the match ends


class LoadedMatch:
    __slots__ = ("_checkpoint", "_encoder", "followers", "id", "last_used", "log", "state")

    def __init__(self, spec: Spec, log: Iterable[Entry]) -> None:
        self.id = spec.id
        self.log: list[Entry] = []
        self.state = State.initial(spec)
        # A recent position in the log and the state there, so that resuming rarely replays the whole log.
        self._checkpoint = 0, self.state
        self._encoder = EventEncoder(spec.id)
        self.followers: set[Follower] = set()
        for entry in log:
            self.advance(entry, *self.state.apply(entry))
        self.last_used = time.monotonic()

    def advance(self, entry: Entry, state: State, events: Events) -> None:
        """Add a committed entry, and send its events to the followers."""
        if not len(self.log) % _CHECKPOINT_EVERY:
            self._checkpoint = len(self.log), self.state
        self.log.append(entry)
        self.state = state
        if self.followers:
            self._send(self.followers, state, events)
        if state.outcome or isinstance(entry, Left):
            for follower in list(self.followers):
                follower.on_change(self)

    def follow(self, follower: Follower, after: int | None, now: int) -> None:
        """Send a snapshot, or the events after a sequence, and from then on each event."""
        state = self.state
        if after is None:
            follower.send(snapshot_frame(encode_snapshot(state, follower.player, now)))
        elif after > state.sequence:
            message = f"after_sequence is {after}, but the match's last event is {state.sequence}"
            raise Refusal(Reason.CURSOR_AHEAD, message)
        elif after < state.sequence:
            position, start = self._checkpoint
            if start.sequence > after:
                position, start = 0, State.initial(state.spec)
            for earlier, events in replay(start, self.log[position:]):
                if earlier.sequence > after:
                    self._send([follower], earlier, events, after)
        self.followers.add(follower)
        if state.outcome:
            follower.on_change(self)

    def _send(self, followers: Iterable[Follower], state: State, events: Events, after: int = 0) -> None:
        common, turn = self._encoder.encode(state, events, after)
        frames: dict[int | None, bytes] = {}  # by seat, so that all spectators share one
        for follower in followers:
            seat = state.seat_of(follower.player)
            if seat not in frames:
                frames[seat] = common + turn_frame(turn, state, seat) if turn else common
            follower.send(frames[seat])
