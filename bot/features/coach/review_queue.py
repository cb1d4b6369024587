"""A background queue that computes hand reviews for match reports and trends."""

import logging
from collections import deque
from collections.abc import Callable, Coroutine, Iterable
from dataclasses import dataclass
from typing import Any

from bot.features.coach.evaluation import load_or_compute_hand_review, require_reviewable_hand
from bot.services import Services
from data import matches
from data.database import StorageError
from data.matches import CorruptMatchError
from data.reviews import HandId
from hearts.record import PersonId
from hearts.table.state import Table

log = logging.getLogger(__name__)
MAX_QUEUED_PEOPLE = 50
type CompletionCallback = Callable[[], Coroutine[Any, Any, None]]


@dataclass(slots=True)
class _ReviewJob:
    hands: deque[HandId]
    on_complete: CompletionCallback
    table: Table | None  # Cached from the last hand, because loading a match replays all of it.
    any_succeeded: bool = False


class ReviewQueue:
    """Reviews hands one at a time in the slow worker, round-robin between people.

    An interactive Review therefore waits for at most one queued hand. The queue is not persisted, because a page that
    lacks reviews requests them again.
    """

    def __init__(self, services: Services) -> None:
        self._services = services
        self._jobs: dict[PersonId, _ReviewJob] = {}  # In round-robin order.
        self._is_running = False

    def enqueue_hands(
        self, person: PersonId, hands: Iterable[HandId], on_complete: CompletionCallback, table: Table | None = None
    ) -> bool:
        """Queue `hands` for review, replacing any job of `person`, and call `on_complete` afterwards.

        Returns False, and queues nothing, if `MAX_QUEUED_PEOPLE` other people are waiting.
        """
        if person not in self._jobs and len(self._jobs) >= MAX_QUEUED_PEOPLE:
            return False
        self._jobs[person] = _ReviewJob(deque(hands), on_complete, table)
        if not self._is_running:
            self._is_running = True
            self._services.workers.spawn_task(self._process_jobs())
        return True

    async def _process_jobs(self) -> None:
        try:
            while self._jobs:
                person, job = next(iter(self._jobs.items()))
                if job.hands:
                    await self._review_next_hand(person, job)
                latest_job = self._jobs.pop(person)  # The job may have been replaced during the await.
                if latest_job.hands:
                    self._jobs[person] = latest_job
                elif latest_job.any_succeeded:  # If every hand failed, reloading the page would requeue them.
                    self._services.workers.spawn_task(latest_job.on_complete())
        finally:
            self._is_running = False

    async def _review_next_hand(self, person: PersonId, job: _ReviewJob) -> None:
        db, (match_id, hand_number) = self._services.db, job.hands.popleft()
        try:
            if job.table is None or job.table.id != match_id:
                job.table = await matches.load_match_table(db, match_id)
            if job.table:
                record, seat = require_reviewable_hand(job.table, person, hand_number)
                await load_or_compute_hand_review(self._services, job.table, record, seat)
                job.any_succeeded = True
        except CorruptMatchError, StorageError:
            return
        except Exception:  # One hand's failure must not stop other people's reviews.
            log.exception("Failed to review hand %s of match %s", hand_number, match_id)
