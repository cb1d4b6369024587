"""Insert matches directly into a database, so that a load test does not start every table at its first pass."""

import time
from dataclasses import replace
from datetime import UTC, datetime
from random import Random

from bot.fake_discord import Channel, SimulatedUser
from data import days, matches, people
from data.database import Database
from hearts.daily import deal_selection
from hearts.daily.calendar import ONE_DAY
from hearts.options import Level, TableOptions
from hearts.record import MoveSource, PersonId
from hearts.rules import PASS_SIZE
from hearts.table import lobby, play
from hearts.table.dealer import Dealer
from hearts.table.state import ChannelRef, Table
from hearts.table.transition import normalize_table_state

MOVES_PER_HAND = 4 + 52


async def seed_daily_deals(db: Database) -> None:
    """Insert today's and tomorrow's daily deals, which a new bot would spend several seconds each selecting."""
    today = datetime.now(UTC).date()
    for day in today, today + ONE_DAY:
        await days.save_daily_deal(
            db, deal_selection.select_daily_deal(await days.get_or_create_daily_deal_secret(db), day)
        )


async def insert_seed_match(
    db: Database, channel: Channel, players: list[SimulatedUser], level: str, move_count: int
) -> Table:
    person_ids = [
        (await people.upsert_person(db, player.id, player.name, player.username, None)).id for player in players
    ]
    channel_ref = ChannelRef(channel.server and channel.server.id, channel.id, public=True)
    return await matches.create_match(
        db, build_partial_match(channel_ref, person_ids, TableOptions(Level(level)), move_count, Random(channel.id))
    )


def build_partial_match(
    channel_ref: ChannelRef, person_ids: list[PersonId], options: TableOptions, move_count: int, rng: Random
) -> Table:
    """Return a match after `move_count` random moves, stopping early before any move that would end it."""
    timestamp = time.time()
    table = lobby.create_lobby_table(channel_ref, options, person_ids[0], timestamp)
    for guest in person_ids[1:]:
        table = lobby.join_table(table, timestamp, guest)
    table = lobby.start_match(table, timestamp, person_ids[0], Dealer(rng))
    for _ in range(move_count):
        seat = min(table.board.seats_to_act)
        view, actor = (
            table.record.hand.view(seat),
            MoveSource.PERSON if table.seat_states[seat].is_present else MoveSource.COMPUTER,
        )
        cards = rng.sample(view.hand, PASS_SIZE) if view.must_pass else [rng.choice(view.legal)]
        if (next_table := play.apply_move(table, timestamp, seat, tuple(cards), actor)).over:
            break
        table = play.deal_next_hand(next_table, timestamp, Dealer(rng)) if next_table.board.over else next_table
    return normalize_table_state(table, timestamp)


async def seed_paused_matches(db: Database, match_count: int) -> None:
    """Insert `match_count` paused matches, each in its third hand and with its own person and channel."""
    for number in range(1, match_count + 1):
        person = await people.upsert_person(db, number, f"Sleeper {number}", f"sleeper{number}", None)
        if number == 1:
            template = build_partial_match(
                ChannelRef(1, 1, public=True), [person.id], TableOptions(), 5 * MOVES_PER_HAND // 2, Random(0)
            )
        person_ids = tuple(seat_state.person and person.id for seat_state in template.seat_states)
        table = replace(
            template,
            channel_ref=replace(template.channel_ref, channel=number),
            host=person.id,
            joined=(template.joined[0]._replace(person=person.id),),
            seat_states=tuple(
                replace(seat_state, person=person_id)
                for seat_state, person_id in zip(template.seat_states, person_ids, strict=True)
            ),
            records=tuple(replace(record, people=person_ids) for record in template.records),
            is_explicitly_paused=True,
        )
        await matches.create_match(db, table)
