"""Table creation: the `/hearts` command and the buttons that start a new table."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from enum import StrEnum
from typing import Any

import discord

from bot.delivery.errors import DeliveryError, translate_discord_errors, try_discord_request
from bot.delivery.permissions import build_invite_url, is_bot_missing_from_server, list_missing_thread_permissions
from bot.features.lobby.handlers import apply_option_changes
from bot.features.lobby.newcomers import mark_newcomer_prompt_shown, should_ask_if_newcomer
from bot.features.lobby.screens import build_public_lobby_message
from bot.features.tournaments import show_current_round
from bot.interactions import limits
from bot.interactions.pending import find_game_to_resume
from bot.interactions.request import InteractionRequest
from bot.interactions.response import ActionableError
from bot.interactions.table_request import TableRequest
from bot.ui.content import Button, ButtonStyle, MessageContent, build_action_rows
from bot.ui.custom_ids import ComponentAction, CustomId
from bot.ui.error_hints import describe_bot_not_in_server
from bot.ui.formatting import escape_name, join_with_and, sanitize_display_name
from bot.ui.names import format_display_name
from bot.ui.options import PLACEMENT_PARAMETERS, RATED_OPTION, TABLE_OPTIONS
from data import servers
from data.people import Person
from hearts.errors import Refusal
from hearts.options import TableOptions
from hearts.pending import PendingGame
from hearts.table import lobby, newcomers, presence
from hearts.table.state import ChannelRef, Table, TablePhase


class TableChannelPlacement(StrEnum):
    CHANNEL = "here"
    THREAD = "thread"
    PRIVATE = "private"


async def handle_hearts_command(request: InteractionRequest) -> None:
    """Open a table, or resume the person's unfinished game in this channel.

    The reply may be public, so the reads that decide its visibility precede the acknowledgement. All writes follow it.
    """
    command_options = request.options
    stored_person = await request.services.user_cache.find_person(request.interaction.user.id)
    overrides = {
        option.name: option.parse_value(command_options[option.name])
        for option in TABLE_OPTIONS
        if option.name in command_options
    }
    personal_options = (stored_person.options if stored_person else TableOptions()).apply_overrides(overrides)
    options = await _fetch_initial_table_options(request, personal_options, overrides)
    placement = await _resolve_table_placement(
        request, command_options.get("private", False), command_options.get("thread")
    )
    unfinished_game = await find_resumable_game_in_channel(request, stored_person, between_rounds=not command_options)
    if not unfinished_game:
        await _check_table_limits(request, stored_person, placement)
        request.locks.reserve_table()
    await request.response.acknowledge(public=not unfinished_game and placement != TableChannelPlacement.PRIVATE)
    await request.identify_user()
    await request.save_options_or_preferences(options=personal_options)
    if unfinished_game:
        if unfinished_game.table:
            await _resume_table(
                await TableRequest.from_match_id(request, unfinished_game.table.id), overrides, placement
            )
        elif unfinished_game.tournament:
            await show_current_round(request, unfinished_game.tournament)
        return
    # Another command may have opened a table meanwhile. Acquiring this lock before acknowledging could miss Discord's
    # response deadline.
    await request.locks.acquire_lock(request.person.id)
    if (concurrent_game := await find_resumable_game_in_channel(request, request.person)) and concurrent_game.table:
        my_hand_button = Button(
            "My hand", CustomId(ComponentAction.HAND, concurrent_game.table.id), ButtonStyle.SUCCESS
        )
        raise ActionableError(MessageContent("You have just opened a table here.", build_action_rows([my_hand_button])))
    await require_table_capacity(request, request.person, placement)
    await create_table_for_request(request, options, placement)
    if is_bot_missing_from_server(request.interaction) and request.interaction.is_guild_integration():
        await request.response.send_notice(
            describe_bot_not_in_server(build_invite_url(request.interaction.application_id))
        )


async def handle_new_table(request: InteractionRequest) -> None:
    requested_placement, person_id = request.custom_id.argument, request.person.id
    use_thread = {TableChannelPlacement.THREAD.value: True, TableChannelPlacement.CHANNEL.value: False}.get(
        requested_placement
    )
    placement = await _resolve_table_placement(
        request, requested_placement == TableChannelPlacement.PRIVATE, use_thread
    )
    await request.locks.acquire_lock(person_id)
    origin_request = await TableRequest.from_tap(request) if request.custom_id.match_id else None
    leave_request = (
        origin_request
        if origin_request and person_id in origin_request.table.participants and not origin_request.table.over
        else None
    )
    pending_game = await find_resumable_game_in_channel(request, request.person)
    # A duplicate tap goes to the table that the first tap opened.
    if pending_game and pending_game.table and not (leave_request and pending_game.table.id == leave_request.table.id):
        await (await TableRequest.from_match_id(request, pending_game.table.id)).show_table()
        return
    await require_table_capacity(
        request,
        request.person,
        placement,
        leave_request.table if leave_request and person_id in leave_request.table.people else None,
    )
    if leave_request:
        await leave_request.apply_action(presence.leave_table)
        await leave_request.close_panel(MessageContent("You've left that table."))
    await create_table_for_request(
        request, await _fetch_initial_table_options(request, request.person.options, {}), placement
    )


async def _fetch_initial_table_options(
    request: InteractionRequest, personal_options: TableOptions, overrides: dict[str, Any]
) -> TableOptions:
    """Return a new table's options: `overrides`, then the server's house rules, then `personal_options`.

    Earlier sources take precedence.
    """
    settings = await servers.fetch_server_settings(request.services.db, request.channel_ref.server)
    return personal_options.apply_house_rules(settings.house_rules).apply_overrides(overrides)


async def _resolve_table_placement(
    request: InteractionRequest, private: bool, use_thread: bool | None
) -> TableChannelPlacement:
    if private and use_thread:
        raise Refusal("A private game posts nothing, so it can't have a thread. Choose `private` or `thread`.")
    if private or request.channel_ref.server is None:
        return TableChannelPlacement.PRIVATE
    if use_thread is None:
        use_thread = (await servers.fetch_server_settings(request.services.db, request.channel_ref.server)).threads
    return (
        TableChannelPlacement.THREAD
        if use_thread and isinstance(request.interaction.channel, discord.TextChannel)
        else TableChannelPlacement.CHANNEL
    )


async def find_resumable_game_in_channel(
    request: InteractionRequest, person: Person | None, between_rounds: bool = False
) -> PendingGame | None:
    """Call `find_game_to_resume` for the request's channel and its threads."""
    channel = request.interaction.channel
    threads = channel.threads if isinstance(channel, discord.TextChannel) else ()
    channels = {request.channel_ref.channel, *(thread.id for thread in threads)}
    return await find_game_to_resume(request.services, person.id, channels, between_rounds) if person else None


