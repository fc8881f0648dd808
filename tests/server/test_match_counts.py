from types import SimpleNamespace

from scopa.server.matches import match_counts
from scopa.server.matches.match_counts import MatchCounts


def test_filling_a_limit_reads_rows_in_proportion_to_it_and_never_passes_it(monkeypatch):
    def rows_read(limit):
        counts, joined, read = MatchCounts(limit), 0, []
        monkeypatch.setattr(
            match_counts.stored, "count_joined", lambda *_: read.append(joined) or {"a": joined}
        )
        while counts.count(None, "a") < limit:
            joined += 1
        assert joined == limit
        return sum(read)

    monkeypatch.setattr(match_counts, "time", SimpleNamespace(monotonic=lambda: 5))
    assert rows_read(20) == sum(range(21))  # a small limit is counted every time
    assert rows_read(20_000) < 15 * rows_read(2_000) < 2_000**2


def test_a_count_is_not_used_after_its_second(monkeypatch):
    counts, now = MatchCounts(2000), 5
    monkeypatch.setattr(match_counts, "time", SimpleNamespace(monotonic=lambda: now))
    monkeypatch.setattr(match_counts.stored, "count_joined", lambda *_: {"a": 7})
    assert (counts.count(None, "a"), counts.estimate("a", 10), counts.estimate("a", 200)) == (7, 8, None)
    now = 6
    assert counts.estimate("a", 1) is None
