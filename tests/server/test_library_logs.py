"""What other libraries log."""

import asyncio
import logging

from structlog.testing import capture_logs

from scopa.server import logs


def test_a_librarys_error_is_logged_unless_it_is_only_a_cancellation(monkeypatch):
    library = logging.Logger("library")
    library.addHandler(logs._Libraries())
    with capture_logs() as lines:
        monkeypatch.setattr(logs, "log", logs.structlog.get_logger())  # one that has cached no settings
        library.error("cancelled", exc_info=asyncio.CancelledError())
        library.error("failed", exc_info=ValueError())
    assert [line["event"] for line in lines] == ["failed"]
