"""The permanent ladders: one for each two-sided preset, which players join and leave.

The API and the manual call them standing ladders.
"""

from collections.abc import Iterable
from random import Random

from scopa.engine import PRESETS
from scopa.server.errors import Reason, Refusal
from scopa.server.ladders import schedule
from scopa.server.ladders.state import Entrant, Fixture, Format, Ladder, Terms
from scopa.server.store.specs import TimeControl

MAX_ENTRANTS = 100  # computing the ratings takes time that is cubic in this
_CLOCK = TimeControl(10_000, 500)
_PREFIX = "standing-"


def id_for(preset: str) -> str:
    return _PREFIX + preset


def empty_ladder(ladder_id: str) -> Ladder | None:
    """None if the id is not that of a permanent ladder."""
    rules = PRESETS.get(ladder_id.removeprefix(_PREFIX)) if ladder_id.startswith(_PREFIX) else None
    if rules is None or rules.sides != 2:
        return None
    return Ladder(ladder_id, "", Terms(Format.PERMANENT, rules, _CLOCK), {})


def admit(ladder: Ladder, player: str, house_bots: Iterable[str], now: float) -> list[str]:
    """Enter a player, and the house bots for them to play. Returns those who were dropped to make room."""
    for name, house in [(player, False), *((bot, True) for bot in house_bots)]:
        entrant = ladder.entrants.setdefault(
            name, Entrant(joined=True, house=house, ignore_streams_until=now)
        )
        if entrant.withdrawal:
            entrant.withdrawal, entrant.faults_in_a_row, entrant.penalty = "", 0, 0
    busy = {player, *(each for fixture in ladder.fixtures for each in fixture.players)}
    absent = [
        (
            entrant.matches > 0,
            entrant.last_seen or entrant.ignore_streams_until,
            name,
        )  # those without a rating go first
        for name, entrant in ladder.entrants.items()
        if not (entrant.house or name in busy) and (entrant.withdrawal or not entrant.is_connected(now))
    ]
    excess = max(0, len(ladder.entrants) - MAX_ENTRANTS)
    if excess > len(absent):
        raise Refusal(Reason.LADDER_FULL, f"this ladder has {MAX_ENTRANTS} entrants, and all are connected")
    dropped = [name for *_, name in sorted(absent)[:excess]]
    for name in dropped:
        del ladder.entrants[name]
    return dropped


def start_fixtures(ladder: Ladder, now: float, chance: Random) -> list[Fixture]:
    """Give each idle player a random opponent. Two house bots are never paired: they would never stop."""
    busy = {player for fixture in ladder.fixtures for player in fixture.players}
    idle = [
        player
        for player, entrant in ladder.entrants.items()
        if entrant.is_connected(now) and not entrant.withdrawal and player not in busy
    ]
    chance.shuffle(idle)
    fixtures: list[Fixture] = []
    for player in [each for each in idle if not ladder.entrants[each].house]:
        if player in idle and len(idle) > 1 and len(fixtures) < schedule.MAX_STARTED_AT_ONCE:
            idle.remove(player)
            opponent = idle.pop(chance.randrange(len(idle)))
            ladder.scheduled += 1
            fixtures.append(Fixture(ladder.scheduled, chance.sample([player, opponent], 2)))
            schedule.start(ladder, fixtures[-1])
    ladder.fixtures += fixtures
    return fixtures
