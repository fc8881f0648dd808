import asyncio
import json
import signal

import pytest

from scopa.client import MatchStatus
from scopa.engine import Rules, Termination
from tests.client.support import bot_process, outcomes, play_out, player
from tests.harness import eventually, free_port, scopa, unique

SHORT = Rules.of(target=1)


async def test_two_bot_processes_play_200_matches_at_once(server):
    async with player(server.address) as host, player(server.address) as guest:
        made = await asyncio.gather(*(host.create_match(guest.name) for _ in range(200)))
        await asyncio.gather(*(guest.join_match(snapshot.match.id) for snapshot in made))

        async def all_over():
            return not await anext(host.list_matches(mine=True, statuses=[MatchStatus.PLAYING]), None)

        async with (
            bot_process(server.address, "--strategy", "greedy", env={"SCOPA_TOKEN": host.token}),
            bot_process(server.address, "--strategy", "random", "--token", guest.token),
        ):
            await eventually(all_over, timeout=150)
        ended = [match.outcome async for match in host.list_matches(mine=True)]
    assert [outcome.termination for outcome in ended] == [Termination.SCORE] * 200
    assert sum(outcome.winner == 0 for outcome in ended) > 160


async def started_match(client, opponent):
    """The id of a new match, once the opponent has joined it."""
    match_id = (await client.create_match(opponent, rules=SHORT)).match.id
    await anext(client.watch(match_id, after_sequence=1))
    return match_id


async def test_a_killed_bot_picks_its_matches_up_by_name(server):
    name = unique("phoenix")
    async with player(server.address) as client, client.play() as session:
        async with bot_process(server.address, "--name", name):
            await started_match(client, name)
        await client.create_match(name, rules=SHORT)
        async with bot_process(server.address, "--name", name.upper()) as bot:
            ended = outcomes(await play_out(session, 2))
            bot.send_signal(signal.SIGINT)
            assert await bot.wait() == 0
    assert [outcome.termination for outcome in ended.values()] == [Termination.SCORE] * 2


async def test_a_bot_waits_for_a_server_that_restarts(start_server):
    server = start_server()
    async with bot_process(server.address), player(server.address) as client, client.play() as session:
        await client.create_match("greedy", rules=SHORT)
        server.kill()
        await asyncio.to_thread(server.start)
        assert (await play_out(session))[-1].match.outcome.termination is Termination.SCORE


async def test_a_failure_is_logged_with_its_position_and_a_hung_bot_still_stops(server, tmp_path):
    (tmp_path / "mine.py").write_text(
        "import threading\n"
        "class Shaky:\n"
        "    def choose(self, view):\n"
        "        if view.rules.target == 1:\n"
        "            threading.Event().wait()\n"
        "        return view.legal_moves[99]\n"
    )
    async with (
        bot_process(server.address, "--strategy", f"{tmp_path}/mine.py:Shaky") as bot,
        player(server.address) as client,
        client.play() as session,
    ):
        await client.create_match("Shaky", rules=SHORT, seed=1)
        await client.create_match("Shaky", seed=1)
        await play_out(session)
        bot.terminate()
        assert await bot.wait() == 0
    [failure] = [line for line in map(json.loads, (await bot.log).splitlines()) if line["level"] == "error"]
    assert failure["cause"] == "the strategy raised IndexError: tuple index out of range (mine.py, line 6)"
    assert "seat 1: hand " in failure["position"]
    assert "view.legal_moves[99]" in failure["exception"]


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["--strategy", "clever"], "unknown strategy 'clever'"),
        (["--queue", "poker"], "unknown preset 'poker'"),
        (["--name", "random"], "the name random is taken"),
        (["--name", "<script>"], "name"),
        (["--token", "stale"], "token"),
        (["--token", "né"], "not a token"),
    ],
)
def test_bad_input_gets_one_line(server, args, cause):
    result = scopa("bot", "--server", server.address, *args)
    assert result.returncode != 0
    [line] = result.stderr.splitlines()
    assert line.startswith("scopa: ") and cause in line


def test_an_unreachable_server_gets_one_line():
    address = f"127.0.0.1:{free_port()}"
    result = scopa("bot", env={"SCOPA_SERVER": address})
    assert result.returncode == 1
    assert result.stderr == f"scopa: cannot reach a Scopa server at {address}: nothing is listening there\n"


async def test_ctrl_c_takes_a_bot_out_of_its_queue(server):
    async with player(server.address) as me:

        async def waiting():
            return [each async for each in me.list_matches(mine=True, statuses=[MatchStatus.WAITING])]

        async with bot_process(server.address, "--token", me.token, "--queue", "scientifico") as bot:
            await eventually(waiting)
            bot.send_signal(signal.SIGINT)
            assert await bot.wait() == 0
        assert await waiting() == []


@pytest.mark.parametrize(
    ("options", "stop"),
    [
        (["--drain"], signal.SIGTERM),
        ([], signal.SIGUSR1),
        (["--max-matches", 1, "--max-concurrent", 1], None),
    ],
)
async def test_a_bot_stops_after_the_match_in_play(server, options, stop):
    name = unique("leaving")
    async with bot_process(server.address, "--name", name, *options) as bot, player(server.address) as client:
        match_id = await started_match(client, name)
        if stop:
            bot.send_signal(stop)
        async with client.play() as session:
            assert outcomes(await play_out(session))[match_id].termination is Termination.SCORE
        assert await bot.wait() == 0
