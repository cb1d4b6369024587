"""Loads puzzle positions and grades answers."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from bot.features.coach import evaluate_move, load_or_compute_hand_review
from bot.features.puzzles import tracks
from bot.features.puzzles.question import GradedAnswer, PuzzleQuestion
from bot.services import Services
from bot.ui.context import ScreenContext
from data import reviews
from data.people import Person
from data.puzzles import PuzzleAttempt
from hearts.analysis.values import PositionEvaluation
from hearts.cards import Cards
from hearts.durations import DAY
from hearts.hand import Hand
from hearts.options import TableOptions
from hearts.puzzles import load_bundled_puzzles
from hearts.record import HandRecord, PersonId
from hearts.review import rebuild_hand_before_decision
from hearts.table import lobby
from hearts.table.mode import TableMode
from hearts.table.state import ChannelRef, Table
from hearts.table.view import build_table_view
from render.scenes import PlayerBadge

MIN_MISTAKE_COST_POINTS = 2  # On the Classic game's scale.
MAX_MISTAKE_AGE_SECONDS = 30 * DAY


@dataclass(frozen=True, slots=True, repr=False)  # No repr, so that logs cannot reveal the cards.
class PuzzlePosition:
    question: PuzzleQuestion
    hand: Hand
    table: Table | None = None  # The table at which the person made the mistake.
    evaluation: PositionEvaluation | None = None  # From the stored review of that mistake.

    def build_context(self, services: Services, person: Person, channel_ref: ChannelRef) -> ScreenContext:
        """Return a `ScreenContext` for a temporary table with computers in the other seats."""
        now, seat, board = services.clock.now(), self.question.view.seat, self.hand.board
        table = lobby.create_lobby_table(
            channel_ref, self.table.options if self.table else TableOptions(), person.id, now
        )
        table = lobby.create_preset_hand_table(table, TableMode.REPLAY, self.hand.dealt_cards, board.direction, seat)
        table = replace(table, records=(HandRecord(self.hand, table.record.people),))
        badges = tuple(
            services.user_cache.build_badge(person)
            if seat_state.person
            else PlayerBadge(seat_state.computer_name, is_computer=True)
            for seat_state in table.seat_states
        )
        return ScreenContext(build_table_view(table, person.id), {person.id: person}, badges, seat, now)


async def fetch_due_mistake_puzzle_ids(
    services: Services, person: PersonId, attempts: Mapping[str, PuzzleAttempt]
) -> list[str]:
    """Return the puzzle ids of the due, unsolved mistakes of `person`, costliest first.

    Each hand contributes at most one.
    """
    now = services.clock.now()
    hands = await reviews.fetch_hands_with_mistakes(
        services.db,
        person,
        MIN_MISTAKE_COST_POINTS,
        now - MAX_MISTAKE_AGE_SECONDS,
        now - tracks.REPEAT_DELAY_SECONDS,
        now,
    )
    puzzle_ids = (f"{match_id}-{hand_number}" for match_id, hand_number in hands)
    return [puzzle_id for puzzle_id in puzzle_ids if tracks.is_puzzle_due(attempts.get(puzzle_id), now)]


async def load_puzzle_position(services: Services, person: PersonId, puzzle_id: str) -> PuzzlePosition | None:
    """Return the position for `puzzle_id`, or None if that puzzle no longer exists."""
    if "-" in puzzle_id:
        return await _load_mistake_puzzle_position(services, person, *map(int, puzzle_id.split("-")))
    if (puzzle := load_bundled_puzzles().get(puzzle_id)) is None:
        return None
    hand = puzzle.hand
    return PuzzlePosition(
        PuzzleQuestion(hand.view(puzzle.seat), puzzle.preselected, puzzle.theme, puzzle.difficulty), hand
    )


async def grade_answer(services: Services, position: PuzzlePosition, cards: Cards) -> GradedAnswer:
    """Return the evaluation's values for the answer `cards` and for the best move in `position`."""
    question, evaluation = position.question, position.evaluation
    move = tuple(sorted((*question.preselected, *cards)))
    if evaluation is None or all(value.cards != move for value in evaluation.values):
        evaluation = await evaluate_move(services, position.table, question.view, move)
    return GradedAnswer(question, evaluation.get_value(move), evaluation.best)


async def _load_mistake_puzzle_position(
    services: Services, person: PersonId, match_id: int, hand_number: int
) -> PuzzlePosition | None:
    table = await services.tables.load_table(match_id)
    record = await services.calendar.reveal_hand(table, hand_number)
    seat = record.find_seat(person)
    if seat is None or not (mistakes := (await load_or_compute_hand_review(services, table, record, seat)).mistakes):
        return None
    index, evaluation = mistakes[0].index, mistakes[0].evaluation
    view, chosen = record.get_decisions(seat)[index]
    question = PuzzleQuestion(view, original_move=chosen)
    return PuzzlePosition(question, rebuild_hand_before_decision(record, seat, index), table, evaluation)
