"""A panel's current screen and navigation history. It is stored, so it survives a restart."""

from dataclasses import dataclass, replace
from enum import StrEnum


class Screen(StrEnum):
    """A screen that a panel can display. The values are stored and appear in custom ids."""

    TABLE = "table"
    INTERMISSION = "intermission"
    # These screens are rebuilt from the table state alone, on every change.
    OPTIONS = "options"
    MENU = "menu"
    SCORE_SHEET = "sheet"
    SUMMARY = "summary"
    PROMPTS = "asked"
    LEAVE = "leave"
    START_NEW_MATCH = "anew"
    END = "end"
    # The remaining screens are pages, each loaded by a feature when it is opened.
    REVIEW = "review"
    REPORT = "report"
    ALL_HANDS = "hands"
    DEAL_DETAILS = "details"
    TRICKS = "tricks"
    GAMES = "games"
    RULES = "rules"
    LEARN = "learn"
    PUZZLES = "puzzles"
    SETTINGS = "settings"
    PRIVACY = "privacy"
    PROFILE = "profile"
    LEADERBOARD = "leaderboard"
    DAILY_PLAY = "daily"
    DAILY_COMPARISON = "compare"
    ARCHIVE = "archive"
    REMINDER = "reminder"
    SEASON = "season"
    TOURNAMENT = "event"

    @property
    def is_page(self) -> bool:
        return self not in (Screen.TABLE, Screen.INTERMISSION, Screen.OPTIONS, *MENU_SCREENS)


MENU_SCREENS = (
    *(Screen.MENU, Screen.SCORE_SHEET, Screen.SUMMARY, Screen.PROMPTS),
    *(Screen.LEAVE, Screen.START_NEW_MATCH, Screen.END),
)


@dataclass(frozen=True, slots=True)
class ScreenLocation:
    screen: Screen = Screen.TABLE
    detail: str = ""  # A screen-specific argument, such as a page number. Only that screen parses it.
    # For the Intermission and the Menu, the location that they were opened from. For other screens, the last review
    # that was opened. For a standalone page, the page that it was opened from.
    back: ScreenLocation | None = None

    @property
    def is_intermission(self) -> bool:
        return self.screen == Screen.INTERMISSION

    @property
    def without_intermission(self) -> ScreenLocation:
        return (self.back or ScreenLocation()) if self.is_intermission else self

    @property
    def last_review(self) -> ScreenLocation | None:
        return self if self.screen == Screen.REVIEW else self.back and self.back.last_review

    def navigate_to(self, screen: Screen, detail: str = "") -> ScreenLocation:
        """Return the location after navigating to `screen`.

        During the Intermission, a late tap changes only the location behind it.
        """
        if self.is_intermission:
            return replace(self, back=self.without_intermission.navigate_to(screen, detail))
        if screen == Screen.INTERMISSION:
            return ScreenLocation(screen, detail, self)
        if screen == self.screen == Screen.MENU:
            return replace(self, detail=detail)
        if screen == Screen.MENU:
            return ScreenLocation(screen, detail, self if self.screen.is_page else self.navigate_to(Screen.TABLE))
        return ScreenLocation(screen, detail, None if screen == Screen.REVIEW else self.last_review)

    def close_menu(self) -> ScreenLocation:
        return (self.back or ScreenLocation()) if self.screen == Screen.MENU else self.navigate_to(Screen.TABLE)

    def is_same_page(self, other: ScreenLocation) -> bool:
        return (self.screen, self.detail) == (other.screen, other.detail)

    @property
    def argument(self) -> str:
        """This location as a custom id argument, without its `back` history."""
        return f"{self.screen}/{self.detail}" if self.detail else str(self.screen)

    @staticmethod
    def parse(argument: str) -> ScreenLocation | None:
        name, _, detail = argument.partition("/")
        return ScreenLocation(Screen(name), detail) if name in tuple(Screen) else None
