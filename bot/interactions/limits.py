"""Limits on who may create or join a table, and where. Each error offers an alternative."""

import discord

from bot.interactions.request import InteractionRequest
from bot.interactions.response import ActionableError
from bot.ui.content import Button, ButtonStyle, MessageContent, build_action_rows, join_lines
from bot.ui.custom_ids import ComponentAction, CustomId
from bot.ui.error_hints import ServerRequiredError
from bot.ui.formatting import join_with_and
from bot.ui.location import Screen
from data import matches, servers
from data.people import Person
from hearts.errors import Refusal
from hearts.record import PersonId
from hearts.table.state import Table

MAX_MATCHES_PER_PERSON, MAX_TABLES_PER_CHANNEL = 5, 10


async def require_allowed_channel(request: InteractionRequest) -> None:
    channel = request.interaction.channel
    allowed_ids = (await servers.fetch_server_settings(request.services.db, request.channel_ref.server)).channels
    parent_id = channel.parent_id if isinstance(channel, discord.Thread) else None
    if not allowed_ids or request.channel_ref.channel in allowed_ids or parent_id in allowed_ids:
        return
    if existing_ids := filter_existing_channels(request, allowed_ids):
        raise Refusal(
            f"In this server, Hearts is played in {join_with_and(f'<#{channel_id}>' for channel_id in existing_ids)}."
        )
    raise Refusal(
        "This server limits Hearts to a channel that has been deleted. "
        "Someone with the Manage Server permission can choose another with /hearts-admin."
    )


def filter_existing_channels(request: InteractionRequest, channel_ids: tuple[int, ...]) -> tuple[int, ...]:
    """Return the `channel_ids` that are not deleted, or all of them if the server is not yet available."""
    guild = request.services.client.get_guild(request.channel_ref.server or 0)
    return tuple(
        channel_id for channel_id in channel_ids if not guild or guild.unavailable or guild.get_channel(channel_id)
    )


async def fetch_matches_if_at_limit(request: InteractionRequest, person: PersonId) -> list[Table]:
    """Return the unfinished matches of `person` if they have reached `MAX_MATCHES_PER_PERSON`, else [].

    Seat requests are not counted.
    """
    tables = await request.services.tables.load_unfinished_tables(person)
    counted_tables = [table for table in tables if table.capabilities.has_lobby and person not in table.seat_requests]
    return counted_tables if len(counted_tables) >= MAX_MATCHES_PER_PERSON else []


async def require_below_match_limit(request: InteractionRequest, person: Person | None) -> None:
    if not (tables := await fetch_matches_if_at_limit(request, person.id) if person else []):
        return
    text = join_lines(
        f"You have {len(tables)} unfinished matches, which is the most that one person may. Finish or leave one first:",
        *(f"{list_number}. in <#{table.channel_ref.channel}>" for list_number, table in enumerate(tables, 1)),
    )
    numbered_tables = list(enumerate(tables[:MAX_MATCHES_PER_PERSON], 1))
    buttons = build_action_rows(
        [
            Button(f"Open {list_number}", CustomId(ComponentAction.HAND, table.id))
            for list_number, table in numbered_tables
        ],
        [
            Button(
                f"Leave {list_number}", CustomId(ComponentAction.PAGE, table.id, 0, Screen.LEAVE), ButtonStyle.DANGER
            )
            for list_number, table in numbered_tables
        ],
    )
    raise ActionableError(MessageContent(text, buttons))


async def require_channel_table_capacity(request: InteractionRequest) -> None:
    services = request.services
    game_time = services.game_clock.now(request.channel_ref.server)
    if (
        await matches.count_active_tables_in_channel(services.db, request.channel_ref.channel, game_time)
        < MAX_TABLES_PER_CHANNEL
    ):
        return
    text = (
        f"This channel has {MAX_TABLES_PER_CHANNEL} tables going. "
        "Join one, play by yourself, or type `/hearts thread:True`."
    )
    raise ActionableError(
        MessageContent(
            text,
            build_action_rows(
                [Button("Play privately", CustomId(ComponentAction.NEW_TABLE, argument="private"), ButtonStyle.SUCCESS)]
            ),
        )
    )


def is_moderator(request: InteractionRequest) -> bool:
    permissions = request.interaction.permissions
    return request.channel_ref.server is not None and (permissions.manage_guild or permissions.administrator)


def require_moderator(request: InteractionRequest) -> int:
    """Return the server id, or raise `ServerRequiredError` if the user is not a moderator there.

    A server can grant the command to anyone, so Discord's permission check is insufficient.
    """
    if request.channel_ref.server is None or not is_moderator(request):
        raise ServerRequiredError("This needs the Manage Server permission.")
    return request.channel_ref.server
