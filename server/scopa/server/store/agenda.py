"""What there is for the periodic tasks to do. Every tick reads it, so an idle task needs no query."""

from typing import NamedTuple


class Agenda(NamedTuple):
    """Times are service times, and None stands for never."""

    time_outs_due: bool
    newest_result: int
    results_pending: bool
    presence_due: bool
    presence_changed_at: int | None
    revoked_at: int | None  # when a token was last revoked
    signed_out_at: int | None
    deletions_pending: bool
    ladders_active: bool


QUERY = """SELECT
    EXISTS (SELECT 1 FROM matches WHERE check_at <= service_at),
    newest,
    backfill_ms IS NOT NULL OR EXISTS (SELECT 1 FROM pending_results),
    EXISTS (SELECT 1 FROM presence WHERE due_at <= service_at),
    (SELECT max(changed_at) FROM presence WHERE changed_at IS NOT NULL),
    (SELECT max(revoked_at) FROM tokens WHERE revoked_at IS NOT NULL),
    (SELECT max(ended_at) FROM sign_outs),
    EXISTS (SELECT 1 FROM players WHERE placeholder IS NOT NULL),
    EXISTS (SELECT 1 FROM ladders WHERE idle_at > service_at)
    FROM clock, result_feed"""
