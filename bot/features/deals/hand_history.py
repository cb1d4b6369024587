"""Loads a finished hand's cards, and the page of its deal details."""

from bot.displays.screens import PageContext
from bot.features.deals import screens
from bot.services import Services
from bot.ui.content import MessageContent
from bot.ui.custom_ids import parse_integer_argument
from hearts import deal_code
from hearts.deal_code import SharedDeal
from hearts.record import HandRecord, PersonId
from hearts.table.state import Table


async def fetch_revealed_hand(services: Services, table: Table, detail: str) -> HandRecord:
    """Return the record of the finished hand whose index begins `detail`, if its cards may be revealed."""
    return await services.calendar.reveal_hand(table, parse_integer_argument(detail.partition("/")[0]))


def build_shared_deal(table: Table, record: HandRecord, person: PersonId) -> SharedDeal:
    return SharedDeal.from_hand(table.options, record.hand, record.find_seat(person) or 0)


async def load_deal_details_page(page_context: PageContext, detail: str) -> MessageContent:
    """Return the deal's details, or only its code if `detail` ends with "/alone".

    Mobile clients copy whole messages, so the code can be shown as a message of its own.
    """
    table = page_context.require_display().table
    record = await fetch_revealed_hand(page_context.services, table, detail)
    code = deal_code.encode_deal_code(build_shared_deal(table, record, page_context.person.id))
    if detail.endswith("/alone"):
        return MessageContent(code)
    return screens.build_deal_details_page(
        page_context.build_screen_context().as_of_hand_start(record.board.hand_index),
        record.board,
        record.hand.passed_cards,
        code,
    )
