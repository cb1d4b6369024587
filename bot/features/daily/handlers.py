"""Handlers for `/hearts-daily`: one attempt per day, and others' plays once the day has closed."""

from dataclasses import replace
from datetime import date

from bot.displays.screens import PageContext
from bot.features.daily import screens
from bot.features.daily.deals import DailyDealService
from bot.features.daily.open_days import require_closed_daily_deal
from bot.features.daily.tables import create_daily_table
from bot.interactions import limits
from bot.interactions.pages import show_page
from bot.interactions.request import InteractionRequest
from bot.interactions.table_request import TableRequest
from bot.people.membership import BATCH_SIZE
from bot.ui.content import MAX_SELECT_CHOICES, MessageContent
from bot.ui.context import build_card_style
from bot.ui.custom_ids import parse_date_argument, parse_integer_argument
from bot.ui.location import Screen
from bot.ui.names import build_display_names
from data import attempts, leaderboards, people, standings
from hearts.daily.calendar import ONE_DAY
from hearts.errors import Refusal
from hearts.leaderboards import Leaderboard
from render.scenes import PlayerBadge


async def handle_play_daily_deal(deals: DailyDealService, request: InteractionRequest) -> None:
    """Open the person's attempt for today, creating it if necessary.

    Yesterday's unfinished attempt is opened instead while it can still be ranked.
    """
    db, person_id = request.services.db, request.person.id
    calendar, today = await request.services.calendar.refresh_calendar(force_open=True)
    yesterday = today - ONE_DAY
    attempt = (
        None
        if calendar.has_closed(yesterday, request.now)
        else await attempts.find_daily_attempt(db, person_id, yesterday)
    )
    if not attempt or attempt.is_over:
        attempt = await attempts.find_daily_attempt(db, person_id, today)
    if attempt:
        match_id = attempt.match
        await standings.register_server_member(db, person_id, request.channel_ref.server)
    else:
        await limits.require_allowed_channel(request)
        request.locks.reserve_table()
        table = create_daily_table(
            request.person, request.channel_ref, await deals.fetch_or_create_deal(today), request.now
        )
        match_id = await attempts.start_daily_attempt(
            db,
            request.person,
            request.services.tables.prepare_new_table(replace(table, sealed_until=calendar.get_close_time(today))),
        )
    await _open_daily_table(request, match_id)


async def open_own_daily_result(request: InteractionRequest, day: date) -> None:
    attempt = await attempts.find_daily_attempt(request.services.db, request.person.id, day)
    if not attempt:
        raise Refusal("You didn't play that day's deal.")
    await _open_daily_table(request, attempt.match)


async def _open_daily_table(request: InteractionRequest, match_id: int) -> None:
    await (await TableRequest.from_match_id(request, match_id)).show_table()


async def handle_daily_deal_tap(deals: DailyDealService, request: InteractionRequest) -> None:
    action, _, day_text = request.choice.partition("/")
    if not request.custom_id.argument:
        await handle_play_daily_deal(deals, request)
    elif action == screens.OWN_RESULT_ACTION:
        await open_own_daily_result(request, parse_date_argument(day_text))
    elif action in (screens.SCORES_ACTION, screens.SIDE_BY_SIDE_ACTION):
        await show_page(request, Screen.DAILY_COMPARISON, request.choice)
    else:
        await show_page(request, Screen.DAILY_PLAY, request.choice)


async def load_daily_play_history_page(page_context: PageContext, detail: str) -> MessageContent:
    """Return the page that shows how Expert or the server's winner played a closed deal.

    `detail` is "expert/<day>" or "winner/<day>". After a tie, "winner/<day>/<person>" selects one winner.
    """
    subject, _, rest = detail.partition("/")
    day_text, _, selected_id = rest.partition("/")
    services, day = page_context.services, parse_date_argument(day_text)
    db, server = services.db, page_context.channel_ref.server
    calendar, deal = services.calendar, await require_closed_daily_deal(services, day)
    tie = None
    if subject == screens.EXPERT_ACTION:
        hand, player_badge = deal.replay_expert_actions(), PlayerBadge("Expert", is_computer=True)
    else:
        if server:
            leaders = await leaderboards.fetch_leaderboard_person_ids(
                db, server, Leaderboard.TODAY.get_key(day), 0, BATCH_SIZE
            )
            await services.membership.refresh_members(server, leaders)
        winner_ids = await leaderboards.fetch_daily_deal_winners(db, server, day) if server else []
        winners = await people.fetch_people(db, winner_ids[:MAX_SELECT_CHOICES], server)
        winner = winners.get(parse_integer_argument(selected_id or "0"), winners[winner_ids[0]]) if winners else None
        tie = (
            screens.DailyScoreTie(build_display_names(winners.values()), len(winner_ids))
            if len(winner_ids) > 1
            else None
        )
        attempt = await attempts.find_daily_attempt(db, winner.id, day) if winner else None
        if not winner or not attempt:
            raise Refusal("That day's deal has no winner in this server.")
        table = await services.tables.load_table(attempt.match)
        hand, player_badge = (await calendar.reveal_hand(table, 0)).hand, services.user_cache.build_badge(winner)
    seat_states = create_daily_table(
        page_context.person, page_context.channel_ref, deal, services.clock.now()
    ).seat_states
    badges = tuple(
        PlayerBadge(seat_state.computer_name, is_computer=True) if seat_state.computer_name else player_badge
        for seat_state in seat_states
    )
    card_style = build_card_style(page_context.person.preferences)
    return screens.build_daily_play_history_page(
        day, hand.board, hand.passed_cards, badges, deal.seat, card_style, server is not None, tie
    )
