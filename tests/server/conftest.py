import inspect
from functools import partial

import pytest

from tests.harness import ADMIN_TOKEN
from tests.server.calls import Caller, Table, register

HTTP_TRANSPORTS = ("connect", "connect-json", "grpc-web")


def pytest_generate_tests(metafunc):
    """`make test-slow` runs each test of a shared server again over each transport of the HTTP port."""
    names, marker = metafunc.fixturenames, metafunc.definition.get_closest_marker
    shared = "server" in names and "start_server" not in names and not marker("one_transport")
    uses_sdk = inspect.iscoroutinefunction(metafunc.function)  # which speaks only gRPC
    if (shared and not uses_sdk) or marker("every_transport"):
        chosen = getattr(marker("every_transport"), "args", None) or HTTP_TRANSPORTS
        others = [pytest.param(name, marks=pytest.mark.slow) for name in chosen]
        metafunc.parametrize("transport", ["grpc", *others], indirect=True)


@pytest.fixture(autouse=True)
def transport(request, monkeypatch):
    """How every Caller of a test reaches its server."""
    name = getattr(request, "param", "grpc")
    monkeypatch.setattr(Caller, "transport", name)
    return name


@pytest.fixture
def start_server(start_server, transport):
    return partial(start_server, http=transport != "grpc")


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
