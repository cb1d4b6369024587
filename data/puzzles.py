"""Each person's latest attempt at each puzzle."""

from collections.abc import Iterable
from typing import NamedTuple

from data.database import Database, SqlRow
from hearts.cards import Cards, format_card_codes, parse_cards
from hearts.puzzles.rating import FirstAnswer, PuzzleRating, compute_puzzle_rating
from hearts.record import PersonId

_COLUMNS = (
    "puzzle, serial, track, answer, correct, answered_at, tries, solved, selection, first_correct, first_answered_at"
)


class PuzzleAttempt(NamedTuple):
    puzzle: str
    serial: int  # A card's button carries this, so it can answer only the attempt that it was shown for.
    track: str  # The sequence that the next puzzle comes from.
    answer: Cards  # Empty until the attempt is answered. Three cards if a whole pass was asked for.
    correct: bool
    answered_at: float | None  # `answered_at`, `tries` and `solved` cover earlier attempts too.
    tries: int
    solved: bool
    selection: Cards = ()  # The cards selected so far for an unanswered pass.
    first_correct: bool = False
    first_answered_at: float | None = None


def derive_rating(attempts: Iterable[PuzzleAttempt]) -> PuzzleRating:
    """Return the puzzle rating of the person who made `attempts`. It is not stored."""
    return compute_puzzle_rating(
        FirstAnswer(attempt.first_answered_at, attempt.puzzle, attempt.first_correct)
        for attempt in attempts
        if attempt.first_answered_at is not None
    )


async def fetch_puzzle_attempts(db: Database, person: PersonId) -> dict[str, PuzzleAttempt]:
    """Return `person`'s latest attempts, by puzzle id."""
    rows = await db.fetch_all(f"SELECT {_COLUMNS} FROM puzzle_attempts WHERE person = ? ORDER BY serial", person)
    return {row[0]: _parse_puzzle_attempt_row(row) for row in rows}


async def find_puzzle_attempt(db: Database, person: PersonId, serial: int) -> PuzzleAttempt | None:
    row = await db.fetch_one(f"SELECT {_COLUMNS} FROM puzzle_attempts WHERE person = ? AND serial = ?", person, serial)
    return _parse_puzzle_attempt_row(row) if row else None


async def start_puzzle_attempt(db: Database, person: PersonId, puzzle: str, track: str, now: float) -> int:
    """Return the serial of `person`'s unanswered attempt at `puzzle`, creating the attempt if there is none.

    A serial is a timestamp in milliseconds, so that none is reused after a restore or a deletion.
    """
    [(serial,)] = await db.execute_write(
        "INSERT INTO puzzle_attempts (person, puzzle, track, serial)"
        " VALUES (?1, ?2, ?3, max(?4, (SELECT coalesce(max(serial), 0) + 1 FROM puzzle_attempts WHERE person = ?1)))"
        " ON CONFLICT (person, puzzle) DO UPDATE SET track = excluded.track, answer = NULL, correct = 0,"
        " serial = iif(answer IS NULL, serial, excluded.serial) RETURNING serial",
        *(person, puzzle, track, int(now * 1000)),
    )
    return int(serial)


async def save_selection(db: Database, person: PersonId, serial: int, cards: Cards) -> None:
    await db.execute_write(
        "UPDATE puzzle_attempts SET selection = ? WHERE person = ? AND serial = ?",
        *(format_card_codes(cards), person, serial),
    )


async def record_puzzle_answer(
    db: Database, person: PersonId, serial: int, cards: Cards, correct: bool, now: float
) -> None:
    """Store `cards` as the answer to the attempt `serial`, unless it already has one."""
    await db.execute_write(
        "UPDATE puzzle_attempts SET answer = ?1, correct = ?2, answered_at = ?3, tries = tries + 1, selection = '',"
        " first_correct = coalesce(first_correct, ?2), first_answered_at = coalesce(first_answered_at, ?3),"
        " solved = solved OR ?2 WHERE person = ?4 AND serial = ?5 AND answer IS NULL",
        *(format_card_codes(cards), correct, now, person, serial),
    )


def _parse_puzzle_attempt_row(row: SqlRow) -> PuzzleAttempt:
    puzzle, serial, track, answer, correct, answered_at, tries, solved, selection, first_correct, first_at = row
    return PuzzleAttempt(
        *(puzzle, serial, track, parse_cards(answer or ""), bool(correct), answered_at, tries, bool(solved)),
        *(parse_cards(selection), bool(first_correct), first_at),
    )
