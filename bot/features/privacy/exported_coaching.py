"""Serialize a person's reviews and puzzle attempts for their data export."""

from collections.abc import Iterable
from typing import Any

from bot.features.privacy.exported_matches import format_iso_time
from data.puzzles import PuzzleAttempt
from data.reviews import StoredHandReview
from hearts.cards import format_card_codes
from hearts.reasons import format_move_reason
from hearts.review import ReviewedDecision


def serialize_reviews(stored_reviews: Iterable[StoredHandReview]) -> list[dict[str, Any]]:
    return [_serialize_review(stored_review) for stored_review in stored_reviews]


def serialize_puzzle_attempts(attempts: Iterable[PuzzleAttempt]) -> list[dict[str, Any]]:
    return [
        {
            "puzzle": attempt.puzzle,
            "tries": attempt.tries,
            "solved": attempt.solved,
            "last_answer": format_card_codes(attempt.answer) or None,
            "answered_at": attempt.answered_at and format_iso_time(attempt.answered_at),
            "selected": format_card_codes(attempt.selection) or None,
            "solved_at_first_try": attempt.first_correct,
            "first_answered_at": attempt.first_answered_at and format_iso_time(attempt.first_answered_at),
        }
        for attempt in attempts
    ]


def _serialize_review(stored_review: StoredHandReview) -> dict[str, Any]:
    review = stored_review.review
    return {
        "match_opened_at": format_iso_time(stored_review.match_opened_at),
        "hand": stored_review.hand_index + 1,
        "reviewed_at": format_iso_time(stored_review.reviewed_at),
        "cost": round(stored_review.cost, 1),
        "accuracy": review and review.accuracy,
        "losses": review and review.losses,
        "mistakes": [
            {
                "decision": mistake.decision_index + 1,
                "better": format_card_codes(mistake.better_move),
                "cost": round(mistake.cost, 1),
                "why": mistake.reason and format_move_reason(mistake.reason),
            }
            for mistake in stored_review.mistakes
        ],
        "decisions": review and [_serialize_decision(decision) for decision in review.decisions],
    }


def _serialize_decision(decision: ReviewedDecision) -> dict[str, Any]:
    return {
        "move": format_card_codes(decision.move),
        "grade": decision.played.grade,
        "costs": {format_card_codes(value.cards): value.cost for value in decision.evaluation.values},
    }
