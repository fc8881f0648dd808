"""What each `--policy` allows. The administrator's calls, such as StartMatch, are allowed under all."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from scopa.server.errors import Reason, Refusal


class Policy(StrEnum):
    OPEN = "open"
    PUBLIC = "public"
    MANAGED = "managed"


@dataclass(frozen=True, kw_only=True)
class Allowed:
    """The defaults allow everything. None means no limit. game_service.proto describes the fields."""

    registration: bool = True
    creating_matches: bool = True  # challenges, rematches, queues and ladders
    chosen_seeds: bool = True
    both_sides: bool = True
    ladders_without_consent: bool = True
    look_alike_names: bool = True
    own_display_names: bool = True
    max_house_bot_pairs: int | None = None
    max_invitations: int | None = None
    max_house_bot_matches: int | None = None
    longest_silence: float | None = None  # seconds
    keepalive: int = 60  # seconds; long, because some bots answer no ping while they think
    limits: Mapping[str, int] = field(default_factory=dict)  # replace the defaults of settings.Limits

    def require_creating_matches(self) -> None:
        if not self.creating_matches:
            raise _not_allowed(
                "only this server's backend starts matches, so there are no challenges, queues or ladders: "
                "you can play the matches that it seats you in"
            )

    def require_seed(self, seed: bytes | None) -> None:
        if seed and not self.chosen_seeds:
            raise _not_allowed("this server allows no chosen seed: leave it out, and the server shuffles")

    def require_seats(self, players: Sequence[str], sides: int, house_bots: Collection[str]) -> None:
        """A house bot may sit on both sides, because its seats do not share what they see."""
        for player in () if self.both_sides else sorted({*players} - {"", *house_bots}):
            if len({seat % sides for seat, name in enumerate(players) if name == player}) > 1:
                raise _not_allowed(
                    f"{player} would sit on opposing sides: here a player's seats must all be on one side"
                )

    def require_house_bot_pairs(self, pairs: int) -> None:
        if self.max_house_bot_pairs is not None and pairs > self.max_house_bot_pairs:
            raise _not_allowed(
                f"this ladder has {pairs} pairs between house bots, "
                f"and this server allows at most {self.max_house_bot_pairs}"
            )


POLICIES = {
    Policy.OPEN: Allowed(),
    Policy.PUBLIC: Allowed(
        chosen_seeds=False,
        both_sides=False,
        ladders_without_consent=False,
        look_alike_names=False,
        max_house_bot_pairs=100,
        max_invitations=3,
        max_house_bot_matches=5,
        longest_silence=60,
        keepalive=5,
        limits={
            "max_matches_per_player": 20,
            "max_streams_per_player": 20,
            "max_requests_per_second": 100,
            "max_registrations_per_minute": 30,
        },
    ),
    Policy.MANAGED: Allowed(registration=False, creating_matches=False, own_display_names=False, keepalive=5),
}


def _not_allowed(message: str) -> Refusal:
    return Refusal(Reason.NOT_ALLOWED, message)
