"""Page loaders for tournaments. Every page that reveals a deal calls `_require_deal_visible` first."""

from bot.displays.screens import PageContext
from bot.features.tournaments.contexts import load_tournament_context
from bot.features.tournaments.screens import compare, deal, menu, rules, score_breakdown, standings, table
from bot.features.tournaments.screens.context import TournamentAction, TournamentContext
from bot.features.tournaments.screens.deal import EXPERT_MATCH_ID, TournamentDealView
from bot.features.tournaments.service import TournamentService
from bot.ui.content import MessageContent
from bot.ui.custom_ids import UnknownButtonError, parse_integer_argument
from bot.ui.error_hints import ServerRequiredError
from data.tournaments import deals as stored_deals
from hearts.errors import Refusal
from hearts.record import PersonId
from hearts.tournament import deals
from hearts.tournament.duplicate import SeatHolding, iter_seat_holdings
from hearts.tournament.state import Tournament
from hearts.tournament.visibility import get_visible_deal_indexes
from render.tournaments import PlayedHand


def require_tournament_access(tournament: Tournament, person_id: PersonId, server_id: int | None) -> None:
    if server_id != tournament.server and person_id not in tournament.people:
        raise ServerRequiredError("That tournament belongs to another server.")


async def ensure_pars_for_visible_deals(
    tournament_service: TournamentService, tournament: Tournament, person_id: PersonId
) -> Tournament:
    """Return `tournament` once par is stored for every deal visible to `person_id`, as their standings require."""
    while len(tournament.pars) < (
        required_count := max(get_visible_deal_indexes(tournament, person_id), default=-1) + 1
    ):
        await tournament_service.reference_play.compute_pars(tournament.id, required_count)
        tournament = await tournament_service.fetch_tournament(tournament.id)
    return tournament


async def load_tournament_page(
    tournament_service: TournamentService, page_context: PageContext, detail: str
) -> MessageContent:
    raw_tournament_id, _, page_name = detail.partition("/")
    action, *arguments = page_name.split("/")
    context = await _load_tournament_page_context(
        tournament_service, page_context, parse_integer_argument(raw_tournament_id)
    )
    match action, *map(parse_integer_argument, arguments):
        case (TournamentAction.ENTRY,):
            return menu.build_entrant_page(context)
        case (TournamentAction.RULES,):
            return rules.build_tournament_rules_page(context, context.build_button("Back", TournamentAction.MENU))
        case TournamentAction.RULES, int(person_id):
            return rules.build_tournament_rules_page(
                context, context.build_button("Back", TournamentAction.BREAKDOWN, person_id)
            )
        case (TournamentAction.STANDINGS,):
            return standings.build_tournament_standings_page(context, 0)
        case TournamentAction.STANDINGS, int(page):
            return standings.build_tournament_standings_page(context, page)
        case TournamentAction.BREAKDOWN, int(person_id):
            return score_breakdown.build_score_breakdown_page(context, person_id)
        case TournamentAction.DEAL, int(subject_id), int(deal_index):
            return deal.build_tournament_deal_page(
                context, await _load_tournament_deal_view(page_context, context, deal_index, subject_id), 0
            )
        case TournamentAction.DEAL, int(subject_id), int(deal_index), int(page):
            return deal.build_tournament_deal_page(
                context, await _load_tournament_deal_view(page_context, context, deal_index, subject_id), page
            )
        case TournamentAction.COMPARE, int(subject_id), int(deal_index), int(other_match_id):
            return await _load_tournament_comparison_page(
                page_context,
                context,
                await _load_tournament_deal_view(page_context, context, deal_index, subject_id),
                other_match_id,
                0,
            )
        case TournamentAction.COMPARE, int(subject_id), int(deal_index), int(other_match_id), int(step):
            return await _load_tournament_comparison_page(
                page_context,
                context,
                await _load_tournament_deal_view(page_context, context, deal_index, subject_id),
                other_match_id,
                step,
            )
    raise UnknownButtonError


