"""The only access path to hidden cards: what one person, or the whole channel, may see of a table."""

from collections.abc import Mapping
from dataclasses import dataclass, fields

from hearts.board import Board, Play
from hearts.cards import QUEEN_OF_SPADES, Suit
from hearts.errors import Refusal
from hearts.record import ActionKind, HandRecord, MoveSource, PersonId
from hearts.rules import HeartLeads, Seat
from hearts.table.absence import CoveredTurnsSummary, PlayerAbsence, compute_player_absences, summarize_covered_turns
from hearts.table.forced_moves import find_auto_finish_winner, is_hand_outcome_determined
from hearts.table.play import find_undo_refusal_reason
from hearts.table.presence import require_seat_available
from hearts.table.result_preview import MatchResultPreview, preview_result_of_end_vote, preview_result_of_leaving
from hearts.table.state import PublicTableState, SeatState, Table
from hearts.view import SeatView

_ANONYMOUS_PERSON_ID = -1  # Matches no real person.
_PUBLIC_FIELD_NAMES = [field.name for field in fields(PublicTableState)]


class DealHiddenError(Refusal):
    def __init__(self, period: str = "day") -> None:
        super().__init__(f"Others can still play this deal, so its cards stay hidden until the {period} has closed.")


@dataclass(frozen=True, slots=True, kw_only=True)
class TableView(PublicTableState):
    viewer: PersonId | None
    boards: tuple[Board, ...]  # One for each hand dealt.
    dealt_to: tuple[tuple[PersonId | None, ...], ...]  # For each hand, the person who was dealt each seat.
    # Like `dealt_to`, with None for anyone who left before the end of that hand.
    finished_by: tuple[tuple[PersonId | None, ...], ...]
    seat_view: SeatView | None  # The viewer's view of the current hand, if they have a seat.
    face_up_views: tuple[SeatView, ...]  # Every seat's view at a face-up table, and otherwise empty.
    can_undo: bool
    is_outcome_determined: bool  # The rest of the hand is played automatically.
    claimant: Seat | None  # The seat that is guaranteed the remaining tricks, if that is what determined the outcome.
    was_auto_finished: bool  # Whether more of this hand than its last trick was played automatically.
    highlighted_play: Play | None  # The play of the queen or the first heart, while the image highlights it.
    absences: Mapping[PersonId, PlayerAbsence]
    cover_summary: CoveredTurnsSummary  # Since the viewer's last own move.
    # The two previews are set only for a viewer seated at a match in progress.
    leave_preview: MatchResultPreview | None
    end_preview: MatchResultPreview | None
    can_join: bool  # As a latecomer. In the channel's view, whether someone new to the table can.

    @property
    def board(self) -> Board:
        return self.boards[-1]

    @property
    def finished_boards(self) -> tuple[Board, ...]:
        return tuple(board for board in self.boards if board.over)

    @property
    def can_reach_target(self) -> bool:
        """Whether the current hand could end the match."""
        return not self.board.over and max(self.board.totals) + self.rules.moon_value >= self.rules.target

    @property
    def seat(self) -> Seat | None:
        return self.seat_view.seat if self.seat_view else None

    def find_seat_in_hand(self, hand_index: int) -> Seat | None:
        """Return the seat that the viewer was dealt in the hand at `hand_index`, or None."""
        people = self.dealt_to[hand_index]
        return people.index(self.viewer) if self.viewer is not None and self.viewer in people else None

    @property
    def seat_state(self) -> SeatState | None:
        return self.seat_states[self.seat_view.seat] if self.seat_view else None


