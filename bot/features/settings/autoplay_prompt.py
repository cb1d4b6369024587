"""One-time prompt to enable autoplay of a person's card when only one card is legal."""

from contextlib import suppress
from dataclasses import replace

from bot.services import Services
from bot.tables.listener import TableListener
from bot.ui.content import Button
from bot.ui.context import ScreenContext
from bot.ui.custom_ids import ComponentAction
from data import people
from data.database import StorageError
from hearts.table.state import PublicTableState, Table

AUTOPLAY_PROMPT_TEXT = "About one turn in eight has only one legal card. I can play those for you."


def build_autoplay_button(context: ScreenContext) -> Button | None:
    preferences, table = context.preferences, context.table
    is_first_prompt = preferences.only_card_offered_at in (None, table.id)
    if context.is_at_table and _is_completed_match(table) and is_first_prompt and not preferences.only_card:
        return context.build_button("Play my only card for me", ComponentAction.SETTING, "only_card/on")
    return None


class AutoplayPromptListener(TableListener):
    """Records the match whose end page shows the autoplay prompt, so that no later match shows it."""

    def __init__(self, services: Services) -> None:
        self._services = services

    async def on_table_changed(self, before: Table, after: Table) -> None:
        if before.over or not _is_completed_match(after):
            return
        with suppress(StorageError):  # If the write fails, the prompt is shown again after a later match.
            for person in (await people.fetch_people(self._services.db, after.people, None)).values():
                if person.discord_id and person.preferences.only_card_offered_at is None:
                    preferences = replace(person.preferences, only_card_offered_at=after.id)
                    await self._services.user_cache.save_preferences(replace(person, preferences=preferences))


def _is_completed_match(table: PublicTableState) -> bool:
    return bool(table.winners) and table.capabilities.has_lobby
