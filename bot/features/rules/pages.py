"""Load rule book pages, using the rules of the viewer's current table."""

from dataclasses import replace

from bot.displays.screens import PageContext
from bot.features.rules.screens import build_rulebook_page, strategy
from bot.features.rules.screens.table_rules import IMAGE_MISMATCH_NOTE
from bot.interactions.pending import find_game_to_resume
from bot.ui.content import MessageContent
from data.people import ImagePreference
from hearts.rules import Rules
from hearts.table.state import Table


async def load_rules_page(page_context: PageContext, detail: str) -> MessageContent:
    if page_context.display:
        table: Table | None = page_context.display.table
    else:
        game = await find_game_to_resume(
            page_context.services, page_context.person.id, [page_context.channel_ref.channel]
        )
        table = game.table if game else None
    content = _build_rules_page(detail, table.rules if table else None)
    if page_context.person.preferences.pictures == ImagePreference.NONE:
        content = replace(content, text=content.text.replace(f"\n{IMAGE_MISMATCH_NOTE}", ""))
    return replace(content, four_colours=page_context.person.preferences.four_colours)


def _build_rules_page(detail: str, rules: Rules | None) -> MessageContent:
    page_name, _, section_name = detail.partition("/")
    if page_name != strategy.PAGE_NAME:
        return build_rulebook_page(detail, rules)
    if section_name:
        return strategy.build_strategy_section_page(section_name, rules or Rules())
    return strategy.add_strategy_section_select(build_rulebook_page(page_name, rules), rules or Rules())
