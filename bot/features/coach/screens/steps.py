"""The viewer's addresses, and the steps of a finished hand: its pass and each of its tricks."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from bot.ui.custom_ids import UnknownButtonError
from hearts.board import Board
from hearts.cards import Cards
from hearts.record import HandRecord
from hearts.rules import Direction, Seat
from hearts.view import SeatView

PASS_STEP = 0  # Every other step has the number of its trick.
_ADDRESS_PATTERN = re.compile("([0-9]{1,9})(?:/t([0-9]{1,2})|/([0-9]{1,2}))?(/all)?")


class ViewerAddress(NamedTuple):
    """A page of the viewer, such as `3/t5/all`. With neither `step_number` nor `mistake_rank`, the first step."""

    hand_index: int
    step_number: int | None = None
    mistake_rank: int | None = None  # Index into `Review.mistakes`.
    is_face_up: bool = False

    @staticmethod
    def parse(text: str) -> ViewerAddress:
        if not (match := _ADDRESS_PATTERN.fullmatch(text)):
            raise UnknownButtonError
        step_number, mistake_rank = (None if group is None else int(group) for group in match.group(2, 3))
        return ViewerAddress(int(match[1]), step_number, mistake_rank, bool(match[4]))

    def __str__(self) -> str:
        step = "" if self.step_number is None else f"/t{self.step_number}"
        mistake = "" if self.mistake_rank is None else f"/{self.mistake_rank}"
        return f"{self.hand_index}{step or mistake}{'/all' * self.is_face_up}"


@dataclass(frozen=True, slots=True, repr=False)  # No repr, so that cards cannot appear in a log.
class HandStep:
    """What a reader may see of one step. A face-down seat has () in `hands`, and in a pass's `moves`."""

    board: Board  # After the step.
    hands: tuple[Cards, ...]  # By seat, before the step.
    moves: tuple[Cards, ...]  # By seat: the cards passed or played.
    legal: Cards  # The cards that the reader could play.
    received: Cards  # The cards that the reader received, if the step is the pass.

    @property
    def number(self) -> int:
        return len(self.board.tricks)

    @property
    def is_face_up(self) -> bool:
        return all(self.hands)


def list_step_numbers(board: Board) -> range:
    return range(1 if board.direction == Direction.HOLD else PASS_STEP, board.rules.hand_size + 1)


def get_step_number(view: SeatView) -> int:
    """Return the number of the step in which the seat of `view` is about to move."""
    return PASS_STEP if view.must_pass else len(view.board.tricks) + 1


def build_step(record: HandRecord, seat: Seat | None, step_number: int, is_face_up: bool) -> HandStep:
    """Return step `step_number` of `record` as `seat` saw it or, if `is_face_up`, with every seat's cards."""
    player_count, pass_count = record.board.rules.players, sum(map(bool, record.hand.passed_cards))

    def hide_other_seats(cards_by_seat: tuple[Cards, ...]) -> tuple[Cards, ...]:
        return tuple(cards if is_face_up or owner == seat else () for owner, cards in enumerate(cards_by_seat))

    if step_number == PASS_STEP:
        hand = record.replay_moves(pass_count)
        received = () if seat is None else hand.view(seat).received
        return HandStep(
            hand.board, hide_other_seats(hand.dealt_cards), hide_other_seats(hand.passed_cards), (), received
        )
    hand, trick = (
        record.replay_moves(pass_count + (step_number - 1) * player_count),
        record.board.tricks[step_number - 1],
    )
    hands = hide_other_seats(hand.held_cards)
    legal: Cards = ()
    for play in trick:
        if play.seat == seat:
            legal = hand.view(seat).legal
        hand = hand.apply_action(play)
    return HandStep(hand.board, hands, tuple((card,) for _, card in sorted(trick)), legal, ())


def format_step_name(step_number: int) -> str:
    return "The pass" if step_number == PASS_STEP else f"Trick {step_number}"


def format_decision_label(view: SeatView) -> str:
    return format_step_name(get_step_number(view))


def format_move_verb(view: SeatView) -> str:
    return "passed" if view.must_pass else "played"
