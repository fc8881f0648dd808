"""The service without its transports: creates its parts, connects them, and runs their tasks."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from importlib.metadata import version

from scopa.engine import Termination
from scopa.server import metrics
from scopa.server.house_bots import HouseBots, Objection
from scopa.server.ladders import monitoring, scheduler
from scopa.server.ladders.requests import LadderRequests
from scopa.server.logs import log
from scopa.server.matches import presence
from scopa.server.matches.clock import TICK, ServiceClock
from scopa.server.matches.committer import Committer
from scopa.server.matches.feeds import Feeds
from scopa.server.matches.lobby import Lobby
from scopa.server.matches.periodic import PeriodicTask, PeriodicTasks, Schedule
from scopa.server.matches.replicas import Replicas
from scopa.server.matches.results import Results
from scopa.server.matches.state import State
from scopa.server.moderation.deletion import Deletions
from scopa.server.pacing import Pacer
from scopa.server.players.registry import Players
from scopa.server.settings import Settings
from scopa.server.store import Database, QueryError, StoreError, totals
from scopa.server.store.agenda import Agenda
from scopa.server.store.entries import Entry, Invited, Joined

VERSION = version("scopa")


class Core:
    def __init__(
        self, settings: Settings, database: Database, bot_objection: Objection | None = None
    ) -> None:
        self.settings, self.database = settings, database
        self.house_bots = HouseBots(settings.house_bots, bot_objection)
        self.players = Players(database, settings.limits.max_name_length, settings.allowed.look_alike_names)
        self.clock = ServiceClock(database)
        self.pacer = Pacer()
        self.committer = Committer(database, self.clock, self.pacer)
        self.feeds = Feeds(database, self.committer, self.clock, self.pacer, settings)
        silence = settings.allowed.longest_silence
        self.presence = presence.Presence(database, self.committer.cache, self.clock, self.pacer, silence)
        self.lobby = Lobby(
            database, self.committer, self.feeds, self.presence, self.clock, self.pacer, settings
        )
        self.players.on_renamed.append(self.lobby.update_display_name)
        self.results = Results(database, self.pacer)
        self.results.on_added.append(totals.add)
        self.deletions = Deletions(database, self.committer, self.results, self.clock, self.pacer)
        self.committer.on_committed.extend([self._on_committed, monitoring.count_ending])
        periodic = PeriodicTasks(database, self.committer, self.clock)
        self.replicas = Replicas(database, self.committer, self.feeds, self.presence, self.clock)
        ladders = self._scheduler = scheduler.LadderScheduler(
            database, self.committer, self.feeds, self.lobby, self.clock, self.pacer, settings
        )
        self.ladders = LadderRequests(database, ladders, self.clock, self.pacer, self.house_bots)
        # (seconds between runs, task). They start just after a tick, whose agenda tells some to do nothing.
        self.periodic_tasks: list[tuple[float, PeriodicTask]] = [
            (TICK, self._only_if(lambda agenda: agenda.time_outs_due, periodic.expire)),
            (TICK, self.feeds.share_house_bots),
            (TICK, lambda: self.results.follow(self.clock.agenda)),
            (TICK, self.replicas.poll),
            (presence.PERIOD, self.presence.update),
            (2, periodic.evict),
            (60, self.players.prune),
            (2, self._only_if(lambda agenda: agenda.deletions_pending, self.deletions.resume)),
            (1, self._follow_deletions),
            (min(settings.retention or 10, 10), partial(periodic.prune, settings.retention)),
            (scheduler.TICK, self._only_if(lambda agenda: agenda.ladders_active, ladders.tick)),
            (monitoring.PERIOD, partial(monitoring.update_gauges, database, self.ladders, self.clock)),
            (min(settings.retention or 60, 60), partial(ladders.prune, settings.retention)),
        ]
        metrics.BUILD.info({"version": VERSION})
        metrics.LIVE_MATCHES.set_function(lambda: len(self.committer.cache))
        for termination in Termination:
            metrics.MATCHES_ENDED.labels(termination)
        monitoring.start_series()

    async def run(self, on_readiness: Callable[[bool], Awaitable[None]]) -> None:
        """Until cancelled."""
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self.committer.run())
            tasks.create_task(self._scheduler.run())
            tasks.create_task(self.replicas.run())
            tasks.create_task(self._tick(on_readiness, Schedule(self.periodic_tasks, tasks)))

    async def _tick(self, on_readiness: Callable[[bool], Awaitable[None]], schedule: Schedule) -> None:
        """Advance service time. Each tick also shows whether the database takes writes."""
        was_ready = True
        metrics.STORE_UP.set(1)
        while True:
            await asyncio.sleep(TICK)
            self.committer.extend_pause_for_loads()
            try:
                bots = [bot for bot in self.settings.house_bots if bot in self.feeds.connected]
                await self.clock.tick(bots, self.replicas.broker_key)
                cause = "its disk is full" if self.database.full else None
            except StoreError as error:
                cause = error.cause
            except QueryError as error:  # without ticks no clock runs, so this replica cannot serve
                cause = str(error)
            self.replicas.on_tick()
            schedule.start_due()
            if (ready := cause is None) != was_ready:
                was_ready = ready
                metrics.STORE_UP.set(ready)
                await on_readiness(ready)
                if ready:
                    log.info("database available again")
                else:
                    log.error("database unavailable", cause=cause)

    def _only_if(self, is_needed: Callable[[Agenda], bool], task: PeriodicTask) -> PeriodicTask:
        async def run() -> None:
            if not self.clock.agenda or is_needed(self.clock.agenda):
                await task()

        return run

    async def _follow_deletions(self) -> None:
        if self.players.deleted_lately:
            await self.deletions.reload_joins()

    def _on_committed(self, entry: Entry, state: State) -> None:
        match_id = state.spec.id
        if state.outcome:
            termination, winner, seat, _ = state.outcome
            metrics.MATCHES_ENDED.labels(termination).inc()
            log.info(
                "match ended",
                match=match_id,
                players=state.players,
                termination=termination.value,
                winner=winner,
                totals=state.summary.totals,
                player=None if seat is None else state.players[seat],
            )
        elif isinstance(entry, Joined):
            log.info("player joined", match=match_id, player=entry.player, started=state.match is not None)
            self.feeds.announce(match_id, [entry.player])
        elif isinstance(entry, Invited):
            self.feeds.announce(match_id, [entry.player], joined=False)
