"""The page on which moderators set the default house rules for their server's new tables."""

from dataclasses import replace
from functools import partial

from bot.interactions.request import InteractionRequest
from bot.ui.content import Button, MessageContent, build_action_rows, join_lines
from bot.ui.custom_ids import ComponentAction, CustomId
from bot.ui.formatting import format_subtext
from bot.ui.house_rules import describe_server_target_score, summarize_house_rules
from bot.ui.option_picker import build_table_option_picker, format_option_help
from bot.ui.options import HOUSE_OPTIONS, TARGET_OPTION, get_table_option_spec
from data import servers
from hearts.options import HouseRules

ARGUMENT_PREFIX = "house/"  # Begins the argument of every control on this page.
_CLEAR_ACTION = "clear"
_DEFAULT_RULES = HouseRules(target=0)
_TARGET_OPTION = replace(TARGET_OPTION, labels={0: "Host's choice", **TARGET_OPTION.labels})
_OPTIONS = tuple(_TARGET_OPTION if option is TARGET_OPTION else option for option in HOUSE_OPTIONS)


async def handle_server_house_rules(request: InteractionRequest, server_id: int) -> None:
    db = request.services.db
    settings = await servers.fetch_server_settings(db, server_id)
    rules = settings.house_rules
    option_name, _, value_key = request.choice.removeprefix(ARGUMENT_PREFIX).partition("/")
    if option_name == _CLEAR_ACTION:
        option_name, rules = "", None
    elif value_key:
        rules = replace(
            rules or _DEFAULT_RULES,
            **{option_name: get_table_option_spec(_OPTIONS, option_name).parse_value(value_key)},
        )
    if rules != settings.house_rules:
        await servers.save_server_settings(db, server_id, replace(settings, house_rules=rules))
    await request.response.send_reply(_build_server_house_rules_page(rules, option_name))


def _build_server_house_rules_page(rules: HouseRules | None, selected_option: str) -> MessageContent:
    note = (
        "New tables here start from these, and a host can change them for one table."
        if rules
        else "Each host's table starts as their last one did."
    )
    text = join_lines(
        f"**This server's house rules:** {summarize_house_rules(replace(rules, target=0))}. "
        f"{describe_server_target_score(rules)}"
        if rules
        else "**This server has no house rules.**",
        format_option_help(_OPTIONS, selected_option) or format_subtext(note),
    )
    picker_rows = build_table_option_picker(
        _OPTIONS, partial(getattr, rules or _DEFAULT_RULES), selected_option, _build_house_rules_custom_id
    )
    buttons = [
        Button("Clear them", _build_house_rules_custom_id(_CLEAR_ACTION)) if rules else None,
        Button("Back", CustomId(ComponentAction.ADMIN)),
    ]
    return MessageContent(text, (*picker_rows, *build_action_rows(buttons)))


def _build_house_rules_custom_id(argument: str) -> CustomId:
    return CustomId(ComponentAction.ADMIN, argument=ARGUMENT_PREFIX + argument)
