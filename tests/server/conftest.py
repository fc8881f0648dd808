import pytest

from tests.harness import ADMIN_TOKEN
from tests.server.calls import Caller, Table, register


@pytest.fixture
def anna(server):
    return register(server)


@pytest.fixture
def bruno(server):
    return register(server)


@pytest.fixture
def carla(server):
    return register(server)


@pytest.fixture
def anyone(server):
    return Caller(server)


@pytest.fixture
def admin(server):
    return Caller(server, ADMIN_TOKEN)


@pytest.fixture
def table(anna, bruno):
    return Table(anna, bruno)
