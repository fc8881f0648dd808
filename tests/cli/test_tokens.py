"""A token is remembered for each server and name."""

import asyncio
import stat
from urllib.parse import quote

import pytest

from scopa.cli.connection import as_player
from scopa.cli.errors import CommandError
from scopa.cli.player_names import as_name
from scopa.cli.remote import Remote
from scopa.client import connect
from tests.client.support import player
from tests.harness import ADMIN_TOKEN, unique


async def who(address, name, token=None, **options):
    async with as_player(Remote(address, token), name, **options) as client:
        return await client.whoami()


async def test_a_name_is_kept_in_private_files(server, state_home):
    name = unique("Anna")
    assert await who(server.address, name) == name
    assert await who(server.address.replace("127.0.0.1", "localhost"), f" {name.lower()} ") == name
    modes = {stat.S_IMODE(path.stat().st_mode) for path in state_home.glob("scopa/tokens/*")}
    assert modes == {0o600}


async def test_racing_for_one_name_lets_everyone_in(server):
    name = unique("twin")
    assert await asyncio.gather(*(who(server.address, name) for _ in range(8))) == [name] * 8


async def test_a_server_that_has_forgotten_the_player_registers_them_again(server, start_server):
    name = unique("anna")
    for address in (server.address, start_server().address):
        assert await who(address, name, remember_as="one and the same") == name


@pytest.mark.parametrize("damage", [b"", b"\xff\xfe junk"])
async def test_a_damaged_token_file_is_mended(server, state_home, damage):
    name = await who(server.address, unique())
    [file] = state_home.glob("scopa/tokens/*.token")
    file.write_bytes(damage)
    assert await who(server.address, name) == name


async def test_a_revoked_token_says_what_to_do(server):
    name = await who(server.address, unique())
    async with connect(server.address, token=ADMIN_TOKEN) as boss:
        await boss.admin.revoke_tokens(name)
    with pytest.raises(CommandError, match="ask the administrator"):
        await who(server.address, name)


async def test_a_token_of_another_name_is_refused(server):
    async with player(server.address) as client:
        with pytest.raises(CommandError, match=f"is that of {client.name}, not other"):
            await who(server.address, "other", client.token)


async def test_a_state_folder_that_cannot_be_made_is_named(server, state_home):
    state_home.write_text("a file is in the way")
    with pytest.raises(CommandError, match="cannot keep a token in"):
        await who(server.address, unique())


@pytest.mark.parametrize(
    ("first", "later"),
    [
        ("Niccolò", "niccolo\u0300"),
        ("Gyo\u030bzo\u030b", "GYŐZŐ"),
        ("Straße", "STRASSE"),
        ("İpek", "i\u0307pek"),
    ],
)
async def test_a_name_is_the_same_player_however_it_is_typed(server, state_home, first, later):
    number = unique("")
    name = await who(server.address, first + number)
    assert await who(server.address, later + number) == name
    [file] = state_home.glob("scopa/tokens/*.token")
    assert await who(server.address, later + number, file.read_text()) == name


async def test_long_names_that_start_alike_are_different_players(server):
    names = ["李" * 27 + unique("") for _ in range(2)]
    assert [await who(server.address, name) for name in names * 2] == names * 2


@pytest.mark.parametrize("start", ["Straße", "李" * 27])
async def test_a_token_file_that_the_release_named_is_found(server, state_home, start):
    async with player(server.address, start + unique("")) as client:
        folder = state_home / "scopa" / "tokens"
        folder.mkdir(parents=True)
        stem = quote(f"{client.name.lower()}@{server.address}", safe="@")[:240]
        (folder / f"{stem}.token").write_text(client.token)
        assert await who(server.address, client.name) == client.name


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("niccolo\u0300", "niccolò"),
        ("_Łukasz!", "Łukasz"),
        ("प्रिया", "प्रिया"),
        ("a\ufe0f b", "ab"),
        ("$", "player"),
    ],
)
def test_a_login_or_a_class_keeps_its_letters_as_a_name(text, name):
    assert as_name(text) == name


async def test_a_new_name_that_is_like_a_saved_one_is_pointed_out(server, capsys):
    number = unique("")
    for name in ("Łukasz", "lukasz", "lukasz"):
        assert await who(server.address, name + number) == name + number
    assert capsys.readouterr().err == f"scopa: lukasz{number} is a new player. Did you mean łukasz{number}?\n"
