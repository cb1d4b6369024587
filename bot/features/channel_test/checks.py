"""The channel test's checks, the suggested fix for each, and the result types."""

from enum import Enum
from typing import NamedTuple

_SEND_REPORT_FIX = "Send this report to the bot's makers."
_PANELS_FIX = f"Hands can't be shown reliably. {_SEND_REPORT_FIX}"
_IMAGES_FIX = f"Hands may be shown in text, or with the wrong picture. {_SEND_REPORT_FIX}"
_PRIVATE_GAMES_FIX = f"Use `/hearts private:True` here. {_SEND_REPORT_FIX}"
_UPDATE_APP_FIX = "Update your Discord app, and test again. If it still fails, send this report to the bot's makers."
_THREADS_FIX = "Check that threads are allowed here, or play without them."


class ChannelCheck(Enum):
    """The checks in report order. `default_fix` applies when Discord's response shows no specific cause."""

    CLOCK = "The host's clock", "Countdowns will look wrong. Have the host's computer set its time automatically."
    PRIVATE_EDIT = "Edit a private message", _PANELS_FIX
    PRIVATE_PICTURE = "Send a private picture", _IMAGES_FIX
    PRIVATE_SWAP = "Swap a private picture", _IMAGES_FIX
    PRIVATE_KEEP = "Keep a picture through an edit", _IMAGES_FIX
    SAVED_TOKEN = "Edit by a saved token", f"After a restart, a hand will wait for a tap. {_SEND_REPORT_FIX}"
    EARLIER_TOKEN = "Edit by an earlier token", f"Hands may lag until they are tapped. {_SEND_REPORT_FIX}"
    SECOND_PRIVATE = "Send a second private message", f"A hand won't follow the chat down. {_SEND_REPORT_FIX}"
    PICTURE_SEEN = "The new picture in your app", _UPDATE_APP_FIX
    EMOJIS = "Suit emojis", "Suits will be plain text. Restart the bot, which uploads the emojis again."
    EMOJIS_SEEN = "The suits in your app", _UPDATE_APP_FIX
    POST = "Post in the channel", _PRIVATE_GAMES_FIX
    NONCE = "Repeat a post without a copy", f"A table may appear twice after a network fault. {_SEND_REPORT_FIX}"
    PUBLIC_PICTURE = "Swap a public picture", f"The public table will be in text. {_SEND_REPORT_FIX}"
    REMINDER = "Mention you in a reminder", f"Nobody will be told of their turn. {_SEND_REPORT_FIX}"
    LOBBY = "Post a lobby and edit it", _PRIVATE_GAMES_FIX
    OLD_LOBBY = "Edit a lobby without its token", f"A table will stop updating after 15 minutes. {_SEND_REPORT_FIX}"
    THREAD = "Open a thread and post in it", _THREADS_FIX
    REOPEN = "Reopen an archived thread", "A match will pause if its thread is archived. Post there, and tap Resume."
    MEMBER = "Look up a member", f"Boards may keep people who have left. {_SEND_REPORT_FIX}"
    CLEANUP = "Clear up", "Delete what the test has left here. Old tables may stay in the channel too."
    DELETE_EVENT = "Hear of a deleted message", f"A deleted or buried table may not come back. {_SEND_REPORT_FIX}"

    def __init__(self, title: str, default_fix: str) -> None:
        self.title, self.default_fix = title, default_fix


class CheckPassed(NamedTuple):
    pass


class CheckFailed(NamedTuple):
    description: str
    fix: str


class CheckSkipped(NamedTuple):
    reason: str


type CheckResult = CheckPassed | CheckFailed | CheckSkipped
