"""Queries for the entries of the `/hearts-games` list."""

from collections.abc import Sequence
from math import inf

import discord

from bot.delivery.errors import DeliveryError
from bot.delivery.threads import get_or_fetch_channel
from bot.displays.screens import PageContext
from bot.features.games import screens
from bot.features.games.screens import GamesListEntry
from bot.interactions.pending import list_pending_games
from data import attempts, matches, people
from data.games import FinishedMatch
from data.people import Person
from data.tournaments import store
from hearts.errors import Refusal
from hearts.pending import get_table_status
from hearts.record import PersonId
from hearts.table import lobby
from hearts.table.mode import DealSource
from hearts.table.schedule import LOBBY_TTL_SECONDS
from hearts.table.state import Table
from hearts.table.view import build_table_view
from hearts.tournament.entries import can_enter_tournament

MAX_TABLES_SCANNED = 24  # Per server, most recently active first.


async def fetch_own_game_entries(page_context: PageContext) -> list[GamesListEntry]:
    """Return entries for the viewer's active games, most urgent first, and then for the daily deal."""
    services, person_id = page_context.services, page_context.person.id
    pending, entries = await list_pending_games(services, person_id), []
    for urgency, table, tournament in pending:
        if tournament:
            person_ids = [person for person in (tournament.host, tournament.opponent) if person is not None]
            entries.append(
                screens.build_own_tournament_entry(
                    tournament, urgency, person_id, await _fetch_people(page_context, person_ids, tournament.server)
                )
            )
        elif table:
            people_by_id = await _fetch_people(page_context, table.people, table.channel_ref.server)
            entries.append(
                screens.build_own_table_entry(
                    build_table_view(table, person_id), urgency, get_table_status(table, person_id), people_by_id
                )
            )
    if not any(game.table and game.table.capabilities.deal_source == DealSource.DAILY for game in pending):
        _, today = await services.calendar.refresh_calendar()
        entries.append(
            screens.build_daily_deal_entry(
                has_played=await attempts.find_daily_attempt(services.db, person_id, today) is not None
            )
        )
    return entries


async def fetch_joinable_table_entries(
    page_context: PageContext, member: discord.Member | None
) -> list[GamesListEntry]:
    """Return entries for the server's joinable tables: lobbies, then matches with a computer's seat free."""
    services, server, person_id = page_context.services, page_context.channel_ref.server, page_context.person.id
    if server is None:
        return []
    tables = await services.tables.load_tables(
        await matches.fetch_server_unfinished_match_ids(services.db, server, MAX_TABLES_SCANNED)
    )
    return [
        screens.build_joinable_table_entry(table, await _fetch_people(page_context, table.people, server))
        for table in sorted(tables, key=lambda table: table.is_in_progress)
        if _has_seat_available_for(table, person_id, services.clock.now())
        and await _can_view_channel(page_context, member, table.channel_ref.channel)
    ]


async def fetch_open_tournament_entries(
    page_context: PageContext, member: discord.Member | None
) -> list[GamesListEntry]:
    """Return entries for the server's tournaments that the viewer can enter.

    They are listed because a sign-up message that is days old has scrolled far up its channel.
    """
    db, server = page_context.services.db, page_context.channel_ref.server
    summaries = await store.fetch_recent_tournaments(db, server, since=inf) if server else []
    tournaments = [await store.load_tournament(db, summary.id) for summary in summaries]
    return [
        screens.build_open_tournament_entry(tournament)
        for tournament in tournaments
        if tournament
        and can_enter_tournament(tournament, page_context.person.id)
        and await _can_view_channel(page_context, member, tournament.channel)
    ]


async def fetch_finished_match_entries(
    page_context: PageContext, outcomes: Sequence[FinishedMatch]
) -> list[GamesListEntry]:
    """Return an entry for each match in `outcomes`, omitting any whose table cannot be loaded."""
    tables = {
        table.id: table
        for table in await page_context.services.tables.load_tables(outcome.match for outcome in outcomes)
    }
    return [
        screens.build_finished_match_entry(
            outcome,
            table,
            page_context.person.id,
            await _fetch_people(page_context, (*table.people, *table.left), table.channel_ref.server),
        )
        for outcome in outcomes
        if (table := tables.get(outcome.match))
    ]


async def _fetch_people(
    page_context: PageContext, person_ids: Sequence[PersonId], server: int | None
) -> dict[PersonId, Person]:
    """Return the people in `person_ids` by ID, with nicknames only if the viewer is in `server`."""
    return await people.fetch_people(
        page_context.services.db, person_ids, server if server == page_context.channel_ref.server else None
    )


def _has_seat_available_for(table: Table, person: PersonId, now: float) -> bool:
    if table.is_in_progress:
        return (
            not table.is_paused
            and now - table.last_activity_at < LOBBY_TTL_SECONDS
            and build_table_view(table, person).can_join
        )
    try:
        return lobby.join_table(table, now, person) is not table
    except Refusal:
        return False


async def _can_view_channel(page_context: PageContext, member: discord.Member | None, channel_id: int) -> bool:
    if channel_id == page_context.channel_ref.channel:
        return True
    server = page_context.services.client.get_guild(page_context.channel_ref.server or 0)
    try:
        channel = await get_or_fetch_channel(server, channel_id) if server else None
    except DeliveryError:
        return False
    if isinstance(channel, discord.Thread):
        channel = None if channel.is_private() else channel.parent
    return bool(server and channel and channel.permissions_for(member or server.default_role).view_channel)
