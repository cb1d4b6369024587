"""One command or tap: its arguments, user and channel."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Any

import discord

from bot.delivery import discord_internals
from bot.delivery.permissions import is_bot_missing_from_server
from bot.displays.registry import DisplayRegistry
from bot.interactions.request_locks import RequestLocks
from bot.interactions.request_order import RequestSequence, RequestSequencer
from bot.interactions.response import InteractionResponder
from bot.services import Services
from bot.ui.custom_ids import ComponentAction, CustomId
from bot.ui.overflow import resolve_overflow_choice
from data.people import Person
from hearts.table.state import ChannelRef

type Handler = Callable[[InteractionRequest], Awaitable[None]]


class InteractionRequest:
    person: Person  # Set by `identify_user`, which the router calls unless the command is self-acknowledging.

    def __init__(
        self,
        services: Services,
        displays: DisplayRegistry,
        sequencer: RequestSequencer,
        interaction: discord.Interaction,
    ) -> None:
        self.services, self.displays, self.interaction = services, displays, interaction
        self.sequence = RequestSequence(sequencer, interaction)
        self.custom_id = CustomId(ComponentAction.BLANK)
        self.selected_values: list[str] = []  # The values chosen in a select menu.
        self.options: dict[str, Any] = {}  # Only the command options that the user supplied.
        self.response = InteractionResponder(services, displays.standalone_pages, interaction)
        self.locks = RequestLocks(services)

    @property
    def now(self) -> float:
        return self.services.clock.now()

    @property
    def channel_ref(self) -> ChannelRef:
        """The request's server and channel.

        A server that the bot is not in is treated as a direct message: play is private and appears on no leaderboard.
        """
        server_id = None if is_bot_missing_from_server(self.interaction) else self.interaction.guild_id
        return ChannelRef(server_id, self.interaction.channel_id or 0)

    @property
    def message_custom_ids(self) -> list[str]:
        """The custom ids of the controls on the tapped message."""
        components = self.interaction.message.components if self.interaction.message else []
        rows = (component for component in components if isinstance(component, discord.ActionRow))
        return [control.custom_id for row in rows for control in row.children if control.custom_id]

    @property
    def selected_members(self) -> list[discord.User | discord.Member]:
        return discord_internals.get_selected_users(self.interaction)

    @property
    def choice(self) -> str:
        """The select menu's first selected value, or else the button's argument."""
        return next(iter(self.selected_values), self.custom_id.argument)

    def parse_tap(self) -> None:
        """Set `custom_id` and `selected_values`. A choice in an overflow select becomes a tap on its button."""
        data: Any = self.interaction.data
        self.custom_id, self.selected_values = CustomId.parse(data["custom_id"]), list(data.get("values") or ())
        if self.custom_id.action == ComponentAction.OVERFLOW:
            self.custom_id, self.selected_values = resolve_overflow_choice(self.custom_id, self.choice), []

    async def identify_user(self) -> None:
        self.person = await self.services.user_cache.upsert_user(
            self.interaction.user, as_member=not is_bot_missing_from_server(self.interaction)
        )
        self.response.preferences = self.person.preferences

    async def save_options_or_preferences(self, **choices: Any) -> None:
        """Save the person's `options` or `preferences`, given as keyword arguments, if they have changed."""
        if (person := replace(self.person, **choices)) != self.person:
            await self.services.user_cache.save_preferences(person)
            self.person, self.response.preferences = person, person.preferences
