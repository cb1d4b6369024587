"""Registration of the slash commands, retried until Discord accepts them."""

import logging

import discord
from discord import app_commands

from bot.delivery import discord_internals
from bot.delivery.errors import DeliveryError, DeliveryErrorKind, translate_discord_errors
from bot.services import Services

log = logging.getLogger(__name__)
RETRY_SECONDS, MAX_UNREPORTED_ATTEMPTS = 60, 4
ENTRY_POINT_REQUIRED_CODE = 50240


class CommandRegistration:
    def __init__(self, tree: app_commands.CommandTree, services: Services) -> None:
        self._tree, self._services = tree, services
        self.is_complete = False
        self.error: str | None = None  # Set by a non-transient error, or by repeated transient failures.

    async def register_commands(self, attempt: int = 1) -> None:
        services = self._services
        try:
            async with translate_discord_errors():
                services.sender.command_links.set_commands(await self._sync_commands())
        except DeliveryError as error:
            log.warning("The commands couldn't be registered, and will be tried again in a minute")
            if error.kind != DeliveryErrorKind.TRANSIENT or attempt > MAX_UNREPORTED_ATTEMPTS:
                self.error = f"status {error.status}, code {error.code}" if error.status else "Discord doesn't answer"
            retry_at = services.clock.now() + RETRY_SECONDS
            services.clock.call_at(retry_at, lambda: services.workers.spawn_task(self.register_commands(attempt + 1)))
        else:
            self.is_complete, self.error = True, None

    async def _sync_commands(self) -> list[app_commands.AppCommand]:
        """Register the commands and return them, keeping any Entry Point command.

        The Enable Activities setting creates that command, and Discord rejects `tree.sync()`, which omits it.
        """
        try:
            return await self._tree.sync()
        except discord.HTTPException as error:
            if error.code != ENTRY_POINT_REQUIRED_CODE:
                raise
        await discord_internals.sync_commands_with_entry_point(self._tree)
        return await fetch_slash_commands(self._tree)


async def fetch_slash_commands(tree: app_commands.CommandTree) -> list[app_commands.AppCommand]:
    return [command for command in await tree.fetch_commands() if command.type is discord.AppCommandType.chat_input]