def build_table_view(table: Table, viewer: PersonId | None = None, include_previews: bool = True) -> TableView:
    """Return what `viewer` may see of `table`, or what the channel may see if `viewer` is None.

    The result previews take two thirds of the time. With `include_previews` false, they are computed only during a
    vote.
    """
    seat = table.find_seat(viewer)
    record = table.records[-1] if table.records else None
    automatic_count = sum(move.actor == MoveSource.AUTOMATIC for move in record.moves) if record else 0
    include_previews = include_previews or any(seat_state.votes for seat_state in table.seat_states) or table.last_hand
    preview_person = (
        viewer
        if include_previews and seat is not None and table.is_in_progress and table.capabilities.has_result
        else None
    )
    return TableView(
        **{name: getattr(table, name) for name in _PUBLIC_FIELD_NAMES},
        viewer=viewer,
        boards=tuple(hand_record.board for hand_record in table.records),
        dealt_to=tuple(hand_record.people for hand_record in table.records),
        finished_by=tuple(
            _get_remaining_people(hand_record) if table.left else hand_record.people for hand_record in table.records
        ),
        seat_view=record.hand.view(seat) if record and seat is not None else None,
        face_up_views=tuple(map(record.hand.view, table.rules.seats))
        if record and table.capabilities.is_face_up
        else (),
        can_undo=seat is not None and table.aids and find_undo_refusal_reason(table, seat) is None,
        is_outcome_determined=record is not None and is_hand_outcome_determined(record.hand),
        claimant=find_auto_finish_winner(record) if record else None,
        was_auto_finished=automatic_count > len(table.seat_states),
        highlighted_play=_find_highlighted_play(record) if record else None,
        absences=compute_player_absences(table) if table.is_in_progress else {},
        cover_summary=CoveredTurnsSummary() if viewer is None else summarize_covered_turns(table, viewer),
        leave_preview=None if preview_person is None else preview_result_of_leaving(table, preview_person),
        end_preview=None
        if preview_person is None or not table.capabilities.allows_votes
        else preview_result_of_end_vote(table, preview_person),
        can_join=_can_join_table(table, viewer),
    )


def require_finished_hand_record(table: Table, hand_index: int) -> HandRecord:
    if not 0 <= hand_index < len(table.records) or not table.records[hand_index].board.over:
        raise Refusal("That hand hasn't been played out, so its cards stay hidden.")
    return table.records[hand_index]


def require_revealed_hand_record(table: Table, hand_index: int, now: float) -> HandRecord:
    """Return the record of a finished hand, with every seat's cards.

    Raise `DealHiddenError` before `table.sealed_until`.
    """
    record = require_finished_hand_record(table, hand_index)
    if now < table.sealed_until:
        raise DealHiddenError("tournament" if table.tournament else "day")
    return record


def _can_join_table(table: Table, viewer: PersonId | None) -> bool:
    if not table.is_in_progress or viewer in table.participants:
        return False
    try:
        require_seat_available(table, _ANONYMOUS_PERSON_ID if viewer is None else viewer)
    except Refusal:
        return False
    return True


def _get_remaining_people(record: HandRecord) -> tuple[PersonId | None, ...]:
    vacated_seats = {entry.seat for entry in record.log if entry.kind == ActionKind.LEAVE}
    return tuple(None if seat in vacated_seats else person for seat, person in enumerate(record.people))


def _find_hearts_breaking_play(board: Board) -> Play | None:
    """Return the play of the heart that broke hearts, or None if there is none or hearts may always be led."""
    first = next((play for play in board.plays if play.card in board.rules.breaking_cards), None)
    return first if first and first.card.suit == Suit.HEARTS and board.rules.heart_leads != HeartLeads.ANY else None


def _find_highlighted_play(record: HandRecord) -> Play | None:
    """Return the queen of spades' or the first heart's play, while its trick is displayed and no person has played
    since.

    If both qualify, return the heart only when it is the most recent play, and otherwise the queen.
    """
    board = record.board
    if board.rules.deck_count > 1:  # A highlight dims the seats, which is where a two-deck game's trick is drawn.
        return None
    displayed_trick = board.displayed_trick
    first_heart = _find_hearts_breaking_play(board)
    recent_plays = []
    for play, move in zip(reversed(displayed_trick), reversed(record.moves), strict=False):
        recent_plays.append(play)
        if move.actor in (MoveSource.PERSON, MoveSource.FORCED):
            break
    queen = next((play for play in recent_plays if play.card == QUEEN_OF_SPADES), None)
    return first_heart if first_heart in (recent_plays[:1] if queen else recent_plays) else queen
