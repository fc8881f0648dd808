"""The permanent ladders: one for each two-sided preset, which players join and leave.

The API and the manual call them standing ladders.
"""

from collections.abc import Iterable, Mapping
from random import Random

from scopa.engine import PRESETS
from scopa.server.errors import Reason, Refusal
from scopa.server.ladders import schedule
from scopa.server.ladders.ratings import Tally
from scopa.server.ladders.state import Entrant, Fixture, Format, Ladder, Terms
from scopa.server.store.specs import TimeControl

MAX_ENTRANTS = 100  # computing the ratings takes time that is cubic in this
_TIME_TO_CONNECT = 60  # seconds for which a newcomer is not dropped
# While this many newcomers have yet to connect, no rating is dropped for another. Otherwise players who join
# and never come could erase them all.
_MAX_NEWCOMERS = 32
_CLOCK = TimeControl(10_000, 500)
_PREFIX = "standing-"


def id_for(preset: str) -> str:
    return _PREFIX + preset


def all_ids() -> list[str]:
    return [id_for(preset) for preset, rules in PRESETS.items() if rules.sides == 2]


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
    dropped = _to_drop(ladder, player, now)
    for name in dropped:
        del ladder.entrants[name]
    return dropped


def _to_drop(ladder: Ladder, joiner: str, now: float) -> list[str]:
    """Of those who are away: first any without a rating, and then the longest away."""
    excess = max(0, len(ladder.entrants) - MAX_ENTRANTS)
    busy = {joiner, *(each for fixture in ladder.fixtures for each in fixture.players)}
    absent, newcomers = [], 0
    for name, entrant in ladder.entrants.items():
        if entrant.house or name in busy or (entrant.is_connected(now) and not entrant.withdrawal):
            continue
        joined_at = entrant.ignore_streams_until  # until a match, nothing else sets it
        if not (entrant.matches or entrant.withdrawal) and now - joined_at < _TIME_TO_CONNECT:
            newcomers += 1
        else:
            absent.append((entrant.has_played, entrant.last_seen or joined_at, name))
    dropped = [name for rated, _, name in sorted(absent) if not rated or newcomers < _MAX_NEWCOMERS][:excess]
    if len(dropped) < excess:
        cause = "some have just joined: try again in a minute" if newcomers else "all are connected"
        raise Refusal(Reason.LADDER_FULL, f"this ladder has {MAX_ENTRANTS} entrants, and {cause}")
    return dropped


def remove(ladder: Ladder, player: str, tallies: Mapping[tuple[str, str], Tally], now: float) -> list[str]:
    """Take an entrant out, and their matches off their opponents' counts. Returns the matches to abort."""
    del ladder.entrants[player]
    for (first, second), tally in tallies.items():
        opponent, wins = (second, tally.losses) if first == player else (first, tally.wins)
        if player in (first, second) and (entrant := ladder.entrants.get(opponent)):
            entrant.matches -= tally.wins + tally.losses
            entrant.wins -= wins
            entrant.forfeits = min(entrant.forfeits, entrant.matches - entrant.wins)
    return _drop_fixtures(ladder, [each for each in ladder.fixtures if player in each.players], now)


def reset(ladder: Ladder, now: float) -> list[str]:
    """Clear every count, and forget those who have withdrawn. Returns the matches to abort."""
    ladder.settled = 0
    ladder.entrants = {
        name: Entrant(joined=True, house=entrant.house, last_seen=entrant.last_seen, ignore_streams_until=now)
        for name, entrant in ladder.entrants.items()
        if not entrant.withdrawal
    }
    return _drop_fixtures(ladder, ladder.fixtures, now)


def _drop_fixtures(ladder: Ladder, fixtures: list[Fixture], now: float) -> list[str]:
    """A match without its fixture counts for nothing, however it ends."""
    ladder.fixtures = [each for each in ladder.fixtures if each not in fixtures]
    ladder.running_since = now  # which tells every replica that its cached ratings are out of date
    return [each.match_id for each in fixtures if each.playing]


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
