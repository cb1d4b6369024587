"""The page that compares two plays of a tournament deal, trick by trick."""

from bot.features.tournaments.screens import formatting
from bot.features.tournaments.screens.context import TournamentAction, TournamentContext
from bot.features.tournaments.screens.deal import TournamentDealView
from bot.ui.content import MessageContent, build_action_rows, join_lines
from bot.ui.duplicate_comparison import (
    PlayedHandPair,
    build_comparison_step_buttons,
    build_duplicate_comparison_image,
    format_duplicate_comparison,
)
from bot.ui.overflow import build_overflow_select


def build_tournament_comparison_page(
    context: TournamentContext, deal_view: TournamentDealView, pair: PlayedHandPair, other_match_id: int, step: int
) -> MessageContent:
    """Return the comparison at `step`, where step 0 is the pass. `other_match_id` is the lower hand's table."""
    trick_count, tournament = len(pair[0].view.board.tricks), context.tournament
    step, title = min(step, trick_count), f"Deal {deal_view.deal_index + 1}"
    page_arguments = TournamentAction.COMPARE, deal_view.subject_id, deal_view.deal_index, other_match_id
    *step_buttons, skip_button = build_comparison_step_buttons(
        pair, step, lambda target_step: context.build_custom_id(*page_arguments, target_step)
    )
    own_table = tournament.find_latest_table(context.viewer_id or 0)
    is_clock_running = tournament.format.has_rounds and own_table and not own_table.over
    continue_button = formatting.build_play_or_rematch_button(context)
    other_buttons = [
        context.build_button("All scores", TournamentAction.DEAL, deal_view.subject_id, deal_view.deal_index),
        context.build_button("Standings", TournamentAction.STANDINGS),
        None if is_clock_running else continue_button,
    ]
    buttons = build_action_rows(
        [*step_buttons, continue_button if is_clock_running and continue_button else skip_button],
        [build_overflow_select("All scores and standings", other_buttons)],
    )
    status = (
        formatting.format_tournament_status(context) if tournament.format.has_rounds and not tournament.over else ""
    )
    text = join_lines(format_duplicate_comparison(title, pair, step), status)
    return MessageContent(
        text,
        buttons,
        build_duplicate_comparison_image(title, pair, step, context.preferences),
        context.preferences.four_colours,
    )
