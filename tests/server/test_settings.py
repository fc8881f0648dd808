"""Settings check themselves, however they are made."""

import pytest
import typer.main

from scopa.cli.app import app
from scopa.server.setting_types import SettingsError
from scopa.server.settings import Limits, Registration, Settings


@pytest.mark.parametrize(
    ("kind", "values", "cause"),
    [
        (Limits, {"max_page_size": 5001}, "--max-page-size: 5001 is not a whole number from 1 to 5000"),
        (Settings, {"heartbeat": 0}, "--heartbeat: 0 seconds is not from 0.01 seconds to 49 days"),
        (Settings, {"admin_token": "short"}, "16 or more ASCII characters"),
        (Settings, {"registration": Registration.ADMIN}, "needs --admin-token"),
    ],
)
def test_a_value_that_is_not_allowed_is_refused_with_its_flag(kind, values, cause):
    with pytest.raises(SettingsError, match=cause):
        kind(**values)


def settings_from(monkeypatch, *args):
    started = []
    monkeypatch.setattr("scopa.cli.service.run_service", started.append)
    typer.main.get_command(app).main(["serve", *args], standalone_mode=False)
    return started[0]


def test_without_flags_the_command_has_the_defaults(monkeypatch):
    assert settings_from(monkeypatch) == Settings()


def test_flags_and_variables_are_read_as_people_write_them(monkeypatch):
    monkeypatch.setenv("SCOPA_WAIT_TIMEOUT", " 2 M")
    monkeypatch.setenv("SCOPA_TRUST_PROXY", "true")
    flags = ["--bots", "Greedy, random,greedy", "--metrics-listen", "OFF", "--log-level", "DEBUG"]
    assert settings_from(monkeypatch, *flags, "--retention", "1.5d") == Settings(
        house_bots=("greedy", "random"),
        metrics_listen=None,
        log_level="debug",
        retention=129_600,
        trust_proxy=True,
        limits=Limits(wait_timeout=120),
    )


@pytest.mark.parametrize(
    ("flags", "seconds"),
    [((), 60), (("--policy", "public"), 5), (("--policy", "public", "--keepalive", "60"), 60)],
)
def test_only_a_policy_that_asks_for_it_drops_quiet_connections_sooner(monkeypatch, flags, seconds):
    assert settings_from(monkeypatch, *flags).keepalive == seconds
