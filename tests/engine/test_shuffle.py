import hashlib
from collections import Counter
from itertools import count, pairwise

import pytest

from scopa.engine import DECK, Match, Rules, format_cards
from scopa.engine.shuffle import deck_for, draw_for_dealer, hash_seed, new_seed, shuffled

SEED = bytes(range(32))
FIRST_DECK = (
    "6H 2H 4H 4C QC QD 6C 7C 3H 2S AC KH JS 3S 7S 4D 5S 3D KD AH "
    "JC 6S 2D 5D 7H 4S QS 3C JD QH 5C KC 7D AD AS JH 5H 6D KS 2C"
)


def as_documented(seed, label):
    """The shuffle, written from docs/rules.md alone."""
    stream = hashlib.shake_256(seed + label.encode("ascii")).digest(320)
    names = [rank + suit for rank in "A234567JQK" for suit in "DHSC"]
    keyed = sorted((stream[8 * place : 8 * place + 8], place) for place in range(40))
    return " ".join(names[place] for _, place in keyed)


def test_the_shuffle_never_changes():
    assert format_cards(deck_for(Rules.of(), SEED, 1)) == as_documented(SEED, "deal/1/0") == FIRST_DECK
    assert format_cards(deck_for(Rules.of(), SEED, 12)) == as_documented(SEED, "deal/12/0")
    assert hash_seed(SEED) == "630dcd2966c4336691125448bbb25b4ff412a49c732db2c8abc1b8581bd710dd"
    assert new_seed(7) == hashlib.sha256(b"7").digest()


def test_the_draw_for_dealer_never_changes():
    dealer, draws = draw_for_dealer(Rules.of("pairs"), SEED)
    assert format_cards(card for _, card in draws[:4]) == as_documented(SEED, "draw/0")[:11] == "4C JD 6C AS"
    assert dealer == 3


def chi_square(counts, cells):
    expected = counts.total() / cells
    return sum(seen * seen for seen in counts.values()) / expected - counts.total()


def test_every_card_is_as_likely_in_every_place_and_after_every_other():
    decks = [deck_for(Rules.of(), new_seed(number // 4), 1 + number % 4) for number in range(8000)]
    places = Counter(cell for deck in decks for cell in enumerate(deck))
    neighbours = Counter(cell for deck in decks for cell in pairwise(deck))
    # Both statistics have a mean near 1,560 or 1,521 and a standard deviation near 56. Allow four.
    assert abs(chi_square(places, 40 * 40) - 1560) < 225
    assert abs(chi_square(neighbours, 40 * 39) - 1521) < 225


@pytest.mark.parametrize("preset", ["family", "trio", "pairs"])
def test_the_lowest_card_deals_and_those_who_tie_draw_again(preset):
    rules, dealers, ties = Rules.of(preset), Counter(), 0
    for number in range(1200):
        dealer, draws = draw_for_dealer(rules, new_seed(number))
        dealers[dealer] += 1
        ties += len(draws) > rules.seats
        seats = list(range(rules.seats))
        while len(seats) > 1:
            drawn, draws = dict(draws[: len(seats)]), draws[len(seats) :]
            assert list(drawn) == seats
            seats = [seat for seat in seats if drawn[seat].value == min(c.value for c in drawn.values())]
        assert (seats, draws) == ([dealer], ())
    assert ties and chi_square(dealers, rules.seats) < 16


def test_three_kings_on_the_table_are_dealt_again_in_classic_but_not_in_family():
    def kings(match):
        return sum(card.rank == "K" for card in match.deal.table)

    family = next(match for seed in count() if kings(match := Match.start(Rules.of("family"), seed)) == 3)
    classic = Match.start(Rules.of("classic"), family.seed)
    assert kings(classic) < 3 and classic.deal.deck == shuffled(family.seed, "deal/1/1")
    assert (classic.deal.dealer, classic.to_move) == (family.deal.dealer, family.to_move)
    assert Match.start(Rules.of("family", kings_redeal=True), family.seed).deal.deck == classic.deal.deck


def test_a_match_without_a_seed_gets_a_fresh_one():
    first, second = Match.start(), Match.start()
    assert len(first.seed) == 32 and first.seed != second.seed
    assert sorted(first.deal.deck) == list(DECK)


def test_a_seed_of_the_wrong_length_is_refused():
    with pytest.raises(ValueError, match="32 bytes"):
        Match.start(seed=b"short")
