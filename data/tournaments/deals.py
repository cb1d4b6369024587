"""Storage for a tournament's deals, and Expert's line of play through each."""

import json
from collections.abc import Awaitable, Callable, Iterable

from data import replies, serialization
from data.database import Database, Transaction
from data.replies import DealKey
from hearts.cards import Cards
from hearts.hand import Action, Deal, Hand
from hearts.options import Level
from hearts.record import HandRecord
from hearts.rules import Scores
from hearts.tournament import deals
from hearts.view import SeatView


def insert_tournament_deals(tx: Transaction, tournament: int, new_deals: Iterable[Deal]) -> None:
    for deal_index, deal in enumerate(new_deals):
        tx.insert_row(
            "tournament_deals", tournament=tournament, number=deal_index, deal=serialization.serialize_deal(deal)
        )


async def fetch_tournament_deals(db: Database | Transaction, tournament: int) -> tuple[Deal, ...]:
    rows = await db.fetch_all("SELECT deal FROM tournament_deals WHERE tournament = ? ORDER BY number", tournament)
    return tuple(serialization.parse_deal(deal) for (deal,) in rows)


async def fetch_par_scores(db: Database | Transaction, tournament: int) -> tuple[Scores, ...]:
    """Return the pars computed so far. Lines are saved in deal order, so these belong to the first deals."""
    rows = await db.fetch_all(
        "SELECT pars FROM tournament_deals WHERE tournament = ? AND pars NOT NULL ORDER BY number", tournament
    )
    return tuple(tuple(json.loads(pars_json)) for (pars_json,) in rows)


async def compute_next_expert_play(
    db: Database, tournament: int, deal_count: int, choose_move: Callable[[SeatView], Awaitable[Cards]]
) -> bool:
    """Store Expert's line for the next deal that has none. Return False if the first `deal_count` all have one."""
    row = await db.fetch_one(
        "SELECT number, deal FROM tournament_deals WHERE tournament = ? AND number < ? AND line IS NULL"
        " ORDER BY number",
        *(tournament, deal_count),
    )
    if row is None:
        return False
    deal_index, deal = row[0], serialization.parse_deal(row[1])
    hand = deals.build_initial_hand(deal, deal_index)
    while not hand.board.over:
        position = deals.format_computer_move_key(Level.EXPERT, view := hand.next_view())
        # A table may have reached this position first, and stored the reply of an earlier release's Expert.
        stored_reply = await replies.find_cached_computer_move(
            db, DealKey.from_tournament(tournament, deal_index), position
        )
        hand = hand.play(view.seat, stored_reply or await choose_move(view))
    await save_expert_actions(db, tournament, deal_index, deal, hand.actions)
    return True


async def save_expert_actions(
    db: Database, tournament: int, deal_index: int, deal: Deal, line: tuple[Action, ...]
) -> None:
    scores = deals.compute_deal_scores(deals.replay_deal_actions(deal, deal_index, line))
    async with db.transaction() as tx:
        tx.execute(
            "UPDATE tournament_deals SET line = ?, pars = ? WHERE tournament = ? AND number = ? AND line IS NULL",
            *(serialization.serialize_action_sequence(line), json.dumps(scores), tournament, deal_index),
        )
        replies.insert_missing_computer_moves(
            tx, DealKey.from_tournament(tournament, deal_index), deals.iter_keyed_expert_moves(deal, deal_index, line)
        )


async def load_expert_played_hand(db: Database | Transaction, tournament: int, deal_index: int) -> Hand:
    [(deal, line)] = await db.fetch_all(
        "SELECT deal, line FROM tournament_deals WHERE tournament = ? AND number = ?", tournament, deal_index
    )
    return deals.replay_deal_actions(
        serialization.parse_deal(deal), deal_index, serialization.parse_action_sequence(line)
    )


async def load_played_hand(db: Database, match: int, hand_index: int, deal_index: int) -> Hand:
    """Return the finished hand `hand_index` of `match`, which was the tournament's deal `deal_index`."""
    [(deal, log)] = await db.fetch_all("SELECT deal, log FROM hands WHERE match = ? AND number = ?", match, hand_index)
    return (
        HandRecord(deals.build_initial_hand(serialization.parse_deal(deal), deal_index), ())
        .apply_entries(serialization.decompress_hand_log(log))
        .hand
    )
