"""The table, score sheet, replay and rules, given positions by the engine. The page's time stands still."""

import random
import re

import pytest
from playwright.sync_api import expect

from scopa.engine import PRESETS, Match, Rules
from scopa.engine.scoring import CATEGORIES, categories_of, primiera_value
from scopa.v1.rules_pb2 import TimeControl
from tests.engine.tables import most_crowded_of_all, most_crowded_quindici, moves, position, random_states
from tests.web.table_page import LiveTable, reset, served, show_replay, show_rules
from tests.web.visitor import DESKTOP, accessibility_faults

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("browser")]

SMALL_PHONE, PHONE_ON_ITS_SIDE = {"width": 360, "height": 640}, {"width": 640, "height": 360}
ODD_NAMES = "Maria Antonietta della Rovere " * 2, "محمد عبد الرحمن", "<img src=x>", "bot", "bot", "W" * 40


@pytest.fixture(scope="module")
def shared_page(browser, tmp_path_factory):
    with served(tmp_path_factory.mktemp("table")) as address:
        page = browser.new_page(has_touch=True)
        page.clock.install()
        page.goto(address)
        yield page


@pytest.fixture
def page(shared_page):
    shared_page.set_viewport_size(SMALL_PHONE)
    shared_page.emulate_media(reduced_motion="reduce", color_scheme="light")
    stop_time(shared_page)
    shared_page.touchscreen.tap(0, 0)  # or this test's first tap could double the last of the one before
    yield shared_page
    assert shared_page.evaluate("table.faults.splice(0)") == []


def stop_time(page):
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 600)


def after_turns(count, preset="family", **options):
    match, rng = Match.start(Rules.of(preset, **options), seed=3), random.Random(3)
    while match.turn <= count and not match.outcome:
        match = match.play(rng.choice(match.legal_moves))
    return match


def first_deal_where(wanted, preset):
    return next(filter(wanted, (Match.start(Rules.of(preset), seed) for seed in range(10_000))))


def codes(cards):
    return [str(card) for card in cards]


def focused(page):
    return page.evaluate("document.activeElement.dataset.card ?? document.activeElement.innerText")


def log(page):
    lines = page.get_by_role("log").locator("p").all_text_contents()
    return [re.sub("[\u2068\u2069]", "", line).strip() for line in lines]


def test_a_double_tap_plays_one_card_even_if_the_opponent_answers_between_the_taps(page):
    table = LiveTable(page, position("2D 3H 4S", "KC"), clock=TimeControl(reserve_ms=2000))
    table.card("2D").dblclick()
    table.play("2D", None)
    page.clock.run_for(200)
    table.card("3H").tap(force=True)
    assert table.sent() == moves("2D")
    page.clock.run_for(300)
    table.card("3H").click()  # the browser counts taps in real time, and would call another tap the second
    assert [str(move.card) for move in table.sent()] == ["2D", "3H"]


def test_a_double_tap_that_skips_an_animation_plays_no_card(page):
    table = LiveTable(page, position("2D 3H 4S", "KC"), seat=1)
    table.play("2D")
    page.locator(".t-hand [data-card]").first.dblclick(force=True, delay=50)
    assert (table.root.get_attribute("data-state"), table.sent()) == ("play", [])


def test_a_refused_move_can_be_made_again_but_none_while_offline(page):
    table = LiveTable(page, position("2D 3H 4S", "KC"))
    page.evaluate("table.refuse = true")
    table.card("2D").tap()
    page.clock.run_for(500)
    table.show(offline=True)
    table.card("4S").tap(force=True)
    table.show()
    table.card("3H").tap()
    assert table.sent() == moves("2D 3H")


@pytest.mark.parametrize("reach", [most_crowded_quindici, most_crowded_of_all])
def test_among_hundreds_of_captures_exactly_the_possible_cards_are_offered(page, reach):
    match = reach()
    table = LiveTable(page, match, match.to_move)
    wanted = max(match.legal_moves, key=lambda move: len(move.captures))
    left = [move for move in match.legal_moves if move.card == wanted.card]
    table.card(wanted.card).tap()
    for count, card in enumerate(wanted.captures):
        possible = {card for move in left for card in move.captures} - set(wanted.captures[:count])
        assert (set(table.cards("[data-option]")), table.sent()) == (set(codes(possible)), [])
        table.card(card).tap()
        left = [move for move in left if card in move.captures]
    assert table.sent() == [wanted]


