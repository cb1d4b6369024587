"""The Menu and its subpages. They replace the card rows, and each has at most nine buttons."""

from bot.features.play.screens.card_count import format_card_counting_aid
from bot.features.play.screens.prompts import build_prompt_buttons, build_table_prompts
from bot.features.play.screens.score_sheet import MAX_SHEET_ROWS, format_score_sheet
from bot.features.play.screens.warnings import format_end_match_warning, format_leave_warning
from bot.features.settings import AUTOPLAY_PROMPT_TEXT, build_autoplay_button
from bot.ui import controls, status_text
from bot.ui.content import (
    ActionRow,
    Button,
    ButtonStyle,
    ImageAttachment,
    MessageContent,
    SelectChoice,
    SelectMenu,
    build_action_rows,
    join_lines,
    limit_green_buttons,
)
from bot.ui.context import ScreenContext
from bot.ui.controls import CONFIRM_ARGUMENT, END_LATER, END_NOW, build_daily_deal_button
from bot.ui.custom_ids import ComponentAction
from bot.ui.formatting import format_subtext
from bot.ui.images import build_hand_scores_image, format_hand_name
from bot.ui.location import Screen, ScreenLocation
from bot.ui.result_text import format_match_result_details, format_match_result_headline
from hearts.table.mode import DealSource
from hearts.table.state import VoteKind

# The top-level Menu is full, so add any new button to one of these submenus.
THIS_MATCH_SUBMENU, MORE_SUBMENU = "match", "more"


def build_table_menu_page(
    context: ScreenContext, location: ScreenLocation, base_content: MessageContent, warning: str
) -> MessageContent:
    """Return the menu page at `location`, or the top-level Menu if that page does not apply.

    `base_content` is the page that the menu is open over.
    """
    screen, detail = location.screen, location.detail
    boards_by_detail = {str(board.hand_index): board for board in context.table.finished_boards}
    attachment, is_top_level = base_content.attachment, False
    if screen == Screen.SUMMARY and (board := boards_by_detail.get(detail)):
        hand_context = context.as_of_hand_start(board.hand_index)
        text = join_lines(
            f"**{format_hand_name(context, board.hand_index)}**", *status_text.format_hand_summary(hand_context, board)
        )
        attachment = None if context.is_text_only else build_hand_scores_image(hand_context, board)
        buttons = build_action_rows(
            [controls.build_review_button(context, board.hand_index)],
            controls.build_deal_buttons(context, board.hand_index),
        )
    elif screen == Screen.SCORE_SHEET and context.table.boards:
        review_button = controls.build_review_button(context, 0) if context.table.finished_boards else None
        history_buttons = [controls.build_match_report_button(context), review_button]
        text, buttons, attachment = (
            format_score_sheet(context),
            build_action_rows([_build_finished_hand_select(context)], history_buttons),
            None,
        )
    elif screen in (Screen.LEAVE, Screen.START_NEW_MATCH) and not context.table.over:
        leave_label = "Leave the tournament" if context.table.tournament else "Leave the match"
        label, action = (
            ("Leave and start anew", ComponentAction.NEW_TABLE)
            if screen == Screen.START_NEW_MATCH
            else (leave_label, ComponentAction.LEAVE)
        )
        text, buttons = (
            format_leave_warning(context),
            build_action_rows([context.build_button(label, action, detail or CONFIRM_ARGUMENT, ButtonStyle.DANGER)]),
        )
    elif screen == Screen.END and (preview := context.table.end_preview):
        label, end_timing = ("End the match", END_NOW) if preview.ends_now else ("End it after this hand", END_LATER)
        # Like a move, the confirmation is valid only for the decision at which it was shown.
        confirm_button = Button(
            label,
            context.build_custom_id(ComponentAction.VOTE, f"{VoteKind.END}/{end_timing}")._replace(
                decision=context.decision
            ),
            ButtonStyle.DANGER,
        )
        text, buttons = format_end_match_warning(context, preview), build_action_rows([confirm_button])
    elif screen == Screen.PROMPTS and (pending_prompts := build_table_prompts(context)):
        text, buttons = (
            join_lines(*(prompt.text for prompt in pending_prompts)),
            build_action_rows(*(prompt.buttons for prompt in pending_prompts)),
        )
    else:
        submenu_rows = _build_submenu_rows(context, detail) if screen == Screen.MENU else ()
        screen, text, buttons, is_top_level = (
            Screen.MENU,
            base_content.text,
            submenu_rows or _build_top_level_menu_rows(context, location),
            not submenu_rows,
        )
        text = join_lines(text, format_card_counting_aid(context))
        if is_top_level and build_autoplay_button(context):
            text = join_lines(
                format_match_result_headline(context),
                format_match_result_details(context),
                format_subtext(AUTOPLAY_PROMPT_TEXT),
                warning,
            )
        warning = ""  # `base_content.text` already includes the warning.
    is_viewer_awaited = bool(format_turn_reminder(context)) and screen != Screen.PROMPTS
    buttons = limit_green_buttons(buttons, 0 if is_viewer_awaited else 1)
    my_hand_button = controls.build_back_to_hand_button(context, buttons, is_viewer_awaited)
    return MessageContent(
        join_lines(text, warning, format_turn_reminder(context) if screen != Screen.MENU else ""),
        (
            *buttons,
            *build_action_rows(
                [my_hand_button, *controls.build_persistent_buttons(context, is_menu_open=is_top_level)]
            ),
        ),
        attachment if isinstance(attachment, ImageAttachment) else None,
    )


