"""The report's section on each bot: its results and points against each opponent, and its replays."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from scopa.bot.report import causes, standings, summary, viewer
from scopa.bot.report.markup import Html, counted, join, remark, table, tag
from scopa.bot.report.summary import LadderReport, Points
from scopa.client.ladders import Entrant, LadderFormat, LadderResult
from scopa.engine import Category

_MATCHES_LISTED = 6
_FEW_BOTS = 8  # with more, an open table would push the other bots' lines out of sight


def section(report: LadderReport, replayable: Sequence[LadderResult]) -> Html:
    ladder, scores = report.ladder, standings.scores(report.ladder)
    is_gauntlet = ladder.format is LadderFormat.GAUNTLET
    scored = {category for points in report.points.values() for category in points.by_category}
    # A later version of the server may score categories that are not members of Category.
    categories = [*(each for each in Category if each in scored), *sorted(scored.difference(Category))]
    headings = ["against", "matches", "deals", "all points", *(each.replace("_", " ") for each in categories)]

    def row(name: str, bot: str, opponents: Sequence[str]) -> list[str]:
        wins, losses = map(sum, zip(*(scores[bot, each] for each in opponents), strict=True))
        won = _total(report.points, ((bot, each) for each in opponents))
        conceded = _total(report.points, ((each, bot) for each in opponents))
        points = [(won.by_category.total(), conceded.by_category.total())]
        points += [(won.by_category[each], conceded.by_category[each]) for each in categories]
        deals = won.deals
        means = (_split(own / deals, other / deals, ".2f") if deals else "-" for own, other in points)
        return [name, _split(wins, losses, ","), f"{deals:,}", *means]

    def details(place: int, entrant: Entrant, is_open: bool) -> Html:
        bot = entrant.player
        met = [(at, each) for at, each in enumerate(ladder.entrants, 1) if (bot, each.player) in scores]
        rows = [row(standings.bot_link(at, each), bot, [each.player]) for at, each in met]
        # A gauntlet's bots have different opponents, so their overall means could not be compared.
        if len(met) > 1 and not is_gauntlet:
            rows.append(row("all of these", bot, [each.player for _, each in met]))
        own = (each for each in replayable if bot in each.players)
        losses_first = sorted(own, key=lambda each: causes.winner_of(each) == bot)
        body = tag(
            "div",
            table(headings, rows, "opponents") if rows else remark("It has no finished match."),
            _forfeits_link(place, entrant),
            viewer.match_list(losses_first, _MATCHES_LISTED),
            id=f"bot-{place}",
        )
        line = tag("summary", tag("bdi", bot), " ", tag("small", _record(entrant)))
        return tag("details", line, body, class_="opponents-of", open="" if is_open else None)

    bots = list(enumerate(ladder.entrants, 1))
    if is_gauntlet:
        bots.sort(key=lambda each: each[1].player != report.candidate)
    first_is_open = is_gauntlet or len(bots) <= _FEW_BOTS
    return join(
        remark(
            "Each pair of figures is what the bot ",
            tag("b", "won", class_="won"),
            " and what it ",
            tag("b", "conceded", class_="conceded"),
            " against that opponent: first matches, then mean points in a finished deal, by category.",
        ),
        *(details(*each, is_open=first_is_open and each is bots[0]) for each in bots),
    )


def _total(points: Mapping[tuple[str, str], Points], pairings: Iterable[tuple[str, str]]) -> Points:
    found = [points[each] for each in pairings if each in points]
    return Points(sum(each.deals for each in found), sum((each.by_category for each in found), Counter()))


def _split(won: float, conceded: float, form: str) -> Html:
    """Two figures, over a line that is divided in their proportion."""
    share = f"--won-share:{won / (won + conceded):.0%}" if won + conceded else None
    return tag("span", f"{won:{form}}–{conceded:{form}}", class_="split", style=share)


def _record(entrant: Entrant) -> str:
    if summary.never_played(entrant):
        return "never played"
    return f"won {entrant.wins:,}, lost {entrant.matches - entrant.wins:,}"


def _forfeits_link(place: int, entrant: Entrant) -> Html:
    if not (entrant.forfeits or entrant.withdrawal):
        return Html()
    what = (
        f"forfeited {counted(entrant.forfeits, 'match', 'matches')}" if entrant.forfeits else "was withdrawn"
    )
    return tag("p", tag("a", "Why ", tag("bdi", entrant.player), f" {what}", href=f"#forfeits-{place}"))
