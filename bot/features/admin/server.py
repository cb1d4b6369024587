"""Handlers for the main `/hearts-admin` page: server settings and ending tables."""

from dataclasses import replace

from bot.displays.table_display import TableDisplay
from bot.features.admin import house_rules
from bot.features.admin.screens.server import (
    LIMITS_ARGUMENT,
    TABLES_PER_PAGE,
    build_admin_page,
    build_end_table_prompt,
    build_server_limits_page,
)
from bot.interactions.limits import filter_existing_channels, require_moderator
from bot.interactions.request import InteractionRequest
from bot.ui.custom_ids import parse_integer_argument
from data import matches, servers
from hearts.errors import Refusal
from hearts.table import presence, result_preview
from hearts.table.state import Table

MAX_TABLE_OFFSET = 1_000_000


async def _require_table_in_server(request: InteractionRequest, server_id: int, raw_match_id: str) -> TableDisplay:
    display = await request.displays.load_display(parse_integer_argument(raw_match_id))
    if display.table.channel_ref.server != server_id or not display.table.capabilities.has_lobby:
        raise Refusal("That isn't one of this server's tables.")
    return display


async def _end_table_as_moderator(
    request: InteractionRequest, server_id: int, raw_match_id: str, confirmed_loser_count: str = ""
) -> bool:
    """End the table and return True, or ask for confirmation and return False.

    A confirmation is valid only while `confirmed_loser_count` equals the number of players who would lose.
    """
    display, moderator_id = await _require_table_in_server(request, server_id, raw_match_id), request.person.id

    def end_if_confirmed(table: Table, now: float) -> Table:
        presence.require_impartial_moderator(table, moderator_id)
        is_confirmed = confirmed_loser_count == str(
            len(result_preview.preview_result_of_moderator_end(table, moderator_id).counted_placings)
        )
        return presence.end_table_by_moderator(table, now, moderator_id) if is_confirmed else table

    if (await request.services.tables.apply_event(display.table.id, end_if_confirmed)).over:
        return True
    await request.response.send_reply(
        build_end_table_prompt(
            display.build_context(moderator_id),
            result_preview.preview_result_of_moderator_end(display.table, moderator_id),
        )
    )
    return False


async def handle_admin_request(request: InteractionRequest) -> None:
    server_id, db = require_moderator(request), request.services.db
    if request.custom_id.argument.startswith(house_rules.ARGUMENT_PREFIX):
        await house_rules.handle_server_house_rules(request, server_id)
        return
    original_settings = settings = await servers.fetch_server_settings(db, server_id)
    match request.custom_id.argument:
        case "channels":
            settings = replace(settings, channels=tuple(map(parse_integer_argument, request.selected_values)))
        case "anywhere":
            settings = replace(settings, channels=())
        case "threads/on" | "threads/off":
            settings = replace(settings, threads=request.custom_id.argument == "threads/on")
        case "tournaments/anyone" | "tournaments/moderators":
            settings = replace(
                settings, only_moderators_hold_tournaments=request.custom_id.argument.endswith("moderators")
            )
        case "calls/on" | "calls/off":
            settings = replace(settings, calls=request.custom_id.argument == "calls/on")
        case "end":
            if not await _end_table_as_moderator(request, server_id, request.choice):
                return
        case confirmation if confirmation.startswith("end/"):
            if not await _end_table_as_moderator(request, server_id, *confirmation.split("/", 2)[1:]):
                return
    if settings != original_settings:
        await servers.save_server_settings(db, server_id, settings)
    action, _, raw_offset = request.custom_id.argument.partition("/")
    if action in (LIMITS_ARGUMENT, "tournaments", "calls"):
        await request.response.send_reply(build_server_limits_page(settings))
        return
    offset = min(parse_integer_argument(raw_offset), MAX_TABLE_OFFSET) if action == "from" else 0
    match_ids = (await matches.fetch_server_unfinished_match_ids(db, server_id, offset + TABLES_PER_PAGE + 1))[offset:]
    displays = await request.displays.load_displays(match_ids[:TABLES_PER_PAGE])
    channel_ids = filter_existing_channels(request, settings.channels)
    await request.response.send_reply(
        build_admin_page(
            settings,
            channel_ids,
            [display.build_context() for display in displays],
            {
                display.table.id
                for display in displays
                if presence.is_impartial_moderator(display.table, request.person.id)
            },
            offset,
            has_more=len(match_ids) > TABLES_PER_PAGE,
        )
    )
