"""Tournament additions to a table panel: the heading above the hand, and the page after a deal or a round."""

from bot.features.tournaments.screens import deal, formatting, score_breakdown, standings
from bot.features.tournaments.screens.context import TournamentAction, TournamentContext
from bot.features.tournaments.screens.deal import TournamentDealView
from bot.ui import controls, result_text
from bot.ui.content import Button, ButtonStyle, MessageContent, build_action_rows, join_lines
from bot.ui.context import ScreenContext
from bot.ui.cover import describe_covered_turns, format_cover_penalty
from bot.ui.custom_ids import ComponentAction
from bot.ui.formatting import format_subtext, join_sentences, join_with_and, pluralize
from bot.ui.images import build_moon_shot_image, build_winner_image
from hearts.table.state import PublicTableState
from hearts.tournament.duplicate import DuplicateScoringRule
from hearts.tournament.state import TournamentFormat
from render.text import format_number
from render.tournaments.scenes import MAX_STANDINGS_ROWS, select_podium_rows


def format_tournament_panel_heading(context: ScreenContext) -> str:
    table, link = context.table, context.table.tournament
    assert link
    if not link.deals:
        table_name = f"table {link.table + 1}"
        return format_subtext(
            f"First match · {table_name}"
            if not link.round
            else f"Second match · {table_name}"
            if link.table
            else "The final"
        )
    deal_name = f"Deal {link.first_deal + table.board.hand_index + 1} of {link.deals}"
    return format_subtext(f"{deal_name} · table {link.table + 1}" if table.is_timed else deal_name)


def build_deal_result_page(
    context: TournamentContext, table_context: ScreenContext, deal_view: TournamentDealView | None
) -> MessageContent:
    """Return the page after a deal of an anytime tournament. `deal_view` is None if the table ended mid-deal."""
    tournament, table = context.tournament, table_context.table
    continue_button = formatting.build_play_or_rematch_button(context) if tournament.over else None
    if not table.over:
        continue_button = table_context.build_button("Next hand", ComponentAction.NEXT, style=ButtonStyle.SUCCESS)
    result_buttons = [_build_standings_button(context, continue_button)]
    if deal_view is None or deal_view.subject_holding is None or deal_view.subject_holding.score is None:
        body = join_lines(
            f"**{formatting.format_tournament_title(tournament)}**",
            _describe_entrant_removal(context),
            formatting.format_tournament_status(context),
            _describe_viewer_standing(context),
        )
        return MessageContent(
            body,
            build_action_rows(result_buttons, [continue_button, *controls.build_persistent_buttons(table_context)]),
        )
    score_list, _, page_count = deal.build_deal_score_list(context, deal_view)
    last_deal_note = "That was your last deal. " if table.over and not tournament.over else ""
    verb = "you get par," if deal_view.deal_index in table.par_hands else "you scored"
    body = join_lines(
        f"**Deal {deal_view.deal_index + 1} of {tournament.deals}: "
        f"{verb} {format_number(deal_view.subject_holding.score)}**",
        _describe_backup_restore(table) if deal_view.deal_index in table.recovered_hands | table.par_hands else "",
        score_list.text,
        _describe_viewer_standing(context),
        f"{last_deal_note}{formatting.format_tournament_status(context)}" if table.over else "",
        formatting.format_challenge_tally(context) if tournament.over else "",
    )
    all_scores_button = (
        context.build_button("All scores", TournamentAction.DEAL, 0, deal_view.deal_index) if page_count > 1 else None
    )
    buttons = build_action_rows(
        [
            *result_buttons,
            all_scores_button,
            controls.build_review_button(table_context, deal_view.deal_index),
        ],
        [continue_button, *controls.build_persistent_buttons(table_context)],
    )
    image = build_moon_shot_image(table_context) if table.board.shooter == table.seat else score_list.attachment
    return MessageContent(body, (*score_list.rows, *buttons), image)