@pytest.mark.parametrize(("then", "move"), [("Take", "5Dx5H"), ("Five of swords", "5Dx5H+5S")])
def test_a_capture_that_is_part_of_another_waits_for_the_player(page, then, move):
    table = LiveTable(page, position("5D KC", "5H 5S 2C 3C QD", "cirulla"))
    table.card("5D").dblclick()
    table.card("2C").tap()
    table.card("2C").click()  # changes their mind
    table.card("QD").tap(force=True)
    table.card("5H").dblclick()
    assert (table.cards("[aria-pressed=true]"), table.sent()) == (["5H"], [])
    page.get_by_role("button", name=then).tap()
    assert table.sent() == moves(move)


def test_the_keyboard_alone_chooses_cancels_and_plays_and_keeps_the_focus(page):
    table = LiveTable(page, position("2D 7D KH", "AC 3C 4S 6H"))
    table.card("2D").focus()
    steps = "ArrowRight 7D", "Enter AC", "ArrowLeft 6H", "Escape 7D", "Space AC", "Tab 3C", "Enter 3C"
    for key, card in map(str.split, [*steps, "ArrowRight 4S"]):
        page.keyboard.press(key)
        assert focused(page) == card
    page.keyboard.press("Enter")
    assert table.sent() == moves("7Dx3C+4S")
    table.play("7Dx3C+4S")
    assert focused(page) == "2D"


def test_moves_that_arrive_together_are_shown_and_announced_one_by_one(page):
    table = LiveTable(page, position("7D 2H KC", "3C 4S"), seat=1)
    table.play("7Dx3C+4S", "AH", "2H")
    assert (table.cards("[data-taken]"), table.cards("[data-played]")) == (["3C", "4S"], ["7D"])
    page.clock.run_for(1500)
    expect(page.locator(".t-notice")).to_contain_text("Scopa!")
    assert log(page) == ["Anna: seven of coins takes three of batons and four of swords. Scopa!"]
    page.clock.run_for(1000)
    assert table.cards(".t-cloth [data-card]") == ["AH"]
    expect(table.root).to_have_attribute("data-state", "wait")
    page.clock.run_for(60_000)
    expect(table.root).to_have_attribute("data-state", "play")
    assert log(page)[1:] == ["You: ace of cups laid down.", "Anna: two of cups laid down."]
    expect(page.get_by_role("img", name=re.compile("Last move.*two of cups"))).to_be_visible()
    expect(page.get_by_role("img", name=re.compile("Anna.*3 cards, 1 sweep"))).to_be_visible()


@pytest.mark.parametrize("reason", ["short clock", "tap", "gap", "long backlog"])
def test_the_table_catches_up(page, reason):
    match = after_turns(0, "six")
    clock = TimeControl(reserve_ms=20_000) if reason == "short clock" else None
    table = LiveTable(page, match, match.to_move, clock=clock)
    table.sequence += reason == "gap"
    table.play(*[None] * (30 if reason == "long backlog" else 6))
    if reason == "tap":
        table.root.tap()
    page.clock.run_for(300)
    assert table.root.get_attribute("data-state") == "play"
    assert table.cards(".t-cloth [data-card]") == codes(table.match.deal.table)


@pytest.mark.parametrize(
    ("motion", "expected"), [("no-preference", ["7D", *["to a pile"] * 3]), ("reduce", [])]
)
def test_cards_fly_unless_motion_is_reduced(page, motion, expected):
    page.emulate_media(reduced_motion=motion)
    table = LiveTable(page, position("7D 2H KC", "3C 4S KH"), seat=1)
    page.evaluate("""() => {
        window.flown = [];
        Element.prototype.animate = function (frames, timing) {
            flown.push(this.closest(".t-flights") ? "to a pile" : this.dataset.card);
            const flight = new Animation(new KeyframeEffect(this, frames, timing));
            flight.play();
            return flight;
        };
    }""")
    table.play("7Dx3C+4S")
    page.clock.run_for(2000)
    flown = page.evaluate("flown.filter(card => ['7D', 'to a pile'].includes(card))")
    assert flown == expected
    expect(page.locator(".t-flights > *")).to_have_count(0)


def test_clocks_run_for_the_seat_to_move_and_absent_seats_are_marked(page):
    clock = TimeControl(reserve_ms=65_000, turn_limit_ms=30_000)
    LiveTable(page, position("2D", "KC"), seat=None, clock=clock, away=[1])
    page.clock.run_for(200)  # effects start with the next frame
    page.clock.run_for(10_100)
    assert page.get_by_role("timer").all_text_contents() == ["1:05", "0:55", "0:20"]
    expect(page.locator(".t-seat")).to_contain_text(re.compile("Bruno.*Disconnected"))
    expect(page.get_by_role("button")).to_have_count(0)


