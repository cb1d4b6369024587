"""Handling of archived threads, in which Discord rejects every edit."""

from collections.abc import Awaitable, Callable

import discord

from bot.delivery import discord_internals
from bot.delivery.errors import THREAD_ARCHIVED, DeliveryError, DeliveryErrorKind, translate_discord_errors


async def unarchive_thread(client: discord.Client, thread_id: int) -> bool:
    """Unarchive `thread_id`, and return whether that succeeded.

    After a non-transient error, as for a locked thread, dispatch the client's `on_thread_unarchive_failed`.
    """
    try:
        async with translate_discord_errors():
            await discord_internals.set_thread_archived(client, thread_id, False)
    except DeliveryError as error:
        if error.kind != DeliveryErrorKind.TRANSIENT:
            discord_internals.dispatch_client_event(client, "thread_unarchive_failed", thread_id)
        return False
    return True


async def retry_if_thread_archived[T](client: discord.Client, channel_id: int, edit: Callable[[], Awaitable[T]]) -> T:
    """Call `edit`. If `channel_id` is an archived thread, unarchive it and call `edit` again.

    If the thread stays archived, raise a `FORBIDDEN` `DeliveryError` with `THREAD_ARCHIVED`: the message still exists.
    """
    try:
        return await edit()
    except DeliveryError as error:
        if error.code != THREAD_ARCHIVED:
            raise
        if not await unarchive_thread(client, channel_id):
            raise DeliveryError(DeliveryErrorKind.FORBIDDEN, error.status, error.code) from None
    return await edit()


async def get_or_fetch_channel(server: discord.Guild, channel_id: int) -> discord.abc.GuildChannel | discord.Thread:
    """Return the channel from the cache, or else fetch it. Raises `DeliveryError`.

    discord.py removes a thread from its cache when the thread is archived.
    """
    async with translate_discord_errors():
        return server.get_channel_or_thread(channel_id) or await server.fetch_channel(channel_id)
