"""Handlers under `/hearts-settings` for the privacy policy, data export and data deletion."""

from contextlib import suppress

from bot.displays.screens import PageContext
from bot.displays.table_display import TableDisplay
from bot.features.privacy import screens
from bot.features.privacy.export_service import PersonalDataExportService
from bot.interactions.pages import show_page
from bot.interactions.request import InteractionRequest
from bot.services import Services
from bot.ui.content import MessageContent
from bot.ui.location import Screen
from data import matches, privacy
from hearts.errors import Refusal
from hearts.record import PersonId
from hearts.table import presence
from hearts.table.state import MatchEndReason


async def handle_personal_data_request(export_service: PersonalDataExportService, request: InteractionRequest) -> None:
    match request.custom_id.argument:
        case screens.EXPORT_ARGUMENT:
            await export_service.send_export(request)
        case screens.CONFIRM_DELETE_ARGUMENT:
            await _delete_personal_data(request)
        case page:
            is_known_page = page in (
                screens.POLICY_PAGE_1_ARGUMENT,
                screens.POLICY_PAGE_2_ARGUMENT,
                screens.DELETE_ARGUMENT,
            )
            await show_page(request, Screen.PRIVACY, page if is_known_page else "")


async def load_privacy_page(
    export_service: PersonalDataExportService, page_context: PageContext, detail: str
) -> MessageContent:
    match detail:
        case screens.POLICY_PAGE_1_ARGUMENT | screens.POLICY_PAGE_2_ARGUMENT:
            return screens.build_privacy_policy_page(is_second_page=detail == screens.POLICY_PAGE_2_ARGUMENT)
        case screens.DELETE_ARGUMENT:
            return screens.build_data_deletion_prompt(
                len(await matches.fetch_unfinished_matches(page_context.services.db, page_context.person.id))
            )
        case _:
            return screens.build_personal_data_page(
                is_exporting=page_context.person.id in export_service.exporting_people
            )


async def _delete_personal_data(request: InteractionRequest) -> None:
    services = request.services
    person = await services.user_cache.fetch_person(request.person.id)
    for table in await services.tables.load_unfinished_tables(person.id):
        with suppress(Refusal):  # The person has just left this table.
            await _leave_or_end_table(services, await request.displays.load_display(table.id), person.id)
    _, today = await services.calendar.refresh_calendar()
    await privacy.erase_personal_data(services.db, person, today)
    await services.user_cache.evict_deleted_person(person)
    for display in request.displays:  # Drop panels last: only after the deletion can no slower request create another.
        await display.remove_panel(person.id)
    await request.response.send_reply(screens.build_data_deleted_message())


async def _leave_or_end_table(services: Services, display: TableDisplay, person: PersonId) -> None:
    await display.remove_panel(person)
    if display.table.capabilities.allows_leaving:
        await services.tables.apply_event(display.table.id, lambda table, now: presence.leave_table(table, now, person))
    else:
        await services.tables.end_match(display.table.id, MatchEndReason.ABANDONED)
