import pytest

from scopa.engine.display_names import shown_names


@pytest.mark.parametrize(
    ("display_names", "expected"),
    [
        ((), ("eva7", "expert")),
        (("Kovács Éva", ""), ("Kovács Éva", "expert")),
        (("Anna", "Иван"), ("Anna (eva7)", "Иван (expert)")),
        (("Anna", "Ivan"), ("Anna", "Ivan")),
        (("Kovács Éva", "kovacs eva"), ("Kovács Éva (eva7)", "kovacs eva (expert)")),
        (("Anna", "Аnna"), ("Anna (eva7)", "Аnna (expert)")),
        (("Bill", "B1II"), ("Bill (eva7)", "B1II (expert)")),
        (("Expert", ""), ("Expert (eva7)", "expert")),
        (("You", ""), ("You (eva7)", "expert")),
        (("Bo (bo2)", ""), ("Bo (bo2) (eva7)", "expert")),
        (("a\x1b[2J\nb", ""), ("a [2J b", "expert")),
    ],
)
def test_a_display_name_that_could_be_confused_has_the_name_beside_it(display_names, expected):
    assert shown_names(("eva7", "expert"), display_names) == expected


def test_a_player_with_two_seats_is_not_confused_with_themselves():
    assert shown_names(("eva7", "", "eva7"), ("Éva", "", "Éva")) == ("Éva", "", "Éva")
