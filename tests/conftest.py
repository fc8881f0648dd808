import os
import zlib

import pytest
from hypothesis import HealthCheck, settings

from tests import forking
from tests.harness import Postgres, Server, missing

for name in [name for name in os.environ if name.startswith(("SCOPA_", "OTEL_"))]:
    del os.environ[name]
os.environ["GRPC_VERBOSITY"] = "NONE"
os.environ["GRPC_ENABLE_FORK_SUPPORT"] = "0"

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--one-in", type=int, default=1, metavar="N", help="run a fixed sample of one test in N")


def pytest_collection_modifyitems(config, items):
    """By a hash of its name, so that a new test does not change which others are in the sample."""
    items[:] = [item for item in items if zlib.crc32(item.nodeid.encode()) % config.getoption("one_in") == 0]


@pytest.fixture(autouse=True)
def state_home(tmp_path, monkeypatch):
    """Keeps remembered tokens and local games out of the user's home."""
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    return tmp_path / "state"


@pytest.fixture
def at_start(tmp_path_factory, monkeypatch):
    """`at_start(code)` has every Python that the test starts from then on run that code first."""

    def install(code):
        folder = tmp_path_factory.mktemp("site")
        (folder / "sitecustomize.py").write_text(code)
        forking.usual_environment()  # remembered before the change, so that no later fork has it
        monkeypatch.setenv("PYTHONPATH", str(folder))

    return install


@pytest.fixture
def expert_lacks_games(at_start):
    """As after a new game has been added: the commands' expert plays only `family` and `classic`."""
    at_start("from scopa.bot import support; support.EXPERT_PRESETS = ('family', 'classic')")


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One server for all the tests that only play on it. Name players with `harness.unique`."""
    flags = ("--bots", "random,greedy", "--max-registrations-per-minute", 100_000)
    shared = Server(tmp_path_factory.mktemp("server"), *flags, http=True).start()
    yield shared
    assert shared.stop() == 0
    assert [line for line in shared.log() if line["level"] == "error"] == []


@pytest.fixture
def start_server(tmp_path):
    """Starts servers of the test's own: `start_server(*flags, database=None, env=None)`."""
    started = []

    def start(*flags, **options):
        started.append(Server(tmp_path, *flags, **options))
        return started[-1].start()

    yield start
    for each in started:
        each.kill()


@pytest.fixture(scope="session")
def postgres():
    """A running cluster. A test that stops it must start it again."""
    if not Postgres.programs():
        missing("PostgreSQL")
    cluster = Postgres()
    yield cluster.start()
    cluster.remove()


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request, tmp_path):
    """A value for --database: an empty one of each kind."""
    if request.param == "sqlite":
        return str(tmp_path / "scopa.db")
    return request.getfixturevalue("postgres").new_database()
