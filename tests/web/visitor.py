"""A person at a browser, and the steps that many tests take."""

import contextlib
import functools
import re
import shutil
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect, sync_playwright

from tests.harness import ROOT, missing
from tests.server.calls import Caller

AXE = ROOT / "clients/web/node_modules/axe-core/axe.min.js"
PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1280, "height": 800}

expect.set_options(timeout=30_000)


@contextlib.contextmanager
def chromium(*flags):
    # The headless shell is the same engine, and opens a profile for much less CPU.
    installed = map(shutil.which, ["chromium-headless-shell", "chromium", "google-chrome"])
    program = next(filter(None, installed), None) or missing("Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-quic", *flags])


@functools.cache
def _axe_source():
    return AXE.read_text() if AXE.exists() else missing("axe-core, which `make web` installs,")


def accessibility_faults(page, *only_rules):
    """What axe finds on the page as it is now: the elements at fault, by rule."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(_axe_source())
    options = {"preload": False, "resultTypes": ["violations"]} | (
        {"runOnly": [*only_rules]} if only_rules else {}
    )
    found = page.evaluate("options => axe.run(options).then(all => all.violations)", options)
    return {rule["id"]: [node["html"] for node in rule["nodes"]] for rule in found}


class Visitor:
    """A browser profile of its own, with one tab. `faults` gathers what no page may ever do."""

    def __init__(self, browser, server, host=None, **options):
        port = server.http_address.rpartition(":")[2]
        self.server, self.address = server, f"{host}:{port}" if host else server.http_address
        self.faults = []
        self.context = browser.new_context(**{"viewport": PHONE, "reduced_motion": "reduce", **options})
        self.context.on("weberror", lambda thrown: self.faults.append(thrown.error.stack))
        self.context.on("console", self._note_violation)
        self.context.on("request", self._note_foreign_request)
        self.page = self.context.new_page()

    def _note_violation(self, message):
        if "Content Security Policy" in message.text:
            self.faults.append(message.text)

    def _note_foreign_request(self, request):
        if urlsplit(request.url).netloc != self.address:
            self.faults.append(request.url)

    def open(self, fragment=""):
        self.page.goto(f"http://{self.address}/{fragment}")
        return self

    def become_guest(self, name="Anna"):
        self.button("Settings").click()
        self.page.get_by_label("Your name").fill(name)
        self.page.keyboard.press("Enter")
        self.sees("Your seat is ready")
        return self

    def fits_the_window(self):
        """Neither the page nor a dialog scrolls sideways."""
        fits = "all => all.every(each => each.scrollWidth <= each.clientWidth)"
        return self.page.locator("html, dialog").evaluate_all(fits)

    def button(self, name):
        """By its whole name, or by the first of its two lines."""
        return self.page.get_by_role("button", name=re.compile(f"^{re.escape(name)}($| .*·)"))

    def link(self, name):
        return self.page.get_by_role("link", name=name)

    def heading(self, name):
        return self.page.get_by_role("heading", name=name)

    def choose(self, *options):
        for option in options:
            self.page.get_by_role("radio", name=option).first.check()

    def sees(self, text):
        expect(self.page.get_by_text(text).first).to_be_visible()

    @property
    def match_id(self):
        self.page.wait_for_url("**/#match=*")
        return parse_qs(urlsplit(self.page.url).fragment)["match"][0]

    @property
    def caller(self):
        """The guest of this browser, for calls that go round the page."""
        return Caller(self.server, self.page.evaluate("localStorage['scopa.token']"))

    @property
    def table(self):
        return self.page.locator(".t-table")

    @property
    def hand(self):
        return self.page.get_by_role("group", name="Your hand").locator("[data-card]")

    def position(self):
        """The turn and the face-up cards, once it is this player's move."""
        self.wait_for("play")
        cards = self.table.locator("fieldset [data-card]").evaluate_all(
            "all => all.map(each => each.dataset.card)"
        )
        return int(self.table.get_attribute("data-turn")), cards

    def wait_for(self, *states):
        """Skips the animations and score sheets until the table is in one of these states."""
        reached = """states => {
            const table = document.querySelector(".t-table"), state = table?.dataset.state;
            if (states.includes(state)) return true;
            if (state === "wait") table.click();
            if (state === "sheet") table.querySelector("dialog button").click();
        }"""
        self.page.wait_for_function(reached, arg=states, polling=50)

    def play_a_card(self):
        """The first of the hand, with the first of its captures."""
        self.wait_for("play")
        self.hand.first.click()
        self.finish_capture()

    def finish_capture(self):
        while self.table.get_attribute("data-state") == "choose":
            options = self.table.locator("[data-option]")
            (options.first if options.count() else self.button("Take")).click()

    def resign(self):
        self.button("Resign").click()
        self.page.get_by_role("dialog").get_by_role("button", name="Resign").click()


def play_by_calls(match_id, *callers, until=lambda view: False):
    """Makes each caller's first legal moves, until the match is over or a view to move from meets `until`."""
    while True:
        for caller in callers:
            snapshot = caller.snapshot(match_id)
            view = snapshot.view
            if snapshot.match.HasField("outcome") or (view.legal_moves and until(view)):
                return snapshot
            if view.legal_moves:
                caller.MakeMove(match_id=match_id, turn=view.turn, move=view.legal_moves[0])
