"""The house rules page, opened from the lobby's Options."""

from functools import partial

from bot.ui import controls
from bot.ui.content import ButtonStyle, MessageContent, build_action_rows, join_lines
from bot.ui.context import ScreenContext
from bot.ui.custom_ids import ComponentAction
from bot.ui.house_rules import summarize_house_rules
from bot.ui.option_picker import build_table_option_picker, format_option_help
from bot.ui.options import HOUSE_OPTIONS
from hearts.options import HouseRules

DETAIL_PREFIX = "house/"  # Prefix of this page's `Location.detail`. The name of the selected rule follows it.
MODERATOR_DETAIL = "moderator"  # Follows `DETAIL_PREFIX` if no rule is selected and the host may save the rules.
RESET_ARGUMENT, SAVE_ARGUMENT = "classic", "save"


def build_house_rules_page(context: ScreenContext, detail: str, warning: str) -> MessageContent:
    """Return the page. `detail` is the name of the selected rule, `MODERATOR_DETAIL`, or ""."""
    house_rules, selected_option = context.table.options.house_rules, "" if detail == MODERATOR_DETAIL else detail
    text = join_lines(
        format_option_help(HOUSE_OPTIONS, selected_option) or f"**House rules:** {summarize_house_rules(house_rules)}.",
        warning,
    )
    rule_rows = build_table_option_picker(
        HOUSE_OPTIONS,
        partial(getattr, house_rules),
        selected_option,
        partial(context.build_custom_id, ComponentAction.HOUSE_RULE),
    )
    if selected_option:
        back_button = context.build_button("Back to House rules", ComponentAction.HOUSE_RULE, "/")
        return MessageContent(text, (*rule_rows, (back_button,)))
    action_buttons = [
        context.build_button("Deal", ComponentAction.DEAL, style=ButtonStyle.SUCCESS),
        context.build_button("Reset", ComponentAction.HOUSE_RULE, RESET_ARGUMENT)
        if house_rules != HouseRules()
        else None,
        context.build_button("Save for this server", ComponentAction.HOUSE_RULE, SAVE_ARGUMENT)
        if detail == MODERATOR_DETAIL
        else None,
    ]
    navigation_buttons = [
        context.build_button("Options", ComponentAction.OPTION, "/"),
        *controls.build_persistent_buttons(context),
    ]
    return MessageContent(text, (*rule_rows, *build_action_rows(action_buttons, navigation_buttons)))
