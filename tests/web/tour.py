"""A walk through every screen, for the accessibility test and for screenshots."""

from playwright.sync_api import expect

from scopa.v1.ladder_pb2 import LADDER_STATUS_FINISHED
from tests.harness import unique, wait_until
from tests.server.calls import Caller
from tests.web.visitor import play_by_calls


def named_player(server, display_name):
    answer = Caller(server).Register(name=unique("guest"), display_name=display_name)
    return Caller(server, answer.token, answer.name)


def every_screen(visitor):
    """Takes a new visitor to each screen, and yields its name there."""
    bruno = named_player(visitor.server, "Bruno")
    for part in _before_a_match, _a_match, _looking_back:
        yield from part(visitor, bruno)


def _before_a_match(visitor, bruno):
    page = visitor.page
    visitor.sees("Play now")
    yield "first-page"
    visitor.link("Choose a game").click()
    visitor.sees("Deal the cards")
    yield "new-match"

    visitor.choose("Friends", "Scopone")
    page.get_by_label("Your name").fill("Anna")
    visitor.button("Get the link").click()
    visitor.button("Add player").first.click()
    yield "fill-seat"
    visitor.button("Medium bot").click()
    expect(page.get_by_role("dialog")).to_be_hidden()
    yield "waiting-room"
    visitor.button("Settings").click()
    yield "settings"
    visitor.button("Done").click()

    table = bruno.CreateMatch(rules={"preset": "pairs"}).snapshot.match.id
    visitor.link("Tables").click()
    visitor.sees("3 seats")
    yield "tables"
    page.locator(f"[href$='{table}']").click()
    visitor.sees("Bruno invites you")
    yield "invitation"
    bruno.LeaveMatch(match_id=table)
    visitor.sees("did not start")
    yield "cancelled"


def _a_match(visitor, bruno):
    anna = visitor.caller
    terms = {"rules": {"preset": "classic"}, "time_control": {"reserve_ms": 600_000, "increment_ms": 5000}}
    match_id = bruno.CreateMatch(invitees=[anna.GetCaller().name], **terms).snapshot.match.id
    visitor.link("First page").click()
    visitor.sees("Challenge")
    yield "first-page-with-matches"

    visitor.button("Accept").click()
    expect(visitor.table).to_be_visible()
    play_by_calls(match_id, anna, bruno, until=lambda view: view.turn > 6 and view.seat == 1)
    visitor.wait_for("play")
    yield "table"
    visitor.button("Rules").click()
    yield "rules-of-the-match"
    visitor.button("Close").click()
    visitor.button("Resign").click()
    yield "resign"
    visitor.button("Keep playing").click()

    play_by_calls(match_id, anna, bruno, until=lambda view: view.deal_number == 2)
    visitor.wait_for("sheet")
    yield "score-sheet"
    bruno.Resign(match_id=match_id)
    bruno.Rematch(match_id=match_id)
    visitor.wait_for("over")
    visitor.sees("Accept the rematch")
    yield "result"


def _looking_back(visitor, bruno):
    visitor.link("Replay").click()
    visitor.button("Share this replay").wait_for()
    for _ in range(3):
        visitor.page.keyboard.press("ArrowRight")
    yield "replay"
    visitor.button("Share this replay").click()
    yield "share-replay"

    visitor.open("#history").sees("Win rate")
    visitor.sees("You won")
    yield "history"
    visitor.link("Rules").click()
    visitor.sees("How to play")
    yield "rules"

    ladder_id = bruno.CreateLadder(
        players=["greedy", "random"], pairs=2, rules={"target": 1}, listed=True
    ).ladder.id
    wait_until(lambda: bruno.GetLadder(ladder_id=ladder_id).ladder.status == LADDER_STATUS_FINISHED)
    visitor.link("Ladders").click()
    visitor.sees("round robin")
    yield "ladders"
    visitor.page.locator(f"[href$='{ladder_id}']").click()
    visitor.sees("Medium bot – Easy bot")
    yield "standings"

    visitor.open("#match=gone").sees("no such match")
    yield "not-found"
    visitor.open("#token=wrong").sees("Cannot sign you in")
    yield "token-refused"
