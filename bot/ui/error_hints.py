"""Recovery hints appended to `Refusal` messages. The lower layers report only the cause."""

from bot.tables.errors import MatchUnavailableError
from bot.ui.formatting import join_sentences
from data.attempts import PersonDeletedError
from hearts.deal_code import NotADealCodeError
from hearts.errors import Refusal
from hearts.table import errors

_RECOVERY_HINTS: dict[type[Refusal], str] = {
    errors.TableFullError: "Type /hearts to open another.",
    errors.TableClosedError: "Type /hearts to open another.",
    errors.JoinDeniedError: "Type /hearts to open your own.",
    errors.SeatDeclinedError: "You may watch, or type /hearts to open your own.",
    errors.LastHandError: "Join the rematch when it ends.",
    errors.MatchPausedError: "Tap Resume first.",
    errors.SelfRemovalError: "To give up your own seat, tap Leave.",
    errors.AidsDisabledError: "Hint and Undo are off at this table.",
    MatchUnavailableError: "Type /hearts for a new one.",
    NotADealCodeError: "It comes from Menu → Last summary → Copy deal details.",
    PersonDeletedError: "Type /hearts-daily to start afresh.",
}


class ServerRequiredError(Refusal):
    """The request requires a server. If the bot is not a member, the reply is `describe_bot_not_in_server`."""


def describe_bot_not_in_server(invite_link: str, is_brief: bool = False) -> str:
    consequence = "" if is_brief else ", so it has no shared tables, boards or tournaments"
    return f"I'm not in this server{consequence}. Someone with Manage Server can [add me](<{invite_link}>)."


def format_refusal_message(refusal: Refusal) -> str:
    return join_sentences(str(refusal), _RECOVERY_HINTS.get(type(refusal), ""))
