"""Gives the bot evaluations: a hand's from storage or the slow worker, and a single position's from the worker."""

from functools import partial

from bot.runtime.workers import WorkerJobPriority
from bot.services import Services
from data import reviews
from hearts.analysis.evaluation import evaluate_position
from hearts.analysis.values import PositionEvaluation
from hearts.cards import Cards
from hearts.errors import Refusal
from hearts.record import HandRecord, PersonId
from hearts.review import HandReview, review_decisions
from hearts.rules import Seat
from hearts.table.state import PublicTableState, Table
from hearts.table.view import require_finished_hand_record
from hearts.view import SeatView


async def load_or_compute_hand_review(
    services: Services, table: PublicTableState, record: HandRecord, seat: Seat
) -> HandReview:
    """Return the stored review of `seat` in `record`, computing and saving it first if there is none."""
    review = await reviews.find_hand_review(services.db, table.id, record.board.hand_index, seat)
    if review is None:
        job = partial(review_decisions, record.get_decisions(seat), own_score=_is_evaluated_by_own_score(table))
        review = await services.workers.run_job(job, WorkerJobPriority.SLOW)
        await reviews.save_hand_review(services.db, table.id, record, seat, review, services.clock.now())
    return review


async def evaluate_move(
    services: Services, table: PublicTableState | None, view: SeatView, move: Cards
) -> PositionEvaluation:
    """Return the evaluation of `view`, including `move`. `table` is where the position arose, if at any."""
    job = partial(evaluate_position, view, table is not None and _is_evaluated_by_own_score(table), move)
    return await services.workers.run_job(job, WorkerJobPriority.SLOW)


def require_reviewable_hand(table: Table, person: PersonId, hand_number: int) -> tuple[HandRecord, Seat]:
    table.rules.require_review_support()
    record = require_finished_hand_record(table, hand_number)
    if (seat := record.find_seat(person)) is None:
        raise Refusal("You can review only a hand that you played.")
    return record, seat


def _is_evaluated_by_own_score(table: PublicTableState) -> bool:
    return not table.capabilities.has_running_totals
