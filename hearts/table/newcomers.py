"""Newcomer help: who has it at a table, and until when that can change."""

from dataclasses import replace

from hearts.errors import Refusal
from hearts.record import PersonId
from hearts.table.mode import TableMode
from hearts.table.state import Table, TableNoticeKind, TablePhase


def register_newcomer_help(table: Table, person: PersonId, wants_help: bool, should_prompt: bool) -> Table:
    """Record `wants_help` for a `person` who creates or joins the table.

    With `should_prompt`, also ask whether they are new.
    """
    if not _can_change_newcomer_help(table, person):
        return table
    table = _set_table_newcomer_help(table, person, wants_help)
    return (
        replace(table, pending_newcomer_prompts=table.pending_newcomer_prompts | {person}) if should_prompt else table
    )


def apply_newcomer_help_setting(table: Table, now: float, person: PersonId, wants_help: bool) -> Table:
    """Clear the prompt for `person` and apply `wants_help`. The help of someone already dealt in does not change."""
    return register_newcomer_help(table.clear_newcomer_prompts(person), person, wants_help, should_prompt=False)


def answer_newcomer_prompt(table: Table, now: float, person: PersonId, is_new: bool) -> Table:
    """Apply `is_new` as the answer of `person`. The host may deal first, so the prompt stays open until their first
    move.

    After the deal they become unrated like a latecomer, and the others stay rated if at least two remain.
    """
    if _can_change_newcomer_help(table, person) or not is_new or person in table.assisted_people:
        return apply_newcomer_help_setting(table, now, person, is_new)
    if person not in table.pending_newcomer_prompts or person in table.left or not table.is_in_progress:
        raise Refusal("Help is fixed once a match has begun, so yours starts with your next.")
    table = _set_table_newcomer_help(table.clear_newcomer_prompts(person), person, True).add_notice(
        TableNoticeKind.NEW_TO_HEARTS, person
    )
    return table if len(table.unaided_starters) > 1 else replace(table, mode=TableMode.CASUAL)


def _can_change_newcomer_help(table: Table, person: PersonId) -> bool:
    """Return whether `person` has yet to be dealt in.

    A returning leaver keeps their setting, or help would avoid a rated loss.
    """
    if not table.capabilities.allows_newcomer_help or table.over:
        return False
    if table.phase == TablePhase.LOBBY:
        return person in (*table.people, *table.seat_requests)
    return person in table.latecomers and person not in table.left


def _set_table_newcomer_help(table: Table, person: PersonId, is_enabled: bool) -> Table:
    return replace(
        table, assisted_people=table.assisted_people | {person} if is_enabled else table.assisted_people - {person}
    )
