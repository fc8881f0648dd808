import pytest

from scopa.client import ScopaError, connect
from scopa.engine import Outcome, Termination
from tests.client.support import player
from tests.harness import ADMIN_TOKEN, scopa, unique


def admin(server, *args, token=ADMIN_TOKEN):
    return scopa("admin", *args, env={"SCOPA_SERVER": server.address, "SCOPA_ADMIN_TOKEN": token})


async def owner(server, token):
    async with connect(server.address, token=token) as client:
        return await client.whoami()


async def test_tokens_are_made_revoked_and_replaced(server):
    name = unique("member")
    first = admin(server, "create-player", name).stdout
    assert await owner(server, first) == name
    assert admin(server, "revoke-tokens", name).returncode == 0
    with pytest.raises(ScopaError, match="token"):
        await owner(server, first)
    assert await owner(server, admin(server, "create-token", name).stdout) == name


async def test_a_match_is_aborted_with_its_reason(server):
    async with player(server.address) as client:
        match_id = (await client.create_match(client.name)).match.id
        assert admin(server, "abort-match", match_id, "--detail", "maintenance").returncode == 0
        outcome = (await client.get_match(match_id)).match.outcome
    assert outcome == Outcome(Termination.ABORTED, detail="maintenance")


@pytest.mark.parametrize(
    ("token", "cause"), [("", "--admin-token"), ("wrong", "started with"), (ADMIN_TOKEN, "nobody")]
)
def test_a_refusal_is_explained(server, token, cause):
    result = admin(server, "create-token", "nobody", token=token)
    assert (result.returncode != 0, result.stdout) == (True, "")
    assert cause in result.stderr and "Traceback" not in result.stderr
