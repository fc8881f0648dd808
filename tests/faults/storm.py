"""Inflicts faults on a service while crowds play on it, and then checks all that they were told."""

import asyncio
import contextlib
import itertools
import time
from collections import Counter

from scopa.engine import Rules
from tests.deploy.programs import Nginx
from tests.faults.backend import Backend
from tests.faults.checker import discrepancies
from tests.faults.crowd import PermitCrowd
from tests.faults.kinds import ServerSignal
from tests.faults.prompt_players import CLOCK, PromptPlayers
from tests.harness import SCOPA, SERVER_PROGRAM, eventually

MATCHES = 200
_ONE_DEAL = Rules.of("family", target=1)
_PATIENCE = 90  # seconds without progress, after which the service counts as stuck


class Storm:
    """`count` faults, in equal numbers of each of `kinds`, in a random order."""

    def __init__(self, servers, database, kinds, count, chance):
        self._servers, self._database, self._chance = servers, database, chance
        self._faults = list(itertools.islice(itertools.cycle(kinds), count))
        self._faults[1:] = chance.sample(self._faults[1:], count - 1)
        # The faults are spread over the deals that every match is all but sure to reach.
        self._rules, deals = (Rules.of("family", target=21), 4) if count > 15 else (_ONE_DEAL, 1)
        self._requests_per_fault = MATCHES * deals * self._rules.turns // (count + 1)
        self._prompt = None
        self._in_flight, self._unfinished = [], []  # at each fault

    async def run(self, directory):
        started = time.monotonic()
        with Nginx(directory, self._servers) as nginx:
            self._address = nginx.address
            # Version 1.0, which SERVER_PROGRAM may name, has no HTTP port.
            self._addresses = nginx.address, nginx.http_address if SERVER_PROGRAM == SCOPA else None
            self._crowd = PermitCrowd(self._addresses, self._rules, self._chance.random(), MATCHES)
            backend = Backend(nginx.address, self._servers, self._database, directory)
            async with backend.running(), self._other_players(), asyncio.TaskGroup() as tasks:
                playing = tasks.create_task(self._crowd.play())
                for number, fault in enumerate(self._faults):
                    await self._inflict(number, fault)
                self._crowd.finish()
                await asyncio.wait_for(playing, 4 * _PATIENCE)
        names = Counter(fault.name for fault in self._faults)
        print(f"\n{len(self._faults)} faults in {time.monotonic() - started:.0f} s: {dict(names)}")
        self._report()
        self._check()

    def _other_players(self):
        return contextlib.nullcontext()

    async def _inflict(self, number, fault):
        await fault.prepare(self._address)
        # The first strikes while matches are being created.
        requests = self._requests_per_fault if number else min(self._requests_per_fault, MATCHES)
        answers = self._chance.uniform(0.1, 0.6) * requests
        struck = self._crowd.after(answers, lambda: self._strike(fault))
        self._crowd.permit(self._requests_per_fault)
        await asyncio.wait_for(struck, _PATIENCE)
        await fault.mend(self._prompt)

    def _strike(self, fault):
        fault.strike()
        self._in_flight.append(self._crowd.in_flight)
        self._unfinished.append(self._crowd.unfinished)

    def _report(self):
        evidence = self._crowd.evidence
        print(
            f"at a fault: {min(self._in_flight)} to {max(self._in_flight)} requests in flight,"
            f" {min(self._unfinished)} or more matches unfinished\n"
            f"{len(evidence.acknowledged)} moves acknowledged, {self._crowd.reconnections} reconnections,"
            f" {sum(map(len, evidence.streams.values()))} updates"
        )

    def _check(self):
        self._check_evidence(self._crowd.evidence)
        assert len(self._crowd.evidence.created) == MATCHES
        assert min(self._unfinished) >= MATCHES * 0.75
        assert self._crowd.reconnections >= sum(isinstance(each, ServerSignal) for each in self._faults) / 2
        lines = [line for server in self._servers for line in server.log()]
        errors = [
            each for each in lines if each["level"] == "error" and each["event"] != "database unavailable"
        ]
        assert not errors, errors[:3]
        assert not {failure for fault in self._faults for failure in fault.failures}

    def _check_evidence(self, evidence):
        found = discrepancies(self._database, evidence)
        assert not found, "\n".join([f"{len(found)} discrepancies:", *found[:20]])


class ClockedStorm(Storm):
    """Also has players on short clocks, none of whom may lose on time.

    Clocks stand still for a few seconds after an outage, and faults that all came at once would never meet a
    running one. So every second fault waits until clocks run, and the rest may strike during the recovery.
    """

    _struck_running_clocks = 0

    @contextlib.asynccontextmanager
    async def _other_players(self):
        with PromptPlayers(self._addresses, _ONE_DEAL, self._chance.random()) as self._prompt:
            await asyncio.wait_for(self._prompt.each_has_moved(1), _PATIENCE)
            yield
            await asyncio.wait_for(self._prompt.finish(), _PATIENCE)

    async def _inflict(self, number, fault):
        if fault.needs_recovery or number % 2 == 0:
            await asyncio.wait_for(self._prompt.each_has_moved(1), _PATIENCE)
            await eventually(lambda: self._prompt.clocks_running, _PATIENCE)
        await super()._inflict(number, fault)
        self._prompt.forget_clocks()

    def _strike(self, fault):
        super()._strike(fault)
        self._struck_running_clocks += self._prompt.clocks_running
        now, left = time.strftime("%X"), self._prompt.least_left
        print(f"{now} {fault.name}; the shortest clock so far had {left:.2f} s", flush=True)

    def _report(self):
        super()._report()
        evidence = self._prompt.evidence
        print(
            f"on clocks of {CLOCK.reserve} s, which were running at {self._struck_running_clocks} faults:"
            f" {len(evidence.created)} matches, {len(evidence.acknowledged)} moves,"
            f" never less than {self._prompt.least_left:.2f} s left"
        )

    def _check(self):
        self._check_evidence(self._prompt.evidence)
        super()._check()
