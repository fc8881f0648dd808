"""The package works when it is installed as users install it: no extras, and far from this checkout.

These fetch the dependencies from the package index that pip is set up to use.
"""

import os
import shutil
import subprocess
import sys
import venv

import pytest

from scopa import web
from tests.cli.people import ALWAYS_FIRST, RESULT
from tests.harness import ROOT, Server, missing
from tests.server.http_calls import request

pytestmark = pytest.mark.timeout(400)


def run(*command, check=True, **options):
    env = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "GIT_"))}
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, env=env, **options)
    assert not (check and done.returncode), done.stderr[-3000:]
    return done


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    """Shared, so that the dependencies are installed once."""
    folder = tmp_path_factory.mktemp("venv")
    venv.create(folder, symlinks=True)
    return folder


@pytest.fixture
def install(environment, tmp_path):
    """Installs a requirement, and gives what runs its `scopa`."""
    pip = (sys.executable, "-m", "pip", "--python", environment, "--disable-pip-version-check")

    def install(requirement):
        run(*pip, "install", "--no-compile", requirement, cwd=tmp_path)
        found = run(
            environment / "bin/python", "-c", "import scopa.engine as e; print(e.__file__)", cwd=tmp_path
        )
        assert found.stdout.startswith(str(environment))
        return lambda *args, **options: run(environment / "bin/scopa", *args, cwd=tmp_path, **options)

    yield install
    run(*pip, "uninstall", "--yes", "scopa", cwd=tmp_path)


def assert_serves_the_web_client(environment):
    server = Server(environment, program=str(environment / "bin/scopa"), http=True).start()
    try:
        assert request(server, "/", method="GET")[2] == (web.FILES / "index.html").read_text()
    finally:
        server.kill()


def test_a_wheel_plays_a_match_and_says_what_the_expert_needs(install, environment, tmp_path):
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT)
    scopa = install(next(tmp_path.glob("scopa-*.whl")))
    assert_serves_the_web_client(environment)
    done = scopa("play", "--record", "match.jsonl", input="hint\n" + ALWAYS_FIRST)
    assert RESULT.search(done.stdout) and "to greedy (the expert is not installed" in done.stdout
    assert done.stderr.startswith("Playing greedy, because the stronger bots need Numba")
    for args in (("play", "--vs", "expert"), ("replay", "match.jsonl", "--analyse")):
        refused = scopa(*args, check=False, input="")
        assert refused.returncode and "[expert]" in refused.stderr and "Traceback" not in refused.stderr


@pytest.mark.slow
def test_make_play_starts_a_game_against_greedy_where_numba_has_no_wheel(environment, tmp_path):
    (tmp_path / "none.txt").write_text("llvmlite==0.0.0\n")  # a version that the index does not have
    pip = f"{sys.executable} -m pip --python {environment}"
    make = (
        "make",
        "--silent",
        "play",
        "ARGS=",  # or it would get those of `make test`
        f"VENV={environment}",
        f"PIP={pip}",
        f"--old-file={environment}/bin/pip",
    )
    done = run(
        "env", f"PIP_CONSTRAINT={tmp_path / 'none.txt'}", *make, cwd=ROOT, input="resign\n", check=False
    )
    install = ["install" if word == "play" else word for word in make]
    again = run("env", f"PIP_CONSTRAINT={tmp_path / 'none.txt'}", *install, cwd=ROOT)
    run(*pip.split(), "uninstall", "--yes", "scopa", cwd=tmp_path)
    assert "because Numba could not be installed here" in again.stderr  # so `make install` tried again
    assert done.returncode == 0 and "Your turn" in done.stdout, done.stderr[-3000:]
    assert "because Numba could not be installed here" in done.stderr
    assert "Playing greedy, because the stronger bots need Numba" in done.stderr


def test_an_install_from_a_git_url_plays_a_match(install, environment, tmp_path):
    if not shutil.which("git"):
        missing("git")
    # A repository of the working tree, with uncommitted changes and without ignored files.
    git = ("git", f"--git-dir={tmp_path / 'scopa.git'}")
    run(*git, "init", "--bare")
    for step in (("add", "--all"), ("commit", "--no-gpg-sign", "--no-verify", "--message=Scopa")):
        run(
            *git,
            f"--work-tree={ROOT}",
            "-c",
            "user.name=test",
            "-c",
            "user.email=test@example.com",
            *step,
            cwd=ROOT,
        )
    scopa = install(f"git+{(tmp_path / 'scopa.git').as_uri()}")
    assert_serves_the_web_client(environment)
    assert RESULT.search(scopa("play", "--vs", "greedy", input=ALWAYS_FIRST).stdout)
