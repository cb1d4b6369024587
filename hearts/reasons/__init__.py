"""Explanations of moves. A `MoveReason` is a small serializable value, and `format_move_reason` converts it to text."""

from hearts.reasons.templates import format_move_reason
from hearts.reasons.types import MoveReason, MoveReasonCode, StrategyAdvice

__all__ = ["MoveReason", "MoveReasonCode", "StrategyAdvice", "format_move_reason"]
