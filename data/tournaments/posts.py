"""A tournament's public messages, each recorded once it is sent."""

from enum import StrEnum
from typing import NamedTuple

from data.database import Database, Transaction

ABANDONED_MESSAGE_ID = 0  # The sentinel id of a message that will not be sent or edited.


class TournamentPostKind(StrEnum):
    SIGNUP_POST = "card"
    PING = "ping"
    RESULT = "result"


class TournamentPostState(NamedTuple):
    message: int | None = None  # None until the message is known to have been sent.
    shown: int = 0  # A digest of the content, so that a restart edits only messages that have changed.


async def fetch_tournament_post_states(db: Database, tournament: int) -> dict[TournamentPostKind, TournamentPostState]:
    rows = await db.fetch_all("SELECT kind, message, shown FROM tournament_posts WHERE tournament = ?", tournament)
    return dict.fromkeys(TournamentPostKind, TournamentPostState()) | {
        TournamentPostKind(kind): TournamentPostState(*columns) for kind, *columns in rows
    }


async def save_tournament_post_state(
    db: Database, tournament: int, kind: TournamentPostKind, post_state: TournamentPostState
) -> None:
    await db.replace_row("tournament_posts", tournament=tournament, kind=kind, **post_state._asdict())


def insert_signup_post(tx: Transaction, tournament: int, message: int) -> None:
    tx.insert_row(
        "tournament_posts",
        tournament=tournament,
        kind=TournamentPostKind.SIGNUP_POST,
        **TournamentPostState(message)._asdict(),
    )
