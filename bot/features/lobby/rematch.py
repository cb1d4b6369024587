"""Rematch: the same people, options and partners at a new table."""

from dataclasses import replace

from bot.features.lobby.creation import (
    TableChannelPlacement,
    create_table_for_request,
    find_resumable_game_in_channel,
    require_table_capacity,
)
from bot.features.lobby.handlers import join_table, start_match
from bot.interactions.request import InteractionRequest
from bot.interactions.response import ActionableError
from bot.interactions.table_request import TableRequest
from bot.ui.content import Button, ButtonStyle, MessageContent, build_action_rows
from bot.ui.custom_ids import ComponentAction, CustomId
from bot.ui.location import Screen
from hearts.errors import Refusal
from hearts.table import lobby
from hearts.table.state import Table

_NOT_A_PLAYER_CONTENT = MessageContent(
    "Only those who played this match can open its rematch. Once one of them has, you can join it.",
    build_action_rows([Button("Open my own table", CustomId(ComponentAction.NEW_TABLE), ButtonStyle.SUCCESS)]),
)


async def handle_rematch(request: InteractionRequest) -> None:
    """Open a rematch for the first of the match's players to tap, and join it for later taps.

    If the person played alone, the cards are dealt immediately.
    """
    previous_request, person = await TableRequest.from_tap(request), request.person
    if not previous_request.table.over or not previous_request.table.capabilities.has_lobby:
        raise Refusal("Finish this match first.")
    await request.locks.acquire_lock(person.id)
    if (game := await find_resumable_game_in_channel(request, person)) and game.table:
        unfinished_request = await TableRequest.from_match_id(request, game.table.id)
        panel = unfinished_request.attach_panel()
        panel.open_screen(Screen.TABLE)
        if unfinished_request.table.id != previous_request.table.rematch and person.id in game.table.people:
            panel.set_notice("You have this match to finish first.")
        await unfinished_request.reclaim_seat()
        return
    async with request.services.request_locks["rematch", previous_request.table.id]:
        if rematch_table := await _find_active_rematch(request, previous_request.table):
            await join_table(await TableRequest.from_match_id(request, rematch_table.id))
            return
        if person.id not in previous_request.table.people:
            raise ActionableError(_NOT_A_PLAYER_CONTENT)
        # Deleting its channel made the match private.
        was_channel_deleted = previous_request.table.is_multiplayer and request.channel_ref.server is not None
        placement = (
            TableChannelPlacement.CHANNEL
            if previous_request.table.channel_ref.public or was_channel_deleted
            else TableChannelPlacement.PRIVATE
        )
        await require_table_capacity(request, person, placement)
        options = replace(previous_request.table.options, speed=person.options.speed)
        rematch_request = await create_table_for_request(
            request, options, placement, lambda table: lobby.configure_rematch(table, previous_request.table)
        )
        await request.services.tables.apply_event(
            previous_request.table.id, lambda table, now: replace(table, rematch=rematch_request.table.id)
        )
    if previous_request.table.people == (person.id,):
        await start_match(rematch_request)


async def _find_active_rematch(request: InteractionRequest, previous_table: Table) -> Table | None:
    """Follow the chain of rematches from `previous_table`, and return the unfinished one, or None.

    The group may have played several matches since the button was posted.
    """
    table = previous_table
    while table.over and table.rematch:
        loaded_tables = await request.services.tables.load_tables([table.rematch])
        if not loaded_tables:
            return None
        [table] = loaded_tables
    return None if table.over else table
