"""The report's tables of all the bots: standings, cross table and thinking time."""

import itertools
from collections.abc import Iterator

from scopa.bot.report import summary
from scopa.bot.report.markup import Html, join, remark, table, tag
from scopa.client.ladders import Entrant, Ladder, Thinking


def scores(ladder: Ladder) -> dict[tuple[str, str], tuple[int, int]]:
    """Wins and losses by bot and opponent, for those who have met."""
    met = {(each.player, each.opponent): (each.wins, each.losses) for each in ladder.pairings}
    met |= {(opponent, player): (losses, wins) for (player, opponent), (wins, losses) in met.items()}
    return {pair: score for pair, score in met.items() if any(score)}


def bot_link(place: int, entrant: Entrant) -> Html:
    """`place` is from 1, in the order of `Ladder.entrants`."""
    rank = tag("span", str(place) if entrant.rating else "–", class_="place")
    return tag("a", rank, " ", tag("bdi", entrant.player), href=f"#bot-{place}", class_="bot")


def ratings(ladder: Ladder) -> Html:
    """A table with a plot of the intervals in it."""
    ends = [0, *(end for each in ladder.entrants for end in each.rating or ())]
    least, most = min(ends) - 1, max(ends) + 1

    def at(elo: float) -> str:
        return f"{(elo - least) / (most - least):.1%}"

    def row(place: int, entrant: Entrant) -> list[str]:
        name, rating, interval, wins, matches, share, forfeits = summary.row(entrant)
        if estimate := entrant.rating:
            marks = f"--low:{at(estimate.low)};--value:{at(estimate.value)};--high:{at(estimate.high)}"
            bar = tag("div", class_="bar", style=f"{marks};--zero:{at(0)}")
            plot = tag("div", tag("span", interval), bar, class_="interval")
        else:
            plot = tag("em", "never played" if summary.never_played(entrant) else "not rated")
        if entrant.forfeits or entrant.withdrawal:
            text = forfeits + ", withdrawn" * bool(entrant.withdrawal)
            forfeits = tag("a", text, href=f"#forfeits-{place}", aria_label=f"{name}'s forfeits: {text}")
        return [bot_link(place, entrant), rating, plot, f"{wins} of {matches}", share, forfeits]

    rows = (row(*each) for each in enumerate(ladder.entrants, 1))
    return join(
        remark(
            "Bradley-Terry ratings on the Elo scale, each with its 95% interval. The dashed line is the mean "
            "bot, at 0. "
            "A bot that leads by 100 wins about 64% of matches."
        ),
        table(["bot", "rating", "95% interval", "wins", "won", "forfeits"], rows, "standings"),
        *map(remark, _caveats(ladder)),
    )


def _caveats(ladder: Ladder) -> Iterator[str]:
    for entrant, below in itertools.pairwise(ladder.entrants):
        lead, upper, lower = entrant.lead, entrant.rating, below.rating
        if lead and upper and lower and lead.low > 0 and upper.low < lower.high:
            yield "Two bars can overlap although one bot is better: a lead has its own interval, given above."
            break
    if unplayed := ladder.matches_settled - sum(each.wins for each in ladder.entrants):
        yield (
            f"{unplayed:,} of the {ladder.matches_settled:,} matches were not played, because a bot was "
            "withdrawn. They count in no table."
        )
    if any(each.matches and summary.never_played(each) for each in ladder.entrants):
        yield "Beating a bot that never played a card counts as a win, but not towards a rating."


def cross_table(ladder: Ladder) -> Html:
    """Its cells show as much as their width allows, down to a colour alone."""
    met = scores(ladder)
    played = [(place, each) for place, each in enumerate(ladder.entrants, 1) if each.rating]

    def cell(bot: str, opponent: str) -> Html:
        if (bot, opponent) not in met:
            return tag("td")
        wins, losses = met[bot, opponent]
        share, score = wins / (wins + losses), f"{wins:,}–{losses:,}"
        return tag(
            "td",
            tag("div", tag("b", f"{100 * share:.0f}"), " ", tag("small", score)),
            class_="ahead" if share > 0.5 else "behind",
            style=f"--lead:{abs(2 * share - 1):.2f}",
            title=f"{bot} against {opponent}: {score}",
        )

    columns = (
        tag("th", tag("div", tag("b", str(place)), " ", tag("small", each.player)), scope="col")
        for place, each in played
    )
    rows = (
        tag(
            "tr",
            tag("th", bot_link(place, each), scope="row"),
            *(cell(each.player, other.player) for _, other in played),
        )
        for place, each in played
    )
    head = tag("thead", tag("tr", tag("th", "bot", scope="col"), *columns))
    return join(
        remark(
            "The percentage of matches that the row's bot won against the column's: blue above half and "
            "orange below. A bot's name leads to all its figures."
        ),
        tag("table", head, tag("tbody", *rows), class_="cross", style=f"--columns:{len(played)}"),
    )


def thinking(ladder: Ladder) -> Html:
    def cells(took: Thinking) -> list[str]:
        times = (1000 * took.mean, 1000 * took.longest)
        return [*(f"{each:,.2f}" if took.moves else "-" for each in times), f"{took.moves:,}"]

    played = [(place, each) for place, each in enumerate(ladder.entrants, 1) if each.thinking.moves]
    text, headings = "Milliseconds from a turn's start to its move.", ["bot", "mean", "longest", "moves"]
    rows = [[bot_link(place, each), *cells(each.thinking)] for place, each in played]
    if any(each.thinking_alone.moves != each.thinking.moves for _, each in played):
        text += (
            " When a bot plays several matches at once on a server, its moves wait for each other. "
            "The 'alone' columns count only the matches that it played one at a time."
        )
        headings += [f"{heading} alone" for heading in headings[1:]]
        for row, (_, entrant) in zip(rows, played, strict=True):
            row += cells(entrant.thinking_alone)
    return join(remark(text), table(headings, rows, "thinking")) if rows else remark("No card was played.")
