"""The record of a hand: its deal and an action log. Replaying the log reproduces the hand's state."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import reduce
from typing import NamedTuple

from hearts.board import Board, Play
from hearts.cards import Cards
from hearts.hand import Action, Hand, PassAction, iter_moves
from hearts.rules import Seat
from hearts.view import SeatView

PersonId = int  # The internal id of a person, never their Discord id.


class MoveSource(StrEnum):
    PERSON = "person"
    COMPUTER = "computer"
    COVER = "cover"  # A computer playing for an absent person.
    FORCED = "forced"  # The person's only legal card, played by their autoplay preference.
    AUTOMATIC = "automatic"  # Played by the table, because the move could not affect the scores.
    COPIED = "given"  # Copied from another hand, to set up this hand's starting position.


class ActionKind(StrEnum):
    PASS = "pass"
    PLAY = "play"
    UNDO = "undo"
    HINT = "hint"
    AWAY = "away"
    BACK = "back"
    LEAVE = "leave"


class HandLogEntry(NamedTuple):
    timestamp: float
    seat: Seat
    kind: ActionKind
    actor: MoveSource = MoveSource.PERSON
    cards: Cards = ()  # The cards passed or played. For an undo, the cards of the move that is undone.

    @property
    def action(self) -> Action:
        return PassAction(self.seat, self.cards) if self.kind == ActionKind.PASS else Play(self.seat, self.cards[0])


@dataclass(frozen=True, slots=True, repr=False)  # No repr, so that hidden cards cannot appear in a log.
class HandRecord:
    hand: Hand
    people: tuple[PersonId | None, ...]  # The person dealt each seat's cards, or None for a computer.
    log: tuple[HandLogEntry, ...] = ()
    moves: tuple[HandLogEntry, ...] = ()  # The passes and plays in `log`, excluding those that were undone.

    @property
    def board(self) -> Board:
        return self.hand.board

    def apply_entry(self, entry: HandLogEntry) -> HandRecord:
        hand, moves = self.hand, self.moves
        if entry.kind in (ActionKind.PASS, ActionKind.PLAY):
            hand, moves = hand.apply_action(entry.action), (*moves, entry)
        elif entry.kind == ActionKind.UNDO:
            # With two decks a seat can play the same card twice, so undo back to the person's last play of it.
            person_moves = [(move.seat, move.cards) if move.actor == MoveSource.PERSON else None for move in moves]
            moves = moves[: len(moves) - 1 - person_moves[::-1].index((entry.seat, entry.cards))]
            hand = self.replay_moves(len(moves))
        return replace(self, hand=hand, log=(*self.log, entry), moves=moves)

    def apply_entries(self, entries: Iterable[HandLogEntry]) -> HandRecord:
        return reduce(HandRecord.apply_entry, entries, self)

    def replay_moves(self, move_count: int) -> Hand:
        """Return the hand as it was after the first `move_count` of `moves`."""
        return reduce(Hand.apply_action, (move.action for move in self.moves[:move_count]), self.hand.reset_to_deal())

    def find_seat(self, person: PersonId) -> Seat | None:
        return self.people.index(person) if person in self.people else None

    def has_action(self, seat: Seat, *kinds: ActionKind) -> bool:
        return any(entry.seat == seat and entry.kind in kinds for entry in self.log)

    def get_decision_indexes(self, seat: Seat) -> list[int]:
        """Return the indexes in `moves` of the moves that the person at `seat` chose themselves."""
        return [index for index, move in enumerate(self.moves) if move.seat == seat and move.actor == MoveSource.PERSON]

    def find_last_decision_index(self, seat: Seat) -> int | None:
        return max(self.get_decision_indexes(seat), default=None)

    def get_decisions(self, seat: Seat) -> tuple[tuple[SeatView, Cards], ...]:
        """Return the view and the chosen cards for each move that the person at `seat` chose themselves."""
        all_moves = list(iter_moves(self.hand.reset_to_deal(), (move.action for move in self.moves)))
        return tuple(all_moves[index] for index in self.get_decision_indexes(seat))
