"""Per-person outcomes of a finished hand or match. Every statistic is an aggregate of these."""

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from hearts.cards import QUEEN_OF_SPADES
from hearts.options import DEFAULT_PLAYER_COUNT
from hearts.record import ActionKind, HandRecord, MoveSource, PersonId
from hearts.rules import Game, Seat
from hearts.table.mode import CardVisibility, DealSource
from hearts.table.state import MatchEndReason, Table

NO_COMPUTERS_LEVEL = "people"  # The value of `MatchOutcome.level` for a table with no computers.


class OutcomeCategory(StrEnum):
    UNAIDED = "own"
    AIDED = "helped"  # The person used Hint or Undo, or a computer played for them.
    REPLAY = "replay"  # The person could have known the cards.


class HandOutcome(NamedTuple):
    person: PersonId
    kind: OutcomeCategory
    # None except in four-player Classic, since other games' points are not comparable. A moon costs the others 26.
    points: int | None
    clean: bool
    queen: bool
    shot: bool
    suffered: bool


class MatchOutcome(NamedTuple):
    person: PersonId
    level: str
    game: Game
    place: int  # The finishing position among people. Tied people share one.
    won: bool
    short: bool  # The match had a fixed number of hands, or ended before its target.
    helped: bool
    rated: bool


def is_finished_before_daily_close(table: Table) -> bool:
    """Return whether the hand ended before `table.sealed_until`, which makes a daily attempt ranked."""
    return table.board.over and table.record.log[-1].timestamp < table.sealed_until


def iter_hand_outcomes(table: Table, record: HandRecord) -> Iterator[HandOutcome]:
    board, rules = record.board, record.board.rules
    piles, shooter = board.piles, board.shooter
    is_after_close = (
        table.capabilities.card_visibility == CardVisibility.AFTER_CLOSE
        and record.log[-1].timestamp >= table.sealed_until
    )
    is_deal_known = table.capabilities.deal_source == DealSource.KNOWN or is_after_close
    for seat, person in enumerate(record.people):
        if person is None or not table.capabilities.records_statistics or board.hand_index in table.par_hands:
            continue
        penalty_points = sum(map(rules.get_penalty, piles[seat]))
        opponent_shot_moon = shooter is not None and shooter not in rules.get_side(seat)
        points = penalty_points if shooter is None else rules.moon_value * opponent_shot_moon
        yield HandOutcome(
            person,
            OutcomeCategory.REPLAY
            if is_deal_known
            else OutcomeCategory.AIDED
            if _was_player_aided(record, seat)
            else OutcomeCategory.UNAIDED,
            points if (rules.game, rules.players) == (Game.CLASSIC, DEFAULT_PLAYER_COUNT) else None,
            clean=not penalty_points and not opponent_shot_moon,
            queen=QUEEN_OF_SPADES in piles[seat] and shooter != seat,
            shot=shooter == seat,
            suffered=opponent_shot_moon,
        )


def build_match_outcomes(table: Table) -> list[MatchOutcome]:
    """Return an outcome for each placing in `table.result` that counts on a profile."""
    return [
        MatchOutcome(
            placing.person,
            table.options.level if None in table.records[0].people else NO_COMPUTERS_LEVEL,
            table.rules.game,
            placing.place,
            placing.won,
            short=bool(table.rules.hands) or table.end_reason != MatchEndReason.PLAYED_OUT,
            helped=any(_was_player_aided(record, seat) for record, seat in _get_person_hands(table, placing.person)),
            rated=placing.rated,
        )
        for placing in (table.result.counted_placings if table.result else ())
    ]


def _was_player_aided(record: HandRecord, seat: Seat) -> bool:
    was_covered = any(entry.seat == seat and entry.actor == MoveSource.COVER and entry.cards for entry in record.log)
    return was_covered or record.has_action(seat, ActionKind.HINT, ActionKind.UNDO, ActionKind.LEAVE)


def _get_person_hands(table: Table, person: PersonId) -> list[tuple[HandRecord, Seat]]:
    return [(record, seat) for record in table.records if (seat := record.find_seat(person)) is not None]
