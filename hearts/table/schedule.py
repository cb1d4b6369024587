"""Derive a table's scheduled tasks: computers' moves, turn timeouts, reminders, the next deal and expiry."""

from collections.abc import Iterator
from dataclasses import replace
from enum import Enum
from typing import NamedTuple

from hearts.board import Board
from hearts.cards import Cards
from hearts.durations import DAY
from hearts.options import Level, PlaySpeed
from hearts.record import MoveSource
from hearts.rules import Seat
from hearts.table import forced_moves, lobby, play
from hearts.table.dealer import Dealer
from hearts.table.state import MatchEndReason, PublicTableState, SeatState, Table, TablePhase

LOBBY_TTL_SECONDS = 15 * 60
MATCH_TTL_SECONDS = 30 * DAY
AUTO_DEAL_DELAY_SECONDS = 10  # Gives the last person to join a full lobby time to read its options.
SUMMARY_SECONDS = 20
EXTENDED_SUMMARY_SECONDS = 90  # Applies while someone is reading a review or has a vote to answer.
IDLE_THRESHOLD_SECONDS = 120
MAX_REMINDER_DELAY_SECONDS = 60


class MoveDelays(NamedTuple):
    card_seconds: float  # The delay before a computer plays a card.
    trick_seconds: float  # How long a finished trick stays displayed.


DELAYS_BY_SPEED = {
    PlaySpeed.STATELY: MoveDelays(1.0, 1.5),
    PlaySpeed.BRISK: MoveDelays(0, 1.0),
    PlaySpeed.OFF: MoveDelays(0, 0),
}
WATCH_DELAYS = MoveDelays(1.2, 2.0)


class TableTaskKind(Enum):
    MOVE = "move"
    SHOW_SCORES = "show_scores"
    START = "start"
    DEAL = "deal"
    REMIND = "remind"
    MARK_IDLE = "mark_idle"
    EXPIRE = "expire"


class ScheduledTableTask(NamedTuple):
    due_at: float
    kind: TableTaskKind
    seat: Seat = 0
    actor: MoveSource = MoveSource.AUTOMATIC


def get_next_table_task(table: Table) -> ScheduledTableTask | None:
    return min(_iter_table_tasks(table), key=lambda task: task.due_at, default=None)


def find_computer_level(table: Table, task: ScheduledTableTask) -> Level | None:
    """Return the level of the computer that must choose cards for `task`, or None if it needs no choice."""
    return {MoveSource.COMPUTER: table.options.level, MoveSource.COVER: Level.STANDARD}.get(task.actor)


def perform_table_task(table: Table, now: float, task: ScheduledTableTask, cards: Cards, dealer: Dealer) -> Table:
    match task.kind:
        case TableTaskKind.MOVE:
            return play.apply_move(
                table, now, task.seat, cards or table.record.hand.view(task.seat).legal[:1], task.actor
            )
        case TableTaskKind.SHOW_SCORES:
            return replace(table, is_showing_last_trick=False, moved_at=now)
        case TableTaskKind.START:
            return lobby.auto_start_match(table, now, dealer)
        case TableTaskKind.DEAL:
            return play.deal_next_hand(table, now, dealer)
        case TableTaskKind.REMIND:
            return table.update_seat(task.seat, reminded=True)
        case TableTaskKind.MARK_IDLE:
            return table.update_seat(task.seat, idle=True)
        case TableTaskKind.EXPIRE:
            return table.end_match(MatchEndReason.EXPIRED)


def find_turn_deadline(table: PublicTableState, seat_state: SeatState, board: Board) -> float | None:
    """Return when a computer will move for the person in `seat_state`, or None if no clock runs.

    A pass gets double time.
    """
    if seat_state.waiting_since is None or not table.is_timed or not table.options.clock:
        return None
    seconds = table.options.clock * table.get_time_multiplier(seat_state.person)
    return seat_state.waiting_since + seconds * (2 if board.passing else 1)


def is_turn_clock_running(table: PublicTableState) -> bool:
    """Return whether `table` is in progress and unpaused with a turn clock, so that someone has only seconds to act."""
    return table.is_timed and table.is_in_progress and not table.is_paused and bool(table.options.clock)


def find_first_deal_time(table: PublicTableState) -> float | None:
    is_auto_dealing = table.phase == TablePhase.LOBBY and table.deals_when_full and table.is_full
    return table.last_activity_at + AUTO_DEAL_DELAY_SECONDS if is_auto_dealing else None


