"""Component custom ids, such as `1:play:42:17:QS`. They are self-contained, so they survive restarts.

The parts of an argument are separated by `/`, and a boolean is `on` or `off`.
"""

import re
from datetime import date
from enum import StrEnum
from typing import NamedTuple

from hearts.errors import Refusal

FORMAT_VERSION = 1
_CUSTOM_ID_PATTERN = re.compile(rf"{FORMAT_VERSION}:([a-z]+):([0-9]{{1,15}}):([0-9]{{1,15}}):([^:]*)")


class ComponentAction(StrEnum):
    # The lobby
    JOIN = "join"
    DEAL = "deal"
    OPTION = "option"
    HOUSE_RULE = "house"
    ADD_SEATS = "room"
    INVITE = "invite"
    REMOVE = "remove"
    LOCK = "lock"
    CALL_PLAYERS = "call"
    NOTIFY = "notify"
    AUTO_DEAL = "autodeal"
    PARTNER = "partner"
    NEWCOMER = "newcomer"
    NEW_TABLE = "new"
    REMATCH = "rematch"
    # The panel
    HAND = "hand"
    BACK_TO_MATCH = "back"
    PAGE = "page"
    INTERMISSION = "intermission"
    BLANK = "blank"
    # Game moves, whose decision number is validated
    PICK = "pick"
    PASS = "pass"
    PLAY = "play"
    PLAY_TWIN = "twin"  # The second of two identical cards. Custom ids must be unique within a message.
    NEXT = "next"
    HINT = "hint"
    UNDO = "undo"
    # Presence and voting
    LEAVE = "leave"
    ADMIT = "admit"
    DECLINE = "decline"
    COVER_IDLE = "idle"
    VOTE = "vote"
    PAUSE = "halt"
    # Finished hands
    REVIEW = "review"
    SECOND_TRY = "try"
    REPORT = "report"
    ALL_HANDS = "show"
    DEAL_DETAILS = "code"
    REPLAY = "replay"
    POST_HAND = "post"
    SAME_CARDS = "same"
    WATCH = "watch"
    TRICKS = "tricks"
    STEP = "step"
    # Standalone pages
    RETURN = "return"  # Navigates to the page that the current one was opened from.
    OVERFLOW = "more"  # A select menu whose values are the custom ids of buttons.
    SETTING = "setting"
    ADMIN = "admin"
    MODERATE = "moderate"
    CHANNEL_TEST = "test"
    RULES = "rules"
    PUZZLE = "puzzle"
    SOLVE = "solve"  # `decision` holds the serial number of the puzzle attempt.
    SOUND = "speaker"
    DAILY = "daily"
    SHARE = "share"
    ARCHIVE = "archive"
    REMIND = "remind"
    MANAGE_SEASONS = "club"
    SEASON = "season"
    CSV = "csv"
    LEADERBOARD = "board"
    GAMES = "games"
    STATS = "stats"
    DATA = "data"
    LEARN = "learn"
    TOURNAMENT = "event"


# Only these actions include the decision number in their custom id. Other buttons keep a constant id, because Discord
# may reject a tap on an id that an edit has just changed.
MOVE_ACTIONS = frozenset(
    {
        ComponentAction.PICK,
        ComponentAction.PASS,
        ComponentAction.PLAY,
        ComponentAction.PLAY_TWIN,
        ComponentAction.NEXT,
        ComponentAction.HINT,
        ComponentAction.UNDO,
    }
)


class UnknownButtonError(Refusal):
    def __init__(self) -> None:
        super().__init__("I don't recognise that button. Type /hearts to get your hand back.")


class CustomId(NamedTuple):
    action: ComponentAction
    match_id: int = 0
    decision: int = 0
    argument: str = ""

    @staticmethod
    def parse(custom_id: str) -> CustomId:
        match = _CUSTOM_ID_PATTERN.fullmatch(custom_id)
        if not match or match[1] not in tuple(ComponentAction):
            raise UnknownButtonError
        return CustomId(ComponentAction(match[1]), int(match[2]), int(match[3]), match[4])

    def __str__(self) -> str:
        return f"{FORMAT_VERSION}:{self.action}:{self.match_id}:{self.decision}:{self.argument}"


def parse_integer_argument(text: str) -> int:
    """Parse a non-negative integer from a button argument or select value, or raise `UnknownButtonError`."""
    if not re.fullmatch("[0-9]{1,19}", text) or int(text) >= 1 << 63:  # SQLite's integer limit.
        raise UnknownButtonError
    return int(text)


def parse_date_argument(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise UnknownButtonError from None
