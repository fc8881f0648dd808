"""Matches and ladders that advance only in steps, so that they are in play at each stage of an upgrade."""

import asyncio
from collections import Counter, defaultdict

from scopa.client import Snapshot, TimeControl
from scopa.engine import Rules
from tests.client.support import turn_of
from tests.harness import eventually

SHORT = Rules.of(target=1)  # one deal of 36 turns, unless it is tied
CLOCK = TimeControl(600, 2)
TURNS_PER_STEP = 6
LADDER_MATCHES = 24  # in each ladder: three players, four pairs for each two of them
RESULTS_PER_STEP = 3


class Traffic:
    """Two players, each on their own replica. Each step adds matches, and advances all of them."""

    def __init__(self, clients):
        self.clients = clients
        self.players = [PacedPlayer(client, self._may_move) for client in clients]
        self.match_ids, self.ladder_ids = [], []
        self._invitations, self._queued = [], []
        self._step = 0
        self._results = Counter()  # by ladder id

    async def step(self):
        await self._fill_waiting_matches()
        for host, guest in (self.clients, self.clients[::-1]):
            await self._create_matches(host, guest)
            if self._step < 2:
                await self._create_ladder(host, guest)
        self._step += 1
        await eventually(self._caught_up, timeout=60)

    async def finish(self):
        await self._fill_waiting_matches()
        self._step = 1000
        await eventually(self._caught_up, timeout=90)
        await eventually(lambda: all(each.ended() == each.updates.keys() for each in self.players))

    async def _create_matches(self, host, guest):
        clocked = await host.create_match(guest.name, rules=SHORT, time_control=CLOCK, private=True)
        await guest.join_match(clocked.match.id)
        rules = Rules.of("scopone", target=1, napola=True)
        with_bots = await host.create_match("greedy", host.name, "random", rules=rules, time_control=CLOCK)
        self.match_ids += [clocked.match.id, with_bots.match.id]

        invitation = await host.create_match(guest.name, rules=Rules.of("quindici", target=1))
        self._invitations.append((guest, invitation.match.id))
        terms = {"rules": SHORT, "time_control": TimeControl(900 + len(self._queued))}  # a queue of its own
        self._queued.append((guest, terms, (await host.find_match(**terms)).match.id))

    async def _fill_waiting_matches(self):
        """These were created in the step before, so they have waited through the replacement of a replica."""
        for guest, match_id in self._invitations:
            await guest.join_match(match_id)
            self.match_ids.append(match_id)
        for guest, terms, match_id in self._queued:
            assert (await guest.find_match(**terms)).match.id == match_id
            self.match_ids.append(match_id)
        self._invitations, self._queued = [], []

    async def _create_ladder(self, host, guest):
        terms = {"pairs": LADDER_MATCHES // 6, "rules": SHORT, "time_control": CLOCK, "patience": 300}
        ladder = await host.ladders.create(host.name, guest.name, "greedy", **terms)
        await guest.ladders.join(ladder.id)
        self.ladder_ids.append(ladder.id)

    def _may_move(self, match, view):
        if match.ladder_id:
            return self._results[match.ladder_id] < self._step * RESULTS_PER_STEP
        return view.turn <= self._step * TURNS_PER_STEP

    async def _caught_up(self):
        for each in self.players:
            each.resume()
        for ladder_id in self.ladder_ids:
            self._results[ladder_id] = (await self.clients[0].ladders.get(ladder_id)).matches_settled
        results = min(self._step * RESULTS_PER_STEP, LADDER_MATCHES)
        paused = {match_id for each in self.players for match_id in each.open_turns}
        ended = {match_id for each in self.players for match_id in each.ended()}
        return min(self._results.values()) >= results and set(self.match_ids) <= paused | ended


class PacedPlayer:
    """Plays on one Play session, which reconnects by itself, and notes all that the server tells it."""

    def __init__(self, client, may_move):
        self.client, self._may_move = client, may_move
        self.open_turns = {}  # by match id: the match and the view that waits for a move
        self.updates = defaultdict(list)  # by match id
        self._sent = []

    async def run(self):
        async with self.client.play() as self._session:
            async for update in self._session:
                match = update.match
                self.updates[match.id].append(update)
                if isinstance(update.event, Snapshot) and update.event.invited and match.ladder_id:
                    self._session.join_match(match.id)
                if view := turn_of(update):
                    self.open_turns[match.id] = match, view
                    self._answer(match.id)

    def resume(self):
        """Make the moves that are allowed now."""
        for match_id in list(self.open_turns):
            self._answer(match_id)

    def ended(self):
        return {match_id for match_id, told in self.updates.items() if told[-1].match.outcome}

    async def acknowledged(self):
        """(match id, turn, move, sequence number) of every move sent. Raises if one was refused."""
        return [(*move, await asyncio.wait_for(reply, 30)) for *move, reply in self._sent]

    def _answer(self, match_id):
        match, view = self.open_turns[match_id]
        if self._may_move(match, view):
            del self.open_turns[match_id]
            move = view.legal_moves[0]
            self._sent.append((match_id, view.turn, move, self._session.make_move(match_id, view.turn, move)))
