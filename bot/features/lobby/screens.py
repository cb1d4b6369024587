"""Screens before the deal: the public lobby, and the panel of each person who has joined."""

from functools import partial

from bot.features.lobby import house_rules
from bot.features.lobby.description import (
    build_lobby_image,
    format_expert_fallback_note,
    format_lobby_description,
    format_lobby_notes,
    format_seated_players,
    format_table_settings_line,
)
from bot.ui import controls, newcomers
from bot.ui.content import (
    Button,
    ButtonStyle,
    Control,
    MemberSelect,
    MessageContent,
    SelectChoice,
    SelectMenu,
    build_action_rows,
    join_lines,
)
from bot.ui.context import ScreenContext
from bot.ui.custom_ids import ComponentAction
from bot.ui.error_hints import describe_bot_not_in_server
from bot.ui.formatting import format_game_title, format_subtext, join_with_and
from bot.ui.house_rules import format_house_rules_line
from bot.ui.location import Screen
from bot.ui.option_picker import build_table_option_picker, format_option_help
from bot.ui.options import TABLE_OPTIONS, get_table_option_spec
from bot.ui.panel_state import PanelStatus
from hearts.table.state import TablePhase

MAX_INVITEES, MAX_LOBBY_BUTTONS = 5, 4
CHANGED_PREFIX = "changed/"  # In a `Location.detail`, precedes the name of the option that has just been set.
INVITE_DETAIL = "invite"  # The `Location.detail` of the Invite or lock page.


def build_public_lobby_message(context: ScreenContext) -> MessageContent:
    """Return the channel's lobby message. Its green button is Join until the table is full."""
    table, cancellation_button = context.table, _build_cancellation_game_button(context)
    buttons = [
        context.build_button("Join", ComponentAction.JOIN, style=_select_style(not table.is_full)),
        context.build_button(
            "Deal", ComponentAction.DEAL, style=_select_style(table.is_full and not cancellation_button)
        ),
        context.build_button("Options", ComponentAction.OPTION),
        cancellation_button or newcomers.build_newcomer_yes_button(context) or _build_rules_button(context),
    ]
    posting_problem = format_posting_problem(context)
    text = join_lines(
        format_lobby_description(context, has_warning=bool(posting_problem)),
        format_subtext(posting_problem or ("" if cancellation_button else newcomers.format_newcomer_prompt(context))),
    )
    return MessageContent(text, build_action_rows(buttons), build_lobby_image(context))


def build_lobby_page(context: ScreenContext, status: PanelStatus, warning: str) -> MessageContent:
    detail = status.location.detail
    if status.location.screen != Screen.OPTIONS:
        return _build_waiting_page(context, status, warning)
    if not context.is_host:
        return _build_guest_options_page(context, warning)
    if detail.startswith(house_rules.DETAIL_PREFIX):
        return house_rules.build_house_rules_page(context, detail.removeprefix(house_rules.DETAIL_PREFIX), warning)
    if detail == INVITE_DETAIL:
        return _build_invite_page(context, warning)
    return _build_host_options_page(context, detail, warning)


def _build_waiting_page(context: ScreenContext, status: PanelStatus, warning: str) -> MessageContent:
    """Return a person's panel before the deal. It has the lobby's text and image if the channel shows no lobby."""
    table = context.table
    has_no_public_lobby = not table.channel_ref.public or context.is_post_refused or bool(context.missing_permissions)
    has_warning = bool(format_posting_problem(context))
    if has_no_public_lobby:
        text = format_lobby_description(context, has_warning)
    else:
        seated_text = "" if has_warning else format_seated_players(context)
        text = join_lines(_format_viewer_status(context), format_lobby_notes(context) or seated_text)
    cancellation_button = _build_cancellation_game_button(context) if context.is_host else None
    extra_button = cancellation_button or controls.build_start_new_match_button(context, status)
    buttons = [
        context.build_button("Deal", ComponentAction.DEAL, style=_select_style(not cancellation_button))
        if context.is_host
        else _build_leave_or_join_button(context),
        context.build_button("Options", ComponentAction.OPTION),
        *filter(None, [extra_button or newcomers.build_newcomer_yes_button(context)]),
    ]
    # Menu gives way to the Intermission if only one fits, since Options also has it.
    buttons += controls.build_persistent_buttons(context)[len(buttons) - MAX_LOBBY_BUTTONS :]
    return MessageContent(
        join_lines(text, "" if extra_button or has_warning else newcomers.format_newcomer_prompt(context), warning),
        build_action_rows(
            [_build_invite_select(context)],
            [_build_partner_select(context)],
            buttons,
        ),
        build_lobby_image(context) if has_no_public_lobby else None,
    )