async def require_table_capacity(
    request: InteractionRequest, person: Person, placement: TableChannelPlacement, table_to_leave: Table | None = None
) -> None:
    """Check the table limits, and reserve capacity for one table until this request ends.

    The caller must hold the person's lock.
    """
    if placement == TableChannelPlacement.CHANNEL:
        await request.locks.acquire_lock(("channel", request.channel_ref.channel))
    await _check_table_limits(request, person, placement, table_to_leave)
    if not table_to_leave:
        request.locks.reserve_table()


async def _check_table_limits(
    request: InteractionRequest,
    person: Person | None,
    placement: TableChannelPlacement,
    table_to_leave: Table | None = None,
) -> None:
    await limits.require_allowed_channel(request)
    if placement == TableChannelPlacement.CHANNEL and not (
        table_to_leave and table_to_leave.channel_ref.public and not table_to_leave.is_multiplayer
    ):
        await limits.require_channel_table_capacity(request)
    if not table_to_leave:
        await limits.require_below_match_limit(request, person)


async def _resume_table(
    table_request: TableRequest, overrides: dict[str, Any], placement: TableChannelPlacement
) -> None:
    request = table_request.request
    table_request.display.channel_messages.update_permissions(request.interaction)
    panel = table_request.attach_panel()
    panel.new_match_offer = "" if table_request.table.tournament else placement
    await table_request.show_table()
    if table_request.table.phase == TablePhase.LOBBY and overrides:
        await apply_option_changes(table_request, overrides)
    elif overrides:
        panel.set_notice("Your match here isn't over. Those options are kept for your next.")
    elif table_request.table.channel_ref.channel != request.channel_ref.channel:
        panel.set_notice(f"Your table is in <#{table_request.table.channel_ref.channel}>.")
    table_request.display.refresh()


