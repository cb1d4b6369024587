"""The public messages of a match, which everyone in the channel can see."""

from collections.abc import Sequence
from dataclasses import replace

from bot.features.lobby import build_public_lobby_message
from bot.features.play.screens.notices import format_other_absence_notices, format_table_notices
from bot.features.play.screens.prompts import build_cover_idle_seats_button
from bot.features.play.screens.summary import build_hand_summary_image, format_next_hand_status
from bot.ui import controls, result_text, status_text, table_text
from bot.ui.content import ButtonStyle, MessageContent, build_action_rows, join_lines
from bot.ui.context import ScreenContext
from bot.ui.controls import build_daily_deal_button
from bot.ui.custom_ids import ComponentAction
from bot.ui.formatting import format_countdown, format_game_title, format_subtext, join_sentences, join_with_and
from bot.ui.house_rules import format_house_rules_line
from bot.ui.images import build_finished_tricks_image, build_table_image, build_winner_image
from bot.ui.intermission import build_intermission_line
from bot.ui.text_only import apply_image_preference
from hearts.table.schedule import find_turn_deadline
from hearts.table.state import SeatState, TablePhase


def build_public_table_content(context: ScreenContext, disguised: bool) -> MessageContent:
    return apply_image_preference(
        _build_public_table_screen(context, disguised), context.preferences, context.image_limit
    )


def _build_public_table_screen(context: ScreenContext, disguised: bool) -> MessageContent:
    table = context.table
    if table.phase == TablePhase.LOBBY:
        return build_public_lobby_message(context)
    if disguised:
        return build_intermission_line(table.id)
    if table.over:
        return _build_public_result_screen(context)
    board, my_hand_button = table.board, controls.build_my_hand_button(context, ButtonStyle.SUCCESS)
    heading = f"{format_game_title(table.rules)}, hand {board.hand_index + 1}"
    buttons, notice_text = (
        build_action_rows([my_hand_button, controls.build_join_button(context)]),
        format_subtext(join_sentences(format_table_notices(context), format_other_absence_notices(context))),
    )
    if not table.is_multiplayer:
        return MessageContent(
            join_lines(f"♥ **{context.format_person_name(table.host)}** is playing {heading}.", notice_text), buttons
        )
    if board.over:
        text = join_lines(
            f"**{heading}**",
            *status_text.format_hand_summary(context, board),
            format_subtext(format_next_hand_status(context)),
            notice_text,
        )
        return MessageContent(text, buttons, build_hand_summary_image(context))
    standings = format_subtext(f"{heading} · {status_text.format_match_standings(context, board.totals)}")
    if not (context.has_audience or context.is_text_only or table.is_paused or board.passing):
        progress = f"**After trick {len(board.tricks)}**" if board.tricks else "**The first trick is being played**"
        text = join_lines(progress, standings, format_subtext(format_house_rules_line(table.rules)), notice_text)
        return MessageContent(text, buttons, build_finished_tricks_image(context))
    if context.is_text_only:
        play_lines = (
            status_text.format_table_status(context),
            table_text.format_game_table_text(context),
            status_text.format_turn_countdown_line(context),
        )
        return MessageContent(
            join_lines(
                *play_lines, format_subtext(heading), format_subtext(format_house_rules_line(table.rules)), notice_text
            ),
            buttons,
        )
    text = join_lines(
        status_text.format_table_status(context),
        format_subtext(
            f"{status_text.format_trick_line(context)} · {twins_text}"
            if (twins_text := status_text.format_cancelled_cards_line(board))
            else ""
        ),
        status_text.format_turn_countdown_line(context),
        standings,
        format_subtext(format_house_rules_line(table.rules)),
    )
    content = MessageContent(join_lines(text, notice_text), buttons, build_table_image(context))
    return replace(content, build_text_only=lambda: _build_public_table_screen(context.as_text_only(), disguised))


def build_turn_notification(context: ScreenContext, seat_states: Sequence[SeatState]) -> MessageContent:
    board = context.table.board

    def format_name_or_mention(seat_state: SeatState) -> str:
        assert seat_state.person is not None
        discord_id = context.people[seat_state.person].discord_id
        return (
            f"<@{discord_id}>"
            if seat_state.reminded and discord_id
            else f"**{context.format_person_name(seat_state.person)}**"
        )

    deadlines = [
        seat_deadline
        for seat_state in seat_states
        if (seat_deadline := find_turn_deadline(context.table, seat_state, board))
    ]
    text = (
        f"{join_with_and(map(format_name_or_mention, seat_states))}, "
        f"{'choose your pass' if board.passing else 'your turn'}."
    )
    cover_idle_button = (
        build_cover_idle_seats_button(context) if any(seat_state.idle for seat_state in seat_states) else None
    )
    return MessageContent(
        text + (f" ⏱ {format_countdown(min(deadlines))}" if deadlines else ""),
        build_action_rows([controls.build_my_hand_button(context, ButtonStyle.SUCCESS), cover_idle_button]),
    )


def _build_public_result_screen(context: ScreenContext) -> MessageContent:
    table = context.table
    if not table.winners:
        return MessageContent(
            join_lines(
                format_subtext(result_text.format_match_result_headline(context)),
                result_text.format_match_result_details(context),
            )
        )
    text = join_lines(
        result_text.format_match_result_headline(context),
        format_subtext(status_text.format_match_standings(context, table.board.totals_after)),
        result_text.format_match_result_details(context),
    )
    buttons = [
        context.build_button("Rematch", ComponentAction.REMATCH, style=ButtonStyle.SUCCESS),
        controls.build_my_hand_button(context),
        build_daily_deal_button(context),
    ]
    return MessageContent(
        text, build_action_rows(buttons), None if context.is_text_only else build_winner_image(context)
    )
