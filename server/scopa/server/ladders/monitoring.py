"""The metrics of ladders."""

from scopa.engine import Termination
from scopa.server import metrics
from scopa.server.ladders import permanent
from scopa.server.ladders.requests import LadderRequests
from scopa.server.matches.clock import ServiceClock
from scopa.server.matches.state import State
from scopa.server.store import Database
from scopa.server.store import ladders as stored
from scopa.server.store.entries import Entry

PERIOD = 5  # seconds between updates of the gauges
_KINDS, _STATES = ("standing", "created"), ("connected", "away", "withdrawn")


def start_series() -> None:
    """So that each series exists before its first change."""
    for kind in _KINDS:
        metrics.ACTIVE_LADDERS.labels(kind)
        for termination in Termination:
            metrics.LADDER_MATCHES_ENDED.labels(kind, termination)
    for ladder_id in permanent.all_ids():
        for state in _STATES:
            metrics.LADDER_ENTRANTS.labels(ladder_id, state)


def count_ending(entry: Entry, state: State) -> None:
    if state.outcome and state.spec.ladder_id:
        metrics.LADDER_MATCHES_ENDED.labels(_kind(state.spec.ladder_id), state.outcome.termination).inc()


async def update_gauges(database: Database, ladders: LadderRequests, clock: ServiceClock) -> None:
    active = []
    if not clock.agenda or clock.agenda.ladders_active:
        active = [_kind(each) for each in await database.read(stored.active, clock.now())]
    for kind in _KINDS:
        metrics.ACTIVE_LADDERS.labels(kind).set(active.count(kind))
    in_use = await database.read(stored.existing, permanent.all_ids())
    for ladder_id, standings in (await ladders.unrated("(metrics)", in_use)).items():
        if standings:
            states = [
                "withdrawn"
                if each.withdrawal
                else "connected"
                if each.is_connected(standings.now)
                else "away"
                for each in standings.ladder.entrants.values()
            ]
            for state in _STATES:
                metrics.LADDER_ENTRANTS.labels(ladder_id, state).set(states.count(state))


def _kind(ladder_id: str) -> str:
    return "standing" if permanent.empty_ladder(ladder_id) else "created"
