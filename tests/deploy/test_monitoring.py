"""The dashboard and the alerts, against a real Prometheus that scrapes a real server."""

import contextlib
import json
import re

import grpc
import yaml

from tests.deploy.programs import DEPLOY, Prometheus, localized, output_of
from tests.faults.calls import soloist
from tests.harness import wait_until

RULES = yaml.safe_load((DEPLOY / "monitoring/alerts.yml").read_text())["groups"][0]["rules"]
PANELS = json.loads((DEPLOY / "monitoring/dashboard.json").read_text())["panels"]


def test_each_alert_fires_when_it_should_and_not_before():
    output_of("promtool", "check", "config", DEPLOY / "compose/prometheus.yml")
    output_of("promtool", "test", "rules", DEPLOY / "monitoring/alerts_test.yml")
    tests = yaml.safe_load((DEPLOY / "monitoring/alerts_test.yml").read_text())["tests"]
    tested = {check["alertname"] for test in tests for check in test["alert_rule_test"]}
    assert tested == {rule["alert"] for rule in RULES}


def test_every_panel_has_data_and_every_series_that_an_alert_names_exists(server, tmp_path):
    panels = [
        target["expr"].replace("$__rate_interval", "1m") for each in PANELS for target in each["targets"]
    ]
    expressions = panels + [rule["expr"] for rule in RULES]
    selectors = {found for text in expressions for found in re.findall(r"\w+\{[^}]*\}", text)}
    named = {found for text in expressions for found in re.findall(r"(?:scopa|process)_\w+", text)}
    assert {selector.partition("{")[0] for selector in selectors} == named | {"up"}

    places = {
        "scopa-1:9464": server.metrics_address,
        "scopa-2:9464": server.metrics_address,
        "../monitoring": str(DEPLOY / "monitoring"),
        "scrape_interval: 15s": "scrape_interval: 500ms",  # so that a rate has two samples soon
    }
    configuration = localized("compose/prometheus.yml", places)
    with Prometheus(tmp_path, configuration) as prometheus, soloist(server.address) as player:
        move = player.next_move(player.create())
        player.send(move)
        move.turn = 9
        with contextlib.suppress(grpc.RpcError):
            player.send(move)

        series = prometheus.series
        wait_until(lambda: series("rate(scopa_moves_refused_total[1m])"), timeout=60)
        assert [text for text in (*selectors, *panels) if not series(text)] == []
        for text in expressions:
            for grouping in re.findall(r"by \(([^)]*)\)", text):
                labels = series(re.search(r"\w+\{[^}]*\}", text)[0])[0]["metric"]
                assert set(grouping.split(", ")) <= labels.keys(), text
        assert len(prometheus.ask("rules")["groups"][0]["rules"]) == len(RULES)
