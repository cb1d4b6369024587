"""Ask a person who opens or joins a table whether they are new to Hearts."""

from dataclasses import replace

from bot.interactions.request import InteractionRequest
from bot.interactions.table_request import TableRequest
from bot.ui.location import Screen
from bot.ui.newcomers import HELP_TEXT
from data import people
from hearts.table import newcomers
from hearts.table.state import PublicTableState


async def should_ask_if_newcomer(request: InteractionRequest) -> bool:
    person = request.person
    return not (person.preferences.asked_if_new or await people.has_finished_hand(request.services.db, person.id))


async def mark_newcomer_prompt_shown(request: InteractionRequest, table: PublicTableState) -> None:
    """Save that `table` has asked the person, so that no other table asks, even if they do not answer."""
    if request.person.id in table.pending_newcomer_prompts:
        await request.save_options_or_preferences(preferences=replace(request.person.preferences, asked_if_new=True))


async def handle_newcomer_answer(request: InteractionRequest) -> None:
    """Save the person's answer, even if it is too late for this table or they have not joined it yet."""
    table_request, is_new = await TableRequest.from_tap(request), request.custom_id.argument == "on"
    table_request.require_access()
    await request.save_options_or_preferences(
        preferences=replace(request.person.preferences, newcomer_help=is_new, asked_if_new=True)
    )
    table = table_request.table
    if request.person.id in table.participants and not table.over:
        table_request.attach_panel(can_move=False).open_screen(Screen.TABLE)
        await table_request.apply_action(newcomers.answer_newcomer_prompt, is_new)
    elif is_new:
        await request.response.send_notice(f"🌱 At the next table that you join, you'll have {HELP_TEXT}.")
    else:
        await request.response.send_notice("You'll play without a newcomer's help. My settings can turn it on.")
