"""Handlers for the games list.

The list always has a message of its own, because tapping a game turns that message into the game's panel.
"""

import discord

from bot.displays.screens import PageContext
from bot.features.games import queries, screens
from bot.interactions.pages import show_standalone_page
from bot.interactions.request import InteractionRequest
from bot.interactions.table_request import TableRequest
from bot.ui.content import MessageContent
from bot.ui.custom_ids import parse_integer_argument
from bot.ui.location import Screen
from data import lobby_subscriptions, servers
from data.games import fetch_finished_matches

MAX_OFFSET = 1_000_000


async def handle_games_list(request: InteractionRequest) -> None:
    detail = request.custom_id.argument
    prefix, _, argument = detail.partition("/")
    if prefix == screens.OPEN_MATCH_PREFIX:  # Open it in a new message, so that the list stays on its current page.
        (await TableRequest.from_match_id(request, parse_integer_argument(argument))).attach_panel().open_screen(
            Screen.SCORE_SHEET
        )
        return
    if prefix == screens.NOTIFY_PREFIX and (server := request.channel_ref.server):
        save = (
            lobby_subscriptions.add_lobby_subscription
            if argument == "on"
            else lobby_subscriptions.delete_lobby_subscription
        )
        await save(request.services.db, server, request.person.id)
        detail = ""
    user = request.interaction.user
    page_context = PageContext(request.services, request.person, request.channel_ref)
    page = await load_games_list_page(page_context, detail, user if isinstance(user, discord.Member) else None)
    show_standalone_page(request, Screen.GAMES, detail, page)


async def load_games_list_page(
    page_context: PageContext, detail: str, member: discord.Member | None = None
) -> MessageContent:
    """Return the page of the games list that `detail` names.

    Without `member`, whose roles grant access, only tables in channels visible to everyone are listed.
    """
    prefix, _, offset_text = detail.partition("/")
    offset, db, server = (
        min(parse_integer_argument(offset_text or "0"), MAX_OFFSET),
        page_context.services.db,
        page_context.channel_ref.server,
    )
    if prefix == screens.FINISHED_PREFIX:
        outcomes = await fetch_finished_matches(db, page_context.person.id, offset, screens.ENTRIES_PER_PAGE + 1)
        entries = await queries.fetch_finished_match_entries(page_context, outcomes[: screens.ENTRIES_PER_PAGE])
        return screens.build_finished_matches_page(entries, offset, has_more=len(outcomes) > screens.ENTRIES_PER_PAGE)
    calls_enabled = server is not None and (await servers.fetch_server_settings(db, server)).calls
    is_subscribed = (
        server in await lobby_subscriptions.fetch_subscribed_servers(db, page_context.person.id)
        if calls_enabled
        else None
    )
    entries = [
        *await queries.fetch_own_game_entries(page_context),
        *await queries.fetch_joinable_table_entries(page_context, member),
        *await queries.fetch_open_tournament_entries(page_context, member),
    ]
    entries.sort(key=lambda entry: entry.section)
    return screens.build_games_list_page(entries, offset, is_subscribed, in_server=server is not None)