def _format_viewer_status(context: ScreenContext) -> str:
    table = context.table
    if not context.is_at_table:
        return f"**You're {'waiting for a seat' if table.viewer in table.seat_requests else 'not at this table'}**"
    if context.is_host:
        return "**You're at the table.** Deal when you're ready."
    return "**You're at the table.**" + (
        "" if table.deals_when_full else f" Wait for {context.format_person_name(table.host)} to deal."
    )


def _build_host_options_page(context: ScreenContext, detail: str, warning: str) -> MessageContent:
    table, selected_option, confirmation = context.table, detail, ""
    if detail.startswith(CHANGED_PREFIX):
        option, selected_option = get_table_option_spec(TABLE_OPTIONS, detail.removeprefix(CHANGED_PREFIX)), ""
        confirmation = f"✓ {option.title}: {option.labels[getattr(table.options, option.name)]}"
    option_rows = build_table_option_picker(
        TABLE_OPTIONS,
        partial(getattr, table.options),
        selected_option,
        partial(context.build_custom_id, ComponentAction.OPTION),
    )
    if selected_option:
        return MessageContent(
            join_lines(format_option_help(TABLE_OPTIONS, selected_option), warning),
            (*option_rows, (context.build_button("Back to Options", ComponentAction.OPTION, "/"),)),
        )
    is_public, can_call = table.channel_ref.public, table.can_call_players and not (table.is_full or table.locked)
    rows = build_action_rows(
        [
            _build_deal_button(context),
            context.build_button("House rules", ComponentAction.HOUSE_RULE, "/"),
            context.build_button("Invite or lock", ComponentAction.OPTION, INVITE_DETAIL) if is_public else None,
        ],
        [
            context.build_button("Call for players", ComponentAction.CALL_PLAYERS) if can_call else None,
            _build_auto_deal_button(context) if is_public else None,
        ],
        [
            _build_rules_button(context),
            _build_leave_or_join_button(context),
            *controls.build_persistent_buttons(context),
        ],
    )
    text = join_lines(_format_options(context), format_expert_fallback_note(context), warning or confirmation)
    return MessageContent(text, (*option_rows, *rows))


def _format_options(context: ScreenContext) -> str:
    rules = context.table.rules
    return join_lines(
        f"**Options** · {format_game_title(rules)} for {rules.players}",
        format_table_settings_line(context),
        format_house_rules_line(rules),
    )


def _build_guest_options_page(context: ScreenContext, warning: str) -> MessageContent:
    table = context.table
    text = join_lines(_format_options(context), warning)
    notify_button = context.build_button("Notify me", ComponentAction.NOTIFY, "on") if table.can_call_players else None
    return MessageContent(
        text,
        build_action_rows(
            [_build_partner_select(context)],
            [_build_leave_or_join_button(context), _build_rules_button(context), notify_button],
            controls.build_persistent_buttons(context),
        ),
    )


def _build_invite_page(context: ScreenContext, warning: str) -> MessageContent:
    buttons = [
        _build_deal_button(context),
        controls.build_table_lock_button(context),
        context.build_button("Options", ComponentAction.OPTION, "/"),
    ]
    text = join_lines(format_seated_players(context), "A locked table admits only those whom you invite.", warning)
    return MessageContent(
        text,
        build_action_rows(
            [_build_invite_select(context)],
            [_build_remove_player_select(context)],
            [_build_partner_select(context)],
            buttons,
            controls.build_persistent_buttons(context),
        ),
    )


