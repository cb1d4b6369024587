"""The rule book's pages and their navigation controls."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from bot.features.rules.screens import about, cancellation, general_pages, scoring_example, table_rules
from bot.ui.content import (
    Button,
    ImageAttachment,
    MessageContent,
    SelectChoice,
    SelectMenu,
    build_action_rows,
    join_lines,
)
from bot.ui.custom_ids import ComponentAction, CustomId, UnknownButtonError
from bot.ui.formatting import format_subtext
from hearts.rules import Rules


class RulebookPage(NamedTuple):
    title: str
    format_text: Callable[[Rules], str]
    image: ImageAttachment | None = None
    buttons: tuple[Button, ...] = ()


PAGES = {
    "start": RulebookPage("Quick start", table_rules.format_quick_start, table_rules.QUICK_START_IMAGE),
    "table": RulebookPage("This table's rules", table_rules.format_full_rules),
    "score": RulebookPage("A worked score", scoring_example.format_scoring_example),
    "terms": RulebookPage("Terms", lambda _: general_pages.GLOSSARY_TEXT),
    "advice": RulebookPage("Playing well", general_pages.format_strategy_overview),
    "questions": RulebookPage("Common questions", table_rules.format_faq),
    "variants": RulebookPage("Variants", table_rules.format_game_variants),
    "cancellation": RulebookPage("Cancellation", cancellation.format_cancellation_game_rules),
    "fair": RulebookPage("Fair play", lambda _: general_pages.FAIR_PLAY_TEXT),
    "company": RulebookPage("The Company", lambda _: general_pages.COURT_CARDS_TEXT, general_pages.COURT_CARDS_IMAGE),
    "history": RulebookPage("History", lambda _: general_pages.HISTORY_TEXT),
    "about": RulebookPage("About", lambda _: about.format_about_page(), buttons=about.BUTTONS),
}


def build_rulebook_page(name: str, rules: Rules | None) -> MessageContent:
    """Return the page called `name`, or the first page if `name` is empty.

    `rules` is None for a viewer with no table, who is shown the Classic rules.
    """
    names = list(PAGES)
    name = name or names[0]
    if name not in PAGES:
        raise UnknownButtonError
    page, index = PAGES[name], names.index(name)
    titles = {key: rulebook_page.title for key, rulebook_page in PAGES.items()} | (
        {} if rules else {"table": "The rules in full"}
    )
    no_table_note = (
        "You have no match in this channel, so these are Classic's." if name == "table" and not rules else ""
    )
    text = join_lines(f"### {titles[name]}", page.format_text(rules or Rules()), format_subtext(no_table_note))
    choices = tuple(SelectChoice(title, key) for key, title in titles.items())
    contents_select = SelectMenu(
        f"Contents: page {index + 1} of {len(names)}", CustomId(ComponentAction.RULES, argument="contents"), choices
    )
    navigation_buttons = [
        _build_rulebook_page_button("‹ {}", names[index - 1], titles) if index else None,
        _build_rulebook_page_button("{} ›", names[index + 1], titles) if index + 1 < len(names) else None,
    ]
    return MessageContent(text, build_action_rows(page.buttons, [contents_select], navigation_buttons), page.image)


def _build_rulebook_page_button(label_template: str, name: str, titles: Mapping[str, str]) -> Button:
    return Button(label_template.format(titles[name]), CustomId(ComponentAction.RULES, argument=name))
