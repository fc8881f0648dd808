"""A ladder in words and figures, the same for the terminal and the report."""

from __future__ import annotations

import dataclasses
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from scopa.client.ladders import (
    Entrant,
    Estimate,
    Ladder,
    LadderFormat,
    LadderResult,
    LadderStatus,
    SprtProgress,
    SprtVerdict,
)
from scopa.engine import Record, Termination
from scopa.engine.display_names import shown_names

HEADINGS = ("bot", "rating", "95% interval", "wins", "matches", "won", "forfeits")


class Forfeit(NamedTuple):
    number: int
    match_id: str
    bot: str
    opponent: str
    termination: str
    reason: str


@dataclasses.dataclass
class Points:
    """What one bot has scored against another, in all their finished deals."""

    deals: int = 0
    by_category: Counter[str] = dataclasses.field(default_factory=Counter)


class PointsByPairing(dict[tuple[str, str], Points]):
    """By bot and opponent. What a bot conceded is under the reverse key."""

    def add(self, players: Sequence[str], deals: int, points: Sequence[Mapping[str, int]]) -> None:
        """Add a match. `players` and `points` are by side."""
        for side, scored in enumerate(points):
            key = players[side], players[1 - side]
            total = self.get(key) or self.setdefault(key, Points())
            total.deals += deals
            total.by_category.update(scored)


class LadderReport(NamedTuple):
    """All that the outputs need, whether a server or this machine played the ladder."""

    ladder: Ladder
    results: list[LadderResult]  # in the order of the schedule
    seed: int | None  # None if it is secret or unknown
    candidate: str  # the first bot, which a gauntlet or a test is about
    points: Mapping[tuple[str, str], Points]
    record_of: Callable[[LadderResult], Record | None]  # None if the server has pruned it
    budget: int | None = None  # of matches, if a competition has one

    def relabel(self, names: Mapping[str, str]) -> LadderReport:
        """With each bot's name replaced by the one in `names`, if it has one."""
        if all(old == new for old, new in names.items()):
            return self

        def renamed(players: Sequence[str]) -> tuple[str, ...]:
            return tuple(names.get(player, player) for player in players)

        def record_of(result: LadderResult) -> Record | None:
            record = self.record_of(result)
            return record and dataclasses.replace(record, players=renamed(record.players))

        return LadderReport(
            relabel(self.ladder, names),
            [each._replace(players=renamed(each.players)) for each in self.results],
            self.seed,
            names.get(self.candidate, self.candidate),
            {(names.get(a, a), names.get(b, b)): points for (a, b), points in self.points.items()},
            record_of,
            self.budget,
        )

    def for_people(self) -> LadderReport:
        return self.relabel(names_for_people(self.ladder))._replace(ladder=for_people(self.ladder))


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


def heading(ladder: Ladder, seed: int | None = None, budget: int | None = None) -> str:
    """How many matches, of what kind of ladder."""
    count = f"{ladder.matches_settled:,}"
    if ladder.status is not LadderStatus.FINISHED and ladder.matches_planned:
        count += f" of {ladder.matches_planned:,}"
    return f"{count} matches: {_terms(ladder, budget)}" + ("" if seed is None else f", seed {seed}")


def format_of(ladder: Ladder, budget: int | None) -> str:
    """With a budget the pairings play unequally often, so it is no round robin."""
    return "budget" if budget and ladder.format is LadderFormat.ROUND_ROBIN else ladder.format


def _terms(ladder: Ladder, budget: int | None) -> str:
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
    decks = ["fresh decks"] if ladder.fresh_decks and ladder.format is not LadderFormat.STANDING else []
    kind = format_of(ladder, budget).replace("_", " ")
    if kind == "budget":
        kind = f"budget of {budget:,}"
    return ", ".join([kind, f"{rules.preset} rules", *changes, timing, *decks])


def row(entrant: Entrant) -> tuple[str, ...]:
    rating = entrant.rating
    return (
        entrant.player,
        signed(rating.value) if rating else "-",
        interval(rating) if rating else "never played" if never_played(entrant) else "-",
        f"{entrant.wins:,}",
        f"{entrant.matches:,}",
        f"{entrant.wins / entrant.matches:.1%}" if entrant.matches else "-",
        f"{entrant.forfeits:,}",
    )


def never_played(entrant: Entrant) -> bool:
    """`Entrant.never_played`, in a way that also works with a server of version 1.0."""
    return not entrant.thinking.moves


def signed(elo: float) -> str:
    return f"{round(elo):+}" if round(elo) else "0"


def interval(estimate: Estimate) -> str:
    return f"{signed(estimate.low)} to {signed(estimate.high)}"


def conclusions(ladder: Ladder) -> list[str]:
    """For each bot, by how much it leads the next in the standings, or why it has no rating."""
    sentences = []
    for entrant, below in zip(ladder.entrants, ladder.entrants[1:], strict=False):
        if (lead := entrant.lead) and not (never_played(entrant) or never_played(below)):
            figures = f"{signed(lead.value)} Elo ({interval(lead)})"
            sure = f"{entrant.player} is better than {below.player}"
            unsure = f"{entrant.player} and {below.player} cannot be told apart yet"
            sentences.append(f"{sure if lead.low > 0 else unsure}: {figures}.")
    absent = [each.player for each in ladder.entrants if never_played(each)]
    if len(absent) > 1:
        sentences.append(
            f"{', '.join(absent[:-1])} and {absent[-1]} are not rated: they never played a card."
        )
    elif absent:
        sentences.append(f"{absent[0]} is not rated: it never played a card.")
    return sentences + [
        f"{each.player} is not rated: it has no result against a bot that played."
        for each in ladder.entrants
        if not (each.rating or never_played(each))
    ]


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
        f"{each.player} withdrew, leaving {each.walkovers:,} of its matches unplayed: {each.withdrawal}"
        if each.walkovers
        else f"{each.player} is out of the ladder: {each.withdrawal}"
        for each in ladder.entrants
        if each.withdrawal
    ]


def forfeits(results: list[LadderResult]) -> list[Forfeit]:
    return [
        Forfeit(number, match_id, players[1 - winner], players[winner], termination, detail or termination)
        for number, match_id, players, (termination, winner, _, detail), _ in results
        if termination is not Termination.SCORE and winner is not None
    ]
