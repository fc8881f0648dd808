"""One self-contained HTML page. Only its match viewer needs JavaScript."""

import base64
import hashlib
import json
import math
from collections.abc import Collection, Iterable, Sequence
from html import escape
from importlib import resources

from rich.cells import cell_len

from scopa.bot.report import summary, viewer
from scopa.client.ladders import Ladder, LadderResult, Thinking
from scopa.engine import Category
from scopa.engine.wording import detail_to_show

_FORFEITS_LISTED = 100
_VIEWER = """<div id="viewer" hidden>
<div class="controls"><select id="match" aria-label="Match"></select>
<button id="first" aria-label="First step">|&lt;</button><button id="back">Back</button>
<button id="next">Next</button><button id="last" aria-label="Last step">&gt;|</button>
<input id="step" type="range" min="0" value="0" aria-label="Step"><span id="place"></span></div>
<div id="board"></div><div id="notes" aria-live="polite"></div></div>"""


class _Html(str):
    """Markup. Any other string is escaped on its way into the page."""


def render(report: summary.LadderReport, show: Collection[int]) -> str:
    """`show` has the numbers of the matches for the viewer."""
    ladder, results, seed, candidate, _, record_of = report
    chosen = viewer.choose(results, show)
    replays = [viewer.replay(result, record) for result in chosen if (record := record_of(result))]
    files = resources.files("scopa.bot.report")
    style, script = (files.joinpath(name).read_text(encoding="utf-8") for name in ("page.css", "page.js"))
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    findings = summary.conclusions(ladder) + (
        [summary.sprt_line(ladder.sprt, candidate)] if ladder.sprt else []
    )
    title = "Scopa ladder: " + ", ".join(entrant.player for entrant in ladder.entrants)
    sections = [
        _section(
            "Ratings",
            "Bradley-Terry on the Elo scale, where the mean bot is 0. Each bar is a 95% interval.",
            _plot(ladder),
            _table(summary.HEADINGS, map(summary.row, ladder.entrants)),
        ),
        _section(
            "Cross table", "Matches that the row's bot won and lost against the column's.", _cross(ladder)
        ),
        _section("Points by category", "Mean points in a deal.", _points(ladder)),
        _section("Forfeits", *_forfeits(ladder, results, {replay["number"] for replay in replays})),
        _section(
            "Thinking time",
            "Milliseconds from a turn's start to its move. When a bot plays several matches at once "
            "on a server, its moves wait for each other. The 'alone' columns count only the matches that "
            "it played one at a time.",
            _thinking(ladder),
        ),
        _section(
            "Matches",
            "Every hand is shown. The arrow keys step through the moves." if replays else "None.",
            _Html(_VIEWER),
        ),
    ]
    data = json.dumps(replays, separators=(",", ":"), ensure_ascii=False).replace("<", "\\u003c")
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'">
{_tag("title", title)}<style>{style}</style></head>
<body><h1>Scopa ladder</h1>
{_tag("p", summary.heading(ladder, seed), class_="remark")}
{_tag("ul", *(_tag("li", finding) for finding in findings), class_="findings")}
{"".join(sections)}
<script id="replays" type="application/json">{data}</script><script>{script}</script></body></html>
"""


def _tag(name: str, *children: str, **attributes: object) -> _Html:
    marks = "".join(f' {key.rstrip("_")}="{escape(str(value))}"' for key, value in attributes.items())
    inside = "".join(child if isinstance(child, _Html) else escape(child) for child in children)
    return _Html(f"<{name}{marks}>{inside}</{name}>")


def _section(heading: str, remark: str, *content: _Html) -> _Html:
    anchor = heading.lower().replace(" ", "-")
    return _tag("section", _tag("h2", heading), _tag("p", remark, class_="remark"), *content, id=anchor)


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]], kind: str = "figures") -> _Html:
    head = _tag("tr", *(_tag("th", heading, scope="col") for heading in headings))
    body = [
        _tag("tr", _tag("th", name, scope="row"), *(_tag("td", cell) for cell in cells))
        for name, *cells in rows
    ]
    return _tag("div", _tag("table", _tag("thead", head), _tag("tbody", *body), class_=kind), class_="wide")


def _plot(ladder: Ladder) -> _Html:
    rated = [(entrant.player, entrant.rating) for entrant in ladder.entrants if entrant.rating]
    if not rated:
        return _Html()
    least, most = min(rating.low for _, rating in rated), max(rating.high for _, rating in rated)
    ticks = _ticks(least, most)
    left, right, bottom = 24 + 9 * max(cell_len(name) for name, _ in rated), 770, 32 * len(rated) + 8

    def x(elo: float) -> float:
        return round(left + (right - left) * (elo - ticks[0]) / (ticks[-1] - ticks[0]), 1)

    shapes = []
    for tick in ticks:
        shapes.append(
            _tag("line", x1=x(tick), x2=x(tick), y1=0, y2=bottom, class_="grid" if tick else "zero")
        )
        shapes.append(_tag("text", summary.signed(tick), x=x(tick), y=bottom + 18, class_="tick"))
    for place, (name, rating) in enumerate(rated):
        y = 20 + 32 * place
        shapes += [
            _tag("text", name, x=left - 16, y=y + 5, class_="name"),
            _tag("line", x1=x(rating.low), x2=x(rating.high), y1=y, y2=y, class_="interval"),
            _tag("circle", _tag("title", summary.interval(rating)), cx=x(rating.value), cy=y, r=5),
        ]
    label = _tag("title", "Ratings with their 95% intervals")
    return _tag(
        "div", _tag("svg", label, *shapes, viewBox=f"0 0 800 {bottom + 26}", role="img"), class_="wide"
    )


def _ticks(least: float, most: float) -> list[int]:
    steps = (first * 10**power for power in range(9) for first in (1, 2, 5))
    step = next(step for step in steps if (most - least) / step <= 8)
    return [step * count for count in range(math.floor(least / step), math.floor(most / step) + 2)]


def _cross(ladder: Ladder) -> _Html:
    scores = {(each.player, each.opponent): (each.wins, each.losses) for each in ladder.pairings}
    scores |= {(opponent, player): (losses, wins) for (player, opponent), (wins, losses) in scores.items()}
    names = [entrant.player for entrant in ladder.entrants]

    def cell(wins: int, losses: int) -> str:
        if not wins + losses:
            return ""
        share = wins / (wins + losses)
        tint = (
            f"background: rgb({'40 120 210' if share > 0.5 else '225 110 30'} / {abs(share - 0.5) * 0.8:.2f})"
        )
        return _tag("div", f"{share:.1%}", _tag("small", f"{wins:,}–{losses:,}"), style=tint)

    rows = ([name, *(cell(*scores.get((name, other), (0, 0))) for other in names)] for name in names)
    return _table(["bot", *names], rows, "cross")


def _points(ladder: Ladder) -> _Html:
    scored = {category for entrant in ladder.entrants for category in entrant.points}
    # A later version of the server may score categories that are not members of Category.
    categories = [each for each in Category if each in scored] + sorted(scored.difference(Category))
    rows = []
    for entrant in ladder.entrants:
        points = [entrant.points.get(category, 0) for category in categories]
        means = [f"{each / entrant.deals:.2f}" if entrant.deals else "-" for each in [*points, sum(points)]]
        rows.append([entrant.player, *means, f"{entrant.deals:,}"])
    return _table(["bot", *(each.replace("_", " ") for each in categories), "all", "deals"], rows)


def _forfeits(ladder: Ladder, results: list[LadderResult], shown: set[int]) -> tuple[str, _Html, _Html]:
    forfeits, fault_lines = summary.forfeits(results), summary.fault_lines(ladder)
    remark = f"Matches forfeited: {len(forfeits):,}." if forfeits or fault_lines else "None."
    if len(forfeits) > _FORFEITS_LISTED:
        remark += f" These are the first {_FORFEITS_LISTED}."
    outcomes = {result.number: result.outcome for result in results}
    rows = [
        [
            each.bot,
            _tag("a", str(each.number), href=f"#match-{each.number}")
            if each.number in shown
            else str(each.number),
            each.opponent,
            detail_to_show(outcomes[each.number], ladder.rules) or each.reason,
        ]
        for each in forfeits[:_FORFEITS_LISTED]
    ]
    table = _table(["bot", "match", "against", "reason"], rows, "words") if rows else _Html()
    return remark, _tag("div", *(_tag("p", line) for line in fault_lines)), table


def _thinking(ladder: Ladder) -> _Html:
    def cells(thinking: Thinking) -> list[str]:
        times = [
            f"{1000 * each:,.1f}" if thinking.moves else "-" for each in (thinking.mean, thinking.longest)
        ]
        return [*times, f"{thinking.moves:,}"]

    rows = ([each.player, *cells(each.thinking_alone), *cells(each.thinking)] for each in ladder.entrants)
    return _table(["bot", "mean alone", "longest alone", "moves alone", "mean", "longest", "moves"], rows)
