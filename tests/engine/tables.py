"""Ways to set the cards up for a test."""

from pathlib import Path

from scopa.engine import DECK, Match, Move, Rules, legal_moves, parse_cards
from scopa.engine.cards import mask_of

VECTORS = Path(__file__).parents[1] / "vectors"


def moves(text):
    return [Move.parse(word) for word in text.split()]


def stacked(rules, table, order):
    """A match whose table is `table` and whose turns, from seat 0's, can play the cards of `order`."""
    table, order = parse_cards(table), parse_cards(order)
    order += tuple(card for card in DECK if card not in table + order)
    first_hands = rules.seats * rules.hand_size
    return Match.from_deck(rules, order[:first_hands] + table + order[first_hands:], rules.seats - 1)


def played(match, text):
    for move in moves(text):
        match = match.play(move)
    return match


def rearranged(deal, **fields):
    deal = deal._replace(**fields)
    return deal._replace(
        legal_moves=legal_moves(deal.rules, deal.hands[deal.to_move], deal.table, deal.wild_value)
    )


def position(hand, table, preset="family", wild_value=None, **options):
    """A match in which seat 0 is to move, with any hand and table."""
    match = Match.from_deck(Rules.of(preset, **options), DECK, dealer=1)
    hands = parse_cards(hand), match.deal.hands[1]
    table_mask, nothing = mask_of(parse_cards(table)), ((),) * match.rules.sides
    deal = match.deal._replace(opening=None, declarations=(), piles=nothing, sweeps=(0,) * match.rules.sides)
    return match._replace(deal=rearranged(deal, hands=hands, table_mask=table_mask, wild_value=wild_value))


def last_two_turns(preset, table, cards, last_capturer=0, **options):
    """A deal before turn 35. Seats 0 and 1 hold one of `cards` each."""
    first, second = parse_cards(cards)
    return rearranged(
        position("", table, preset, **options).deal,
        hands=((first,), (second,)),
        plays=(Move(first),) * 34,
        leftovers_side=last_capturer,
    )


def random_states(rules, rng):
    """Every state of one match of random moves."""
    match = Match.start(rules, rng.randbytes(32))
    yield match
    while not match.outcome:
        match = match.play(rng.choice(match.legal_moves))
        yield match


def most_crowded_quindici():
    """All twenty even cards lie on the table, and seat 1 holds three aces: 972 legal moves."""
    evens = "4D 4H 4S 4C 6D 6H 6S 6C JD JH JS JC KD KH KS KC"
    match = stacked(Rules.of("quindici"), "2D 2H 2S 2C", f"5D 5H 5S {evens} AD 7D AH 7H AS")
    return played(match, f"5D 5H 5Sx5D+5H {evens}")


def most_crowded_of_all():
    """Nineteen even cards lie on the table, and seat 3 holds four aces and two threes: 1,620 legal moves."""
    evens = "2D 2H 2S 2C 4D 4H 4S 4C 6D 6H 6S 6C JD JH JS JC KD KH KS"
    rest = "AD 5D 5H 5S AH 5C 7D 7H AS 7S 7C QD AC QH QS QC 3D KC 3S 3C 3H"
    return played(stacked(Rules.of("scientifico", capture="fifteen"), "", f"{evens} {rest}"), evens)
