"""The kinds of fault in the storm."""

import asyncio
import contextlib
import itertools
import os
import signal
import subprocess
import sys

from tests.benchmarks.loads import HOUSE_BOTS, LOADS
from tests.benchmarks.long_matches import play_finished
from tests.harness import ROOT, eventually

_LONGEST_HOLD = 10  # seconds after which a bad link is restored in any case
_LOAD_SCALE = 0.25
_LOAD_SECONDS = 30 * _LOAD_SCALE  # after which a load is given up


class Fault:
    """`strike` is called at an instant when requests are in flight, so it must be quick.

    `prepare` gets the address of the service, and `mend` the PromptPlayers, if the storm has them.
    """

    needs_recovery = False  # whether the service must have recovered from the previous fault

    def __init__(self, name):
        self.name = name
        self.failures = []  # in inflicting it; reported last, so that a long storm is still checked

    async def prepare(self, address):
        pass

    def strike(self):
        raise NotImplementedError

    async def mend(self, players):
        raise NotImplementedError


class ServerSignal(Fault):
    def __init__(self, name, how, choose):
        super().__init__(name)
        self._how, self._choose = how, choose

    def strike(self):
        self._victims = self._choose()
        for server in self._victims:
            server.process.send_signal(self._how)

    async def mend(self, players):
        await asyncio.gather(*(asyncio.to_thread(self._restart, server) for server in self._victims))

    def _restart(self, server):
        server.process.wait(60)
        assert server.stop() == (0 if self._how == signal.SIGTERM else -self._how)
        server.start()


class PostgresSignal(Fault):
    def __init__(self, name, how, primary):
        super().__init__(name)
        self._how, self._primary = how, primary

    def strike(self):
        os.kill(self._primary().pid(), self._how)

    async def mend(self, players):
        await asyncio.to_thread(self._primary().wait_until_stopped)
        await asyncio.to_thread(self._primary().start)


class BrokerSignal(Fault):
    """The broker stays dead or frozen until play has gone on without it."""

    def __init__(self, name, how, broker, servers):
        super().__init__(name)
        self._how, self._broker, self._servers = how, broker, servers

    def strike(self):
        self._broker.process.send_signal(self._how)

    async def mend(self, players):
        await eventually(lambda: all(each.metrics()["scopa_broker_down"] for each in self._servers))
        if players:
            await asyncio.wait_for(players.each_has_moved(2), 6 * _LONGEST_HOLD)
        self._broker.kill()
        await asyncio.to_thread(self._broker.start)


class Failover(Fault):
    def __init__(self, name, pair):
        super().__init__(name)
        self._pair = pair

    async def prepare(self, address):
        await asyncio.to_thread(self._pair.wait_for_standby)

    def strike(self):
        os.kill(self._pair.primary.pid(), signal.SIGQUIT)

    async def mend(self, players):
        for step in (self._pair.primary.wait_until_stopped, self._pair.promote, self._pair.replace_standby):
            await asyncio.to_thread(step)


class BadLink(Fault):
    """It lasts until every prompt player has moved twice in spite of it."""

    needs_recovery = True

    def __init__(self, name, damage, choose):
        super().__init__(name)
        self._damage, self._choose = damage, choose

    def strike(self):
        self._relays = self._choose()
        for relay in self._relays:
            self._damage(relay)

    async def mend(self, players):
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(players.each_has_moved(2), _LONGEST_HOLD)
        for relay in self._relays:
            relay.restore()


class Load(Fault):
    """Each time the next of the benchmark's loads, at a quarter of its size."""

    needs_recovery = True

    def __init__(self, name, server, chance):
        super().__init__(name)
        names = sorted(LOADS.keys() - {"quiet"})
        self._names, self._server = itertools.cycle(chance.sample(names, len(names))), server
        self._has_long_matches = False

    async def prepare(self, address):
        self._load = next(self._names)
        print(f"the next load is {self._load}")
        if LOADS[self._load].long_matches and not self._has_long_matches:
            await play_finished(address)
            self._has_long_matches = True
        if LOADS[self._load].house_bots:
            await asyncio.to_thread(self._restart_with_house_bots)
        command = [sys.executable, "-m", "tests.benchmarks.loads", self._load, str(_LOAD_SCALE)]
        command += [str(_LOAD_SECONDS), address, self._server.http_address]
        self._process = await asyncio.create_subprocess_exec(
            "nice", *command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        await self._process.stdout.readline()

    def strike(self):
        self._process.stdin.write(b"\n")

    async def mend(self, players):
        if not await self._process.stdout.readline():
            self.failures.append(f"the load {self._load} failed")
        self._process.stdin.close()
        await self._process.wait()

    def _restart_with_house_bots(self):
        """Only until its next restart, because starting them would slow every fault down."""
        assert self._server.stop() == 0
        self._server.flags.append(f"--bots={','.join(HOUSE_BOTS)}")
        self._server.start()
        self._server.flags.pop()
