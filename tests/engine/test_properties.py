"""What holds in every state of random matches, under every preset and every change of its rules."""

from itertools import pairwise, product
from random import Random

import pytest

from scopa.engine import (
    DECK,
    PRESETS,
    Capture,
    IllegalMoveError,
    Leftovers,
    Match,
    Move,
    Record,
    Rules,
    events_between,
    format_record,
    parse_records,
    sample_match,
)
from scopa.engine.rules import OPTIONS
from scopa.wire.events import decode_event, encode_event
from tests.engine.tables import random_states, rearranged


def variants(preset):
    """Each capture with each way of giving the leftovers. Half of them have the switches set at random."""
    rng = Random(preset)
    switches = [name for name, rule in OPTIONS.items() if rule.kind is bool]
    for number, (capture, leftovers, any_switch) in enumerate(product(Capture, Leftovers, (False, True))):
        options = {name: rng.random() < 0.5 for name in (switches if any_switch else ("napola", "re_bello"))}
        options["kings_redeal"] = any_switch and PRESETS[preset].table_size > 0 and rng.random() < 0.7
        yield Rules.of(preset, capture=capture, leftovers=leftovers, target=(1, 3, 2)[number % 3], **options)
    yield PRESETS[preset]


@pytest.fixture(scope="module", params=PRESETS)
def matches(request):
    rng = Random(request.param)
    return [list(random_states(rules, rng)) for rules in variants(request.param)]


def some(matches, every):
    return [state for states in matches for state in states[:-1]][::every]


def brute_force(deal, card):
    """The sets that `card` may take, by trying subsets of the table. It shares no code with the engine."""
    capture, table = deal.rules.capture, deal.table
    worth = {each: deal.wild_value if str(each) == "7H" and deal.wild_value else each.value for each in DECK}
    subsets = [((), 0)]
    for each in table:
        subsets += [((*cards, each), total + worth[each]) for cards, total in subsets if total < 15]
    equal = [(each,) for each in table if worth[each] == worth[card]]
    sums = equal or [cards for cards, total in subsets if total == worth[card]]
    fifteens = [cards for cards, total in subsets if total + worth[card] == 15]
    if capture in ("ace_takes_all", "sum_or_fifteen") and worth[card] == 1 and not equal:
        return [table]
    return {"fifteen": fifteens, "sum_or_fifteen": sums + fifteens}.get(capture, sums) or [()]


def attempts(match, rng):
    """Moves to try, most of them illegal and many nearly legal."""
    hand, table = match.deal.hands[match.to_move], match.deal.table
    yield from map(Move, (*hand[:3], rng.choice(DECK)))
    for _ in range(3):
        yield Move(rng.choice(hand), rng.sample(table, rng.randint(0, min(3, len(table)))))
    legal = rng.choice(match.legal_moves)
    yield Move(legal.card, set(legal.captures) ^ {rng.choice(DECK)})
    yield Move(rng.choice(DECK), legal.captures)


def test_there_are_always_forty_cards(matches):
    for state in (state for states in matches for state in states):
        deal = state.deal
        stock = deal.deck[40 - deal.stock_size :]
        assert sorted(sum((*deal.hands, *deal.piles, deal.table, stock), ())) == list(DECK)


def test_the_legal_moves_are_those_that_brute_force_finds(matches):
    for state in some(matches, 1):
        expected = [
            (card, cards)
            for card in state.deal.hands[state.to_move]
            for cards in brute_force(state.deal, card)
        ]
        assert sorted((move.card, move.captures) for move in state.legal_moves) == sorted(expected)


def test_only_legal_moves_are_accepted(matches):
    rng = Random(0)
    for state in some(matches, 3):
        for move in attempts(state, rng):
            legal = move.card in state.deal.hands[state.to_move] and move.captures in brute_force(
                state.deal, move.card
            )
            assert isinstance(answer(state, move), Match) == legal


def test_a_match_ends_at_the_first_cappotto_or_deal_that_puts_one_side_ahead_at_the_target(matches):
    for *_, last in matches:
        totals = [0] * last.rules.sides
        for number, deal in enumerate(last.deals, 1):
            assert len(deal.plays) == last.rules.turns
            assert deal.dealer == (last.deals[0].dealer + number - 1) % last.rules.seats
            totals = [total + points for total, points in zip(totals, deal.score().points, strict=True)]
            *_, second, first = sorted(totals)
            diamonds = [sum(card.suit == "D" for card in pile) for pile in deal.piles]
            cappotto = last.rules.cappotto and 10 in diamonds
            assert (cappotto or (first >= last.rules.target and first > second)) == (
                number == last.deal_number
            )
        winner = diamonds.index(10) if cappotto else totals.index(first)
        assert (tuple(totals), winner) == (last.totals, last.outcome.winner)