def build_table_invitation(context: ScreenContext, invitee_ids: list[int]) -> MessageContent:
    mentions = " ".join(f"<@{discord_id}>" for discord_id in invitee_ids)
    text = f"{mentions} {context.format_person_name(context.table.host)} invites you to play Hearts."
    return MessageContent(
        text, build_action_rows([context.build_button("Join", ComponentAction.JOIN, style=ButtonStyle.SUCCESS)])
    )


def format_posting_problem(context: ScreenContext) -> str:
    if context.invite_link:
        return describe_bot_not_in_server(context.invite_link, is_brief=True)
    if context.is_outside_thread:
        return "I can't post in this private thread. Mention me in a message here, which adds me."
    if context.missing_permissions:
        instruction = "" if context.table.phase == TablePhase.LOBBY else " Tap My hand to keep playing."
        return f"I need {join_with_and(context.missing_permissions)} here to show the table.{instruction}"
    return (
        "I can't post here: I need View Channel and Send Messages, and an unlocked thread."
        if context.is_post_refused
        else ""
    )


def _select_style(is_next_step: bool) -> ButtonStyle:
    return ButtonStyle.SUCCESS if is_next_step else ButtonStyle.SECONDARY


def _build_deal_button(context: ScreenContext) -> Button:
    return context.build_button("Deal", ComponentAction.DEAL, style=ButtonStyle.SUCCESS)


def _build_rules_button(context: ScreenContext) -> Button:
    return context.build_button("Rules", ComponentAction.RULES)


def _build_leave_or_join_button(context: ScreenContext) -> Button | None:
    """Return Leave for a participant, Join for a viewer whom the table would admit, or else None."""
    table = context.table
    if table.viewer in (*table.people, *table.seat_requests):
        return context.build_button("Leave", ComponentAction.LEAVE)
    is_barred = table.viewer in table.removed or (table.locked and table.viewer not in table.invited)
    return None if is_barred else context.build_button("Join", ComponentAction.JOIN, style=ButtonStyle.SUCCESS)


def _build_invite_select(context: ScreenContext) -> Control | None:
    if not (context.is_host and context.table.channel_ref.public):
        return None
    return MemberSelect("Invite friends", context.build_custom_id(ComponentAction.INVITE), MAX_INVITEES)


def _build_cancellation_game_button(context: ScreenContext) -> Button | None:
    return (
        context.build_button("Play Cancellation", ComponentAction.ADD_SEATS, style=ButtonStyle.SUCCESS)
        if context.table.seat_requests
        else None
    )


def _build_auto_deal_button(context: ScreenContext) -> Button:
    is_enabled = context.table.deals_when_full
    return context.build_button(
        f"Auto-deal: {'on' if is_enabled else 'off'}",
        ComponentAction.AUTO_DEAL,
        "off" if is_enabled else "on",
    )


def _build_other_player_choices(context: ScreenContext) -> tuple[SelectChoice, ...]:
    others = (person for person in context.table.people if person != context.table.viewer)
    return tuple(SelectChoice(context.format_plain_person_name(person), str(person)) for person in others)


def _build_remove_player_select(context: ScreenContext) -> Control | None:
    return (
        SelectMenu(
            "Remove a player", context.build_custom_id(ComponentAction.REMOVE), _build_other_player_choices(context)
        )
        if context.table.is_multiplayer
        else None
    )


def _build_partner_select(context: ScreenContext) -> Control | None:
    table = context.table
    if not (table.rules.has_partners and table.is_multiplayer and context.is_at_table):
        return None
    computer_choices = (SelectChoice("A computer", "computer"),) if len(table.people) < table.rules.players else ()
    return SelectMenu(
        "Choose your partner",
        context.build_custom_id(ComponentAction.PARTNER),
        (*_build_other_player_choices(context), *computer_choices, SelectChoice("By chance", "chance")),
    )
