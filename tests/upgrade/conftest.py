import pytest

from tests.harness import Server
from tests.upgrade.release import Release


@pytest.fixture(scope="session")
def release(tmp_path_factory):
    return Release(tmp_path_factory.mktemp("release"))


@pytest.fixture(scope="module")
def start_replica(release, postgres, tmp_path_factory):
    """Starts servers with house bots on the module's database: `start_replica(released=True)`."""
    database, started = postgres.new_database(), []

    def start(*, released):
        # The `scopa` script only imports the command, so the interpreter decides which version runs.
        prefix = [release.python] if released else []
        directory = tmp_path_factory.mktemp("released" if released else "new")
        started.append(Server(directory, "--bots", "greedy,random", database=database, prefix=prefix))
        return started[-1].start()

    yield start
    for server in started:
        server.kill()
    assert [line for server in started for line in server.log() if line["level"] == "error"] == []
