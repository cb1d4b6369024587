"""Storage for hand reviews, so that each is computed only once."""

import json
from statistics import fmean
from typing import Any, NamedTuple

from data.database import Database
from hearts.analysis.values import MoveGrade, MoveValue, PositionEvaluation, SkillCategory
from hearts.cards import Cards, format_card_codes, parse_cards
from hearts.outcomes import OutcomeCategory
from hearts.reasons import MoveReason
from hearts.record import HandRecord, PersonId
from hearts.review import HandReview, ReviewedDecision
from hearts.rules import Game, Rules, Seat

TREND_HAND_COUNT = 100  # The number of hands in a profile's chart.
MAX_AUTO_REVIEWED_HANDS = 40  # Opening the profile queues reviews of this many of the latest.
_UNSEALED_SQL = "iif(json_valid(state), json_extract(state, '$.sealed_until') <= ?, 0)"
_GAME_SQL = "iif(json_valid(state), json_extract(state, '$.options.game'), NULL)"
# Reviews from versions 1 and 2 hold only the worst mistakes, so they are computed again when they are next needed.
_EVALUATED_SQL = "json_type(mistakes, '$.decisions') NOT NULL"


class HandId(NamedTuple):
    match: int
    hand_index: int


class MistakeTrend(NamedTuple):
    """The cost of mistakes in a person's unassisted hands, in the games that support Review."""

    costs: tuple[float, ...] = ()  # Each hand's total cost in Classic points, oldest first.
    unreviewed: tuple[HandId, ...] = ()  # Newest first.
    accuracy: int | None = None  # The mean over the hands that have one.
    losses: tuple[tuple[SkillCategory, float], ...] = ()  # Mean Classic points per hand, highest first, omitting zeros.


class StoredMistake(NamedTuple):
    decision_index: int
    better_move: Cards
    cost: float
    reason: MoveReason | None


class StoredHandReview(NamedTuple):
    match_opened_at: float
    hand_index: int
    reviewed_at: float
    cost: float
    mistakes: list[StoredMistake]
    review: HandReview | None  # None if version 2 stored it.


async def find_hand_review(db: Database, match: int, hand_index: int, seat: Seat) -> HandReview | None:
    """Return the stored review, or None if there is none with a value for every decision."""
    row = await db.fetch_one(
        f"SELECT mistakes FROM reviews WHERE match = ? AND number = ? AND seat = ? AND {_EVALUATED_SQL}",
        *(match, hand_index, seat),
    )
    return _deserialize_review(json.loads(row[0])) if row else None


async def fetch_match_reviews(db: Database, match: int, person: PersonId) -> dict[int, HandReview]:
    """Return `person`'s reviews in `match`, by hand index."""
    rows = await db.fetch_all(
        f"SELECT number, mistakes FROM reviews WHERE match = ? AND +person = ? AND {_EVALUATED_SQL}", match, person
    )
    return {hand_index: _deserialize_review(json.loads(review_json)) for hand_index, review_json in rows}


async def save_hand_review(
    db: Database, match: int, record: HandRecord, seat: Seat, review: HandReview, now: float
) -> None:
    """Upsert `review`, unless the person at `seat` has deleted their data. A replaced review keeps its timestamp."""
    classic_scale = Rules().moon_value / record.board.rules.moon_value
    payload = {
        "decisions": [
            (format_card_codes(decision.move), [_serialize_move_value(value) for value in decision.evaluation.values])
            for decision in review.decisions
        ],
        "accuracy": review.accuracy,
        "classic_losses": {category: loss * classic_scale for category, loss in review.losses.items()},
    }
    max_cost = max((mistake.played.cost for mistake in review.mistakes), default=0)
    await db.execute_write(
        "INSERT INTO reviews (match, number, seat, mistakes, reviewed_at, cost, worst, person)"
        " SELECT ?, ?, ?, ?, ?, ?, ?, id FROM people WHERE id = ? AND discord_id ON CONFLICT DO UPDATE SET"
        " (mistakes, cost, worst, person) = (excluded.mistakes, excluded.cost, excluded.worst, excluded.person),"
        " reviewed_at = coalesce(reviewed_at, excluded.reviewed_at)",
        *(match, record.board.hand_index, seat, json.dumps(payload, separators=(",", ":")), now),
        *(review.cost * classic_scale, max_cost * classic_scale, record.people[seat]),
    )


def _serialize_move_value(value: MoveValue) -> list[Any]:
    return [
        *(format_card_codes(value.cards), value.cost, value.grade, value.category),
        (value.queen_percent, value.moon_percent, value.opponent_moon_percent),
        *(value.reason and value.reason.to_json_list(), value.is_match_cost),
    ]