async def load_tournament_result_page(
    tournament_service: TournamentService, page_context: PageContext
) -> MessageContent:
    """Load the panel page shown after a round or, in an anytime tournament, after a deal."""
    table_context = page_context.build_screen_context()
    link, board = table_context.table.tournament, table_context.table.board
    assert link
    context = await _load_tournament_page_context(tournament_service, page_context, link.id)
    if context.tournament.format.has_rounds:
        return table.build_round_result_page(context, table_context)
    is_deal_visible = (
        board.over and board.hand_index in context.visible_deals and context.viewer_id in context.tournament.people
    )
    return table.build_deal_result_page(
        context,
        table_context,
        await _load_tournament_deal_view(page_context, context, board.hand_index, 0) if is_deal_visible else None,
    )


async def _load_tournament_page_context(
    tournament_service: TournamentService, page_context: PageContext, tournament_id: int
) -> TournamentContext:
    tournament, person_id = await tournament_service.fetch_tournament(tournament_id), page_context.person.id
    if not (
        page_context.display
        and any(tournament_table.match == page_context.display.table.id for tournament_table in tournament.tables)
    ):
        require_tournament_access(tournament, person_id, page_context.channel_ref.server)
    tournament = await ensure_pars_for_visible_deals(tournament_service, tournament, person_id)
    match_id = page_context.display.table.id if page_context.display else 0
    return await load_tournament_context(page_context.services, tournament, page_context.person, match_id)


async def _load_tournament_deal_view(
    page_context: PageContext, context: TournamentContext, deal_index: int, subject_id: PersonId
) -> TournamentDealView:
    """Load a deal from the seat of `subject_id`, where 0 means the viewer.

    If that person has not finished the deal, use the seat of the first person who has.
    """
    _require_deal_visible(context, deal_index)
    finished_holdings = [
        holding for holding in iter_seat_holdings(context.tournament, deal_index) if holding.score is not None
    ]
    subject_holding = next(
        (holding for holding in finished_holdings if holding.person == (subject_id or context.viewer_id)), None
    )
    seat = (
        subject_holding.seat
        if subject_holding
        else next((holding.seat for holding in finished_holdings if holding.person is not None), 0)
    )
    cards = (await stored_deals.fetch_tournament_deals(page_context.services.db, context.tournament.id))[deal_index][
        seat
    ]
    return TournamentDealView(
        deal_index,
        subject_id,
        seat,
        cards,
        subject_holding,
        tuple(holding for holding in finished_holdings if holding.seat == seat),
    )


async def _load_tournament_comparison_page(
    page_context: PageContext, context: TournamentContext, deal_view: TournamentDealView, other_match_id: int, step: int
) -> MessageContent:
    other_holding = next((holding for holding in deal_view.holdings if holding.table.match == other_match_id), None)
    if other_holding is None and other_match_id != EXPERT_MATCH_ID:
        raise Refusal("Nobody at that table has finished this deal.")
    upper_hand, lower_hand = [
        await _load_played_hand(page_context, context, deal_view, holding)
        for holding in (deal_view.subject_holding, other_holding)
    ]
    return compare.build_tournament_comparison_page(context, deal_view, (upper_hand, lower_hand), other_match_id, step)


async def _load_played_hand(
    page_context: PageContext, context: TournamentContext, deal_view: TournamentDealView, holding: SeatHolding | None
) -> PlayedHand:
    """Load the hand as it was played in `holding`, or Expert's reference play if `holding` is None."""
    db, tournament = page_context.services.db, context.tournament
    if holding:
        hand_index = holding.table.hands.index(holding.hand)
        hand = await stored_deals.load_played_hand(db, holding.table.match, hand_index, deal_view.deal_index)
    else:
        hand = await stored_deals.load_expert_played_hand(db, tournament.id, deal_view.deal_index)
    is_viewer = holding is not None and holding.person == context.viewer_id
    return PlayedHand(
        deal.get_holding_player_badge(context, holding),
        hand.view(deal_view.seat),
        deals.compute_deal_scores(hand)[deal_view.seat],
        is_viewer,
    )


def _require_deal_visible(context: TournamentContext, deal_index: int) -> None:
    if deal_index not in context.visible_deals:
        prerequisite = "its round" if context.tournament.format.has_rounds else "it"
        raise Refusal(f"That deal stays hidden until you have finished {prerequisite}.")
