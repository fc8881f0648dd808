"""The HTML report, in a real browser."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from scopa.bot.report import viewer
from scopa.client.ladders import LadderResult
from scopa.engine import Match, Move, Record, Rules, parse_records
from tests.harness import missing
from tests.ladders.bots import NASTY
from tests.ladders.running import BOTS, QUICK, by_bot, ladder


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    bots = ("greedy", "random", f"{BOTS}:Nasty")
    files = ("--report", "report.html", "--records", "records.jsonl", "--show", "1, 3")
    return folder, ladder(
        *bots, "--pairs", 2, *files, *QUICK, cwd=folder, env={"XDG_STATE_HOME": str(folder)}
    )


@pytest.fixture
def page(run):
    """Its loop must not outlive the test, since other tests start loops of their own."""
    browser = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(
            executable_path=browser or missing("Chromium"), args=["--disable-quic"]
        ).new_page()
        troubles, requests = [], []
        page.on("pageerror", lambda error: troubles.append(error))
        page.on("console", lambda message: troubles.append(message.text))
        page.on("request", lambda request: requests.append(request.url))
        page.goto((run[0] / "report.html").as_uri())
        yield page
        assert (troubles, len(requests)) == ([], 1)


def test_the_report_shows_the_ladder_keeps_text_as_text_and_steps_through_matches(run, page):
    folder, result = run
    standings = by_bot(result)
    expect(page.locator("#ratings tbody th")).to_have_text(list(standings))
    centres = [float(each.get_attribute("cx")) for each in page.locator("svg circle").all()]
    assert len(centres) == 3 and centres == sorted(centres, reverse=True)
    expect(page.locator("#cross-table tbody tr").last).to_have_text("Nasty0.0%0–40.0%0–4")
    expect(page.locator("#points-by-category thead")).to_contain_text("settebello")
    expect(page.locator("#thinking-time tbody tr")).to_have_count(3)
    expect(page.locator("#forfeits tbody tr")).to_have_count(standings["Nasty"]["forfeits"])

    record = next(parse_records((folder / "records.jsonl").read_text()))
    states = list(record.replay())

    def shows(state):
        for cards, row in zip(
            [*state.deal.hands, state.deal.table], [".seat >> nth=0", ".seat >> nth=1", ".table"], strict=True
        ):
            expect(page.locator(row).locator(".card")).to_have_text(
                [card.rank + card.suit.symbol for card in cards]
            )

    expect(page.locator("#match option")).to_have_count(2)
    shows(states[0])
    page.get_by_role("button", name="Next").click()
    page.keyboard.press("ArrowRight")
    shows(states[2])
    expect(page.locator("#place")).to_have_text("Deal 1, turn 2")
    page.get_by_role("button", name="Back").click()
    shows(states[1])
    page.get_by_role("button", name="Last step").click()
    expect(page.locator("#notes")).to_contain_text(f"{record.players[record.outcome.winner]} wins the match.")

    page.locator("#forfeits a").click()
    for place in ("#forfeits", "#notes"):
        expect(page.locator(place)).to_contain_text(NASTY.partition("\x1b")[0])
    expect(page.locator("img")).to_have_count(0)
    assert page.title().startswith("Scopa ladder")


def test_the_viewer_explains_what_scores_without_a_move():
    matches = (Match.start(Rules.of("cirulla", target=1), seed=seed) for seed in range(1000))
    match = next(each for each in matches if each.deal.opening and each.deal.declarations)
    while not match.outcome:
        match = match.play(match.legal_moves[0])
    notes = [note for frame in frames_of(match) for note in frame["notes"]]
    assert "takes the table as dealt" in notes[1]
    assert sum(" declares " in note for note in notes) == sum(len(deal.declarations) for deal in match.deals)


def frames_of(match):
    result = LadderResult(1, "id", ("a", "b"), match.outcome, match.totals)
    return viewer.replay(result, Record.of(match, players=("a", "b")))["frames"]


def test_the_viewer_counts_two_opening_sweeps_and_shows_the_wild_value_while_it_holds():
    match = Match.start(Rules.of("cirulla"), seed=1607)
    first, second, _ = frames_of(match.play(Move.parse("2S")).forfeit(seat=0))
    assert first["notes"][1] == "a takes the table as dealt: 4♥ 7♣ Q♣ K♥. That makes 30: 2 sweeps."
    assert second["notes"] == ["b lays down 2♠.", "7♥ is wild: it counts 1 until it is captured."]


def test_the_viewer_and_a_forfeit_name_turns_and_cards_as_the_terminal_does():
    match = Match.start(seed=1)
    while match.turn < 38:
        match = match.play(match.legal_moves[0])
    view = match.view(match.to_move)
    frames = frames_of(match.forfeit(seat=view.seat, detail=f"it failed; {view}"))
    assert [frame["place"] for frame in frames[-4:]] == [
        "Deal 1, turn 36",
        "Deal 2, before turn 1",
        "Deal 2, turn 1",
        "Deal 2, before turn 2",
    ]
    assert (
        f"deal 2, turn 2, seat {view.seat}: hand {frames[-1]['hands'][view.seat]}," in frames[-1]["notes"][0]
    )