def _deserialize_move_value(fields: list[Any]) -> MoveValue:
    codes, cost, grade, category, (queen, moon, opponent_moon), reason, is_match_cost = fields
    return MoveValue(
        parse_cards(codes),
        cost,
        MoveGrade(grade),
        SkillCategory(category),
        queen,
        moon,
        opponent_moon,
        reason and MoveReason.from_json_list(reason),
        is_match_cost,
    )


def _deserialize_review(payload: dict[str, Any]) -> HandReview:
    decisions = tuple(
        ReviewedDecision(index, parse_cards(move), PositionEvaluation(tuple(map(_deserialize_move_value, values))))
        for index, (move, values) in enumerate(payload["decisions"])
    )
    return HandReview(decisions, payload["accuracy"])


async def fetch_mistake_trend(db: Database, person: PersonId) -> MistakeTrend:
    rows = await db.fetch_all(
        "SELECT o.match, o.number, r.cost, json_extract(r.mistakes, '$.accuracy'),"
        " json_extract(r.mistakes, '$.classic_losses')"
        " FROM (SELECT * FROM hand_outcomes AS o WHERE person = ? AND kind = ?"
        f" AND (SELECT {_GAME_SQL} FROM matches WHERE id = o.match) IS NOT ?"
        " ORDER BY ended_at DESC, match DESC, number DESC LIMIT ?) AS o"
        " LEFT JOIN reviews AS r ON r.match = o.match AND r.number = o.number AND +r.person = o.person"
        " ORDER BY o.ended_at DESC, o.match DESC, o.number DESC",
        *(person, OutcomeCategory.UNAIDED, Game.CANCELLATION, TREND_HAND_COUNT),
    )
    accuracies = [accuracy for _, _, _, accuracy, _ in rows if accuracy is not None]
    hand_losses = [json.loads(losses) for *_, losses in rows if losses]
    mean_losses = [
        (category, fmean(losses[category] for losses in hand_losses))
        for category in SkillCategory
        if any(losses[category] for losses in hand_losses)
    ]
    return MistakeTrend(
        tuple(cost for _, _, cost, _, _ in reversed(rows) if cost is not None),
        tuple(HandId(match, index) for match, index, *_, losses in rows[:MAX_AUTO_REVIEWED_HANDS] if not losses),
        round(fmean(accuracies)) if accuracies else None,
        tuple(sorted(mean_losses, key=lambda entry: -entry[1])),
    )


async def fetch_hands_with_mistakes(
    db: Database, person: PersonId, min_cost: float, since: float, until: float, now: float
) -> list[HandId]:
    """Return the unsealed hands with a mistake of at least `min_cost`, costliest first.

    Only reviews made between `since` and `until` count.
    """
    rows = await db.fetch_all(
        "SELECT match, number FROM reviews JOIN matches ON id = match WHERE person = ? AND reviewed_at BETWEEN ? AND ?"
        f" AND worst >= ? AND NOT damaged AND {_UNSEALED_SQL} ORDER BY worst DESC, match, number",
        *(person, since, until, min_cost, now),
    )
    return [HandId(*row) for row in rows]


async def fetch_person_reviews(db: Database, person: PersonId, now: float) -> list[StoredHandReview]:
    """Return `person`'s reviews, oldest first, except those of deals that are still sealed at `now`."""
    rows = await db.fetch_all(
        "SELECT json_extract(state, '$.opened_at'), number, reviewed_at, mistakes FROM reviews JOIN matches"
        f" ON id = match WHERE person = ? AND reviewed_at NOT NULL AND {_UNSEALED_SQL} ORDER BY match, number",
        *(person, now),
    )
    return [_build_stored_review(*row) for row in rows]


def _build_stored_review(
    match_opened_at: float, hand_index: int, reviewed_at: float, review_json: str
) -> StoredHandReview:
    payload = json.loads(review_json)
    if "decisions" in payload:
        review = _deserialize_review(payload)
        mistakes = [
            StoredMistake(mistake.index, mistake.best.cards, mistake.played.cost, mistake.played.reason)
            for mistake in review.mistakes
        ]
        return StoredHandReview(match_opened_at, hand_index, reviewed_at, review.cost, mistakes, review)
    mistakes = [
        StoredMistake(index, parse_cards(better_move), cost, MoveReason.from_json_list(reason))
        for index, better_move, cost, _, reason, _ in payload["mistakes"]
    ]
    return StoredHandReview(match_opened_at, hand_index, reviewed_at, payload["cost"], mistakes, None)
