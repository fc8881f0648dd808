"""A ladder in words and figures, the same for the terminal and the report."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from scopa.client.ladders import Entrant, Estimate, Ladder, LadderResult, SprtProgress, SprtVerdict
from scopa.engine import Termination
from scopa.engine.display_names import shown_names

HEADINGS = ("bot", "rating", "95% interval", "wins", "matches", "won", "forfeits")


class Forfeit(NamedTuple):
    number: int
    match_id: str
    bot: str
    opponent: str
    termination: str
    reason: str


def relabel(ladder: Ladder, names: Mapping[str, str]) -> Ladder:
    """`ladder` with each player's name on the server replaced by the name in `names`, if it has one."""
    return ladder._replace(
        entrants=tuple(each._replace(player=names.get(each.player, each.player)) for each in ladder.entrants),
        pairings=tuple(
            each._replace(
                player=names.get(each.player, each.player), opponent=names.get(each.opponent, each.opponent)
            )
            for each in ladder.pairings
        ),
    )


def relabel_results(results: Iterable[LadderResult], names: Mapping[str, str]) -> list[LadderResult]:
    return [each._replace(players=tuple(names.get(name, name) for name in each.players)) for each in results]


def names_for_people(ladder: Ladder) -> dict[str, str]:
    """What screens and reports call each entrant."""
    players = [each.player for each in ladder.entrants]
    return dict(
        zip(players, shown_names(players, [each.display_name for each in ladder.entrants]), strict=True)
    )


def for_people(ladder: Ladder) -> Ladder:
    """`ladder` with `names_for_people` in place of both kinds of name."""
    shown = relabel(ladder, names_for_people(ladder))
    return shown._replace(entrants=tuple(each._replace(display_name="") for each in shown.entrants))


def terms(ladder: Ladder) -> str:
    rules, clock = ladder.rules, ladder.time_control
    changes = [
        (f"{name} {value}" if not isinstance(value, bool) else name if value else f"no {name}").replace(
            "_", " "
        )
        for name, value in rules.overrides.items()
    ]
    if rules.partly_unknown:
        changes.append("some of them unknown to this version")
    timing = f"clock {clock.reserve:g}+{clock.increment:g}" if clock else "no clock"
    return ", ".join([ladder.format.replace("_", " "), f"{rules.preset} rules", *changes, timing])


def row(entrant: Entrant) -> tuple[str, ...]:
    rating = entrant.rating
    return (
        entrant.player,
        signed(rating.value) if rating else "-",
        interval(rating) if rating else "-",
        f"{entrant.wins:,}",
        f"{entrant.matches:,}",
        f"{entrant.wins / entrant.matches:.1%}" if entrant.matches else "-",
        f"{entrant.forfeits + entrant.walkovers:,}",
    )


def signed(elo: float) -> str:
    return f"{round(elo):+}" if round(elo) else "0"


def interval(estimate: Estimate) -> str:
    return f"{signed(estimate.low)} to {signed(estimate.high)}"


def conclusions(ladder: Ladder) -> list[str]:
    """For each bot, whether it is better than the next in the standings, and by how much."""
    sentences = []
    for entrant, below in zip(ladder.entrants, ladder.entrants[1:], strict=False):
        if absent := [each.player for each in (entrant, below) if not each.thinking.moves]:
            sentences.append(
                f"{entrant.player} and {below.player} cannot be compared: {absent[-1]} did not play."
            )
        elif lead := entrant.lead:
            figures = f"{signed(lead.value)} Elo ({interval(lead)})"
            sure = f"{entrant.player} is better than {below.player}"
            unsure = f"{entrant.player} and {below.player} cannot be told apart yet"
            sentences.append(f"{sure if lead.low > 0 else unsure}: {figures}.")
    return sentences


def sprt_line(progress: SprtProgress, candidate: str) -> str:
    elo0, elo1 = f"{progress.test.elo0:g}", f"{progress.test.elo1:g}"
    verdict = {
        SprtVerdict.H1: f"H1 accepted: {candidate}'s lead is nearer {elo1} Elo than {elo0}",
        SprtVerdict.H0: f"H0 accepted: {candidate}'s lead is nearer {elo0} Elo than {elo1}",
        SprtVerdict.UNDECIDED: f"undecided between {elo0} and {elo1} Elo",
    }[progress.verdict]
    bounds = f"{progress.lower_bound:.2f} and {progress.upper_bound:.2f}"
    return f"SPRT: {verdict} (LLR {progress.llr:.2f}, bounds {bounds})."


def fault_lines(ladder: Ladder) -> list[str]:
    """Crashes, time-outs and withdrawals, which the list of forfeits does not show."""
    return [
        f"Crashes and time-outs of {each.player}: {each.faults:,}."
        for each in ladder.entrants
        if each.faults and not each.withdrawal
    ] + [
        f"{each.player} withdrew, and lost {each.walkovers:,} by walkover: {each.withdrawal}"
        for each in ladder.entrants
        if each.withdrawal
    ]


def forfeits(results: list[LadderResult]) -> list[Forfeit]:
    return [
        Forfeit(number, match_id, players[1 - winner], players[winner], termination, detail or termination)
        for number, match_id, players, (termination, winner, _, detail), _ in results
        if termination is not Termination.SCORE and winner is not None
    ]