def find_next_deal_time(table: PublicTableState) -> float | None:
    if table.phase != TablePhase.SUMMARY or table.is_paused:
        return None
    if not _are_all_players_absent(table) and all(seat_state.ready for seat_state in table.present_seat_states):
        return table.moved_at
    needs_time = any(
        not seat_state.ready and (seat_state.reviewing or table.get_unanswered_votes(seat_state))
        for seat_state in table.present_seat_states
    )
    return table.moved_at + (EXTENDED_SUMMARY_SECONDS if needs_time else SUMMARY_SECONDS) if table.is_timed else None


def _iter_table_tasks(table: Table) -> Iterator[ScheduledTableTask]:
    if table.is_showing_last_trick:
        yield ScheduledTableTask(table.moved_at + _get_move_delays(table).trick_seconds, TableTaskKind.SHOW_SCORES)
    elif (due_at := find_next_deal_time(table)) is not None:
        yield ScheduledTableTask(due_at, TableTaskKind.DEAL)
    elif (due_at := find_first_deal_time(table)) is not None:
        yield ScheduledTableTask(due_at, TableTaskKind.START)
    if table.over:
        return
    yield ScheduledTableTask(
        table.last_activity_at + (LOBBY_TTL_SECONDS if table.phase == TablePhase.LOBBY else MATCH_TTL_SECONDS),
        TableTaskKind.EXPIRE,
    )
    if table.phase == TablePhase.PLAYING and not table.is_paused:
        for seat in sorted(table.board.seats_to_act):
            yield from _iter_seat_tasks(table, seat)
            yield from _iter_autoplay_tasks(table, seat)


def _iter_autoplay_tasks(table: Table, seat: Seat) -> Iterator[ScheduledTableTask]:
    waiting_since = table.seat_states[seat].waiting_since
    if waiting_since is not None and forced_moves.should_autoplay(table, seat):
        delay = (
            forced_moves.sample_think_time(table, seat)
            if table.is_multiplayer
            else _get_move_delays(table).trick_seconds
        )
        yield ScheduledTableTask(waiting_since + delay, TableTaskKind.MOVE, seat, MoveSource.FORCED)


def _iter_seat_tasks(table: Table, seat: Seat) -> Iterator[ScheduledTableTask]:
    seat_state = table.seat_states[seat]
    if forced_moves.is_hand_outcome_determined(table.record.hand):
        yield ScheduledTableTask(table.moved_at + _compute_move_delay(table), TableTaskKind.MOVE, seat)
    elif not seat_state.is_present:
        yield ScheduledTableTask(
            table.moved_at + _compute_move_delay(table),
            TableTaskKind.MOVE,
            seat,
            MoveSource.COVER if seat_state.covered else MoveSource.COMPUTER,
        )
    elif seat_state.waiting_since is not None and table.is_timed:
        multiplier = table.get_time_multiplier(seat_state.person)
        reminder_delay: float = MAX_REMINDER_DELAY_SECONDS * multiplier
        if (deadline := find_turn_deadline(table, seat_state, table.board)) is not None:
            yield ScheduledTableTask(deadline, TableTaskKind.MOVE, seat, MoveSource.COVER)
            reminder_delay = min(reminder_delay, (deadline - seat_state.waiting_since) * 2 / 3)
        if not seat_state.reminded:
            yield ScheduledTableTask(seat_state.waiting_since + reminder_delay, TableTaskKind.REMIND, seat)
        if not seat_state.idle:
            yield ScheduledTableTask(
                seat_state.waiting_since + IDLE_THRESHOLD_SECONDS * multiplier, TableTaskKind.MARK_IDLE, seat
            )


def _are_all_players_absent(table: PublicTableState) -> bool:
    """Return whether a synchronized table is continuing with everyone absent.

    It then plays slowly, so that they can return.
    """
    return table.capabilities.is_synchronized and bool(table.joined) and not table.present_seat_states


def _get_move_delays(table: Table) -> MoveDelays:
    if _are_all_players_absent(table):
        return DELAYS_BY_SPEED[PlaySpeed.STATELY]
    return WATCH_DELAYS if table.capabilities.is_face_up else DELAYS_BY_SPEED[table.options.speed]


def _compute_move_delay(table: Table) -> float:
    """Return the seconds between the last move and a next move that no person makes."""
    board, moves, delays = table.board, table.record.moves, _get_move_delays(table)
    if board.passing:
        return delays.trick_seconds if table.capabilities.is_face_up else 0
    is_auto_finishing = bool(moves) and moves[-1].actor == MoveSource.AUTOMATIC
    if is_auto_finishing and (
        board.all_scoring_cards_taken or forced_moves.find_auto_finish_winner(table.record) is not None
    ):
        return 0
    return delays.trick_seconds if board.tricks and not board.trick else delays.card_seconds
