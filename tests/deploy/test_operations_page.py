"""The tables of the operations page say what the server does."""

import re

import typer.main
from prometheus_client.metrics import MetricWrapperBase

from scopa.cli.app import app
from scopa.server import metrics
from tests.deploy.programs import DEPLOY
from tests.harness import ROOT

PAGE = (ROOT / "docs/operations.md").read_text()


def table(prefix):
    """The second cell of each row whose first starts so."""
    rows = re.findall(rf"^\| `({prefix}\S+)` \|(.*?)\|", PAGE, re.MULTILINE)
    return {name: cell.replace("`", "").strip() for name, cell in rows}


def test_every_setting_is_listed_with_its_default():
    serve = typer.main.get_command(app).commands["serve"]
    options = {option.opts[0]: option for option in serve.params}
    assert table("--").keys() == options.keys()
    for name, written in table("--").items():
        option = options[name]
        assert option.envvar == "SCOPA" + name[1:].upper().replace("-", "_")
        if written:
            assert serve.make_context("serve", [name, written]).params[option.name] == option.default, name
        else:
            assert not option.default, name


def test_every_metric_is_listed_with_its_labels():
    suffixes = {"counter": "_total", "info": "_info"}
    defined = {
        each._name + suffixes.get(each._type, ""): ", ".join(each._labelnames)
        for each in vars(metrics).values()
        if isinstance(each, MetricWrapperBase)
    }
    assert table("scopa_") == defined | {"scopa_build_info": "version"}


def test_every_alert_is_listed():
    assert list(table("Scopa")) == re.findall(r"alert: (\w+)", (DEPLOY / "monitoring/alerts.yml").read_text())
