"""The hand viewer, which steps through any finished hand that its reader may see."""

from collections.abc import Callable

from bot.displays.registry import DisplayRegistry
from bot.displays.screens import PageContext
from bot.features.coach.evaluation import load_or_compute_hand_review
from bot.features.coach.screens.steps import ViewerAddress, build_step, get_step_number, list_step_numbers
from bot.features.coach.screens.viewer import build_viewer_page
from bot.interactions.request import InteractionRequest
from bot.interactions.table_request import TableRequest
from bot.services import Services
from bot.ui.content import MessageContent
from bot.ui.custom_ids import UnknownButtonError
from bot.ui.location import Screen
from data import reviews
from hearts.record import HandRecord, PersonId
from hearts.rules import Seat
from hearts.table import play
from hearts.table.state import Table
from hearts.table.view import require_finished_hand_record

# Each screen that shows the viewer, with the parser of its `Location.detail` and of its button's argument.
ADDRESS_PARSERS: dict[Screen, Callable[[str], ViewerAddress]] = {
    Screen.REVIEW: ViewerAddress.parse,
    Screen.TRICKS: lambda detail: ViewerAddress.parse(detail.replace("/", "/t")),
    Screen.ALL_HANDS: lambda detail: ViewerAddress.parse(f"{detail}/all"),
}


async def open_viewer(screen: Screen, request: InteractionRequest) -> None:
    """Navigate the panel to the address in `request.choice`, and delay the next deal if the table allows it."""
    table_request, address = await TableRequest.from_tap(request), ADDRESS_PARSERS[screen](request.choice)
    table_request.require_access()
    await _require_visible_record(request.services, table_request.table, request.person.id, address)
    panel = table_request.attach_panel()
    if play.can_delay_next_deal(table_request.table, request.person.id, address.hand_index):
        await table_request.apply_action(play.begin_hand_review, address.hand_index)
    if not request.sequence.is_superseded:
        panel.open_screen(Screen.REVIEW, str(address))


class ViewerLoader:
    """Loads the viewer's pages without waiting for a review, and reloads the page once its review is saved."""

    def __init__(self, displays: DisplayRegistry) -> None:
        self._displays = displays
        self._pending_people: set[PersonId] = set()  # One job each, so that nobody can fill the slow worker's queue.

    async def load_page(self, screen: Screen, page_context: PageContext, detail: str) -> MessageContent:
        services, table, person = page_context.services, page_context.require_display().table, page_context.person.id
        address = ADDRESS_PARSERS[screen](detail)
        record = await _require_visible_record(services, table, person, address)
        seat, review = record.find_seat(person), None
        decision_steps = [] if seat is None else [get_step_number(view) for view, _ in record.get_decisions(seat)]
        if seat is not None and decision_steps and table.rules.has_review:
            review = await reviews.find_hand_review(services.db, table.id, address.hand_index, seat)
            if review is None and person not in self._pending_people:
                self._pending_people.add(person)
                services.workers.spawn_task(self._compute_review(services, table, record, seat, person, screen))
        step_numbers = list_step_numbers(record.board)
        step_number = max(address.step_number or 0, step_numbers.start)
        if review and address.mistake_rank is not None and address.mistake_rank < len(review.mistakes):
            step_number = decision_steps[review.mistakes[address.mistake_rank].index]
        return build_viewer_page(
            page_context.build_screen_context().as_of_hand_start(address.hand_index),
            build_step(record, seat, step_number, is_face_up=address.is_face_up or seat is None),
            {number: index for index, number in enumerate(decision_steps)},
            review,
        )

    async def _compute_review(
        self, services: Services, table: Table, record: HandRecord, seat: Seat, person: PersonId, screen: Screen
    ) -> None:
        try:
            await load_or_compute_hand_review(services, table, record, seat)
        finally:
            self._pending_people.discard(person)
        # Reloading a page whose review was not saved would start this job again.
        if await reviews.find_hand_review(services.db, table.id, record.board.hand_index, seat):
            await self._displays.reload_panel(table.id, person, screen)


async def _require_visible_record(
    services: Services, table: Table, person: PersonId, address: ViewerAddress
) -> HandRecord:
    """Return the finished hand at `address`, or raise `Refusal` if `person` may not see that page of it.

    While its deal is sealed, a hand is shown only to those who played it, and only from their own seat.
    """
    record = require_finished_hand_record(table, address.hand_index)
    if (address.step_number or 0) > table.rules.hand_size:
        raise UnknownButtonError
    if address.is_face_up or record.find_seat(person) is None:
        return await services.calendar.reveal_hand(table, address.hand_index)
    return record