def build_round_result_page(context: TournamentContext, table_context: ScreenContext) -> MessageContent:
    tournament, table, link = context.tournament, table_context.table, table_context.table.tournament
    assert link
    top_rows, viewer_row = context.standings[:MAX_STANDINGS_ROWS], context.find_standing(context.viewer_id)
    if viewer_row and viewer_row not in top_rows:
        top_rows = (*top_rows[:-1], viewer_row)
    image = standings.build_standings_image(context, top_rows) if top_rows else None
    leaders, omitted_count = select_podium_rows(context.standings)
    if tournament.format == TournamentFormat.MATCHES and table.winners:
        # Only the tournament's winner gets the trophy emoji.
        heading_lines = [
            f"Your match: {result_text.format_match_result_headline(table_context).removeprefix('🏆 ')}",
            result_text.format_match_result_details(table_context),
        ]
        image = image if tournament.over else build_winner_image(table_context)
    elif tournament.over:
        heading_lines = [f"**{formatting.format_tournament_title(tournament)}**"]
    else:
        heading_lines = [f"**{formatting.format_round_name(tournament, link.round)}: your table has finished**"]
    unfinished_table_lines = (
        formatting.format_unfinished_tables(context) if tournament.started_round_count == link.round + 1 else []
    )
    cover_note = join_sentences(describe_covered_turns(table_context), format_cover_penalty(table_context))
    has_computers = tournament.format == TournamentFormat.MATCHES and any(
        badge.is_computer for badge in table_context.badges
    )
    body = join_lines(
        *heading_lines,
        format_subtext(cover_note),
        _describe_entrant_removal(context),
        *standings.format_standing_lines(context, leaders),
        f"and {omitted_count} more, under Standings." if omitted_count else "",
        format_subtext(standings.COMPUTERS_UNRANKED_NOTE if top_rows and has_computers and not cover_note else ""),
        *(unfinished_table_lines or [formatting.format_tournament_status(context)]),
        format_subtext(_describe_next_round_readiness(context, link.round)),
    )
    continue_button = _build_next_round_button(context, link.round)
    review_button = controls.build_review_button(table_context, table.board.hand_index) if table.board.over else None
    buttons = build_action_rows(
        [score_breakdown.build_tournament_deal_select(context)],
        [_build_standings_button(context, continue_button), review_button],
        [continue_button, *controls.build_persistent_buttons(table_context)],
    )
    return MessageContent(body, buttons, image)


def _describe_backup_restore(table: PublicTableState) -> str:
    def format_deal_numbers(indices: frozenset[int]) -> str:
        return join_with_and(str(index + 1) for index in sorted(indices))

    recovered_indices, par_indices = table.recovered_hands, table.par_hands
    return join_sentences(
        "The bot went back to a backup.",
        f"Your score for deal {format_deal_numbers(recovered_indices)} was kept."
        if len(recovered_indices) == 1
        else "",
        f"Your scores for deals {format_deal_numbers(recovered_indices)} were kept."
        if len(recovered_indices) > 1
        else "",
        f"Deal {format_deal_numbers(par_indices)} can't be played again, so it counts as par."
        if len(par_indices) == 1
        else "",
        f"Deals {format_deal_numbers(par_indices)} can't be played again, so they count as par."
        if len(par_indices) > 1
        else "",
    )


def _build_standings_button(context: TournamentContext, continue_button: Button | None) -> Button:
    """Return the Standings button, styled as the primary action if `continue_button` is None."""
    return context.build_button(
        "Standings", TournamentAction.STANDINGS, style=ButtonStyle.SECONDARY if continue_button else ButtonStyle.SUCCESS
    )


def _build_next_round_button(context: TournamentContext, round_index: int) -> Button | None:
    tournament = context.tournament
    if tournament.over or round_index + 1 == tournament.round_count or context.viewer_id not in tournament.people:
        return None
    return context.build_button("Next hand", TournamentAction.PLAY, style=ButtonStyle.SUCCESS)


def _describe_next_round_readiness(context: TournamentContext, round_index: int) -> str:
    tournament = context.tournament
    if not _build_next_round_button(context, round_index):
        return ""
    if tournament.started_round_count > round_index + 1:
        return "Tap Next hand to take your seat."
    if any(entrant.ready for entrant in tournament.entrants if entrant.person == context.viewer_id):
        return "You're ready. Your next hand will appear here."
    return "Tap Next hand when you're ready."


def _describe_entrant_removal(context: TournamentContext) -> str:
    remover_id = next(
        (removal.removed_by for removal in context.tournament.removals if removal.person == context.viewer_id), None
    )
    return f"{context.format_name(remover_id)} took you out of this tournament." if remover_id else ""


def _describe_viewer_standing(context: TournamentContext) -> str:
    viewer_row, tournament = context.find_standing(context.viewer_id), context.tournament
    if viewer_row is None:
        return ""
    total = f"**{formatting.describe_standing_total(context, viewer_row)}**"
    place = f", {formatting.format_finishing_place(context, viewer_row)}" if context.ranked_count > 1 else ""
    if tournament.over:
        return f"You finished {total}{place}."
    deal_count = sum(line.rule != DuplicateScoringRule.WAITING for line in viewer_row.deal_scores)
    if deal_count == 1:  # The total equals the deal's result, which the page already states.
        return f"You're **{formatting.format_finishing_place(context, viewer_row)}** so far." if place else ""
    return f"After {pluralize(deal_count, 'deal')}: {total}{place}."
