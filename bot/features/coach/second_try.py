"""Handlers for "Try it from here", which replays a finished hand from one of its decisions."""

from dataclasses import replace

from bot.displays.screens import PageContext
from bot.features.coach.evaluation import require_reviewable_hand
from bot.features.coach.screens import second_try as screens
from bot.features.coach.screens.steps import ViewerAddress, get_step_number
from bot.interactions.request import InteractionRequest
from bot.interactions.single_hands import open_single_hand_table
from bot.interactions.table_request import TableRequest
from bot.ui.content import MessageContent
from bot.ui.custom_ids import UnknownButtonError, parse_integer_argument
from bot.ui.location import Screen
from data import reviews
from hearts.hint import Hint
from hearts.table import second_try
from hearts.table.state import SecondTryOrigin, Table


async def handle_second_try_tap(request: InteractionRequest) -> None:
    """Start a second try, restart it, or return to Review.

    In the viewer the tap's argument is "<hand>/<decision>". At a second-try table it is only the action.
    """
    table_request, argument = await TableRequest.from_tap(request), request.custom_id.argument
    table_request.require_access()
    table = table_request.table
    if argument not in (screens.RETRY_ACTION, screens.REVIEW_ACTION):
        hand, _, decision = argument.partition("/")
        await _start_second_try(
            request, table, SecondTryOrigin(parse_integer_argument(hand), parse_integer_argument(decision))
        )
        return
    if not (table.source_table_id and table.retry_origin):
        raise UnknownButtonError
    source_request = await TableRequest.from_match_id(request, table.source_table_id)
    if argument == screens.RETRY_ACTION:
        await _start_second_try(request, source_request.table, table.retry_origin)
    else:
        hand_index = table.retry_origin.hand_index
        record, seat = require_reviewable_hand(source_request.table, request.person.id, hand_index)
        view, _ = record.get_decisions(seat)[table.retry_origin.decision_index]
        await source_request.show_location(
            source_request.attach_panel().location.without_intermission.navigate_to(
                Screen.REVIEW, str(ViewerAddress(hand_index, get_step_number(view)))
            )
        )


async def load_second_try_result_page(page_context: PageContext) -> MessageContent | None:
    table, person_id = page_context.require_display().table, page_context.person.id
    if not (table.source_table_id and table.retry_origin and table.board.over):
        return None
    source_table, retry_origin = (
        await page_context.services.tables.load_table(table.source_table_id),
        table.retry_origin,
    )
    record, seat = require_reviewable_hand(source_table, person_id, retry_origin.hand_index)
    first_decision = record.get_decisions(seat)[retry_origin.decision_index]
    # Absent if the rest of the hand was autoplayed.
    second_decision = next(iter(table.record.get_decisions(seat)), first_decision)
    people = {
        other_id: await page_context.services.user_cache.fetch_person(other_id, source_table.channel_ref.server)
        for other_id in filter(None, record.people)
    }
    badges = {other_id: page_context.services.user_cache.build_badge(person) for other_id, person in people.items()}
    badges_by_seat = {
        other_seat: badges[other_id]
        for other_seat, other_id in enumerate(record.people)
        if other_id is not None and other_seat != seat
    }
    return screens.build_second_try_result_page(
        page_context.build_screen_context(), record.board, first_decision, second_decision[1], badges_by_seat
    )


async def _start_second_try(request: InteractionRequest, source_table: Table, retry_origin: SecondTryOrigin) -> None:
    services, person = request.services, request.person
    await services.calendar.reveal_hand(source_table, retry_origin.hand_index)
    table = second_try.create_second_try_table(
        services.calendar.update_reveal_time(source_table), retry_origin, person.id, request.channel_ref, request.now
    )
    _, seat = require_reviewable_hand(source_table, person.id, retry_origin.hand_index)
    review = await reviews.find_hand_review(services.db, source_table.id, retry_origin.hand_index, seat)
    table_request = await open_single_hand_table(
        request, replace(table, options=replace(table.options, speed=person.options.speed))
    )
    if table_request and review and (decision := review.decisions[retry_origin.decision_index]).played.cost:
        hint = Hint(decision.best.cards, decision.played.reason or decision.best.reason)
        table_request.attach_panel().set_raised_cards(table_request.build_context().decision, hint.cards, hint)
