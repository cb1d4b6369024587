"""Handlers for leaving, latecomers' seat requests, idle seats and votes."""

from bot.interactions import limits
from bot.interactions.request import InteractionRequest
from bot.interactions.table_request import TableRequest
from bot.ui.content import MessageContent, join_lines
from bot.ui.controls import CONFIRM_ARGUMENT, END_LATER, END_NOW
from bot.ui.custom_ids import UnknownButtonError, parse_integer_argument
from bot.ui.location import Screen
from bot.ui.result_text import format_match_result_details
from hearts.errors import Refusal
from hearts.record import PersonId
from hearts.table import presence, result_preview
from hearts.table.state import Table, VoteKind


class _ConfirmationRequiredError(Refusal):
    """Raised when a vote to end would have consequences that the person has not confirmed."""


async def handle_leave_table(request: InteractionRequest) -> None:
    table_request, person_id = await TableRequest.from_tap(request), request.person.id
    table = table_request.table
    is_mid_match = (
        table.is_in_progress and (table.capabilities.has_result or bool(table.tournament)) and person_id in table.people
    )
    # The lobby's Leave button was tapped just as the cards were dealt, so ask for confirmation.
    if is_mid_match and request.custom_id.argument != CONFIRM_ARGUMENT:
        table_request.attach_panel().open_screen(Screen.LEAVE)
        return
    await table_request.apply_action(presence.leave_table)
    takeover_text = " A computer has your seat." if is_mid_match and table.is_timed else ""
    outcome = format_match_result_details(table_request.build_context()) if is_mid_match else ""
    if table.tournament:
        text = join_lines(f"You've left the tournament.{takeover_text} Its card has the standings.", outcome)
    else:
        text = join_lines(f"You've left the table.{takeover_text} Type /hearts to play again.", outcome)
    await table_request.close_panel(MessageContent(text))


async def handle_seat_request_answer(request: InteractionRequest, consent: bool) -> None:
    table_request = await TableRequest.from_tap(request)
    table_request.attach_panel().open_screen(Screen.TABLE)
    latecomer = parse_integer_argument(request.custom_id.argument)
    await request.locks.acquire_lock(latecomer)
    if (
        consent
        and latecomer in table_request.table.seat_requests
        and await limits.fetch_matches_if_at_limit(request, latecomer)
    ):
        raise Refusal(f"They have {limits.MAX_MATCHES_PER_PERSON} unfinished matches, and must leave one first.")
    await table_request.apply_action(presence.answer_seat_request, latecomer, consent)


async def handle_cover_idle_seats(request: InteractionRequest) -> None:
    table_request = await TableRequest.from_tap(request)
    await table_request.apply_action(presence.cover_idle_seats)
    table_request.attach_panel().open_screen(Screen.TABLE)


async def handle_vote(request: InteractionRequest) -> None:
    vote_kind, _, answer = request.custom_id.argument.partition("/")
    if vote_kind not in tuple(VoteKind):
        raise UnknownButtonError
    table_request = await TableRequest.from_tap(request)
    panel = table_request.attach_panel()
    panel.open_screen(Screen.TABLE)
    if answer == "no":
        await table_request.apply_action(presence.reject_vote, VoteKind(vote_kind))
    elif vote_kind == VoteKind.END and answer in ("on", END_NOW, END_LATER):
        try:
            await table_request.apply_action(_vote_to_end_match, answer, request.custom_id.decision)
        except _ConfirmationRequiredError:
            panel.open_screen(Screen.END)
    else:
        await table_request.apply_action(presence.cast_vote, VoteKind(vote_kind), answer == "on")


def _vote_to_end_match(table: Table, now: float, person: PersonId, answer: str, decision: int) -> Table:
    """Return `table` with `person`'s vote to end the match.

    Raises `_ConfirmationRequiredError` if confirmation is needed and `answer` or `decision` is not current: a
    confirmation is valid only for the decision at which it was shown.
    """
    seat_state = table.seat_states[table.require_seat(person)]
    if result_preview.needs_end_vote_confirmation(table, person):
        expected = END_NOW if result_preview.preview_result_of_end_vote(table, person).ends_now else END_LATER
        if (answer, decision) != (expected, seat_state.decision):
            raise _ConfirmationRequiredError
    return presence.cast_vote(table, now, person, VoteKind.END, in_favour=True)
