"""Preview the result of an action by applying it to a copy of the table. Warnings are built from these previews."""

from dataclasses import replace
from typing import NamedTuple

from hearts.record import PersonId
from hearts.result import MatchResult
from hearts.rules import get_lowest_scoring_seats
from hearts.table import presence
from hearts.table.ranking import compute_match_result
from hearts.table.state import MatchEndReason, Table, VoteKind
from hearts.table.transition import normalize_table_state


class MatchResultPreview(NamedTuple):
    ends_now: bool
    result: MatchResult  # Unless `ends_now`, only the parts that each function's docstring names are reliable.


def preview_result_of_leaving(table: Table, person: PersonId) -> MatchResultPreview:
    """Preview `person` leaving. Their own placing is reliable, because it does not depend on how the others finish."""
    next_table = normalize_table_state(
        presence.leave_table(table, table.last_activity_at, person), table.last_activity_at
    )
    return MatchResultPreview(
        next_table.over, next_table.result or compute_match_result(next_table.end_match(MatchEndReason.MODERATED))
    )


def preview_result_of_end_vote(table: Table, person: PersonId) -> MatchResultPreview:
    """Preview `person` voting to end.

    Who is rated and `not_asked` are reliable, assuming that everyone present agrees.
    """
    next_table = _apply_end_vote(table, person)
    if next_table.result:
        return MatchResultPreview(True, next_table.result)
    seat_states = (
        replace(seat_state, votes=seat_state.votes | {VoteKind.END}) if seat_state.is_present else seat_state
        for seat_state in next_table.seat_states
    )
    next_table = replace(next_table, seat_states=tuple(seat_states))
    return MatchResultPreview(
        False,
        compute_match_result(
            next_table.end_match(MatchEndReason.AGREED, get_lowest_scoring_seats(next_table.board.totals_after))
        ),
    )


def preview_result_of_moderator_end(table: Table, moderator: PersonId) -> MatchResult:
    return compute_match_result(presence.end_table_by_moderator(table, table.last_activity_at, moderator))


def needs_end_vote_confirmation(table: Table, person: PersonId) -> bool:
    """Return whether a vote to end by `person` needs confirmation.

    It does not if it can be withdrawn and someone else also has a vote.
    """
    next_table = _apply_end_vote(table, person)
    return next_table.over or (
        next_table.last_hand and sum(VoteKind.END in seat_state.votes for seat_state in next_table.seat_states) == 1
    )


def _apply_end_vote(table: Table, person: PersonId) -> Table:
    now = table.last_activity_at
    return normalize_table_state(
        presence.cast_vote(presence.reclaim_seat(table, now, person), now, person, VoteKind.END, True), now
    )