def test_a_match_that_is_over_shows_no_clocks(page):
    table = LiveTable(page, after_turns(1), clock=TimeControl(reserve_ms=65_000))
    table.advance(table.match.forfeit(0))
    table.show()
    expect(page.get_by_role("timer")).to_have_count(0)


def test_seats_with_the_same_name_keep_their_numbers_when_the_name_is_cut_short(page):
    LiveTable(page, after_turns(0, "six"), names=["Anna", *["Bot difficile"] * 5])
    for number in "23456":
        expect(page.locator(".t-plate").get_by_text(number, exact=True)).to_be_in_viewport(ratio=1)


def test_a_declared_hand_is_shown_with_what_the_wild_seven_counts(page):
    match = first_deal_where(lambda match: match.deal.wild_value and match.deal.declarations, "cirulla")
    declared = match.deal.declarations[0]
    table = LiveTable(page, match, 1 - declared.seat)
    assert table.cards(".t-seat [data-card]") == codes(declared.cards)
    expect(table.card("7H")).to_have_accessible_name(f"Seven of cups, worth {match.deal.wild_value}")
    expect(page.locator(".t-seat")).to_contain_text(f"Declared {declared.points}")


def test_an_opening_capture_is_told_and_replayed_with_the_hands(page):
    match = first_deal_where(lambda match: match.deal.opening, "escoba")
    table = LiveTable(page, match, match.deal.dealer)
    assert re.match("You: Opening capture .* Scopa!", log(page)[0])
    reset(page)
    show_replay(page, match.forfeit(0))
    assert table.cards("[data-taken]") == codes(match.deal.opening.cards)
    assert len(table.cards(".t-fan [data-card]")) == 6


def test_the_score_sheet_explains_the_primiera_and_waits_to_be_closed(page):
    table = LiveTable(page, after_turns(35))
    table.play(None)
    page.clock.run_for(60_000)
    sheet, deal = page.get_by_role("dialog", name="Deal 1"), table.deals[0]
    worth = sheet.get_by_role("row", name="Primiera").get_by_role("img").all_text_contents()
    assert worth == [
        "".join(str(primiera_value(card)) for card in side) for side in deal.score.primiera_cards
    ]
    assert sheet.get_by_role("row", name="Total").get_by_role("cell").all_text_contents() == codes(
        deal.totals
    )
    page.keyboard.press("Enter")
    page.clock.run_for(1000)
    assert focused(page) in codes(table.view.hand)
    page.get_by_role("button", name="Score sheet").tap()
    expect(sheet).to_be_visible()
    page.keyboard.press("Escape")
    expect(sheet).to_have_count(0)


def test_a_score_sheet_does_not_run_out_the_clock(page):
    match = after_turns(35)
    table = LiveTable(page, match, match.deal.dealer, clock=TimeControl(reserve_ms=20_000))
    table.play(None)
    page.clock.run_for(500)
    expect(page.get_by_role("alert")).to_have_text("Your turn: the clock is running.")
    page.clock.run_for(2500)
    assert table.root.get_attribute("data-state") == "play"


def test_the_end_of_a_match_is_reported_after_its_last_sheet(page):
    table = LiveTable(page, after_turns(35, target=1))
    table.play(None)
    page.clock.run_for(60_000)
    assert (table.root.get_attribute("data-state"), page.evaluate("table.finished")) == ("sheet", 0)
    page.get_by_role("button", name="Continue").tap()
    page.clock.run_for(200)
    assert (table.root.get_attribute("data-state"), page.evaluate("table.finished")) == ("over", 1)


def test_sheets_and_rules_name_the_same_categories_which_are_all_that_the_engine_scores(page):
    mixes = [*PRESETS.values(), Rules.of("cirulla", napola=True, re_bello=True, primiera_by_sevens=True)]
    distinct = {tuple(categories_of(rules)): rules for rules in mixes}
    assert {category for scored in distinct for category in scored} == set(CATEGORIES)
    for scored, rules in distinct.items():
        match = next(each for each in random_states(rules, random.Random(1)) if len(each.deals) > 1)
        reset(page)
        show_replay(page, match)
        page.keyboard.press("PageDown")
        page.keyboard.press("ArrowLeft")
        lines = page.locator("tbody th").all_text_contents()
        assert len(set(lines) - {"Other"}) == len(scored)
        show_rules(page, rules)
        explained = [name.rstrip(".") for name in page.locator("li b").all_text_contents()]
        assert explained == [line for line in lines if line != "Declarations"]


