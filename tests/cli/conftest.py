import pytest

from tests.cli.people import AtPipe, AtTerminal


def _people(kind):
    started = []

    def start(*args, **options):
        started.append(kind(*args, **options))
        return started[-1]

    yield start
    for each in started:
        each.close()


@pytest.fixture
def at_pipe():
    """Starts `scopa ARGS` with pipes that stay open. Keywords are environment variables."""
    yield from _people(AtPipe)


@pytest.fixture
def at_terminal():
    """Starts `scopa ARGS` on a terminal. Keywords are environment variables."""
    yield from _people(AtTerminal)
