import pytest

from tests.harness import Server
from tests.web.visitor import Visitor, chromium


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """Under the policy for strangers, which is the strictest that lets guests in."""
    limits = "--max-registrations-per-minute=1000", "--max-requests-per-second=5000"
    flags = "--bots=random,greedy", "--policy=public", *limits
    shared = Server(tmp_path_factory.mktemp("web"), *flags, http=True).start()
    yield shared
    assert shared.stop() == 0
    assert [line for line in shared.log() if line["level"] == "error"] == []


# Not for the session: while Playwright runs, its event loop keeps any other from running in this thread.
@pytest.fixture(scope="module")
def browser():
    # A page of home.test is, like one on a home network, not a secure context.
    with chromium("--host-resolver-rules=MAP home.test 127.0.0.1", "--no-proxy-server") as started:
        yield started


@pytest.fixture
def visit(browser, server):
    """`visit(fragment)` opens the page in a new profile, and `visit(None)` leaves its tab blank.

    The test fails on any `Visitor.faults`.
    """
    visitors = []

    def visit(fragment="", server=server, **options):
        visitors.append(
            Visitor(browser, server, device_scale_factor=0.5, **options)
        )  # a quarter of the pixels
        return visitors[-1] if fragment is None else visitors[-1].open(fragment)

    yield visit
    for visitor in visitors:
        visitor.context.close()
    assert [fault for visitor in visitors for fault in visitor.faults] == []