def format_turn_reminder(context: ScreenContext) -> str:
    """Return the status line if a timed table is waiting for the viewer, or ""."""
    seat_state = context.table.seat_state
    return (
        status_text.format_table_status(context)
        if context.table.is_timed and seat_state and seat_state.waiting_since is not None
        else ""
    )


def _build_top_level_menu_rows(context: ScreenContext, location: ScreenLocation) -> tuple[ActionRow, ...]:
    table, finished_boards = context.table, context.table.finished_boards
    last_summary_button = (
        context.build_screen_button("Last summary", Screen.SUMMARY, finished_boards[-1].hand_index)
        if finished_boards
        else None
    )
    this_match_button = (
        context.build_screen_button("This match", Screen.MENU, THIS_MATCH_SUBMENU)
        if _build_match_submenu_rows(context)
        else None
    )
    return build_action_rows(
        [
            _build_back_to_review_button(context, location) or last_summary_button,
            context.build_screen_button("Score sheet", Screen.SCORE_SHEET)
            if table.boards and table.capabilities.has_running_totals
            else None,
        ],
        [
            controls.build_back_to_match_button(context)
            or controls.build_standings_button(context)
            or this_match_button,
            _build_leave_button(context),
            build_autoplay_button(context),
        ],
        [
            context.build_button("My settings", ComponentAction.SETTING),
            context.build_screen_button("More", Screen.MENU, MORE_SUBMENU),
        ],
    )


def _build_submenu_rows(context: ScreenContext, name: str) -> tuple[ActionRow, ...]:
    """Return the rows of the submenu `name`, or () if it is unknown. Each fits six buttons in four rows."""
    return (
        _build_match_submenu_rows(context)
        if name == THIS_MATCH_SUBMENU
        else _build_more_submenu_rows(context)
        if name == MORE_SUBMENU
        else ()
    )


def _build_match_submenu_rows(context: ScreenContext) -> tuple[ActionRow, ...]:
    pending_prompts = build_table_prompts(context)
    prompt_buttons = [button for prompt in pending_prompts for button in prompt.buttons]
    return build_action_rows(
        build_prompt_buttons(context, pending_prompts, max_buttons=2),
        _build_vote_and_lock_buttons(context, prompt_buttons),
    )


def _build_more_submenu_rows(context: ScreenContext) -> tuple[ActionRow, ...]:
    return build_action_rows(
        [
            context.build_button("How to play", ComponentAction.RULES),
            context.build_button("Statistics", ComponentAction.STATS),
            context.build_button("My games", ComponentAction.GAMES),
        ],
        [
            build_daily_deal_button(context) if context.table.capabilities.deal_source != DealSource.DAILY else None,
            context.build_button("Learn", ComponentAction.LEARN),
            _build_sound_button(context),
        ],
    )


def _build_sound_button(context: ScreenContext) -> Button | None:
    if context.table.over or not (context.table.channel_ref.server and context.is_voice_installed):
        return None
    label, argument = ("🔊 Sound is on", "off") if context.is_sound_on else ("🔈 Sound", "on")
    return context.build_button(label, ComponentAction.SOUND, argument)


def _build_back_to_review_button(context: ScreenContext, location: ScreenLocation) -> Button | None:
    """Return a button that reopens the review that the next deal interrupted, or None."""
    table, review = context.table, location.last_review
    if review and not table.board.over and review.detail.partition("/")[0] == str(table.board.hand_index - 1):
        return context.build_button("Back to Review", ComponentAction.REVIEW, review.detail, ButtonStyle.SUCCESS)
    return None


def _build_vote_and_lock_buttons(context: ScreenContext, prompt_buttons: list[Button]) -> list[Button]:
    table, seat_state = context.table, context.table.seat_state
    if seat_state is None or table.over or not table.capabilities.allows_votes:
        return []
    labels = {
        VoteKind.PAUSE: "Pause" if table.is_multiplayer and not table.is_explicitly_paused else "",
        VoteKind.END: "End here" if table.board.over else "End after this hand",
    }
    if table.board.hand_index + 1 == table.rules.hands:
        del labels[VoteKind.END]
    buttons = [
        context.build_button(f"Don't {vote_kind}", ComponentAction.VOTE, f"{vote_kind}/off")
        if vote_kind in seat_state.votes
        else context.build_button(label, ComponentAction.VOTE, f"{vote_kind}/on")
        for vote_kind, label in labels.items()
        if label
    ]
    if context.is_host and table.channel_ref.public:
        buttons.append(controls.build_table_lock_button(context))
    return [
        button
        for button in buttons
        if all(button.custom_id != prompt_button.custom_id for prompt_button in prompt_buttons)
    ]


def _build_leave_button(context: ScreenContext) -> Button | None:
    table = context.table
    if table.over or not table.capabilities.allows_leaving:
        return None
    if context.is_at_table and (table.capabilities.has_result or table.tournament) and table.is_in_progress:
        return context.build_screen_button("Leave", Screen.LEAVE, style=ButtonStyle.DANGER)
    return (
        context.build_button("Leave", ComponentAction.LEAVE, style=ButtonStyle.DANGER)
        if table.viewer in table.participants
        else None
    )


def _build_finished_hand_select(context: ScreenContext) -> SelectMenu | None:
    finished_boards = context.table.finished_boards[-MAX_SHEET_ROWS:]
    choices = tuple(
        SelectChoice(format_hand_name(context, board.hand_index), f"{Screen.SUMMARY}/{board.hand_index}")
        for board in finished_boards
    )
    return (
        SelectMenu("Look back at a hand", context.build_custom_id(ComponentAction.PAGE, "hands"), choices)
        if choices
        else None
    )
