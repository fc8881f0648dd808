"""Drives table_page.js with positions and events from the engine."""

import contextlib
import functools
import http.server
import os
import subprocess
import threading
from pathlib import Path

from google.protobuf.json_format import MessageToDict

from scopa.engine import DealEnded, Move, Record
from scopa.engine.events import events_between
from scopa.v1 import events_pb2, match_pb2
from scopa.wire.events import encode_deal_ended, encode_event, encode_outcome
from scopa.wire.replay import encode_replay
from scopa.wire.rules import encode_rules
from scopa.wire.view import encode_view
from tests.harness import ROOT, missing

MODULES = ROOT / "clients/web/node_modules"
NAMES = "Anna", "Bruno", "Carla", "Dario", "Elena", "Fabio"
PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Table</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'self'">
<link rel="stylesheet" href="table_page.css"><main><h1 class="visually-hidden">Table</h1><div></div></main>
<script src="table_page.js"></script>"""


class QuietFiles(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextlib.contextmanager
def served(folder):
    """Builds the page into `folder`, and gives its address."""
    if not MODULES.exists():
        missing("esbuild, which `make web` installs,")
    script = Path(__file__).with_suffix(".js")
    build = MODULES / ".bin/esbuild", script, "--bundle", f"--outdir={folder}", "--log-level=error"
    subprocess.run(build, check=True, env={**os.environ, "NODE_PATH": str(MODULES)})
    (folder / "index.html").write_text(PAGE)
    files = functools.partial(QuietFiles, directory=folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), files) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def reset(page, deck="italian", language="en"):
    page.evaluate("([deck, language]) => table.reset(deck, language)", [deck, language])


def show_replay(page, match, position=0):
    replay = encode_replay(Record.of(match, NAMES[: match.rules.seats]))
    page.evaluate("([replay, position]) => table.replay(replay, position)", [MessageToDict(replay), position])


def show_rules(page, rules):
    page.evaluate("rules => table.rules(rules)", MessageToDict(encode_rules(rules)))


class LiveTable:
    """Plays the server's part: it shows `match` to `seat`, and then the events of each change."""

    def __init__(self, page, match, seat=0, *, names=NAMES, clock=None, away=(), **look):
        self.page, self.match, self.seat = page, match, seat
        self.names, self.clock, self.away = names, clock, away
        self.sequence, self.events, self.deals = 1, [], []
        self.view = match.view(seat)
        self.root = page.locator(".t-table")
        reset(page, **look)
        self.show()

    def show(self, offline=False):
        rules, outcome = self.match.rules, self.match.outcome
        snapshot = events_pb2.Snapshot(
            match=match_pb2.Match(
                rules=encode_rules(rules),
                time_control=self.clock,
                seats=[
                    match_pb2.Seat(player=name, side=rules.side_of(seat))
                    for seat, name in enumerate(self.names[: rules.seats])
                ],
                outcome=outcome and encode_outcome(outcome, self.match.totals),
            ),
            view=encode_view(self.view),
            sequence=self.sequence,
            deals=map(encode_deal_ended, self.deals),
            away_seats=self.away,
        )
        snapshot.view.clocks_ms.extend([self.clock.reserve_ms] * rules.seats if self.clock else [])
        self.page.evaluate("args => table.show(...args)", [MessageToDict(snapshot), self.events, offline])

    def advance(self, after):
        """Takes the match to `after`, without telling the page yet."""
        for event in events_between(self.match, after, self.seat):
            self.sequence += 1
            self.events.append({**MessageToDict(encode_event(event)), "sequence": self.sequence})
            self.deals += [event] if isinstance(event, DealEnded) else []
            self.view = getattr(event, "view", self.view)
        self.match = after

    def play(self, *moves):
        """The moves arrive all at once. None stands for the last legal move."""
        for move in moves:
            self.advance(self.match.play(Move.parse(move) if move else self.match.legal_moves[-1]))
        self.show()

    def card(self, code):
        return self.page.locator(f'[data-card="{code}"]')

    def cards(self, selector):
        return self.page.locator(selector).evaluate_all("cards => cards.map(card => card.dataset.card)")

    def sent(self):
        """The moves that the page has asked for."""
        return [
            Move.parse(
                "x".join(filter(None, [move["card"], "+".join(move.get("captures", []))])).replace(
                    "CARD_", ""
                )
            )
            for move in self.page.evaluate("table.played")
        ]
