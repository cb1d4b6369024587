"""Storage for each day's deal, and for the secret that the deals are derived from."""

import secrets
from datetime import date

from data import replies, serialization
from data.database import Database
from data.replies import DealKey
from hearts.daily.deal import DailyDeal
from hearts.rules import Direction


async def get_or_create_daily_deal_secret(db: Database) -> bytes:
    """Return the secret that the daily deals are derived from. It is created on first use, and never changes."""
    [(stored,)] = await db.execute_write(
        "INSERT INTO secret (id, secret) VALUES (1, ?) ON CONFLICT DO UPDATE SET id = id RETURNING secret",
        secrets.token_bytes(32),
    )
    return bytes(stored)


async def find_daily_deal(db: Database, day: date) -> DailyDeal | None:
    row = await db.fetch_one("SELECT deal, direction, seat, par, line FROM days WHERE day = ?", str(day))
    if row is None:
        return None
    deal, direction, seat, par, line = row
    return DailyDeal(
        day, serialization.parse_deal(deal), Direction(direction), seat, par, serialization.parse_action_sequence(line)
    )


async def save_daily_deal(db: Database, deal: DailyDeal) -> None:
    day, hands, line = (
        str(deal.day),
        serialization.serialize_deal(deal.cards),
        serialization.serialize_action_sequence(deal.expert_actions),
    )
    async with db.transaction() as tx:
        tx.insert_row("days", day=day, deal=hands, direction=deal.direction, seat=deal.seat, par=deal.par, line=line)
        replies.insert_missing_computer_moves(tx, DealKey.from_day(day), deal.iter_computer_moves())


async def prune_closed_daily_deal_data(db: Database) -> None:
    """Delete the computer replies and spent-attempt hashes of days that have closed permanently."""
    async with db.transaction() as tx:
        replies.delete_closed_day_computer_moves(tx)
        tx.execute("DELETE FROM spent WHERE day IN (SELECT day FROM calendar WHERE closed)")
