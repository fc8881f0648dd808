"""The standing ladders, one for each two-sided preset, which players join and leave."""

from collections.abc import Iterable
from random import Random

from scopa.engine import PRESETS
from scopa.server.errors import Reason, Refusal
from scopa.server.ladders import schedule
from scopa.server.ladders.state import Entrant, Format, Game, Ladder, Terms
from scopa.server.store.rows import TimeControl

MAX_ENTRANTS = 100  # rating them costs the cube of their number
_CLOCK = TimeControl(10_000, 500)
_PREFIX = "standing-"


def id_for(preset: str) -> str:
    return _PREFIX + preset


def empty_ladder(ladder_id: str) -> Ladder | None:
    """None if the id is not that of a standing ladder."""
    rules = PRESETS.get(ladder_id.removeprefix(_PREFIX)) if ladder_id.startswith(_PREFIX) else None
    if rules is None or rules.sides != 2:
        return None
    return Ladder(ladder_id, "", Terms(Format.STANDING, rules, _CLOCK), {})


def admit(ladder: Ladder, player: str, house_bots: Iterable[str], now: float) -> list[str]:
    """Enter a player, and the house bots for them to play. Gives those who were dropped to make room."""
    for name, house in [(player, False), *((bot, True) for bot in house_bots)]:
        entrant = ladder.entrants.setdefault(name, Entrant(joined=True, house=house, unseen_until=now))
        if entrant.withdrawal:
            entrant.withdrawal, entrant.streak, entrant.strikes = "", 0, 0
    busy = {player, *(each for game in ladder.games for each in game.players)}
    absent = [
        (entrant.matches > 0, entrant.seen or entrant.unseen_until, name)  # those without a rating go first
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


def start_games(ladder: Ladder, now: float, chance: Random) -> list[Game]:
    """Give each idle guest an opponent at random. House bots never play each other, or they would forever."""
    busy = {player for game in ladder.games for player in game.players}
    idle = [
        player
        for player, entrant in ladder.entrants.items()
        if entrant.is_connected(now) and not entrant.withdrawal and player not in busy
    ]
    chance.shuffle(idle)
    games = []
    for guest in [player for player in idle if not ladder.entrants[player].house]:
        if guest in idle and len(idle) > 1:
            idle.remove(guest)
            opponent = idle.pop(chance.randrange(len(idle)))
            ladder.drawn += 1
            games.append(Game(ladder.drawn, chance.sample([guest, opponent], 2)))
            schedule.start(ladder, games[-1])
    ladder.games += games
    return games
