"""What a sandboxed bot can see and use. test_without_root.py runs these again as an ordinary user."""

import json
import os
import socket

import psutil
import pytest

from scopa.bot.program import Program
from scopa.bot.sandbox import Limits, Sandbox, build
from scopa.bot.sandbox.limits import MIB
from scopa.bot.stdio import BotFault, FaultKind, PipedBot
from tests.harness import wait_until
from tests.sandbox.playing import PATIENCE, VIEW, fault_of, play, python_bot, require

SMALL = Sandbox(Limits(memory=48 * MIB, processes=8, scratch=MIB, output=MIB))


@pytest.fixture(autouse=True)
def bubblewrap():
    require("bwrap")


def write(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(name)


def output_of(program, sandbox, command):
    """What `command` prints when it takes the place of the program's."""
    with PipedBot(program._replace(command=f"({command}) >&2"), sandbox) as bot, pytest.raises(BotFault):
        bot.ask(VIEW, PATIENCE)
    return bot.stderr


def files_seen(program, sandbox, folder):
    return set(output_of(program, sandbox, f"cd {folder} && find . -type f -printf '%P\\n'").split())


def test_a_bot_has_its_folder_read_only_a_scratch_folder_and_nothing_else(tmp_path, monkeypatch):
    write(tmp_path, "ann/weights", "secret")
    (tmp_path / "ann" / "link").symlink_to(tmp_path / "secret")
    monkeypatch.setenv("TEACHERS_KEY", "hush")
    probe = """
        def works(action):
            try:
                return action() is not False
            except OSError:
                return False
        import socket
        json.dump({
            'reads': [works(lambda: open(name).read()) for name in ('weights', 'link', '../secret')],
            'writes': [works(lambda: open(name, 'w')) for name in ('/tmp/a', 'weights', 'a', '/a', '/dev/a')],
            'connects': works(lambda: socket.create_connection(('127.0.0.1', int(sys.argv[1])), 5)),
            'processes': len([name for name in os.listdir('/proc') if name.isdigit()]),
            'environment': 'hush' in str(os.environ) + open('/proc/1/environ').read(),
            'capabilities': int(open('/proc/self/status').read().split('CapEff:')[1].split()[0], 16),
        }, sys.stderr)
    """
    program = python_bot(tmp_path / "ann" / "bot.py", before=probe)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        command = f"exec {program.command} {listener.getsockname()[1]}"
        with PipedBot(program._replace(command=command), Sandbox()) as bot:
            play(bot)
    assert json.loads(bot.stderr) == {
        "reads": [True, False, False],
        "writes": [True, False, False, False, False],
        "connects": False,
        "processes": 2,
        "environment": False,
        "capabilities": 0,
    }


def test_bots_and_the_ladder_may_share_and_nest_folders(tmp_path):
    write(tmp_path, "ann.py", "util.py", "data/weights", "data/log", "state/run.json", ".git/objects")
    write(tmp_path, "bob.py", "bob.py~", "__pycache__/bob.pyc", "class/cy/bot.py", "class/cy/util.py")
    ann, bob, cy = bots = [
        Program.stdio(f"python3 {name}", cwd=tmp_path) for name in ("ann.py", "bob.py", "class/cy/bot.py")
    ]
    sandbox = Sandbox(bots=bots, hidden=[tmp_path / name for name in ("state", "data/log", "out.jsonl")])
    assert files_seen(ann, sandbox, tmp_path) == {"ann.py", "util.py", "data/weights"}
    assert files_seen(bob, sandbox, tmp_path) == {"bob.py", "bob.py~", "util.py", "data/weights"}
    assert files_seen(cy, sandbox, tmp_path) == {"class/cy/bot.py", "class/cy/util.py"}
    assert "Read-only" in output_of(ann, sandbox, "touch new")
    assert files_seen(ann, Sandbox(hidden=[tmp_path]), tmp_path) == {"ann.py"}

    listing = f"read line; ls >&2; echo {VIEW.legal_moves[0]}"
    with PipedBot(ann._replace(command=listing), sandbox) as bot:
        bot.start()
        write(tmp_path, "out.jsonl", "written-later")
        bot.ask(VIEW, PATIENCE)
    assert bot.stderr.split() == ["ann.py", "data", "util.py"]


def test_a_home_folder_is_not_shown_but_an_interpreter_in_it_is(tmp_path, monkeypatch):
    write(tmp_path, "bot.lua", "letters", ".local/lib/x", ".local/share/keys", ".nvm/v1/lib/runtime")
    write(tmp_path, ".nvm/v1/bin/lua", ".local/bin/other")
    (tmp_path / ".nvm/v1/bin/lua").write_text("#!/bin/sh\necho interpreted; find . -type f -printf '%P\\n'")
    (tmp_path / ".nvm/v1/bin/lua").chmod(0o755)
    (tmp_path / ".local/bin/lua").symlink_to("../../.nvm/v1/bin/lua")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("PATH", f"{tmp_path}/.local/bin:{os.environ['PATH']}")
    seen = output_of(Program.stdio("lua bot.lua", cwd=tmp_path), Sandbox(), "lua bot.lua").split()
    assert set(seen) == {"interpreted", "bot.lua", ".nvm/v1/bin/lua", ".nvm/v1/lib/runtime"}


def test_links_in_a_bots_folder_do_not_choose_what_is_shown(tmp_path):
    write(tmp_path, "ann/lib/x", "ann/bin/x", "private/secret")
    (tmp_path / "ann/bin/python").symlink_to(tmp_path / "private")
    (tmp_path / "ann/bot").symlink_to(tmp_path / "private")
    program = Program.stdio("ann/bot", cwd=tmp_path)
    seen = output_of(program, Sandbox(), f"ann/bin/python 2>/dev/null; find {tmp_path} -type f")
    assert "ann/lib/x" in seen and "secret" not in seen


def test_a_class_runs_in_the_sandbox_and_a_linked_folder_is_followed(tmp_path):
    write(tmp_path, "real/x")
    (tmp_path / "link").symlink_to("real")
    (tmp_path / "real/base.py").write_text("from scopa.bot import Greedy")
    (tmp_path / "real/mine.py").write_text("import base\nclass Mine(base.Greedy): pass")
    with PipedBot(Program.strategy("link/mine.py:Mine", cwd=tmp_path), Sandbox()) as bot:
        assert play(bot)
    assert output_of(Program.stdio("cat link/x", cwd=tmp_path), Sandbox(), "cat link/x") == "real/x"


START_THREADS = "for _ in range({}): threading.Thread(target=time.sleep, args=(60,)).start()"


@pytest.mark.parametrize(
    ("action", "limit"),
    [
        ("held = b'x' * (96 << 20); time.sleep(30)", "48 MiB of memory"),
        ("os.fork(); os.fork(); held = b'x' * (24 << 20); time.sleep(30)", "48 MiB of memory"),
        (START_THREADS.format(12) + "\ntime.sleep(30)", "8 processes and threads"),
        (START_THREADS.format(40) + "\ntime.sleep(30)", "8 processes and threads"),
        ("open('/tmp/big', 'wb').write(bytes(2 << 20))", "1 MiB of scratch space"),
        ("sys.stderr.write('x' * (2 << 20))", "1 MiB of output in one turn"),
    ],
)
def test_a_bot_over_a_limit_is_told_which(tmp_path, action, limit):
    fault = fault_of(python_bot(tmp_path / "bot.py", action, before="import threading"), SMALL)
    assert (fault.kind, fault.reason) == (FaultKind.LIMIT, f"it went over its limit of {limit}")


def test_a_bots_threads_and_children_stay_on_its_core_and_stop_between_its_turns(tmp_path):
    before = f"""
        import threading
        os.sched_setaffinity(0, range(os.cpu_count()))
        child = os.fork() == 0
        if child: os.setsid(); os.setpgid(0, 0)
        {START_THREADS.format(2)}
        if child: time.sleep(60)
    """
    core, ours = max(os.sched_getaffinity(0)), set(psutil.Process().children(recursive=True))
    program = python_bot(tmp_path / "bot.py", "time.sleep(0.1); print(move)", before)
    with PipedBot(program, Sandbox(), core=core) as bot:
        bot.ask(VIEW, PATIENCE)
        started = set(psutil.Process().children(recursive=True)) - ours
        processes = [each for each in started if each.name().startswith("python")]
        assert [each.cpu_affinity() for each in processes] == [[core]] * 2
        wait_until(lambda: all(each.status() == psutil.STATUS_STOPPED for each in processes))
        bot.ask(VIEW, PATIENCE)
    assert not any(each.is_running() for each in processes)


def test_a_bot_that_runs_outside_its_turn_forfeits(tmp_path):
    ours = set(psutil.Process().children(recursive=True))
    program = python_bot(tmp_path / "bot.py", "print(move)\nwhile time.process_time() < 5: pass")
    with PipedBot(program, Sandbox()) as bot:
        bot.ask(VIEW, PATIENCE)
        started = set(psutil.Process().children(recursive=True)) - ours
        (process,) = (each for each in started if each.name().startswith("python"))
        process.resume()  # as a timer of its own could
        wait_until(lambda: not process.is_running(), PATIENCE)
        with pytest.raises(BotFault, match="it used the CPU outside its turn"):
            bot.ask(VIEW, PATIENCE)


def test_a_build_writes_to_a_copy_from_which_the_bot_then_runs(tmp_path):
    write(tmp_path, "ann/src/code", "ann/results/run.json", "secret")
    (tmp_path / "ann/link").symlink_to(tmp_path / "secret")
    sandbox, built = Sandbox(hidden=[tmp_path / "ann/results"]), tmp_path / "ann/results/built"
    command = "cp src/code bot && chmod 4755 bot && mkfifo pipe && pwd && cat link || echo done >&2"
    result = build(command, tmp_path / "ann", built, sandbox)
    assert result.failure is None and result.output.startswith(f"{built}\n") and "done" in result.output
    assert sorted(path.name for path in built.iterdir()) == ["bot", "link", "src"]
    assert (built / "link").is_symlink() and (built / "bot").stat().st_mode & 0o7777 == 0o755
    assert not (tmp_path / "ann/bot").exists()
    assert output_of(Program.in_folder("./bot", built), sandbox, "cat bot") == "ann/src/code"


@pytest.mark.parametrize(
    ("command", "failure"),
    [
        ("echo bot.c:3: error; exit 2", "exited with code 2"),
        ("sleep 60", "took more than 0.2 s"),
        ("head -c 2000000 /dev/zero", "went over its limit of 1 MiB of output"),
        ("head -c 2000000 /dev/zero > big", "went over its limit of 1 MiB of scratch space"),
        ("truncate -s 2M sparse", "went over its limit of 1 MiB of files"),
    ],
)
def test_a_failed_build_says_why_and_leaves_nothing(tmp_path, command, failure):
    write(tmp_path, "ann/code")
    timeout = 0.2 if "sleep" in command else PATIENCE
    assert build(command, tmp_path / "ann", tmp_path / "built", SMALL, timeout).failure == failure
    assert not (tmp_path / "built").exists()
