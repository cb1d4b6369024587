"""Prompts that await the viewer's answer: a seat request, a vote, or cover for an idle player."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.features.play.screens.notices import format_own_absence_notice
from bot.features.play.screens.warnings import format_early_end_rating_note
from bot.ui.content import Button, ButtonStyle
from bot.ui.context import ScreenContext
from bot.ui.cover import describe_covered_turns, format_cover_penalty
from bot.ui.custom_ids import ComponentAction
from bot.ui.formatting import join_sentences
from bot.ui.location import Screen
from hearts.table.state import VoteKind


class TablePrompt(NamedTuple):
    text: str
    buttons: tuple[Button, ...]  # The first button accepts.


def build_table_prompts(context: ScreenContext) -> list[TablePrompt]:
    table, seat_state, pending_prompts = context.table, context.table.seat_state, []
    if seat_state is None or not table.is_in_progress:
        return []
    if idle_seats := [seat for seat, other in enumerate(table.seat_states) if other.idle and seat != table.seat]:
        pending_prompts.append(
            TablePrompt(
                f"{context.format_seat_names(idle_seats)} may have gone.", (build_cover_idle_seats_button(context),)
            )
        )
    for vote_kind in table.get_unanswered_votes(seat_state):
        voters = [seat for seat, other in enumerate(table.seat_states) if other.is_present and vote_kind in other.votes]
        agree_button = context.build_button(
            f"Agree to {vote_kind}", ComponentAction.VOTE, f"{vote_kind}/on", ButtonStyle.SUCCESS
        )
        reject_button = context.build_button("No", ComponentAction.VOTE, f"{vote_kind}/no")
        pending_prompts.append(
            TablePrompt(
                f"{context.format_seat_names(voters)} would like to {_format_vote_proposal(context, vote_kind)}",
                (agree_button, reject_button),
            )
        )
    if context.is_host and table.seat_requests and not table.is_final_hand(table.board.hand_index):
        person = table.seat_requests[0]
        admit_button = context.build_button(
            f"Seat {context.format_plain_person_name(person)}", ComponentAction.ADMIT, person, ButtonStyle.SUCCESS
        )
        decline_button = context.build_button("Decline", ComponentAction.DECLINE, person)
        pending_prompts.append(
            TablePrompt(
                f"{context.format_person_name(person)} asks to join from the next hand.", (admit_button, decline_button)
            )
        )
    return pending_prompts


def build_prompt_buttons(
    context: ScreenContext, pending_prompts: Sequence[TablePrompt], max_buttons: int
) -> list[Button]:
    """Return all the prompts' buttons, or one that opens the prompts page if they exceed `max_buttons`."""
    buttons = [button for prompt in pending_prompts for button in prompt.buttons]
    return (
        buttons
        if len(buttons) <= max_buttons
        else [context.build_screen_button("Answer", Screen.PROMPTS, style=ButtonStyle.SUCCESS)]
    )


def build_cover_idle_seats_button(context: ScreenContext) -> Button:
    return context.build_button("Let a computer play", ComponentAction.COVER_IDLE)


def format_viewer_status_line(context: ScreenContext) -> str:
    """Return a status line for a viewer who is spectating, waiting for a seat, covered or voting, or ""."""
    table, seat_state = context.table, context.table.seat_state
    if table.viewer in table.latecomers:
        return _format_latecomer_note(context)
    if table.viewer in table.declined | table.removed:
        return "The host has no seat for you, but you may watch."
    if seat_state is None:
        return "" if table.capabilities.is_face_up else "You're watching, and see nobody's cards."
    if seat_state.covered:
        return join_sentences("A computer is playing for you. Tap My hand.", format_own_absence_notice(context))
    if table.cover_summary.turn_count:
        return join_sentences(
            "Time ran out." if seat_state.timeout_count else "",
            describe_covered_turns(context),
            format_cover_penalty(context),
            format_own_absence_notice(context),
            _describe_vote(context),
        )
    return _describe_vote(context)


def format_brief_cover_note(context: ScreenContext) -> str:
    """Return the part of `format_viewer_status_line` that fits the hand's word limit, or "" if no turn was covered.

    A forfeit warning or a tournament penalty replaces the details.
    """
    seat_state, forfeit_warning = context.table.seat_state, format_own_absence_notice(context)
    if seat_state and seat_state.covered:
        return join_sentences("A computer is playing for you.", forfeit_warning or "Tap My hand.")
    if not (seat_state and context.table.cover_summary.turn_count):
        return ""
    if consequence := join_sentences(format_cover_penalty(context), forfeit_warning):
        return join_sentences(describe_covered_turns(context, include_points=False), consequence)
    return join_sentences("Time ran out." if seat_state.timeout_count else "", describe_covered_turns(context))


def _describe_vote(context: ScreenContext) -> str:
    table, votes = context.table, context.table.seat_state.votes if context.table.seat_state else ()
    if table.last_hand:
        return join_sentences("The match ends after this hand.", format_early_end_rating_note(context))
    return f"You've asked the others to {_format_vote_proposal(context, min(votes))}" if votes else ""


def _format_vote_proposal(context: ScreenContext, vote_kind: VoteKind) -> str:
    if vote_kind == VoteKind.PAUSE:
        return "pause."
    return join_sentences(
        "end here." if context.table.board.over else "end after this hand.", format_early_end_rating_note(context)
    )


def _format_latecomer_note(context: ScreenContext) -> str:
    table = context.table
    if table.is_final_hand(table.board.hand_index):
        return "This is the last hand, so you won't be dealt in. Join the rematch when it ends."
    if table.viewer in table.seat_requests:
        waiting_text = f"You've asked {context.format_person_name(table.acting_host)} for a seat."
    elif table.can_reach_target:
        waiting_text = "You sit down at the next deal, unless this hand ends the match."
    else:
        waiting_text = "You sit down when the next hand is dealt."
    return join_sentences(waiting_text, "You left, so you still place last." if table.viewer in table.left else "")
