"""Navigation history of a standalone page. It is encoded in custom ids, so nothing is stored."""

from collections.abc import Iterable
from dataclasses import replace

from bot.ui.content import Button, MessageContent
from bot.ui.custom_ids import ComponentAction, CustomId
from bot.ui.location import Screen, ScreenLocation

MAX_BREADCRUMBS_LENGTH = 76  # Characters left of a custom id's limit of 100.
# Pages that link to other pages, each with its display name and the action that opens it.
_PARENT_PAGES = {
    Screen.LEARN: ("Learn", ComponentAction.LEARN),
    Screen.RULES: ("the rules", ComponentAction.RULES),
    Screen.GAMES: ("my games", ComponentAction.GAMES),
    Screen.SETTINGS: ("my settings", ComponentAction.SETTING),
    Screen.PROFILE: ("statistics", ComponentAction.STATS),
    Screen.LEADERBOARD: ("the leaderboard", ComponentAction.LEADERBOARD),
    Screen.ARCHIVE: ("past deals", ComponentAction.ARCHIVE),
    Screen.SEASON: ("the season", ComponentAction.SEASON),
    Screen.TOURNAMENT: ("the tournament", ComponentAction.TOURNAMENT),
    Screen.DAILY_COMPARISON: ("the scores", None),
}


def serialize_screen_location(location: ScreenLocation) -> str:
    """Return `location` and its history as text, such as `rules/start|learn`.

    The oldest entries are omitted if the text would exceed `MAX_BREADCRUMBS_LENGTH`.
    """
    text = location.argument
    while location.back and len(extended_text := f"{text}|{location.back.argument}") <= MAX_BREADCRUMBS_LENGTH:
        text, location = extended_text, location.back
    return text


def parse_screen_location(text: str) -> ScreenLocation | None:
    """Return the location and history encoded in `text`, or None if `text` does not name a page."""
    first, _, rest = text.partition("|")
    location = ScreenLocation.parse(first)
    if not (location and location.screen.is_page):
        return None
    back = parse_screen_location(rest)
    return replace(location, back=back if back and back.screen in _PARENT_PAGES else None)


def find_displayed_location(custom_ids: Iterable[str]) -> ScreenLocation | None:
    """Return the page displayed by a message with `custom_ids`, or hidden by its Intermission, or None.

    Only the Intermission button names the page. Without it, the result has just the history from the Back button.
    """
    buttons = [CustomId.parse(custom_id) for custom_id in custom_ids]
    arguments = {button.action: button.argument for button in buttons if not button.match_id}
    if ComponentAction.INTERMISSION in arguments:
        return parse_screen_location(arguments[ComponentAction.INTERMISSION].partition("/")[2])
    back = parse_screen_location(arguments.get(ComponentAction.RETURN, ""))
    return ScreenLocation(back=back) if back and back.screen in _PARENT_PAGES else None


def link_navigation_history(location: ScreenLocation, previous: ScreenLocation | None) -> ScreenLocation:
    """Return `location` with `back` set for navigation from `previous`.

    Returning to a screen that is already in the history discards the entries after it.
    """
    ancestor = previous
    while ancestor and ancestor.screen != location.screen:
        ancestor = ancestor.back
    if ancestor:
        return replace(location, back=ancestor.back)
    return replace(location, back=previous if not previous or previous.screen in _PARENT_PAGES else previous.back)


def build_back_button(page: MessageContent, location: ScreenLocation) -> Button | None:
    """Return a button to `location.back`, or None if that is unset or `page` already links to it."""
    if location.back is None:
        return None
    name, action = _PARENT_PAGES[location.back.screen]
    if (
        action
        and not location.back.detail
        and any(control.custom_id == CustomId(action) for row in page.rows for control in row)
    ):
        return None
    return Button(
        f"Back to {name}", CustomId(ComponentAction.RETURN, argument=serialize_screen_location(location.back))
    )
