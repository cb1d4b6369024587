"""Complete the anytime deals that a restored backup lacks, so that their player cannot play them twice."""

from collections.abc import Iterable
from dataclasses import replace
from random import Random

from hearts.cards import Cards
from hearts.hand import Hand, iter_moves
from hearts.record import ActionKind, HandLogEntry, HandRecord, MoveSource
from hearts.rules import Seat
from hearts.table import play
from hearts.table.dealer import Dealer
from hearts.table.state import Table
from hearts.table.transition import normalize_table_state


def get_next_deal_index(table: Table) -> int:
    """Return the index of the first deal that isn't finished at `table`."""
    return table.board.hand_index + table.board.over


def finish_deal_from_move_log(table: Table, log: Iterable[HandLogEntry]) -> Table:
    """Finish the next deal with the player's own moves from `log`."""
    moves = (
        (entry.seat, entry.cards, entry.actor) for entry in log if entry.kind in (ActionKind.PASS, ActionKind.PLAY)
    )
    return _finish_deal(replace(table, recovered_hands=table.recovered_hands | {get_next_deal_index(table)}), moves)


def finish_deal_with_expert_moves(table: Table, expert_hand: Hand) -> Table:
    """Finish the next deal with Expert's moves from `expert_hand`, which score par."""
    expert_moves = iter_moves(expert_hand.reset_to_deal(), expert_hand.actions)
    moves = ((view.seat, cards, MoveSource.COPIED) for view, cards in expert_moves)
    return _finish_deal(replace(table, par_hands=table.par_hands | {get_next_deal_index(table)}), moves)


def mark_par_hands_seen(table: Table, now: float) -> Table:
    """Count `table.par_hands` as played, so that undoing the restore cannot reopen a deal whose cards were shown."""
    return replace(table, seen_par_hands=table.par_hands)


def _finish_deal(table: Table, moves: Iterable[tuple[Seat, Cards, MoveSource]]) -> Table:
    """Replace any moves already made in the next deal with `moves`."""
    now = table.last_activity_at
    if table.board.over:
        # A tournament's deals are preset, so the dealer is unused.
        table = play.deal_next_hand(table, now, Dealer(Random(0)))
    table = replace(
        table, records=(*table.records[:-1], HandRecord(table.record.hand.reset_to_deal(), table.record.people))
    )
    for seat, cards, actor in moves:
        table = play.apply_move(table, now, seat, cards, actor)
    return normalize_table_state(replace(table, is_showing_last_trick=False), now)
