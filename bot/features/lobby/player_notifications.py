"""Calls for players: the host mentions the people who have subscribed to open-table notifications."""

import discord

from bot.delivery.errors import DeliveryError, DeliveryErrorKind
from bot.features.lobby.screens import format_posting_problem
from bot.interactions.request import InteractionRequest
from bot.interactions.table_request import TableRequest
from bot.ui.content import Button, ButtonStyle, MessageContent, build_action_rows, join_lines
from bot.ui.context import ScreenContext
from bot.ui.custom_ids import ComponentAction, CustomId
from bot.ui.error_hints import ServerRequiredError
from bot.ui.formatting import format_countdown, format_game_title, format_match_length, pluralize
from data import lobby_subscriptions, servers
from data.messages import TablePostKind
from hearts.errors import Refusal
from hearts.table import lobby

MIN_CALL_INTERVAL_SECONDS = 10 * 60  # Per server.
MAX_MENTIONS = 70  # A message holds about 85 mentions. Longer subscriber lists are rotated across calls.
CALLS_DISABLED_TEXT = "This server's moderators have turned calls for players off."


def build_lobby_subscription_button(is_subscribed: bool) -> Button:
    label, argument = ("Stop notifying me", "off") if is_subscribed else ("Notify me", "on")
    return Button(label, CustomId(ComponentAction.NOTIFY, argument=argument))


async def handle_lobby_subscription(request: InteractionRequest) -> None:
    server, db, is_subscribed = request.channel_ref.server, request.services.db, request.custom_id.argument == "on"
    if server is None:
        raise ServerRequiredError("Calls for players are made in a server, so ask for them there.")
    if is_subscribed and not (await servers.fetch_server_settings(db, server)).calls:
        raise Refusal(CALLS_DISABLED_TEXT)
    await (
        lobby_subscriptions.add_lobby_subscription if is_subscribed else lobby_subscriptions.delete_lobby_subscription
    )(db, server, request.person.id)
    text = (
        "🔔 I'll mention you when a host in this server calls for players, at most once in ten minutes."
        if is_subscribed
        else "🔕 I won't mention you in this server's calls for players."
    )
    # A button with a match id is on a panel, which the reply must not replace.
    send_content = request.response.send_notice if request.custom_id.match_id else request.response.send_reply
    await send_content(MessageContent(text, build_action_rows([build_lobby_subscription_button(is_subscribed)])))


async def handle_call_for_players(request: InteractionRequest) -> None:
    table_request, db = await TableRequest.from_tap(request), request.services.db
    table, channel = await table_request.apply_action(lobby.call_for_players), request.interaction.channel
    server = table.channel_ref.server
    assert server is not None  # Only a public table can call for players.
    if not (await servers.fetch_server_settings(db, server)).calls:
        raise Refusal(CALLS_DISABLED_TEXT)
    if isinstance(channel, discord.Thread) and channel.is_private():
        raise Refusal("A mention would bring those people into this private thread. Invite friends under Options.")
    await request.locks.acquire_lock(("call", server))
    last_call_at = await lobby_subscriptions.find_last_call_for_players_time(db, server)
    # `abs`, because the system clock may have been set back.
    if last_call_at is not None and abs(request.now - last_call_at) < MIN_CALL_INTERVAL_SECONDS:
        raise Refusal(
            "This server has just had a call. "
            f"The next can be made {format_countdown(last_call_at + MIN_CALL_INTERVAL_SECONDS)}."
        )
    recipients = await lobby_subscriptions.fetch_lobby_subscribers(
        db, server, {*table.people, *table.removed}, MAX_MENTIONS
    )
    if not recipients:
        raise Refusal("Nobody else here has tapped Notify me yet. You can invite friends by name, under Options.")
    await lobby_subscriptions.record_call_for_players(db, server, recipients, request.now)
    if not await _try_post_call_for_players(table_request, list(recipients.values())):
        await lobby_subscriptions.delete_last_call_for_players(db, server)
        raise Refusal(f"I couldn't post the call. {format_posting_problem(table_request.display.build_context())}")
    if table_request.table.host != table.host:  # The host left while the call was being posted.
        table_request.display.channel_messages.schedule_deletion(TablePostKind.CALL)
    table_request.display.refresh()  # If the cards were dealt meanwhile, the refresh deletes the call.
    await request.response.send_notice(f"📣 I've called {pluralize(len(recipients), 'person', 'people')}.")


async def _try_post_call_for_players(table_request: TableRequest, mention_ids: list[int]) -> bool:
    """Post the call for players, and return whether it may have been delivered.

    A transient failure counts as delivered, so that nobody is mentioned twice.
    """
    try:
        return await table_request.display.channel_messages.post_message(
            TablePostKind.CALL,
            _build_call_for_players_message(table_request.display.build_context(), mention_ids),
            mention_ids,
        )
    except DeliveryError as error:
        return error.kind == DeliveryErrorKind.TRANSIENT


def _build_call_for_players_message(context: ScreenContext, mention_ids: list[int]) -> MessageContent:
    table = context.table
    text = join_lines(
        f"📣 **{context.format_person_name(table.host)}** wants players for {format_game_title(table.rules)}, "
        f"{format_match_length(table.rules)}.",
        " ".join(f"<@{discord_id}>" for discord_id in mention_ids),
    )
    return MessageContent(
        text,
        build_action_rows(
            [
                context.build_button("Join", ComponentAction.JOIN, style=ButtonStyle.SUCCESS),
                build_lobby_subscription_button(is_subscribed=True),
            ]
        ),
    )
