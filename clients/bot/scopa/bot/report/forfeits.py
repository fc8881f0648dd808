"""The report's section on forfeits and withdrawals."""

from collections.abc import Collection, Sequence

from scopa.bot.report import causes, viewer
from scopa.bot.report.markup import Html, counted, folded_list, join, remark, tag
from scopa.bot.report.summary import LadderReport, never_played
from scopa.client.ladders import Entrant, LadderResult
from scopa.engine import Rules, Termination
from scopa.engine.text import one_line

_NUMBERS_LISTED = 12  # of the matches with one reason
_REASONS_LISTED = 50  # for one cause
_FAULTS = (Termination.CRASH, Termination.TIME, Termination.ABANDONED)  # what `Entrant.faults` counts


def section(report: LadderReport, replayable: Collection[int]) -> Html:
    ladder, forfeits = report.ladder, causes.by_bot_and_cause(report.results)
    bots = [
        _bot(place, each, forfeits.get(each.player, {}), ladder.rules, replayable)
        for place, each in enumerate(ladder.entrants, 1)
        if each.forfeits or each.faults or each.withdrawal
    ]
    total = sum(each.forfeits for each in ladder.entrants)
    if not total:
        return join(remark("No match was forfeited."), *bots)
    intro = "Each counts as a lost match, and a link opens the position in which it happened."
    return join(remark(f"{counted(total, 'forfeit')} in all. {intro}"), *bots)


def _bot(
    place: int,
    entrant: Entrant,
    by_cause: dict[str, list[LadderResult]],
    rules: Rules,
    replayable: Collection[int],
) -> Html:
    count = f"forfeited {entrant.forfeits:,} of {counted(entrant.matches, 'match', 'matches')}"
    status = [count] * bool(entrant.matches) + ["never played a card"] * never_played(entrant)
    parts = [tag("h3", tag("bdi", entrant.player), " ", tag("small", ", ".join(status)))]
    for cause, forfeits in sorted(by_cause.items(), key=lambda each: -len(each[1])):
        groups = causes.by_reason(forfeits)
        reasons = [_reason(group, rules, replayable) for group in groups[:_REASONS_LISTED]]
        if unlisted := sum(map(len, groups[_REASONS_LISTED:])):
            reasons.append(remark(f"{counted(unlisted, 'other')}, which --matches-csv lists."))
        heading = tag("h4", cause, " ", tag("span", f"{len(forfeits):,}", class_="count"))
        parts += [heading, folded_list(reasons, viewer.REASONS_SHOWN, "reasons")]
    listed = [result for forfeits in by_cause.values() for result in forfeits]
    return tag("article", *parts, *_notes(entrant, listed), id=f"forfeits-{place}")


def _reason(forfeits: Sequence[LadderResult], rules: Rules, replayable: Collection[int]) -> Html:
    """One forfeit in full, and the numbers of those like it."""
    example, *others = sorted(forfeits, key=lambda each: each.number not in replayable)

    def number(result: LadderResult, text: str) -> str:
        return tag("a", text, href=viewer.address(result)) if result.number in replayable else text

    where = [number(example, f"Match {example.number}"), " against ", tag("bdi", causes.winner_of(example))]
    for index, result in enumerate(others[:_NUMBERS_LISTED]):
        where += [", " if index else ". Likewise in ", number(result, str(result.number))]
    if len(others) > _NUMBERS_LISTED:
        where.append(f" and {len(others) - _NUMBERS_LISTED:,} more")
    text = viewer.reason(example, rules) or "No reason was given."
    return join(tag("p", text, class_="reason"), remark(*where, "."))


def _notes(entrant: Entrant, forfeits: Sequence[LadderResult]) -> list[Html]:
    """What went wrong apart from `forfeits`."""
    notes = []
    if (missing := entrant.forfeits - len(forfeits)) > 0:
        notes.append(remark(f"The server no longer has {missing:,} of these matches."))
    if (uncounted := entrant.faults - sum(each.outcome.termination in _FAULTS for each in forfeits)) > 0:
        faults = counted(uncounted, "crash or time-out", "crashes or time-outs")
        notes.append(remark(f"Not among its forfeits: {faults} outside the matches that count."))
    if entrant.withdrawal:
        notes += [tag("h4", "Withdrawn"), tag("p", one_line(entrant.withdrawal), class_="reason")]
    if entrant.walkovers:
        unplayed = f"That left {entrant.walkovers:,} of its matches unplayed."
        notes.append(remark(f"{unplayed} Those are neither forfeits nor losses."))
    return notes
