"""Count the turns that a computer has covered for a person, and decide when they cause a forfeit."""

from collections import Counter
from typing import NamedTuple

from hearts.record import ActionKind, HandRecord, MoveSource, PersonId
from hearts.rules import Seat
from hearts.table.state import Table

GRACE_TURNS = 26  # Two hands. This many covered turns never cause a forfeit, however short the match.
MAX_COVERED_FRACTION = 1 / 4  # Of all of a person's turns.
WARNING_TURNS = 13


class PlayerAbsence(NamedTuple):
    covered_turns: int  # Turns that a computer played for the person.
    own_turns: int

    @property
    def turns_left(self) -> int:
        """The number of further turns that may be covered without a forfeit. Negative once the limit is exceeded."""
        return (
            max(GRACE_TURNS, int(self.own_turns * MAX_COVERED_FRACTION / (1 - MAX_COVERED_FRACTION)))
            - self.covered_turns
        )

    @property
    def is_forfeit(self) -> bool:
        return self.turns_left < 0

    @property
    def needs_warning(self) -> bool:
        return self.turns_left <= WARNING_TURNS


def compute_player_absences(table: Table) -> dict[PersonId, PlayerAbsence]:
    """Return the absence of each person at a rated table. Empty for other tables, where absence has no penalty."""
    if not table.capabilities.is_rated:
        return {}
    turn_counts = Counter((record.people[move.seat], move.actor) for record in table.records for move in record.moves)
    excused = {seat_state.person: seat_state.excused_turns for seat_state in table.seat_states}
    return {
        person: PlayerAbsence(
            turn_counts[person, MoveSource.COVER] - excused.get(person, 0),
            turn_counts[person, MoveSource.PERSON] + turn_counts[person, MoveSource.FORCED],
        )
        for person in table.people
    }


def was_absent_for_hand(record: HandRecord, seat: Seat) -> bool:
    """Return whether `seat` left the hand, or had over `MAX_COVERED_FRACTION` of its turns covered.

    For an unfinished hand, return True only if playing every remaining turn cannot change that.
    """
    actors = [move.actor for move in record.moves if move.seat == seat and move.actor != MoveSource.AUTOMATIC]
    turn_count = len(actors) if record.board.over else record.board.rules.hand_size + 1
    return (
        record.has_action(seat, ActionKind.LEAVE) or actors.count(MoveSource.COVER) > turn_count * MAX_COVERED_FRACTION
    )


class CoveredTurnsSummary(NamedTuple):
    turn_count: int = 0
    points: int = 0  # In the tricks that the seat took.
    missed_hands: tuple[int, ...] = ()  # The indexes of the hands for which `was_absent_for_hand` is true.


def summarize_covered_turns(table: Table, person: PersonId) -> CoveredTurnsSummary:
    """Return what a computer has played for `person` since their last own move."""
    turn_count, points = 0, 0
    missed_hands: list[int] = []
    for record in reversed(table.records):
        if (seat := record.find_seat(person)) is None:
            break
        board, last_decision = record.board, record.find_last_decision_index(seat)
        start = 0 if last_decision is None else last_decision + 1
        covered = [move for move in record.moves[start:] if move.seat == seat and move.actor == MoveSource.COVER]
        if covered:
            own_plays = sum(move.seat == seat and move.kind == ActionKind.PLAY for move in record.moves[:start])
            tricks = zip(board.tricks[own_plays:], board.trick_takers[own_plays:], strict=False)
            points += board.sum_trick_points(*(trick for trick, taker in tricks if taker == seat))
            turn_count += len(covered)
            if was_absent_for_hand(record, seat):
                missed_hands.insert(0, board.hand_index)
        if last_decision is not None:
            break
    return CoveredTurnsSummary(turn_count, points, tuple(missed_hands))
