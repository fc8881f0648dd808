"""What a server tells a client, beyond the engine's own values. Times are in seconds."""

from collections.abc import Mapping
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from scopa.client.errors import ScopaError
from scopa.engine import DealEnded, Event, MovePlayed, Outcome, Rules, View
from scopa.engine.display_names import shown_names


class MatchStatus(StrEnum):
    WAITING = "waiting"
    PLAYING = "playing"
    FINISHED = "finished"


class TimeControl(NamedTuple):
    reserve: float = 0.0  # 0 for no clocks, with a turn limit alone
    increment: float = 0.0
    turn_limit: float = 0.0  # after this long the server moves for the seat; 0 for no limit


class Seat(NamedTuple):
    player: str  # who sits here or is invited to; empty while the seat is open
    side: int
    joined: bool


class Labels(dict[str, str]):
    """A dict that can be hashed, as the MatchInfo that holds it can. Do not change it."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))


class MatchInfo(NamedTuple):
    """A match's terms, players and status, without its cards."""

    id: str
    status: MatchStatus
    rules: Rules
    time_control: TimeControl | None
    seats: tuple[Seat, ...]
    outcome: Outcome | None  # None until it is over
    totals: tuple[int, ...]  # by side; empty until it is over
    created: datetime
    private: bool
    seed_hash: str
    seed_chosen: bool  # its creator can know every card
    illegal_move_forfeits: bool
    ladder_id: str
    labels: Mapping[str, str] = Labels()
    # None until it is over, and in an update that an event caused: events have no time. So that such an
    # update's match equals the one that `get_match` gives, comparisons leave this field out.
    ended: datetime | None = None
    display_names: tuple[str, ...] = ()  # by seat, with "" for a player who has none; empty if none has
    wait_timeout: float | None = None  # set for a lasting invitation, whose players confirm the start
    unlisted: bool = False
    rematch_of: str = ""  # a match's id
    from_queue: bool = False

    def __eq__(self, other: object) -> bool:
        return isinstance(other, MatchInfo) and self._compared() == other._compared()

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(self._compared())

    def _compared(self) -> tuple[object, ...]:
        return tuple(self._replace(ended=None))

    @property
    def players(self) -> tuple[str, ...]:
        """The names, by seat."""
        return tuple(seat.player for seat in self.seats)

    @property
    def shown_names(self) -> tuple[str, ...]:
        """What to call the players on a screen, by seat. Where two could be confused, it adds their names."""
        return shown_names(self.players, self.display_names)


class Snapshot(NamedTuple):
    """A whole match as one viewer sees it. It replaces whatever was known of that match."""

    match: MatchInfo
    sequence: int  # of the last event that it includes
    view: View | None  # None until the match starts
    deals: tuple[DealEnded, ...]
    invited: bool  # the viewer has an invitation to answer
    turn_elapsed: float  # subtract it from the clock of the seat to move
    seed: bytes | None  # None until it is revealed
    automatic_turns: tuple[int, ...] = ()  # the turns that the server played, because of the turn limit
    away_seats: tuple[int, ...] = ()  # see Presence
    last_move: MovePlayed | None = None


class PlayerJoined(NamedTuple):
    seat: int
    player: str


class PlayerInvited(NamedTuple):
    """The seat is kept for the player, who has to call `join_match`. Their stream then gives a snapshot."""

    seat: int
    player: str


class PlayerLeft(NamedTuple):
    seat: int
    player: str


class Presence(NamedTuple):
    """A player has lost their connection, or is back. Only a stream opened with `presence=True` gives this.

    It is not an event, so its update repeats the sequence of the last one.
    """

    away_seats: tuple[int, ...]  # all of them


class MatchLost(NamedTuple):
    """The server no longer has this match as the client knew it: it was pruned, or a backup was restored.

    A snapshot follows if the match is still to be played.
    """

    error: ScopaError


class Update(NamedTuple):
    """One snapshot or event of one match."""

    match: MatchInfo  # as it is after this update
    sequence: int
    event: Snapshot | Event | PlayerJoined | PlayerInvited | PlayerLeft | MatchLost | Presence


class ResultsPage(NamedTuple):
    """Finished matches, in the order of the results feed."""

    matches: tuple[MatchInfo, ...]
    next_cursor: str  # store it in the same transaction as what you make of `matches`


class Limits(NamedTuple):
    max_request_bytes: int
    max_name_length: int
    max_matches_per_player: int
    max_streams_per_player: int
    max_requests_per_second: int
    max_registrations_per_minute: int
    max_page_size: int
    max_stream_backlog_bytes: int
    wait_timeout: float
    idle_timeout: float
    max_wait_timeout: float = 0.0  # 0 on a server that has no lasting invitations


class Policy(NamedTuple):
    """What players may do on a server. game_service.proto describes each field. None means no limit."""

    name: str = "open"
    creating_matches: bool = True
    chosen_seeds: bool = True
    both_sides: bool = True
    ladders_without_consent: bool = True
    look_alike_names: bool = True
    max_house_bot_pairs: int | None = None
    max_invitations: int | None = None
    max_house_bot_matches: int | None = None
    longest_silence: float | None = None


class ServerInfo(NamedTuple):
    version: str
    presets: tuple[Rules, ...]  # the first is the default
    limits: Limits
    open_registration: bool
    house_bots: tuple[str, ...]
    policy: Policy = Policy()
    turn_limits: bool = False  # it knows TimeControl.turn_limit, which version 1.0 does not
