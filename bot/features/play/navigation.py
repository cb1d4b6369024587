"""Handlers for taps that only change what a panel shows. These taps are never stale."""

from bot.interactions.request import InteractionRequest
from bot.interactions.table_request import TableRequest
from bot.ui.location import MENU_SCREENS, Screen, ScreenLocation


async def handle_show_my_hand(request: InteractionRequest) -> None:
    await (await TableRequest.from_tap(request)).show_table()


async def handle_open_screen(request: InteractionRequest) -> None:
    """Open the menu screen that `request.choice` names, or close the menu if it is empty.

    A screen that is not in `MENU_SCREENS` opens the top-level Menu.
    """
    table_request, requested_location = await TableRequest.from_tap(request), ScreenLocation.parse(request.choice)
    current_location = table_request.attach_panel().location.without_intermission
    if not request.choice:
        await table_request.show_location(current_location.close_menu())
    elif requested_location and requested_location.screen in MENU_SCREENS:
        await table_request.show_location(
            current_location.navigate_to(requested_location.screen, requested_location.detail)
        )
    else:
        await table_request.show_location(current_location.navigate_to(Screen.MENU))