@pytest.mark.parametrize("language", ["en", "it", "hu"])
def test_every_preset_and_option_reads_differently_in_the_rules(page, language):
    switches = "kings_redeal", "re_bello", "napola", "last_sweep", "cappotto", "primiera_by_sevens"
    variants = [
        *PRESETS.values(),
        *(Rules.of("family", **{name: True}) for name in switches),
        Rules.of("assi", ace_sweeps=True),
        Rules.of("family", target=21),
    ]
    reset(page, language=language)
    texts = set()
    for rules in variants:
        show_rules(page, rules)
        texts.add(page.evaluate("document.body.innerText"))
    assert len(texts) == len(variants)
    assert not any("undefined" in text for text in texts)


def test_a_replay_steps_both_ways_with_all_hands_and_captures_shown(page):
    match = after_turns(40, "trio").forfeit(0)
    first, table = match.deals[0], LiveTable(page, match)
    reset(page)
    show_replay(page, match)
    caption = page.locator(".t-controls").get_by_role("status")
    dealt = table.cards("[data-card]")
    assert sorted(dealt) == sorted(codes(first.deck[:13]))
    for number, move in enumerate(first.plays[:9], 1):
        page.keyboard.press("ArrowRight")
        assert caption.text_content() == f"Deal 1, move {number} of 36"
        assert table.cards(".t-cloth [data-latest], [data-played]") == [str(move.card)]
        assert sorted(table.cards("[data-taken]")) == sorted(codes(move.captures))
    page.get_by_role("button", name="Next move").tap()
    assert len(table.cards(".t-fan [data-card]")) == 9
    page.get_by_role("button", name="Next deal").tap()
    expect(caption).to_have_text("Deal 2, as dealt")
    page.get_by_role("button", name="Previous move").tap()
    expect(page.get_by_role("table", name="Deal 1")).to_be_visible()
    page.keyboard.press("End")
    expect(caption).to_have_text("Deal 2, move 4 of 4")
    for key in "PageUp", "PageUp", "ArrowLeft":
        page.keyboard.press(key)
    assert table.cards("[data-card]") == dealt


MISPLACED = """() => {
    const frame = document.querySelector(".t-frame").getBoundingClientRect();
    const cloth = document.querySelector(".t-cloth").getBoundingClientRect();
    const within = (box, outer) =>
        box.left >= outer.left && box.right <= outer.right &&
        box.top >= outer.top && box.bottom <= outer.bottom;
    return [...document.querySelectorAll(".t-piece, .t-plate, .t-side, .t-last, .t-status")]
        .filter(each => {
            const box = each.getBoundingClientRect();
            return each.closest(".t-cloth") ? !within(box, cloth) || box.width < 28 : !within(box, frame);
        })
        .map(each => each.dataset.card ?? each.className);
}"""


@pytest.mark.parametrize("size", [SMALL_PHONE, PHONE_ON_ITS_SIDE, DESKTOP], ids=str)
def test_every_seating_and_the_most_crowded_table_fit_the_screen(page, size):
    page.set_viewport_size(size)
    seatings = {(rules.seats, rules.hand_size): name for name, rules in PRESETS.items()}
    for match in *(after_turns(1, name) for name in seatings.values()), most_crowded_quindici():
        LiveTable(page, match, match.to_move, names=ODD_NAMES, clock=TimeControl(reserve_ms=600_000))
        assert page.evaluate(MISPLACED) == [], match.rules.preset
        expect(page.locator("img")).to_have_count(0)


@pytest.mark.parametrize(
    ("scheme", "deck", "language"), [("light", "italian", "en"), ("dark", "french", "hu")]
)
def test_axe_finds_nothing(page, scheme, deck, language):
    def faults():
        page.clock.resume()
        found = accessibility_faults(page)
        stop_time(page)
        return found

    page.emulate_media(color_scheme=scheme)
    look = {"deck": deck, "language": language}
    clock = TimeControl(reserve_ms=9000)
    table = LiveTable(page, position("5D KC", "5H 5S QD", "cirulla"), clock=clock, away=[1], **look)
    table.card("5D").tap()
    table.card("5H").tap()
    assert faults() == {}
    table = LiveTable(page, after_turns(35, "pairs"), **look)
    table.play(None)
    page.clock.run_for(5000)
    assert faults() == {}
    show_replay(page, table.match.forfeit(0), position=1)
    assert faults() == {}
