"""The coach feature: the hand viewer, second tries from a decision, and the match report."""

from functools import partial

from bot.displays.registry import DisplayRegistry
from bot.features.coach import report, second_try, viewer
from bot.features.coach.evaluation import evaluate_move, load_or_compute_hand_review
from bot.features.coach.review_queue import ReviewQueue
from bot.features.coach.screens.second_try import format_second_try_heading
from bot.interactions.feature import BotFeature
from bot.interactions.pages import make_page_handler
from bot.ui.custom_ids import ComponentAction
from bot.ui.location import Screen
from hearts.table.mode import TableMode

__all__ = ["ReviewQueue", "create_coach_feature", "evaluate_move", "load_or_compute_hand_review"]


def create_coach_feature(review_queue: ReviewQueue, displays: DisplayRegistry) -> BotFeature:
    viewer_loader = viewer.ViewerLoader(displays)
    return BotFeature(
        tap_handlers={
            ComponentAction.REVIEW: partial(viewer.open_viewer, Screen.REVIEW),
            ComponentAction.TRICKS: partial(viewer.open_viewer, Screen.TRICKS),
            ComponentAction.ALL_HANDS: partial(viewer.open_viewer, Screen.ALL_HANDS),
            ComponentAction.SECOND_TRY: second_try.handle_second_try_tap,
            ComponentAction.REPORT: make_page_handler(Screen.REPORT),
        },
        pages={
            **{screen: partial(viewer_loader.load_page, screen) for screen in viewer.ADDRESS_PARSERS},
            Screen.REPORT: partial(report.load_match_report_page, review_queue, displays),
        },
        headings={TableMode.SECOND_TRY: format_second_try_heading},
        final_pages={TableMode.SECOND_TRY: second_try.load_second_try_result_page},
    )
