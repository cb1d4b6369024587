"""The personal settings page, with a preview image."""

from typing import Any

from bot.ui.content import Button, ImageAttachment, MessageContent, build_action_rows, join_lines
from bot.ui.context import build_card_style, sort_cards_for_display
from bot.ui.custom_ids import ComponentAction, CustomId
from bot.ui.formatting import format_card_names, format_subtext
from bot.ui.intermission import build_intermission_image
from bot.ui.option_picker import build_table_option_picker, format_option_help
from bot.ui.options import IMAGES_OPTION, NEWCOMER_HELP_OPTION, PERSONAL_OPTIONS, SPEED_OPTION
from bot.ui.table_text import format_cards_by_suit
from data.people import ImagePreference, Person
from hearts.cards import parse_cards
from render.scenes import CardStyleScene

SAMPLE_HAND = parse_cards("3C 9C KC 5D TD JD 4S QS AS 2H 8H QH")
_NEWCOMER_HELP_TEXT = (
    "It is fixed when a match begins, and makes that match unrated. The daily deal and tournaments are played unaided."
)


def build_settings_page(person: Person, selected_option: str) -> MessageContent:
    preferences = person.preferences

    def get_current_value(name: str) -> Any:
        return person.options.speed if name == SPEED_OPTION.name else getattr(preferences, name)

    sorted_hand = sort_cards_for_display(SAMPLE_HAND, preferences)
    sample_text = format_subtext(
        f"A sample hand: {format_cards_by_suit(sorted_hand)}."
        if selected_option in ("suit_order", "high_first")
        else ""
    )
    preview = ImageAttachment(
        CardStyleScene(build_card_style(preferences), sorted_hand),
        f"A sample hand: {format_card_names(sorted_hand)}.",
        "preview",
        fallback_text=sample_text,
    )
    text = join_lines(
        "**My settings**",
        format_option_help(PERSONAL_OPTIONS, selected_option) or "They are yours alone, and apply at once.",
        format_subtext("A shared table goes at its host's speed." if selected_option == SPEED_OPTION.name else ""),
        format_subtext(_NEWCOMER_HELP_TEXT if selected_option == NEWCOMER_HELP_OPTION.name else ""),
    )
    controls = build_table_option_picker(
        PERSONAL_OPTIONS,
        get_current_value,
        selected_option,
        lambda argument: CustomId(ComponentAction.SETTING, argument=argument),
    )
    button_rows = build_action_rows(
        [
            None if selected_option else _build_text_only_toggle(person),
            Button("My data and privacy", CustomId(ComponentAction.DATA)),
        ]
    )
    return MessageContent(
        text,
        (*controls, *button_rows),
        build_intermission_image(preferences.intermission) if selected_option == "intermission" else preview,
    )


def _build_text_only_toggle(person: Person) -> Button:
    """Return the Text only toggle: a button, so that screen reader users need not search a select menu."""
    is_text_only = person.preferences.pictures == ImagePreference.NONE
    label, value = ("Show pictures", ImagePreference.ALL) if is_text_only else ("Text only", ImagePreference.NONE)
    return Button(
        label, CustomId(ComponentAction.SETTING, argument=f"{IMAGES_OPTION.name}/{IMAGES_OPTION.format_key(value)}")
    )
