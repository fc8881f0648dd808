"""The Dockerfile's own steps, without a container engine: its paths are moved into a temporary folder."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.deploy.programs import DEPLOY
from tests.faults.calls import soloist
from tests.harness import ROOT, free_port

PLAYS_WITHOUT_COMPILING = """
from numba.core import event
from scopa.bot.expert import warm_up
with event.install_recorder("numba:compile") as compiled:
    warm_up()
assert not compiled.buffer
"""


def instructions(stage, name):
    return re.findall(rf"^{name} (.*)", stage, re.MULTILINE)


def copy_context(target):
    for kept in re.findall(r"^!(.*)", (ROOT / ".dockerignore").read_text(), re.MULTILINE):
        (target / kept).parent.mkdir(parents=True, exist_ok=True)
        if (ROOT / kept).is_dir():
            shutil.copytree(ROOT / kept, target / kept, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copy(ROOT / kept, target / kept)


@pytest.mark.slow
@pytest.mark.timeout(600)
def test_the_image_installs_serves_and_passes_its_health_check(tmp_path, postgres):
    dockerfile = (DEPLOY / "Dockerfile").read_text().replace("/opt/scopa", str(tmp_path / "opt"))
    _, build, final = dockerfile.split("\nFROM ")
    assert build.split()[0] == final.split()[0]  # the environment links to the Python that made it
    assert re.fullmatch(r"[1-9]\d*:[1-9]\d*", *instructions(final, "USER"))

    copy_context(tmp_path / "src")
    arguments = dict(each.split("=") for each in instructions(build, "ARG"))
    arguments["EXTRAS"] += ",expert"
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for step in instructions(build, "RUN"):
        subprocess.run(
            step, shell=True, check=True, cwd=tmp_path / "src", env=os.environ | arguments | {"PATH": path}
        )
    shutil.rmtree(tmp_path / "src")

    env = dict(os.path.expandvars(each).split("=", 1) for each in instructions(final, "ENV"))
    env |= {name: f"127.0.0.1:{free_port()}" for name in env if name.endswith("_LISTEN")}
    env["SCOPA_DATABASE"] = postgres.new_database()
    assert env.pop("SCOPA_POLICY") == "public"  # which would refuse a player who sits on both sides
    command = json.loads(*instructions(final, "ENTRYPOINT")) + json.loads(*instructions(final, "CMD"))
    check = json.loads(instructions(final, "HEALTHCHECK")[0].partition(" CMD ")[2])
    assert subprocess.run(["python", "-c", PLAYS_WITHOUT_COMPILING], env=env, cwd=tmp_path).returncode == 0
    with subprocess.Popen(command, env=env, cwd=tmp_path, stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout.readline().startswith(b"listening on")
            assert subprocess.run(check, env=env).returncode == 0
            with soloist(env["SCOPA_LISTEN"]) as player:
                player.play(player.create(), 2)
        finally:
            server.terminate()
    assert server.returncode == 0
    assert subprocess.run(check, env=env).returncode == 1
