"""Card sets as 64-bit masks: 16 bits per suit, with the two of each suit in its lowest bit."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hearts.cards import JACK_OF_DIAMONDS, QUEEN_OF_SPADES, Card, Cards, Suit

Array = NDArray[Any]
FloatArray = NDArray[np.float32]

SUIT_MASK = (1 << 13) - 1
ALL_SUITS_MULTIPLIER = 0x0001_0001_0001_0001  # Multiplying a rank mask by this copies it to all four suits.
count_bits = np.bitwise_count


def cards_to_mask(cards: Iterable[Card]) -> int:
    return sum(1 << 16 * card.suit + card.rank - 2 for card in cards)


def mask_to_cards(mask: int) -> Cards:
    return tuple(Card(Suit(bit_index // 16), bit_index % 16 + 2) for bit_index in range(64) if mask >> bit_index & 1)


HEARTS_MASK = SUIT_MASK << 16 * Suit.HEARTS
QUEEN_BIT = cards_to_mask([QUEEN_OF_SPADES])
JACK_BIT = cards_to_mask([JACK_OF_DIAMONDS])
PENALTY_MASK = HEARTS_MASK | QUEEN_BIT


def split_masks_by_suit(masks: Array) -> Array:
    """Return a view of `masks` with a new last axis of four 13-bit suit masks."""
    return masks.view(np.uint16).reshape(*masks.shape, 4)


def compute_suit_masks(card_masks: Array) -> Array:
    """Return the mask of all 13 cards in the suit of each single-card mask in `card_masks`."""
    return np.asarray(np.int64(SUIT_MASK) << (count_bits(card_masks - 1) & 48))


def list_set_bits(masks: Array) -> tuple[Array, Array]:
    """Return two arrays with one entry per set bit of `masks`, in order: the mask's index and the bit's index."""
    flat_indexes = np.flatnonzero(np.unpackbits(masks.view(np.uint8), bitorder="little").view(bool))
    return flat_indexes >> 6, flat_indexes & 63


def _build_rank_compression_table() -> Array:
    live, held = np.divmod(np.arange(1 << 14), 1 << 7)
    compressed = sum(((held & live) >> rank & 1) << count_bits(live & (1 << rank) - 1) for rank in range(7))
    return np.asarray(compressed, np.uint16)


_COMPRESSION_TABLE = _build_rank_compression_table()


def compress_rank_masks(held: Array, live: Array) -> Array:
    """Return the suit masks `held` with only the bit positions of `live` kept, so the lowest live card is bit 0."""
    low = _COMPRESSION_TABLE.take((live & 127) << 7 | held & 127)
    high = _COMPRESSION_TABLE.take(live >> 7 << 7 | held >> 7)
    return np.asarray(low | high << count_bits(live & 127))
