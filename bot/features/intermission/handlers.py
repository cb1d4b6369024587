"""Turn the Intermission on or off for all of a person's panels and pages in a channel."""

from contextlib import suppress
from dataclasses import replace

from bot.displays.page_host import PageHost
from bot.displays.panel import Panel
from bot.displays.table_display import TableDisplay
from bot.interactions.pages import attach_standalone_page
from bot.interactions.request import InteractionRequest
from bot.interactions.table_request import TableRequest
from bot.ui import breadcrumbs
from bot.ui.custom_ids import UnknownButtonError
from bot.ui.location import Screen
from data.database import StorageError
from hearts.table import presence

_PAUSED_DETAIL = "paused"  # The Intermission location's `detail` when the Intermission paused a watched hand.


async def handle_intermission_toggle(request: InteractionRequest) -> None:
    """Turn the Intermission on or off.

    The tap's argument is `on` or `off`, followed on a standalone page by a slash and that page's location.
    """
    requested_state, _, encoded_location = request.custom_id.argument.partition("/")
    enable, person_id, channel = requested_state == "on", request.person.id, request.channel_ref.channel
    location = breadcrumbs.parse_screen_location(encoded_location)
    table_request = await TableRequest.from_tap(request) if request.custom_id.match_id else None
    if not (table_request or location):
        raise UnknownButtonError
    request.sequence.set_intermission(enable)
    if table_request:
        await _toggle_panel_intermission(request, table_request.display, table_request.attach_panel(), enable)
    elif location:
        attach_standalone_page(request, location if enable else location.navigate_to(Screen.INTERMISSION))
    for host in request.displays.standalone_pages.list_in_channel(request.interaction):
        if _needs_intermission_toggle(request, host, enable):
            host.set_location(
                host.location.navigate_to(Screen.INTERMISSION) if enable else host.location.without_intermission
            )
            if host not in request.response.hosts:  # The router refreshes the page host that was tapped.
                host.refresh()
    for display in await request.displays.load_displays_with_panel(person_id, channel):
        if panel := display.panels.get(person_id):
            await _toggle_panel_intermission(request, display, panel, enable)
    if table_request and not enable:
        await table_request.reclaim_seat()
    with suppress(StorageError):  # The Intermission must work while the disk is full.
        await request.save_options_or_preferences(
            preferences=replace(request.person.preferences, used_intermission=True)
        )


def _needs_intermission_toggle(request: InteractionRequest, host: PageHost, enable: bool) -> bool:
    """Return whether `host` must change to match `enable`.

    A slow Open request must not undo an Intermission that was tapped after it.
    """
    return host.location.is_intermission != enable and (enable or not request.sequence.has_later_intermission)


async def _toggle_panel_intermission(
    request: InteractionRequest, display: TableDisplay, panel: Panel, enable: bool
) -> None:
    """Turn the Intermission on or off for `panel`.

    A watched hand is paused for the duration of the Intermission. One that its watcher had already paused stays paused.
    """
    table, person_id, previous_location = display.table, request.person.id, panel.location
    if not _needs_intermission_toggle(request, panel, enable):
        return
    is_autoplaying = table.capabilities.is_face_up and table.is_in_progress and not table.is_explicitly_paused
    panel.set_location(
        previous_location.navigate_to(Screen.INTERMISSION, _PAUSED_DETAIL if is_autoplaying else "")
        if enable
        else previous_location.without_intermission
    )
    display.refresh()
    if is_autoplaying if enable else previous_location.detail == _PAUSED_DETAIL:
        await request.services.tables.apply_event(
            table.id, lambda table, now: presence.set_table_paused(table, now, person_id, enable)
        )
