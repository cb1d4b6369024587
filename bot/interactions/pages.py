"""Page navigation. A page is displayed in the panel that opened it, or else in a standalone message."""

from bot.displays.screens import PageContext
from bot.displays.standalone_page import StandalonePage
from bot.interactions.request import Handler, InteractionRequest
from bot.interactions.table_request import TableRequest
from bot.ui import breadcrumbs
from bot.ui.content import MessageContent
from bot.ui.custom_ids import UnknownButtonError
from bot.ui.location import Screen, ScreenLocation


def make_page_handler(screen: Screen) -> Handler:
    """Return a handler that opens `screen`, with `request.choice` as the page's `detail`."""

    async def handle_request(request: InteractionRequest) -> None:
        await show_page(request, screen, request.choice)

    return handle_request


async def show_page(request: InteractionRequest, screen: Screen, detail: str = "") -> None:
    """Load and display a page. Loading comes first, so that a `Refusal` leaves the location unchanged."""
    table_request = await TableRequest.from_tap(request) if request.custom_id.match_id else None
    if table_request:
        table_request.require_access()
    page_context = PageContext(
        request.services, request.person, request.channel_ref, table_request.display if table_request else None
    )
    content = await request.displays.screens.pages[screen](page_context, detail)
    if not table_request:
        show_standalone_page(request, screen, detail, content)
    elif not request.sequence.is_superseded:
        # A slow load can outlast the table's eviction.
        table_request = await TableRequest.from_match_id(request, table_request.table.id)
        table_request.attach_panel().open_screen(screen, detail, content)


def show_standalone_page(request: InteractionRequest, screen: Screen, detail: str, content: MessageContent) -> None:
    """Display `content` as a standalone page. If a panel was tapped, it is left unchanged."""
    if request.custom_id.match_id or not request.sequence.is_superseded:
        attach_standalone_page(
            request, breadcrumbs.find_displayed_location(request.message_custom_ids) or ScreenLocation()
        ).open_screen(screen, detail, content)


def attach_standalone_page(request: InteractionRequest, location: ScreenLocation) -> StandalonePage:
    """Attach the tapped message's `StandalonePage`, or a new one at `location`, to the response."""
    pages, response = request.displays.standalone_pages, request.response
    deferred, tapped_id = response.deferred, response.tapped_message_id
    keep_tapped = bool(request.custom_id.match_id and tapped_id)
    page = None if keep_tapped else pages.find_tapped_page(request.interaction)
    if page is None:
        if request.sequence.has_later_intermission:
            location = location.without_intermission.navigate_to(Screen.INTERMISSION)
        # Set `message_ref` now, so that a second tap finds this page before its first write completes.
        message_ref = deferred.to_message_ref(tapped_id) if deferred and tapped_id and not keep_tapped else None
        page_context = PageContext(request.services, request.person, request.channel_ref)
        page = StandalonePage(request.displays.screens, page_context, location, message_ref)
    response.attach_page_host(page, request.channel_ref, keep_tapped, replace_tapped=False)
    pages.add_page(page)
    return page


async def handle_back_button(request: InteractionRequest) -> None:
    if not (location := breadcrumbs.parse_screen_location(request.custom_id.argument)):
        raise UnknownButtonError
    await show_page(request, location.screen, location.detail)


async def reload_page(request: InteractionRequest, screen: Screen) -> None:
    """Reload the page that `request` opened, unless the user has navigated away from `screen`."""
    for host in request.response.hosts:
        await host.reload_if_on_screen(screen)
