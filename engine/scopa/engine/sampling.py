"""From a view to a whole match that is consistent with it."""

from random import Random

from scopa.engine.announcements import declaration
from scopa.engine.cards import Card
from scopa.engine.deal import Deal
from scopa.engine.match import Match
from scopa.engine.shuffle import SEED_BYTES
from scopa.engine.view import View

_MOST_ATTEMPTS = 100_000  # the view of a real match needs far fewer


def sample_match(view: View, rng: Random) -> Match:
    """A match in play whose view is `view`, with the unseen cards placed uniformly at random.

    A hand that was not declared never gets cards that would have declared. Later deals come from a random
    seed, and `earlier_deals` is empty.
    """
    if view.to_move is None:
        raise ValueError("the match is over")
    rules = view.rules
    if rules.partly_unknown:
        raise ValueError(f"this version of Scopa does not know all the rules of this {rules.preset} match")
    for _ in range(_MOST_ATTEMPTS):
        cards = _cards_by_turn(view, rng)
        if not (rules.declarations and _hides_a_declaration(view, cards)):
            break
    else:
        raise ValueError(f"no deal has these declarations: {view}")
    # Cards are dealt in the order of play, so each turn's card can be put at that turn's place in the deck.
    opening_table = sorted(set(view.table).union(*view.piles).difference(cards))
    first_hands = rules.seats * rules.hand_size
    deal = Deal.start(rules, cards[:first_hands] + opening_table + cards[first_hands:], view.dealer)
    for move in view.plays:
        deal = deal.play(move)
    return Match(deal, rng.randbytes(SEED_BYTES), view.deal_number, view.totals)


def _cards_by_turn(view: View, rng: Random) -> list[Card]:
    """A card for each turn of the deal: the one played, or one of that seat's known cards, or a guess."""
    unseen = list(view.unseen)
    rng.shuffle(unseen)
    known = [list(hand) for hand in view.shown_hands or [()] * view.rules.seats]
    if view.seat is not None:
        known[view.seat] = list(view.hand)
    cards = [move.card for move in view.plays]
    for turn in range(len(cards), view.rules.turns):
        cards.append((known[view.seat_of_play(turn)] or unseen).pop())
    return cards


def _hides_a_declaration(view: View, cards: list[Card]) -> bool:
    """Whether `cards` give a seat a present hand that declares, although the view has no such declaration."""
    rules = view.rules
    dealt_at_once = rules.seats * rules.hand_size
    start = len(view.plays) - len(view.plays) % dealt_at_once
    for first in range(start, start + rules.seats):
        hand = tuple(sorted(cards[first : start + dealt_at_once : rules.seats]))
        declared = declaration(rules, view.seat_of_play(first), hand)
        if declared and declared not in view.declarations:
            return True
    return False
