"""The tables of the operations page agree with the server."""

import re

import typer.main

from scopa.cli.app import app
from scopa.v1.game_service_pb2 import MakeMoveRequest
from tests.deploy.programs import DEPLOY
from tests.faults.calls import soloist
from tests.harness import ROOT

PAGE = (ROOT / "docs/operations.md").read_text()


def table(prefix):
    """The second cell of each row whose first cell starts with `prefix`, by that first cell."""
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


def test_every_metric_is_listed_with_its_labels(server):
    with soloist(server.address) as player:  # this metric has no series until a move is refused
        assert player.stub.MakeMove.future(MakeMoveRequest(), **player.options).exception()
    served = {}
    for sample in server.metrics():
        name, _, labels = sample.partition("{")
        if name.startswith("scopa_"):
            served[re.sub("_(bucket|count|sum)$", "", name)] = set(re.findall(r"(\w+)=", labels)) - {"le"}
    assert {name: set(re.findall(r"\w+", labels)) for name, labels in table("scopa_").items()} == served


def test_every_alert_is_listed():
    assert list(table("Scopa")) == re.findall(r"alert: (\w+)", (DEPLOY / "monitoring/alerts.yml").read_text())
