"""The `BotFeature` record. Each feature package provides one, and `bot/app/features.py` lists them."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field

import discord

from bot.displays.screens import FinalPageLoader, PageLoader
from bot.interactions.commands import SlashCommandSpec
from bot.interactions.request import Handler
from bot.tables.computers import ChooseMove
from bot.tables.listener import TableListener
from bot.ui.context import ScreenContext
from bot.ui.custom_ids import ComponentAction
from bot.ui.location import Screen
from hearts.table.mode import TableMode

type Job = Callable[[], Awaitable[None]]
type VoiceListener = Callable[[discord.Member, discord.VoiceState, discord.VoiceState], Awaitable[None]]


@dataclass(frozen=True, slots=True, kw_only=True)
class BotFeature:
    commands: Sequence[SlashCommandSpec] = ()
    tap_handlers: Mapping[ComponentAction, Handler] = field(default_factory=dict)
    pages: Mapping[Screen, PageLoader] = field(default_factory=dict)
    jobs: Sequence[Job] = ()  # Run at start-up and then every minute. Each queries the database for due work.
    table_listeners: Sequence[TableListener] = ()
    voice_listeners: Sequence[VoiceListener] = ()
    on_close: Sequence[Job] = ()

    # Hooks for a feature that defines its own table mode:
    choose_move: Mapping[TableMode, ChooseMove] = field(default_factory=dict)
    headings: Mapping[TableMode, Callable[[ScreenContext], str]] = field(default_factory=dict)
    final_pages: Mapping[TableMode, FinalPageLoader] = field(default_factory=dict)
