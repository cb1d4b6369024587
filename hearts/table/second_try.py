"""Resume a finished hand from one of a person's decisions, with computers in the other seats."""

from dataclasses import replace

from hearts.errors import Refusal
from hearts.record import ActionKind, HandLogEntry, HandRecord, MoveSource, PersonId
from hearts.review import rebuild_hand_before_decision
from hearts.rules import Seat
from hearts.table import lobby
from hearts.table.mode import TableMode
from hearts.table.state import COMPUTER_NAMES, ChannelRef, PublicTableState, SecondTryOrigin, Table
from hearts.table.view import require_revealed_hand_record
from hearts.view import SeatView


def is_blocking_other_players(table: PublicTableState) -> bool:
    return table.is_timed and not table.over


def create_second_try_table(
    source: Table, retry_origin: SecondTryOrigin, person: PersonId, channel_ref: ChannelRef, now: float
) -> Table:
    """Return a private table positioned at `retry_origin`.

    Raise `DealHiddenError` for a sealed deal, because playing on reveals the other seats' cards.
    """
    record = require_revealed_hand_record(source, retry_origin.hand_index, now)
    if (seat := record.find_seat(person)) is None or retry_origin.decision_index >= len(record.get_decisions(seat)):
        raise Refusal("You can try again only a decision that you made.")
    source.rules.require_review_support()
    if is_blocking_other_players(source):
        raise Refusal("The others are waiting: you can try this again once the match is over.")
    table = lobby.create_lobby_table(channel_ref, replace(source.options, players=source.rules.players), person, now)
    table = lobby.create_preset_hand_table(
        table, TableMode.SECOND_TRY, record.hand.dealt_cards, record.board.direction, seat
    )
    for entry in _get_moves_before_decision(record, seat, retry_origin.decision_index):
        table = table.append_log_entry(entry._replace(timestamp=now, actor=MoveSource.COPIED))
    return _copy_computer_names(replace(table, source_table_id=source.id, retry_origin=retry_origin), source)


def restore_match_context(view: SeatView, source: Table, retry_origin: SecondTryOrigin) -> SeatView:
    """Return a retry's `view` with the match length and totals that it had at `source`, as Review evaluates it."""
    if not source.capabilities.has_running_totals:
        return view
    board = source.records[retry_origin.hand_index].board
    return replace(view, board=replace(view.board, rules=board.rules, hand_index=board.hand_index, totals=board.totals))


def _get_moves_before_decision(record: HandRecord, seat: Seat, decision_index: int) -> list[HandLogEntry]:
    """Return the moves that lead up to the decision.

    Passes are simultaneous, so the other seats' passes are included even if logged later.
    """
    board = rebuild_hand_before_decision(record, seat, decision_index).board
    passes = [move for move in record.moves if move.kind == ActionKind.PASS]
    if board.passing:
        return [move for move in passes if move.seat != seat]
    return list(record.moves[: len(passes) + len(board.plays)])


def _copy_computer_names(table: Table, source: Table) -> Table:
    """Give each computer its name from `source`, and unused names to the computers that replace people."""
    source_names = [seat_state.computer_name for seat_state in source.seat_states]
    unused_names = (name for name in COMPUTER_NAMES if name not in (source_names[seat] for seat in table.open_seats))
    for seat in table.open_seats:
        table = table.update_seat(seat, computer_name=source_names[seat] or next(unused_names))
    return table
