"""Chooses the matches that the report can replay, and lists them for the page and for its script."""

import base64
import dataclasses
import gzip
import json
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from scopa.bot.report import causes
from scopa.bot.report.causes import is_forfeit, loser_of, winner_of
from scopa.bot.report.markup import Html, folded_list, join, remark, tag
from scopa.bot.report.summary import LadderReport
from scopa.client.ladders import LadderFormat, LadderResult
from scopa.engine import Record, Rules
from scopa.engine.text import one_line
from scopa.engine.wording import detail_to_show
from scopa.wire.replay import encode_replay

REASONS_SHOWN = 5  # for each cause of each bot's forfeits
_FORFEITS_SHOWN = 3  # for each such cause, whatever their reasons
_AT_LEAST = 24  # matches, if the ladder has them
_KEYS = (
    "In a replay, ← and → step through the moves, Page Up and Page Down through the deals, and ↑ and ↓ "
    "through the matches. Escape closes it."
)


class Shown(NamedTuple):
    result: LadderResult
    record: Record


def choose(report: LadderReport, numbers: Collection[int]) -> dict[int, Shown]:
    """By number and in order: the matches of `numbers`, or by default one for each question a reader has."""
    chosen: dict[int, Shown] = {}

    def take_one(candidates: Iterable[LadderResult]) -> None:
        for result in candidates:
            if record := report.record_of(result):  # a server may have pruned it
                chosen[result.number] = Shown(result, record)
                return

    if not numbers:
        for candidates in _wanted(report):
            take_one(candidates)
    for result in report.results:
        if result.number in numbers or (not numbers and len(chosen) < _AT_LEAST):
            take_one([result])
    return dict(sorted(chosen.items()))


def _wanted(report: LadderReport) -> Iterator[Sequence[LadderResult]]:
    """Groups of matches. The viewer gets the first of each."""
    for by_cause in causes.by_bot_and_cause(report.results).values():
        for forfeits in by_cause.values():
            yield from (forfeits[first:] for first in range(_FORFEITS_SHOWN))
            yield from causes.by_reason(forfeits)[:REASONS_SHOWN]
    widest_first = sorted(report.results, key=lambda each: (is_forfeit(each), -_margin(each)))
    groups: dict[tuple[str, ...], list[LadderResult]] = {}
    for result in widest_first:
        winner, loser = winner_of(result), loser_of(result)
        keys: list[tuple[str, ...]] = [("win", winner), ("loss", loser)]
        if report.ladder.format is LadderFormat.GAUNTLET:
            keys.append(("pairing", winner, loser))
        for key in keys:
            groups.setdefault(key, []).append(result)
    yield from groups.values()
    yield [result for result in reversed(widest_first) if not is_forfeit(result)]


def _margin(result: LadderResult) -> int:
    return max(result.totals) - min(result.totals)


def address(result: LadderResult) -> str:
    return f"#match-{result.number}"


def reason(result: LadderResult, rules: Rules) -> str:
    return one_line(detail_to_show(result.outcome, rules))


def title(result: LadderResult) -> str:
    if is_forfeit(result):
        cause = causes.cause_of(result.outcome).lower()
        return f"{loser_of(result)} forfeited to {winner_of(result)}: {cause}"
    side = result.outcome.winner or 0
    return f"{winner_of(result)} beat {loser_of(result)} {result.totals[side]}–{result.totals[1 - side]}"


def match_list(results: Iterable[LadderResult], shown: int) -> Html:
    links = [
        tag("a", tag("b", f"Match {each.number}"), " ", tag("span", title(each)), href=address(each))
        for each in results
    ]
    return tag("div", folded_list(links, shown, "matches"), class_="match-list")


def section(report: LadderReport, chosen: dict[int, Shown], by_default: bool) -> Html:
    if not chosen:
        return remark("There is no match to replay.")
    which = (
        f"Replays of {len(chosen):,} of the {len(report.results):,} matches played, with every hand shown. "
    )
    if by_default and len(chosen) < len(report.results):
        which += "They include each bot's widest win and loss, and each cause of its forfeits. "
    if len(chosen) < len(report.results):
        which += "To get others, give their numbers to --show."
    return join(
        remark(which),
        remark(_KEYS),
        tag("noscript", remark("Replays need JavaScript.")),
        match_list((each.result for each in chosen.values()), _AT_LEAST),
    )


def script_data(chosen: dict[int, Shown]) -> Html:
    """JSON that is safe inside a script element. clients/web/src/report/matches.ts reads it."""
    matches = [
        {
            "number": result.number,
            "title": title(result),
            "forfeit": is_forfeit(result),
            "reason": reason(result, record.rules),
            "loserSeat": result.outcome.seat or result.players.index(loser_of(result)),
            "replay": _packed(record),
        }
        for result, record in chosen.values()
    ]
    return Html(json.dumps(matches, separators=(",", ":")).replace("<", "\\u003c"))


def _packed(record: Record) -> str:
    # `record.players` already has the names that the rest of the report shows.
    replay = encode_replay(dataclasses.replace(record, display_names=()))
    return base64.b64encode(gzip.compress(replay.SerializeToString(), mtime=0)).decode()
