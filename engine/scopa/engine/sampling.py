"""From a view back to a whole match that could lie behind it."""

from random import Random

from scopa.engine.cards import Card
from scopa.engine.deal import Deal
from scopa.engine.match import Match
from scopa.engine.shuffle import SEED_BYTES
from scopa.engine.view import View


def sample_match(view: View, rng: Random) -> Match:
    """A match in play whose view is `view`, with the unseen cards placed uniformly at random.

    Later deals come from a random seed, and `earlier_deals` is empty.
    """
    if view.to_move is None:
        raise ValueError("the match is over")
    rules = view.rules
    unseen = list(view.unseen)
    rng.shuffle(unseen)
    # Cards are dealt in the order of play, so each turn's card can stand at that turn's place in the deck.
    own = list(view.hand)
    cards: list[Card] = [move.card for move in view.plays]
    for turn in range(len(cards), rules.turns):
        cards.append(own.pop() if own and view.seat_of_play(turn) == view.seat else unseen.pop())
    opening_table = sorted(set(view.table).union(*view.piles).difference(cards))
    first_hands = rules.seats * rules.hand_size
    deal = Deal.start(rules, cards[:first_hands] + opening_table + cards[first_hands:], view.dealer)
    for move in view.plays:
        deal = deal.play(move)
    return Match(deal, rng.randbytes(SEED_BYTES), view.deal_number, view.totals)
