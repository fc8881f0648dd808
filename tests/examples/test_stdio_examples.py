"""The stdio bots in clients/examples, and bots in other runtimes, built and run in the sandbox."""

import asyncio
import shutil
import subprocess
import sys

import pytest

from scopa.bot.program import Program
from scopa.bot.sandbox import BUILD_LIMITS, Limits, Sandbox, build
from scopa.bot.sandbox.limits import MIB
from scopa.bot.stdio import PipedBot
from scopa.client import TimeControl
from scopa.engine import Match, Rules, Termination
from tests.cli.people import ALWAYS_FIRST, RESULT
from tests.client.support import bot_process, play_out, player
from tests.harness import ROOT, scopa
from tests.sandbox.playing import PATIENCE, play, python_bot, require

EXAMPLES = ROOT / "clients" / "examples" / "stdio"
# Both make far more garbage than their limit, so they live only if their collectors keep within it.
NODE = """
require("readline").createInterface({input: process.stdin}).on("line", (line) => {
  globalThis.garbage = new Array(1 << 20).fill(1);
  console.log(JSON.parse(line).legal_moves.reduce((a, b) => (b.length > a.length ? b : a)));
});
"""
GO = """
package main
import ("bytes"; "encoding/json"; "fmt"; "os")
var garbage []byte
func main() {
    var turn struct{ Moves []string `json:"legal_moves"` }
    for input := json.NewDecoder(os.Stdin); input.Decode(&turn) == nil; {
        garbage = bytes.Repeat([]byte{1}, 8 << 20)
        best := ""
        for _, move := range turn.Moves { if len(move) > len(best) { best = move } }
        fmt.Println(best)
    }
}
"""


@pytest.mark.parametrize(
    ("program", "build_command", "command"),
    [
        ("python3", None, "python3 bot.py"),
        ("cc", "cc -Wall -Werror -o bot bot.c", "./bot"),
        ("javac", "javac Bot.java", "java Bot"),
        ("node", None, "node bot.js"),
        ("go", "go build -o bot bot.go", "./bot"),
    ],
)
def test_it_builds_and_plays_within_small_limits(tmp_path, program, build_command, command):
    require("bwrap", program)
    source, built = shutil.copytree(EXAMPLES, tmp_path / "source"), tmp_path / "built"
    (source / "bot.js").write_text(NODE)
    (source / "bot.go").write_text(GO)
    result = build(build_command, source, built, Sandbox(BUILD_LIMITS))
    assert result.failure is None, result.output
    for use_cgroups in (True, False):
        sandbox = Sandbox(Limits(memory=192 * MIB), use_cgroups=use_cgroups)
        with PipedBot(Program.in_folder(command, built), sandbox, start_time=PATIENCE) as bot:
            match = Match.start(Rules.of(target=1), 1)
            for move in play(bot):
                assert move == max(match.legal_moves, key=lambda each: len(str(each)))
                match = match.play(move)


def test_the_manual_shows_the_python_example():
    code = (EXAMPLES / "bot.py").read_text().partition("\n\n")[2]
    assert code in (ROOT / "docs" / "stdio-bots.md").read_text()


def test_a_person_plays_one_and_can_resume_from_another_folder(tmp_path):
    left = scopa("play", "--vs", "stdio:python3 bot.py", "--target", 1, input="1\n1\n1\n", cwd=EXAMPLES)
    assert not RESULT.search(left.stdout)
    done = scopa("play", "--resume", input=ALWAYS_FIRST, cwd=tmp_path)
    assert done.returncode == 0 and RESULT.search(done.stdout) and "resigned" not in done.stdout


def test_a_command_that_does_not_start_is_reported():
    done = scopa("play", "--vs", "stdio:no-such-program", input=ALWAYS_FIRST)
    assert "no-such-program: not found" in " ".join((done.stdout + done.stderr).split())


async def test_scopa_bot_gives_each_match_in_play_a_process_and_uses_it_again(server, tmp_path):
    each_turn = """
        if turn['new_match']: print('process', os.getpid(), file=sys.stderr)
        print('KDxAD' if turn['rules']['target'] == 2 else move)
    """
    strategy = "stdio:" + python_bot(tmp_path / "bot.py", each_turn).command
    async with player(server.address) as me, player(server.address) as bot, me.play() as session:
        flags = ["--strategy", strategy, "--server", server.address, "--token", bot.token, "--max-matches=4"]
        command = [sys.executable, "-m", "scopa.cli", "bot", *flags, "--max-concurrent=2"]
        for target in (1, 1, 1, 2):
            await me.create_match(bot.name, rules=Rules.of(target=target))
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
            try:
                updates = await play_out(session, 4)
                _, stderr = await asyncio.to_thread(process.communicate, timeout=PATIENCE)
            finally:
                process.kill()
    outcomes = {each.match.id: each.match.outcome for each in updates if each.match.outcome}.values()
    assert (
        sorted(each.termination for each in outcomes) == [Termination.RESIGNATION] + [Termination.SCORE] * 3
    )
    assert any("KDxAD, which is not one of legal_moves" in each.detail for each in outcomes)
    processes = [line for line in stderr.splitlines() if line.startswith("process")]
    assert len(processes) == 4 and len(set(processes)) == 2


async def test_on_a_server_a_hung_process_loses_on_time_and_is_replaced(server, tmp_path):
    each_turn = "time.sleep(99 if turn['clocks'] else 0); print(move)"
    strategy = "stdio:" + python_bot(tmp_path / "bot.py", each_turn).command
    async with (
        player(server.address) as me,
        player(server.address) as bot,
        me.play() as session,
        bot_process(server.address, "--strategy", strategy, "--token", bot.token),
    ):
        for clock, termination in ((TimeControl(1, 0), Termination.TIME), (None, Termination.SCORE)):
            await me.create_match(bot.name, rules=Rules.of(target=1), time_control=clock)
            assert (await play_out(session))[-1].match.outcome.termination is termination
