"""One self-contained HTML page. Only its replays need JavaScript.

The style and the script in built/ are made from clients/web/src/report by `make web`.
"""

import base64
import hashlib
from collections.abc import Collection
from importlib import resources

from scopa.bot.report import forfeits, opponents, standings, summary, viewer
from scopa.bot.report.markup import Html, folded_list, join, tag
from scopa.bot.report.summary import LadderReport
from scopa.client.ladders import LadderFormat

_FINDINGS_SHOWN = 4
_NAMES_IN_TITLE = 4


def render(report: LadderReport, show: Collection[int]) -> str:
    """`show` has the numbers of the matches for the viewer."""
    ladder, chosen = report.ladder, viewer.choose(report, show)
    sections = {"Ratings": standings.ratings(ladder)}
    if ladder.format is not LadderFormat.GAUNTLET and sum(bool(each.rating) for each in ladder.entrants) > 2:
        sections["Cross table"] = standings.cross_table(ladder)
    sections |= {
        "Points by category": opponents.section(report, [each.result for each in chosen.values()]),
        "Forfeits": forfeits.section(report, chosen),
        "Thinking time": standings.thinking(ladder),
        "Matches": viewer.section(report, chosen, by_default=not show),
    }
    header = tag(
        "header",
        tag("h1", "Scopa ladder"),
        tag("p", summary.heading(ladder, report.seed, report.budget)),
        tag("nav", *(tag("a", each, href=f"#{_anchor(each)}") for each in sections), aria_label="Sections"),
    )
    main = tag(
        "main",
        _findings(report),
        *(tag("section", tag("h2", name), body, id=_anchor(name)) for name, body in sections.items()),
    )
    names = [entrant.player for entrant in ladder.entrants]
    title = "Scopa ladder: " + ", ".join(names[:_NAMES_IN_TITLE] + ["…"] * (len(names) > _NAMES_IN_TITLE))
    return _document(title, join(header, main), viewer.script_data(chosen))


def _anchor(heading: str) -> str:
    return heading.lower().replace(" ", "-")


def _findings(report: LadderReport) -> Html:
    ladder = report.ladder
    findings = [summary.sprt_line(ladder.sprt, report.candidate)] if ladder.sprt else []
    findings += summary.conclusions(ladder)
    return (
        tag("div", folded_list(findings, _FINDINGS_SHOWN, "findings"), id="findings") if findings else Html()
    )


def _document(title: str, body: Html, matches: Html) -> str:
    built = resources.files("scopa.bot.report") / "built"
    style, script = ((built / name).read_text(encoding="utf-8") for name in ("report.css", "report.js"))
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = (
        f"default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline'; img-src data:; "
        "base-uri 'none'; form-action 'none'"
    )
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<link rel="icon" href="data:,">
{tag("title", title)}<style>{style}</style></head>
<body>{body}
<script id="replays" type="application/json">{matches}</script><script>{script}</script></body></html>
"""
