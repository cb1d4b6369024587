"""The computer players' moves in shared deals, stored so that the same plays always get the same replies."""

from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from data.database import Database, Transaction
from hearts.cards import Cards, format_card_codes, parse_cards

_INSERT_SQL = "INSERT INTO computer_replies (event, deal, position, cards) VALUES (?, ?, ?, ?)"


class DealKey(NamedTuple):
    event: str
    deal_index: int = 0

    @staticmethod
    def from_day(day: date | str) -> DealKey:
        return DealKey(str(day))

    @staticmethod
    def from_tournament(tournament: int, deal_index: int = 0) -> DealKey:
        return DealKey(f"tournament/{tournament}", deal_index)


async def find_cached_computer_move(db: Database, deal: DealKey, position: str) -> Cards | None:
    row = await db.fetch_one(
        "SELECT cards FROM computer_replies WHERE (event, deal, position) = (?, ?, ?)", *deal, position
    )
    return parse_cards(row[0]) if row else None


async def get_or_insert_computer_move(db: Database, deal: DealKey, position: str, reply: Cards) -> Cards:
    """Store `reply` unless `position` has one, and return whichever is stored."""
    [(stored,)] = await db.execute_write(
        f"{_INSERT_SQL} ON CONFLICT DO UPDATE SET cards = cards RETURNING cards",
        *deal,
        position,
        format_card_codes(reply),
    )
    return parse_cards(stored)


def insert_missing_computer_moves(tx: Transaction, deal: DealKey, replies: Iterable[tuple[str, Cards]]) -> None:
    for position, reply in replies:
        tx.execute(f"{_INSERT_SQL} ON CONFLICT DO NOTHING", *deal, position, format_card_codes(reply))


def delete_tournament_computer_moves(tx: Transaction, tournament: int) -> None:
    tx.execute("DELETE FROM computer_replies WHERE event = ?", DealKey.from_tournament(tournament).event)


def delete_closed_day_computer_moves(tx: Transaction) -> None:
    tx.execute("DELETE FROM computer_replies WHERE event IN (SELECT day FROM calendar WHERE closed)")
