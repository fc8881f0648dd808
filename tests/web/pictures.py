"""Takes screenshots of the built client.

python -m tests.web.pictures screens FOLDER    every screen: phone and desktop, light and dark, both decks
python -m tests.web.pictures table FILE        the picture for the README, which needs pngquant
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from scopa.engine import PRESETS
from tests.harness import Server
from tests.server.calls import Table
from tests.web.tour import every_screen, named_player
from tests.web.visitor import DESKTOP, PHONE, Visitor, chromium

LOOKS = {"light": "italian", "dark": "french"}


def screens(browser, server, folder):
    visitor = Visitor(browser, server).open()
    for number, name in enumerate(every_screen(visitor), 1):
        for scheme, deck in LOOKS.items():
            visitor.page.emulate_media(color_scheme=scheme)
            change_setting(visitor.page, "deck", deck)
            for device, size in ("desktop", DESKTOP), ("phone", PHONE):
                visitor.page.set_viewport_size(size)
                visitor.page.screenshot(path=Path(folder, f"{device}-{scheme}-{number:02}-{name}.png"))


def table(browser, server, file):
    """A seeded game of scopone, while a capture is being chosen."""
    players = [named_player(server, name) for name in ("Anna", "Bruno", "Carla", "Dario")]
    match = Table(*players, seed=221, rules=PRESETS["scopone"])
    match.play(11)
    visitor = Visitor(browser, server, viewport={"width": 1200, "height": 750})
    visitor.open(f"#token={match.mover.token}&match={match.id}").wait_for("play")
    visitor.page.locator("[data-card='7D']").click()
    visitor.wait_for("choose")
    smaller = subprocess.check_output(
        ["pngquant", "--nofs", "--speed=1", "-"], input=visitor.page.screenshot()
    )
    Path(file).write_bytes(smaller)


def change_setting(page, name, value):
    """As another tab would, so that the screen stays as it is."""
    change = (
        "([key, value]) => { localStorage[key] = value; dispatchEvent(new StorageEvent('storage', {key})) }"
    )
    page.evaluate(change, [f"scopa.{name}", value])


if __name__ == "__main__":
    command, path = sys.argv[1:]
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        server = Server(folder, "--bots=random,greedy", http=True).start()
        try:
            {"screens": screens, "table": table}[command](browser, server, path)
        finally:
            server.stop()
