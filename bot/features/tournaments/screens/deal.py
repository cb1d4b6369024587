"""The page that lists the scores of everyone who held one seat's cards in a deal."""

from typing import NamedTuple

from bot.features.tournaments.screens import formatting
from bot.features.tournaments.screens.context import TournamentAction, TournamentContext
from bot.features.tournaments.screens.standings import build_arrow_pagination_buttons
from bot.ui.content import MessageContent, SelectChoice, SelectMenu, build_action_rows, join_lines
from bot.ui.context import build_card_style, sort_cards_for_display
from bot.ui.duplicate_comparison import build_duplicate_scores_image, format_duplicate_scores_line
from bot.ui.formatting import format_subtext, sanitize_display_name
from data.pagination import paginate_items
from hearts.cards import Cards
from hearts.daily.deal import DAILY_RULES
from hearts.record import PersonId
from hearts.rules import Direction, Seat
from hearts.tournament.duplicate import DuplicateScoringRule, SeatHolding
from render.scenes import PlayerBadge
from render.text import format_number
from render.tournaments import DealScoreRow, DealScoresScene
from render.tournaments.scenes import MAX_DEAL_ROWS

EXPERT_MATCH_ID = 0  # Sentinel match id for Expert's reference play.


class TournamentDealView(NamedTuple):
    """One seat's cards and results in a deal that is visible to the viewer."""

    deal_index: int
    subject_id: PersonId  # The requested person. 0 means the viewer.
    seat: Seat
    cards: Cards
    subject_holding: SeatHolding | None  # None if that person has not finished the deal.
    holdings: tuple[SeatHolding, ...]  # Every finished holding of `seat`.


def build_tournament_deal_page(context: TournamentContext, deal_view: TournamentDealView, page: int) -> MessageContent:
    content, page, page_count = build_deal_score_list(context, deal_view, page)
    pagination_buttons = build_arrow_pagination_buttons(
        context, page, page_count, TournamentAction.DEAL, deal_view.subject_id, deal_view.deal_index
    )
    buttons = build_action_rows(
        [
            *pagination_buttons,
            context.build_button("Standings", TournamentAction.STANDINGS),
            formatting.build_play_or_rematch_button(context),
        ]
    )
    heading = f"**Deal {deal_view.deal_index + 1} of {context.tournament.deals}: everyone who held these cards**"
    status = (
        formatting.format_tournament_status(context)
        if context.tournament.format.has_rounds and not context.tournament.over
        else ""
    )
    return MessageContent(join_lines(heading, content.text, status), (*content.rows, *buttons), content.attachment)


def build_deal_score_list(
    context: TournamentContext, deal_view: TournamentDealView, page: int | None = None
) -> tuple[MessageContent, int, int]:
    """Return a page of scores with its select menu, the page index and the page count.

    If `page` is None, return the page that contains `deal_view.subject_holding`.
    """
    par = context.tournament.pars[deal_view.deal_index][deal_view.seat]
    sorted_holdings = sorted(
        [*deal_view.holdings, None], key=lambda holding: par if holding is None else holding.score or 0
    )
    page = sorted_holdings.index(deal_view.subject_holding) // MAX_DEAL_ROWS if page is None else page
    page_holdings, page, page_count = paginate_items(sorted_holdings, MAX_DEAL_ROWS, page)
    entries = tuple(
        DealScoreRow(
            get_holding_player_badge(context, holding),
            par if holding is None else holding.score or 0,
            _is_viewer_holding(context, holding),
        )
        for holding in page_holdings
    )
    summary = _describe_deal_result(context, deal_view)
    text = join_lines(
        format_duplicate_scores_line(entries),
        f"{summary}." if summary else "",
        format_subtext(f"Page {page + 1} of {page_count}." if page_count > 1 else ""),
    )
    choices = tuple(
        SelectChoice(
            "You" if entry.is_viewer else sanitize_display_name(entry.badge.name),
            str(holding.table.match if holding else EXPERT_MATCH_ID),
            f"Scored {format_number(entry.score)}",
        )
        for holding, entry in zip(page_holdings, entries, strict=True)
        if holding != deal_view.subject_holding
    )
    comparison_select = SelectMenu(
        "Step through somebody's play",
        context.build_custom_id(TournamentAction.COMPARE, deal_view.subject_id, deal_view.deal_index),
        choices,
    )
    direction, cards = (
        DAILY_RULES.get_pass_direction(deal_view.deal_index),
        sort_cards_for_display(deal_view.cards, context.preferences),
    )
    pass_label = "No pass" if direction == Direction.HOLD else f"Pass {direction}"
    title = f"Deal {deal_view.deal_index + 1} of {context.tournament.deals}"
    scene = DealScoresScene(title, pass_label, cards, entries, summary, build_card_style(context.preferences))
    return (
        MessageContent(
            text, build_action_rows([comparison_select if choices else None]), build_duplicate_scores_image(scene)
        ),
        page,
        page_count,
    )


def get_holding_player_badge(context: TournamentContext, holding: SeatHolding | None) -> PlayerBadge:
    """Return the badge of `holding`'s player. None means the reference play at a table of Experts."""
    if holding is None:
        return PlayerBadge("Expert" if context.tournament.is_challenge else "Expert (par)", is_computer=True)
    if holding.person is not None:
        return context.badges[holding.person]
    table_index = context.tournament.get_round_tables(holding.table.round).index(holding.table)
    return PlayerBadge(f"Expert, table {table_index + 1}", is_computer=True)


def _is_viewer_holding(context: TournamentContext, holding: SeatHolding | None) -> bool:
    return holding is not None and holding.person == context.viewer_id


def _describe_deal_result(context: TournamentContext, deal_view: TournamentDealView) -> str:
    """Explain how the subject's score gives their result. The text has no name, because the image also shows it."""
    row = context.find_standing(deal_view.subject_holding.person) if deal_view.subject_holding else None
    line = (
        next((deal_line for deal_line in row.deal_scores if deal_line.deal_index == deal_view.deal_index), None)
        if row
        else None
    )
    possessive = "Your" if _is_viewer_holding(context, deal_view.subject_holding) else "Their"
    if line is None or line.score is None or line.mean is None:
        is_awaiting_opponent = (
            deal_view.subject_holding and context.tournament.is_challenge and not context.tournament.over
        )
        return "Your friend hasn't played this deal yet" if is_awaiting_opponent else ""
    score_text = f"{possessive} {format_number(line.score)}"
    if line.rule == DuplicateScoringRule.AWAY:
        return f"Being away counts as {formatting.describe_relative_result(line.result)}"
    if line.limited_score is not None and line.is_capped:
        return (
            f"{score_text} counts as {format_number(line.limited_score)}: "
            f"{formatting.describe_relative_result(line.result)}"
        )
    baseline = format_number(int(line.mean)) if context.tournament.is_challenge else "average"
    return (
        f"{score_text} {'counts as' if line.is_capped else 'is'} "
        f"{formatting.describe_relative_result(line.result, baseline)}"
    )
