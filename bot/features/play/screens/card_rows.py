"""Split a hand's card buttons into action rows, keeping each suit together."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, combinations, groupby, pairwise
from math import ceil

from bot.ui.content import MAX_ACTION_ROWS, Button

MAX_CARD_ROWS = MAX_ACTION_ROWS - 1  # The last row holds the controls.
CARDS_PER_ROW = 4  # Mobile clients wrap rows of five buttons.

type Span = tuple[int, int]  # Start and stop indices into a hand.


def split_into_rows(card_buttons: Sequence[Button]) -> list[list[Button]]:
    """Return `card_buttons`, which are sorted by suit, in at most `MAX_CARD_ROWS` rows in the same order."""
    suit_lengths = tuple(len(list(group)) for _, group in groupby(card_buttons, lambda button: button.suit))
    return [list(card_buttons[start:stop]) for start, stop in _compute_row_spans(suit_lengths)]


def estimate_max_row_count(hand_size: int) -> int:
    """Return the most rows that `hand_size` cards take. A seventeenth card wraps for only one trick, so is ignored."""
    return min(MAX_CARD_ROWS, ceil(hand_size / 3))


@lru_cache(4096)
def _compute_row_spans(suit_lengths: tuple[int, ...]) -> tuple[Span, ...]:
    """Return the rows that minimize, in this order: wrapped cards, separated cards, rows, and splits within a suit.

    A card is separated if it is not in its suit's main row, although a row has room for that many cards. On a
    tie, a long suit starts with a full row.
    """
    card_count, suit_spans = sum(suit_lengths), list(pairwise(accumulate(suit_lengths, initial=0)))
    wrapped_count = max(0, card_count - MAX_CARD_ROWS * CARDS_PER_ROW)

    def compute_cost(row_spans: tuple[Span, ...]) -> tuple[int, ...]:
        overlaps_by_suit = [
            [min(stop, row_stop) - max(start, row_start) for row_start, row_stop in row_spans]
            for start, stop in suit_spans
        ]
        separated_count = sum(
            max(0, min(length, CARDS_PER_ROW) - max(overlaps))
            for length, overlaps in zip(suit_lengths, overlaps_by_suit, strict=True)
        )
        group_count = sum(overlap > 0 for overlaps in overlaps_by_suit for overlap in overlaps)
        leading_count = sum(next(overlap for overlap in overlaps if overlap > 0) for overlaps in overlaps_by_suit)
        return separated_count, len(row_spans), group_count, -leading_count, *(-stop for _, stop in row_spans)

    partitions = (
        tuple(pairwise((0, *cuts, card_count)))
        for cut_count in range(MAX_CARD_ROWS)
        for cuts in combinations(range(1, card_count), cut_count)
    )
    return min(
        (spans for spans in partitions if sum(max(0, j - i - CARDS_PER_ROW) for i, j in spans) == wrapped_count),
        key=compute_cost,
    )