async def create_table_for_request(
    request: InteractionRequest,
    options: TableOptions,
    placement: TableChannelPlacement,
    customize: Callable[[Table], Table] = lambda table: table,
) -> TableRequest:
    """Create a table, and return a `TableRequest` for it.

    A command's public reply becomes the lobby, or the starter message of its thread. Any other reply becomes the host's
    panel.
    """
    thread_id = await _try_create_table_thread(request) if placement == TableChannelPlacement.THREAD else None
    channel_ref = ChannelRef(
        request.channel_ref.server,
        thread_id or request.channel_ref.channel,
        public=placement != TableChannelPlacement.PRIVATE,
    )
    person, ask_if_new = request.person, await should_ask_if_newcomer(request)
    may_call = (
        channel_ref.public and (await servers.fetch_server_settings(request.services.db, channel_ref.server)).calls
    )
    table = customize(
        replace(lobby.create_lobby_table(channel_ref, options, person.id, request.now), can_call_players=may_call)
    )
    table = await request.services.tables.open_table(
        newcomers.register_newcomer_help(table, person.id, person.preferences.newcomer_help, ask_if_new)
    )
    await mark_newcomer_prompt_shown(request, table)
    table_request = await TableRequest.from_match_id(request, table.id)
    table_request.display.update_person(request.person)
    table_request.display.channel_messages.update_permissions(request.interaction)
    if not request.response.is_public:
        table_request.attach_panel()
    elif not thread_id and (deferred_interaction := request.response.claim_original_response()):
        try:
            await table_request.display.channel_messages.post_as_command_response(
                deferred_interaction, build_public_lobby_message(table_request.display.build_context())
            )
        except DeliveryError:
            # The refresh below posts the lobby as a new message instead.
            await try_discord_request(request.interaction.delete_original_response)
    table_request.display.refresh()
    if placement == TableChannelPlacement.THREAD and not thread_id:
        missing_permissions = list_missing_thread_permissions(request.interaction)
        cause = (
            f"I need {join_with_and(missing_permissions)} to open a thread"
            if missing_permissions
            else "Discord wouldn't open a thread"
        )
        await request.response.send_notice(f"{cause}, so the table is in this channel.")
    return table_request


async def _try_create_table_thread(request: InteractionRequest) -> int | None:
    interaction, name = request.interaction, format_display_name(request.person)
    if list_missing_thread_permissions(interaction) or not isinstance(interaction.channel, discord.TextChannel):
        return None
    starter_content = MessageContent(f"♥ **{escape_name(name)}** opened a Hearts table. Join it in this thread.")
    with suppress(DeliveryError):
        starter_message = (
            await request.services.sender.edit_original_response(interaction, starter_content)
            if request.response.is_public
            else None
        )
        async with translate_discord_errors():
            title, channel_type = f"Hearts with {sanitize_display_name(name)}", discord.ChannelType.public_thread
            return (await interaction.channel.create_thread(name=title, message=starter_message, type=channel_type)).id
    return None


PARAMETERS = (*(option.parameter for option in TABLE_OPTIONS if option is not RATED_OPTION), *PLACEMENT_PARAMETERS)
