"""The HTML report, in a real browser."""

import itertools
import re
from collections import Counter

import pytest
from playwright.sync_api import expect

from scopa.bot import Greedy
from scopa.bot.report import causes, page, viewer
from scopa.cli.ladder.scoreboard import Scoreboard
from scopa.cli.referee.played import Job, Played
from scopa.engine import Match, Outcome, Rules, Termination, parse_records
from scopa.engine.shuffle import new_seed
from scopa.server.ladders.state import Format, Terms, Thinking
from tests.ladders.bots import NASTY
from tests.ladders.running import BOTS, QUICK, by_bot, ladder
from tests.web.visitor import DESKTOP, accessibility_faults, chromium

PHONE = {"width": 390, "height": 844}
RULES = Rules.of(target=1)
CAUSES = {"Nasty": "Raised an exception", "Illegal": "Made an illegal move", "Crash": "Crashed"}
# The elements that reach past the window, or whose text reaches past them. The cross table hides text itself.
CUT_OFF = """() => [...document.querySelectorAll("header *, main *, .viewer-heading *")]
    .filter(each => each.checkVisibility() && !each.closest(".cross div"))
    .filter(each => each.getBoundingClientRect().right > innerWidth
        || (each.matches("p, h2, h3, td:not(:has(div))") && each.scrollWidth > each.clientWidth))
    .map(each => each.outerHTML.slice(0, 200))"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """The folder of a real ladder with three kinds of broken bot, and its standings."""
    folder = tmp_path_factory.mktemp("report")
    bots = ("greedy", "random", *(f"{BOTS}:{name}" for name in CAUSES))
    flags = ("--pairs", 2, "--seed", 1, "--report", "report.html", "--records", "records.jsonl", *QUICK)
    return folder, by_bot(ladder(*bots, *flags, cwd=folder, env={"XDG_STATE_HOME": str(folder)}))


# Not for the session: while Playwright runs, its event loop keeps any other from running in this thread.
@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture
def read(browser):
    """`read(file)` opens a report. The test fails if that logs anything, or loads any other file."""
    context = browser.new_context(viewport=DESKTOP, reduced_motion="reduce", locale="it")
    troubles, loaded = [], set()
    context.on("weberror", lambda thrown: troubles.append(thrown.error.stack))
    context.on("console", lambda message: troubles.append(message.text))
    context.on("request", lambda request: request.url.startswith("data:") or loaded.add(request.url))

    def read(file):
        tab = context.new_page()
        tab.goto(file.as_uri())
        return tab

    yield read
    context.close()
    assert (troubles, len(loaded)) == ([], 1)


def played_out(seed):
    match, bot = Match.start(RULES, seed), Greedy(seed)
    while not match.outcome:
        match = match.play(bot.choose(match.view(match.to_move)))
    return match


def report_of(games, format=Format.ROUND_ROBIN):
    """The report of (winner, loser, finished match) triples, counted as a private ladder counts them."""
    names = list(dict.fromkeys(name for *pair, _ in games for name in pair))
    board, played = Scoreboard(Terms(format, RULES, None, fresh_decks=True), names), {}
    for number, (winner, loser, match) in enumerate(games, 1):
        players = [winner, loser] if match.outcome.winner == 0 else [loser, winner]
        moves = " ".join(move.notation for deal in match.deals for move in deal.plays)
        job = Job(number, str(number), players, new_seed(match.seed))
        played[job.match_id] = Played.of(job, match, moves, (Thinking(18, 0.1, 0.01),) * 2)
        board.add_earlier([played[job.match_id]])
    return board.report(None, lambda result: played[result.match_id].record(RULES))


def written(report, folder):
    (file := folder / "report.html").write_text(page.render(report, ()), encoding="utf-8")
    return file


def shows(tab, number, position=None):
    """The address, the title, the list and the board agree."""
    expect(tab).to_have_url(re.compile(f"#match-{number}(&|$)"))
    expect(tab.locator("#viewer h2 small")).to_have_text(f"Match {number}")
    expect(tab.locator("#viewer [aria-current] b")).to_have_text(f"Match {number}")
    expect(tab.locator(".t-replay")).to_have_attribute(
        "data-position", re.compile(".") if position is None else str(position)
    )


def cards_on_the_table(tab):
    cards = tab.get_by_role("group", name="Table", exact=True).locator("[data-card]")
    return set(cards.evaluate_all("all => all.map(each => each.dataset.card)"))


def test_forfeits_have_their_real_cause_and_the_same_count_everywhere(run, read):
    folder, standings = run
    tab = read(folder / "report.html")
    expect(tab.locator("#ratings tbody bdi")).to_have_text(list(standings))
    for place, (name, standing) in enumerate(standings.items(), 1):
        row = tab.locator("#ratings tbody tr").nth(place - 1)
        count = standing["forfeits"]
        assert row.locator("td").last.inner_text().partition(",")[0] == str(count)
        assert ("never played" in row.inner_text()) == (name in ("Crash", "Illegal"))
        if name in CAUSES:
            card = tab.locator(f"#forfeits-{place}")
            expect(card.locator("h3")).to_contain_text(f"{name} forfeited {count} of {standing['matches']} ")
            expect(card.locator("h4").first).to_have_text(f"{CAUSES[name]} {count}")
            card.get_by_role("link").first.click()
            title = f"{name} forfeited to greedy: {CAUSES[name].lower()}"
            expect(tab.locator("#viewer h2")).to_contain_text(title)
            expect(tab.locator("#viewer .reason")).to_have_text(card.locator(".reason").first.text_content())
            tab.get_by_role("button", name="Close").click()
    total = sum(each["forfeits"] for each in standings.values())
    expect(tab.locator("#forfeits")).to_contain_text(f"{total} forfeits in all")
    expect(tab.locator("#forfeits")).to_contain_text(NASTY.partition("\x1b")[0])
    assert tab.locator("img").count() == 0 and tab.title().startswith("Scopa ladder")
    assert "resign" not in tab.locator("body").inner_text().lower()


def test_links_history_and_keys_keep_the_list_and_the_board_in_step(run, read):
    tab = read(run[0] / "report.html")
    link = tab.locator("#forfeits a").first
    forfeit = link.inner_text().split()[1]
    for _ in range(2):
        link.focus()
        scrolled = tab.evaluate("scrollY")
        tab.keyboard.press("Enter")
        shows(tab, forfeit)
        expect(tab.get_by_role("button", name="Next move")).to_be_disabled()
        tab.keyboard.press("Home")
        shows(tab, forfeit, 0)
        tab.keyboard.press("Escape")
        expect(tab).to_have_url(re.compile("html$"))
        expect(link).to_be_focused()
        assert tab.evaluate("scrollY") == scrolled
    tab.keyboard.press("End")  # the page has its keys back
    expect(tab.locator("#matches a").last).to_be_in_viewport()

    tab.locator("#matches a").first.click()
    shows(tab, 1, 0)
    record = next(parse_records((run[0] / "records.jsonl").read_text()))
    states = list(record.replay())
    turn, capture = next(each for each in enumerate(states[-1].deals[0].plays, 1) if each[1].captures)
    assert cards_on_the_table(tab) == set(map(str, states[0].deal.table))
    for _ in range(turn):
        tab.keyboard.press("ArrowRight")
    shows(tab, 1, turn)
    assert cards_on_the_table(tab) >= set(map(str, capture.captures))
    expect(tab.locator(".t-last")).to_contain_text("takes")
    expect(tab).to_have_url(re.compile(f"&at={turn}$"))

    tab.get_by_role("button", name="Next move").focus()
    tab.keyboard.press("ArrowDown")
    shows(tab, 2, 0)
    tab.keyboard.press("ArrowUp")  # although the button that had the focus is gone
    shows(tab, 1, 0)
    tab.go_back()
    shows(tab, 2, 0)
    tab.go_back()
    shows(tab, 1, turn)
    tab.reload()
    shows(tab, 1, turn)
    tab.go_back()
    expect(tab.locator("#viewer")).to_be_hidden()
    tab.go_forward()
    shows(tab, 1, turn)


def test_the_report_is_accessible_in_light_and_dark(run, read):
    tab = read(run[0] / "report.html")
    assert accessibility_faults(tab) == {}
    tab.emulate_media(color_scheme="dark")
    tab.set_viewport_size(PHONE)
    assert accessibility_faults(tab) == {}
    assert tab.evaluate(CUT_OFF) == []
    tab.locator("#forfeits a").first.click()
    expect(tab.locator(".t-replay")).to_be_visible()
    assert accessibility_faults(tab) == {}
    assert tab.evaluate(CUT_OFF) == []


def test_a_gauntlet_shows_points_won_and_conceded_against_each_opponent(read, tmp_path):
    matches = [played_out(seed) for seed in range(4)]
    pairings = [("mine", "weak"), ("mine", "weak"), ("strong", "mine"), ("mine", "strong")]
    games = [(*pairing, match) for pairing, match in zip(pairings, matches, strict=True)]
    tab = read(written(report_of(games, Format.GAUNTLET), tmp_path))
    categories = ("cards", "diamonds", "settebello", "primiera", "sweeps")
    for opponent, score in {"weak": "2–0", "strong": "1–1"}.items():
        points, deals = Counter(), 0
        for winner, loser, match in games:
            for deal in match.deals if opponent in (winner, loser) else ():
                deals += 1
                for category, _, scored in deal.score().categories:
                    points[category, winner] += scored[match.outcome.winner]
                    points[category, loser] += scored[1 - match.outcome.winner]
        row = tab.locator("#points-by-category details[open] tbody tr", has_text=opponent)
        cells = dict(row.locator("td").evaluate_all("all => all.map(td => [td.dataset.label, td.innerText])"))
        assert cells["matches"] == score
        assert {label: cells[label] for label in categories} == {
            each: f"{points[each, 'mine'] / deals:.2f}–{points[each, opponent] / deals:.2f}"
            for each in categories
        }


def test_many_bots_with_awkward_names_fit_a_phone(read, tmp_path):
    names = [NASTY[:-4], "W" * 40, *(f"bot{number}" for number in range(32))]
    match = played_out(1)
    tab = read(written(report_of([(*pair, match) for pair in itertools.pairwise(names)]), tmp_path))
    tab.set_viewport_size(PHONE)
    tab.locator("#ratings a.bot").nth(1).click()
    expect(tab.locator("#bot-2 tbody tr").first).to_be_in_viewport()
    assert tab.evaluate(CUT_OFF) == []
    tab.locator("#bot-2 .match-list a").first.click()
    expect(tab.locator("#viewer h2")).to_contain_text(f"{names[0]} beat {names[1]}")
    expect(tab.locator(".t-replay")).to_contain_text(names[0])
    assert tab.evaluate(CUT_OFF) == [] and tab.locator("img").count() == 0


def test_the_viewer_has_a_bots_only_loss_and_every_cause_of_forfeits():
    match, start = played_out(1), Match.start(RULES, 1)

    def raised(error):
        return start.forfeit(1, Termination.RESIGNATION, f"the strategy raised {error}; {start.view(1)}")

    games = [("best", "flaky", raised(f"KeyError: {key} (bot.py, line 3)")) for key in range(40)]
    games += [("best", "other", match)] * 40
    rare = [
        ("other", "best", match),
        ("best", "flaky", raised("KeyError: 1 (bot.py, line 9)")),
        ("best", "flaky", start.forfeit(1, Termination.TIME)),
        ("best", "other", raised("KeyError: 1 (bot.py, line 3)")),
    ]
    report = report_of(games + rare)
    chosen = viewer.choose(report, ())
    assert {81, 82, 83, 84} <= set(chosen) and len(chosen) == 24
    assert [len(group) for group in causes.by_reason(report.results[:40])] == [40]
    assert list(viewer.choose(report, (50, 3))) == [3, 50]

    pruned = report._replace(record_of=lambda each: report.record_of(each) if each.number > 39 else None)
    assert {40, 81, 82, 83, 84} <= set(viewer.choose(pruned, ()))


def test_a_ladder_that_was_stopped_before_its_first_match_has_a_report():
    board = Scoreboard(Terms(Format.ROUND_ROBIN, RULES, None), ["anna", "bruno"])
    text = page.render(board.report(None, lambda result: None), ())
    assert (
        "anna and bruno are not rated: they never played a card." in text
        and "There is no match to replay." in text
    )


@pytest.mark.parametrize(
    ("termination", "detail", "cause"),
    [
        ("resignation", "", "Resigned"),
        ("resignation", "my cards are bad", "Resigned"),
        ("resignation", "the strategy returned None, not one", "Returned something that is not a move"),
        ("resignation", "Expert cannot play cirulla; cirulla, deal 1", "Cannot play these rules"),
        ("resignation", "its process exited with code 3", "Crashed"),
        ("resignation", "it answered 7D, which is not one of legal_moves", "Made an illegal move"),
        ("crash", "it went over its limit of 512 MiB of memory", "Went over a limit"),
        ("crash", "cannot load bot.py: SyntaxError", "Did not start"),
        ("time", "it waits for more input without answering", "Did not answer"),
        ("time", "slow ran out of time on turn 1 of deal 1", "Ran out of time"),
    ],
)
def test_a_forfeit_is_titled_by_its_real_cause(termination, detail, cause):
    assert causes.cause_of(Outcome(Termination(termination), 0, 1, detail)) == cause
