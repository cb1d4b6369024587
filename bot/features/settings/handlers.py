"""Handlers that show and change a person's settings."""

from dataclasses import replace
from functools import partial
from typing import Any

from bot.displays.screens import PageContext
from bot.features.settings.screens import build_settings_page
from bot.interactions.pages import show_page
from bot.interactions.request import InteractionRequest
from bot.ui.content import MessageContent
from bot.ui.location import Screen
from bot.ui.options import NEWCOMER_HELP_OPTION, PERSONAL_OPTIONS, SPEED_OPTION, get_table_option_spec
from data.people import ImagePreference
from hearts.table import newcomers, presence


async def handle_user_settings(request: InteractionRequest) -> None:
    name, _, key = request.choice.partition("/")
    was_text_only = request.person.preferences.pictures == ImagePreference.NONE
    if key:
        await _apply_user_setting(request, name, get_table_option_spec(PERSONAL_OPTIONS, name).parse_value(key))
    await show_page(request, Screen.SETTINGS, name)
    if was_text_only != (request.person.preferences.pictures == ImagePreference.NONE):
        for page in request.displays.standalone_pages.list_in_channel(request.interaction):
            request.services.workers.spawn_task(page.reload_page())


async def load_settings_page(page_context: PageContext, selected_option: str) -> MessageContent:
    return build_settings_page(page_context.person, selected_option)


async def _apply_user_setting(request: InteractionRequest, name: str, value: Any) -> None:
    person = request.person
    if name == SPEED_OPTION.name:
        await request.save_options_or_preferences(options=replace(person.options, speed=value))
    elif name == NEWCOMER_HELP_OPTION.name:
        await _set_newcomer_help(request, value)
    else:
        await request.save_options_or_preferences(preferences=replace(person.preferences, **{name: value}))
    for table in await request.services.tables.load_unfinished_tables(person.id):
        if name == SPEED_OPTION.name and table.host == person.id:
            await request.services.tables.apply_event(
                table.id, lambda table, now: presence.set_play_speed(table, now, value)
            )
        elif name == "only_card":
            await request.services.tables.apply_event(
                table.id, partial(presence.set_autoplay, person=person.id, is_enabled=value)
            )
    for display in request.displays:  # Includes tables that the person is watching and tables that have finished.
        if panel := display.panels.get(person.id):
            panel.refresh()


async def _set_newcomer_help(request: InteractionRequest, enabled: bool) -> None:
    tables, person_id = request.services.tables, request.person.id
    await request.save_options_or_preferences(
        preferences=replace(request.person.preferences, newcomer_help=enabled, asked_if_new=True)
    )
    for unfinished_table in await tables.load_unfinished_tables(person_id):
        await tables.apply_event(
            unfinished_table.id,
            lambda table, now: newcomers.apply_newcomer_help_setting(table, now, person_id, enabled),
        )
