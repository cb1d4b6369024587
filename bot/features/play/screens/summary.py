"""The panel between hands and at the end of a match."""

from bot.features.play.screens.notices import (
    format_other_absence_notices,
    format_own_absence_notice,
    format_table_notices,
)
from bot.features.play.screens.prompts import build_prompt_buttons, build_table_prompts, format_viewer_status_line
from bot.ui import controls, mobile_layout, result_text, status_text
from bot.ui.content import (
    Button,
    ButtonStyle,
    ImageAttachment,
    MessageContent,
    build_action_rows,
    join_lines,
    limit_green_buttons,
)
from bot.ui.context import ScreenContext
from bot.ui.controls import build_daily_deal_button
from bot.ui.custom_ids import ComponentAction
from bot.ui.formatting import (
    format_countdown,
    format_match_length,
    format_pass_direction,
    format_subtext,
    join_sentences,
)
from bot.ui.images import build_hand_scores_image, build_moon_shot_image, build_winner_image, format_hand_name
from bot.ui.panel_state import PanelStatus
from hearts.rules import Direction
from hearts.table.schedule import find_next_deal_time
from render.text import format_number


def build_hand_summary_page(context: ScreenContext, status: PanelStatus, warning: str) -> MessageContent:
    table, pending_prompts = context.table, build_table_prompts(context)
    board, seat_state = table.board, table.seat_state
    viewer_note = format_viewer_status_line(context) or format_own_absence_notice(context)
    text = join_lines(
        f"**{format_hand_name(context, board.hand_index)} is over**",
        *status_text.format_hand_summary(context, board),
        format_subtext("" if viewer_note or pending_prompts else status_text.format_autoplay_reason(context)),
        format_subtext(_format_next_pass_direction(context) if context.is_text_only else ""),
        format_subtext(format_next_hand_status(context)),
        format_table_notices(context),
        format_subtext(format_other_absence_notices(context)),
        *(prompt.text for prompt in pending_prompts),
        warning or format_subtext(viewer_note),
    )
    primary_button = controls.build_join_or_resume_button(context)
    if primary_button is None and seat_state:
        primary_button = context.build_button(
            "Next hand", ComponentAction.NEXT, style=ButtonStyle.SUCCESS, enabled=not seat_state.ready
        )
    buttons = build_action_rows(
        build_prompt_buttons(context, pending_prompts, max_buttons=2),
        [
            controls.build_review_button(context, board.hand_index),
            controls.build_start_new_match_button(context, status),
        ],
        [primary_button, *controls.build_persistent_buttons(context)],
    )
    return MessageContent(text, limit_green_buttons(buttons), build_hand_summary_image(context))


def build_hand_summary_image(context: ScreenContext) -> ImageAttachment | None:
    """Return the finished hand's image, or None in text-only mode, where the summary text has the same facts."""
    return (
        None
        if context.is_text_only
        else build_moon_shot_image(context) or build_hand_scores_image(context, context.table.board)
    )


def _format_next_pass_direction(context: ScreenContext) -> str:
    rules, next_hand_index = context.table.rules, context.table.board.hand_index + 1
    direction = rules.get_pass_direction(next_hand_index)
    pass_text = "Next, no pass." if direction == Direction.HOLD else f"Next, pass {format_pass_direction(direction)}."
    return join_sentences(f"Playing {format_match_length(rules)}.", pass_text if rules.has_pass else "")


def format_next_hand_status(context: ScreenContext) -> str:
    table = context.table
    tie_text = "A tie for lowest plays on. " if max(table.board.totals_after) >= table.rules.target else ""
    if table.is_paused:
        return f"{tie_text}The match is paused."
    if not table.is_timed or table.is_showing_last_trick or (deal_at := find_next_deal_time(table)) is None:
        return tie_text
    unready_seats = [
        seat for seat, seat_state in enumerate(table.seat_states) if seat_state.is_present and not seat_state.ready
    ]
    return f"{tie_text}Next hand {format_countdown(deal_at)}." + (
        f" Not ready yet: {context.format_seat_names(unready_seats)}." if unready_seats else ""
    )


def build_match_end_page(context: ScreenContext, warning: str) -> MessageContent:
    table = context.table
    if not table.winners:
        new_table_button = context.build_button(
            "New table",
            ComponentAction.NEW_TABLE,
            "private" if table.capabilities.has_lobby and not table.channel_ref.public else "",
            style=ButtonStyle.SUCCESS,
        )
        return MessageContent(
            join_lines(
                result_text.format_match_result_headline(context),
                result_text.format_match_result_details(context),
                warning,
            ),
            build_action_rows(
                [controls.build_match_report_button(context)],
                [
                    controls.build_back_to_match_button(context) or new_table_button,
                    *controls.build_persistent_buttons(context),
                ],
            ),
        )
    board = table.board
    image = (
        build_winner_image(context)
        if table.capabilities.has_result and not context.is_text_only
        else build_hand_summary_image(context)
    )
    review_button = controls.build_review_button(context, board.hand_index)
    next_buttons = [*filter(None, [*_build_next_game_buttons(context), review_button])]
    persistent_buttons = controls.build_persistent_buttons(context)
    single_row = [*next_buttons, *persistent_buttons]
    buttons = [single_row] if mobile_layout.can_fit_one_line(single_row) else [next_buttons, persistent_buttons]
    *summary_lines, totals = status_text.format_hand_summary(context, board)
    parts = {
        "story": join_lines(_format_match_end_headline(context), *summary_lines),
        "totals": totals,
        "claim": format_subtext(status_text.format_autoplay_reason(context) if table.claimant is not None else ""),
        "rest": join_lines(result_text.format_match_result_details(context), warning),
    }
    # The winner image also shows the totals.
    droppable_parts = ["totals"] if table.capabilities.has_result and image else []
    text = mobile_layout.fit_text_with_image(parts, droppable_parts, buttons)
    return MessageContent(text, build_action_rows(*buttons), image)


def _format_match_end_headline(context: ScreenContext) -> str:
    table = context.table
    if table.capabilities.has_result:
        return result_text.format_match_result_headline(context)
    if table.seat is None:
        return "**The hand is over**"
    earlier_score_text = "" if table.earlier_score is None else f", against {format_number(table.earlier_score)} before"
    return f"**You scored {format_number(table.board.scores[table.seat])}{earlier_score_text}**"


def _build_next_game_buttons(context: ScreenContext) -> list[Button | None]:
    table = context.table
    if table.capabilities.has_lobby:
        if not (context.is_at_table or table.rematch):  # Only a player can open the rematch.
            return [context.build_button("New table", ComponentAction.NEW_TABLE, style=ButtonStyle.SUCCESS)]
        return [context.build_button("Rematch", ComponentAction.REMATCH, style=ButtonStyle.SUCCESS)]
    watch_button = (
        context.build_button("Watch another", ComponentAction.WATCH) if table.capabilities.is_face_up else None
    )
    first_button, *other_buttons = filter(
        None, [controls.build_back_to_match_button(context), watch_button, build_daily_deal_button(context)]
    )
    return [first_button._replace(style=ButtonStyle.SUCCESS), *other_buttons[:1]]
