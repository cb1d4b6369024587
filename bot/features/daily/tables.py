"""Creates the single-player table for a daily deal."""

from dataclasses import replace

from data.people import Person
from hearts.daily.deal import DAILY_OPTIONS, DailyDeal
from hearts.table import lobby
from hearts.table.mode import TableMode
from hearts.table.state import ChannelRef, Table


def create_daily_table(
    person: Person, channel_ref: ChannelRef, deal: DailyDeal, now: float, mode: TableMode = TableMode.DAILY
) -> Table:
    options = replace(DAILY_OPTIONS, speed=person.options.speed)
    table = lobby.create_lobby_table(channel_ref, options, person.id, now)
    table = lobby.create_preset_hand_table(table, mode, deal.cards, deal.direction, deal.seat)
    return replace(table, day=str(deal.day))
