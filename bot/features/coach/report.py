"""Loads the coach's report for a finished match."""

from functools import partial

from bot.displays.registry import DisplayRegistry
from bot.displays.screens import PageContext
from bot.features.coach.review_queue import ReviewQueue
from bot.features.coach.screens import report as screens
from bot.ui.content import MessageContent
from bot.ui.controls import has_match_report
from bot.ui.location import Screen
from data import reviews
from data.reviews import HandId
from hearts.errors import Refusal

MAX_LISTED_MISTAKES = 3


async def load_match_report_page(
    review_queue: ReviewQueue, displays: DisplayRegistry, page_context: PageContext, detail: str
) -> MessageContent:
    """Return the match report, queueing any hand reviews that are missing.

    The score chart is returned immediately, and the page reloads once every hand has been reviewed.
    """
    table, context, person_id = (
        page_context.require_display().table,
        page_context.build_screen_context(),
        page_context.person.id,
    )
    table.rules.require_review_support()
    if not has_match_report(context.table):
        raise Refusal("A report is for a match that is over, and in which you played a hand.")
    seats_by_hand = {
        record.board.hand_index: seat
        for record in table.records
        if record.board.over and (seat := record.find_seat(person_id)) is not None
    }
    reviews_by_hand = await reviews.fetch_match_reviews(page_context.services.db, table.id, person_id)

    if unreviewed_hands := [
        HandId(table.id, hand_number) for hand_number in seats_by_hand if hand_number not in reviews_by_hand
    ]:
        reload_report = partial(displays.reload_panel, table.id, person_id, Screen.REPORT)
        return screens.build_pending_match_report(
            context,
            len(unreviewed_hands),
            is_queued=review_queue.enqueue_hands(person_id, unreviewed_hands, reload_report, table),
        )
    mistakes = [
        screens.WorstMistake(
            hand_number, rank, table.records[hand_number].get_decisions(seat)[mistake.index][0], mistake
        )
        for hand_number, seat in seats_by_hand.items()
        for rank, mistake in enumerate(reviews_by_hand[hand_number].mistakes[:MAX_LISTED_MISTAKES])
    ]
    worst_mistakes = sorted(mistakes, key=lambda item: -item.decision.played.cost)[:MAX_LISTED_MISTAKES]
    return screens.build_match_report(
        context, [reviews_by_hand[hand_number].cost for hand_number in seats_by_hand], worst_mistakes
    )
