"""Names as people write them, in any language."""

import bisect
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scopa.client import ScopaError, connect
from scopa.engine.names import plain_key
from scopa.server.players.similar_names import similar_keys
from tests.harness import ADMIN_TOKEN

SUGGESTED = {
    "niccolo": "Niccolò or Niccoló",
    "NICCOLÖ": "Niccolò or Niccoló",
    "gyozo": "Győző",
    "lukasz": "Łukasz",
    "ipek": "İpek",
    "ISIK": "Işık",
    "Anna Maria": "anna_maria",
    "José": "jose",
    "nguyen": "Nguyễn",
    "ΣΟΦΙΑ": "Σοφία",
    "петр": "Пётр",
}
FOUND = {"niccolo\u0300": "Niccolò", "GYO\u030bZO\u030b": "Győző", "STRASSE": "Straße", " प्रिया ": "प्रिया"}


async def test_a_name_is_found_or_suggested(start_server, database):
    server = start_server(database=database)
    async with connect(server.address) as client:
        for name in {*" or ".join(SUGGESTED.values()).split(" or "), *FOUND.values(), "nicco", "niccolòs"}:
            await client.register(name)
        await client.register("host")
        for typed, name in FOUND.items():
            assert (await client.create_match(typed)).match.players[1] == name
        for typed, names in {**SUGGESTED, "niccol": None, "-": None}.items():
            with pytest.raises(ScopaError) as refusal:
                await client.create_match(typed)
            assert refusal.value.reason == "PLAYER_NOT_FOUND"
            assert str(refusal.value).endswith(f"(did you mean {names}?)" if names else repr(typed))

        await client.register("niccolo")  # a similar name is still another player's to take
        assert (await client.create_match("Niccolò")).match.players == ("niccolo", "Niccolò")
        client.use_token(ADMIN_TOKEN)
        with pytest.raises(ScopaError, match="did you mean Łukasz"):
            await client.admin.revoke_tokens("lukasz")


@pytest.mark.parametrize("name", ["greedy\ufe0f", "gre\u034fedy", "greedy\u200d", "\u0301a"])
async def test_a_name_cannot_hold_an_invisible_mark_or_start_with_an_accent(server, name):
    async with connect(server.address) as client:
        with pytest.raises(ScopaError, match="cannot be a name"):
            await client.register(name)


def search(key, keys):
    """The similar ones among sorted `keys`, and the number of look-ups."""
    starts = []

    def first_key_from(start):
        starts.append(start)
        index = bisect.bisect_left(keys, start)
        return keys[index] if index < len(keys) else None

    return list(similar_keys(key, first_key_from)), len(starts)


KEYS = st.text("aeàæł_l\u0307李", min_size=1, max_size=4).filter(plain_key)


@given(KEYS, st.sets(KEYS, max_size=40))
def test_the_search_finds_what_a_scan_finds(key, keys):
    keys = sorted(keys | {key[::-1], plain_key(key)})
    assert search(key, keys)[0] == [each for each in keys if plain_key(each) == plain_key(key)]


def test_the_search_reads_few_of_many_players():
    letters = random.Random(1)
    keys = {"".join(letters.choices("acilnoòérs", k=letters.randint(3, 9))) for _ in range(50_000)}
    keys = sorted(keys | {"niccolò"})
    found, lookups = search("niccolo", keys)
    assert "niccolò" in found and lookups < 30