def test_replay_equals_play(matches):
    for states in matches:
        for state in (states[-1], states[len(states) // 2], states[7].forfeit(1, detail="bored")):
            record = Record.of(state, "abcdef"[: state.rules.seats], "id")
            (read,) = parse_records(format_record(record))
            assert read == record
            assert read.referee() == state._replace(seed=None)


def answer(match, move):
    try:
        return match.play(move)
    except IllegalMoveError as error:
        return str(error), error.violation


def hidden_in_hands(deal, viewer):
    """The cards of other seats, apart from hands that were declared."""
    declared = {card for each in deal.declarations for card in each.cards}
    return [
        card
        for seat, hand in enumerate(deal.hands)
        if seat != viewer
        for card in hand
        if card not in declared
    ]


def with_other_secrets(match, viewer, rng):
    """The same match to `viewer`, with another seed and every card hidden from them swapped at random."""
    deal = match.deal
    hidden = [*hidden_in_hands(deal, viewer), *deal.deck[40 - deal.stock_size :]]
    swap = dict(zip(hidden, rng.sample(hidden, len(hidden)), strict=True))
    hands = tuple(tuple(sorted(swap.get(card, card) for card in hand)) for hand in deal.hands)
    deck = tuple(swap.get(card, card) for card in deal.deck)
    return match._replace(deal=rearranged(deal, hands=hands, deck=deck), seed=rng.randbytes(32))


def test_hidden_cards_change_no_view_and_no_event(matches):
    rng, changed = Random(0), 0
    for states in matches:
        for before, after in list(pairwise(states))[::4]:
            for viewer in (None, *range(after.rules.seats)):
                other = with_other_secrets(after, viewer, rng)
                changed += other.deal.hands != after.deal.hands
                assert other.view(viewer) == after.view(viewer)
                told = events_between(with_other_secrets(before, viewer, rng), other, viewer)
                assert told == events_between(before, after, viewer)
    assert changed > 100


def test_a_deal_replayed_with_other_hidden_cards_gives_the_same_events(matches):
    """Here the engine itself works out the declarations and the wild card from the other cards."""
    rng = Random(0)
    for state in some(matches, 19):
        viewer = rng.choice([None, *range(state.rules.seats)])
        other = sample_match(state.view(viewer), rng)
        assert deal_events(other.deal, viewer) == deal_events(state.deal, viewer)


def deal_events(deal, viewer):
    states = [Match.from_deck(deal.rules, deal.deck, deal.dealer)]
    for move in deal.plays:
        states.append(states[-1].play(move))
    return [events_between(before, after, viewer) for before, after in pairwise([None, *states])]


def test_hidden_cards_change_no_error(matches):
    rng = Random(0)
    for state in some(matches, 5):
        other = with_other_secrets(state, state.to_move, rng)
        for move in attempts(state, rng):
            if move not in state.legal_moves:
                assert answer(other, move) == answer(state, move)


def test_a_view_holds_no_card_of_an_undeclared_hand_not_even_a_partners(matches):
    for state in some(matches, 7):
        for viewer in (None, *range(state.rules.seats)):
            view, hidden = state.view(viewer), hidden_in_hands(state.deal, viewer)
            assert set(hidden) <= set(view.unseen)
            assert len(view.unseen) == len(hidden) + view.stock_size
            shown = repr(view._replace(rules=None))
            assert not any(str(card) in shown for card in view.unseen)


def test_a_sampled_match_fits_its_view_and_can_be_played(matches):
    rng = Random(0)
    for state in some(matches, 23):
        for viewer in (None, *range(state.rules.seats)):
            sample = sample_match(state.view(viewer), rng)
            assert sample.view(viewer) == state.view(viewer)
            assert sample.play(sample.legal_moves[0]).turn == state.turn + 1


def test_every_event_survives_the_wire(matches):
    for states in matches[-3:]:
        for before, after in pairwise([None, *states[:80]]):
            for event in events_between(before, after, seat=1):
                assert decode_event(encode_event(event), after.rules) == event
