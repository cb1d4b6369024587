"""Encode a deal as a short shareable code. The code contains the cards themselves, never a seed.

Version 1 is `H1-` followed by the base 32 encoding of an integer and its CRC-32. From its least significant end, the
integer holds the player count, the seat of each card in the deck, and then `_FIELDS`. These orders define the format,
so only append: either a value to a field with a spare digit in its radix, or a field whose first value is its default,
which is how older codes will decode.

A two-deck code has a player count of 0 before the real one, and assigns each undealt card to the seat after the last.
"""

import base64
import re
import textwrap
import zlib
from dataclasses import asdict, dataclass, replace
from itertools import accumulate
from typing import Any, NamedTuple

from hearts.cards import remove_cards
from hearts.errors import Refusal
from hearts.hand import Deal, Hand
from hearts.options import Level, TableOptions
from hearts.rules import Direction, Game, HeartLeads, Moon, Passing, Rules, Seat


class NotADealCodeError(Refusal):
    pass


class _DealCodeField(NamedTuple):
    radix: int
    values: tuple[Any, ...]


PREFIX = "H1"
_PREFIX_PATTERN = re.compile(rf"{PREFIX}-|(?<![^\W_]){PREFIX}")  # Without its dash, the prefix must start a word.
_MAX_CODE_LENGTH = 150  # In characters, including dashes and spaces. Generated codes have at most 100.
_MAX_CANDIDATES = 10  # The number of prefix matches in a text that are decoded.
_PLAYER_COUNT_RADIX = 16
_TWO_DECK_MARKER = 0  # Stored in the player count's position.
_FIELDS = {
    "seat": _DealCodeField(16, tuple(range(16))),
    "direction": _DealCodeField(
        16, tuple(map(Direction, ("hold", "left", "right", "across", "second left", "second right")))
    ),
    "game": _DealCodeField(8, (Game.CLASSIC, Game.SPOT, Game.PARTNERSHIP, Game.CANCELLATION)),
    "level": _DealCodeField(8, (Level.STANDARD, Level.EASY, Level.EXPERT)),
    "jack": _DealCodeField(2, (False, True)),
    "moon": _DealCodeField(4, (Moon.ADD, Moon.SUBTRACT, Moon.BEST)),
    "target": _DealCodeField(8, (100, 50, 75, 150, 200)),
    "queen_breaks": _DealCodeField(2, (False, True)),
    "heart_leads": _DealCodeField(4, (HeartLeads.BROKEN, HeartLeads.WITH_QUEEN, HeartLeads.ANY)),
    "first_trick_points": _DealCodeField(2, (False, True)),
    "passing": _DealCodeField(4, (Passing.CYCLE, Passing.NO_HOLD, Passing.NONE)),
}
_MISTYPED_MESSAGE = "That deal code has a character wrong or missing. Copy it again, whole."
_NEWER_VERSION_MESSAGE = "That deal code comes from a newer version of this bot."


@dataclass(frozen=True, slots=True)
class SharedDeal:
    options: TableOptions
    deal: Deal
    direction: Direction
    seat: Seat

    @staticmethod
    def from_hand(options: TableOptions, hand: Hand, seat: Seat) -> SharedDeal:
        """Return `hand` as a shared deal.

        A replay is always hand 0, so if the first lead rotates with the dealer, rotate the seats to match.
        """
        board, rules = hand.board, hand.board.rules
        rotation = 0 if rules.opening_card else rules.get_first_leader(hand.dealt_cards, board.hand_index)
        deal = (*hand.dealt_cards[rotation:], *hand.dealt_cards[:rotation])
        return SharedDeal(
            replace(options, players=rules.players), deal, board.direction, (seat - rotation) % rules.players
        )


def encode_deal_code(shared_deal: SharedDeal) -> str:
    field_values, player_count = (
        asdict(shared_deal.options) | {"seat": shared_deal.seat, "direction": shared_deal.direction},
        len(shared_deal.deal),
    )
    payload = 0
    for name, field in reversed(_FIELDS.items()):
        payload = payload * field.radix + field.values.index(field_values[name])
    rules, piles = Rules(shared_deal.options.game, player_count), shared_deal.deal
    if rules.deck_count > 1:
        piles = (*piles, remove_cards(rules.deck, (card for cards in piles for card in cards)))
    for _, seat in sorted(((card, seat) for seat, cards in enumerate(piles) for card in cards), reverse=True):
        payload = payload * len(piles) + seat
    for count in (player_count, _TWO_DECK_MARKER) if rules.deck_count > 1 else (player_count,):
        payload = payload * _PLAYER_COUNT_RADIX + count
    return "-".join([PREFIX, *textwrap.wrap(_encode_deal_code_payload(payload), 8)])


def decode_deal_code(text: str) -> SharedDeal:
    """Decode the last valid deal code found anywhere in `text`. Raise `Refusal` if there is none."""
    text = text.upper()
    start_offsets = [match.end() for match in _PREFIX_PATTERN.finditer(text)]
    for start in reversed(start_offsets[-_MAX_CANDIDATES:]):
        # Only the checksum shows where the code ends and the next word begins.
        for encoded in accumulate(re.findall(r"[^\W_]+", text[start : start + _MAX_CODE_LENGTH])):
            if (payload := _decode_deal_code_payload(encoded)) is not None:
                try:
                    return _unpack_deal(payload)
                except ValueError, IndexError, Refusal:
                    raise Refusal(_NEWER_VERSION_MESSAGE) from None
    if start_offsets:
        raise Refusal(_MISTYPED_MESSAGE)
    if re.search(r"(?<![^\W_])H\d", text):
        raise Refusal("That deal code is mistyped, or comes from a newer version of this bot.")
    raise NotADealCodeError(f"That isn't a deal code. A code begins {PREFIX}-.")


def _encode_deal_code_payload(payload: int) -> str:
    body = payload.to_bytes(max(16, -(-payload.bit_length() // 8)))
    return base64.b32encode(body + zlib.crc32(body).to_bytes(4)).decode().rstrip("=")


def _decode_deal_code_payload(encoded: str) -> int | None:
    try:
        payload = int.from_bytes(base64.b32decode(encoded + "=" * (-len(encoded) % 8))[:-4])
    except ValueError:
        return None
    return payload if _encode_deal_code_payload(payload) == encoded else None  # Re-encoding also verifies the checksum.


def _unpack_deal(payload: int) -> SharedDeal:
    payload, player_count = divmod(payload, _PLAYER_COUNT_RADIX)
    if has_two_decks := player_count == _TWO_DECK_MARKER:
        payload, player_count = divmod(payload, _PLAYER_COUNT_RADIX)
    holders, field_values = [], {}
    for card in Rules(Game.CANCELLATION if has_two_decks else Game.CLASSIC, player_count).deck:
        payload, holder = divmod(payload, player_count + has_two_decks)
        holders.append((holder, card))
    for name, field in _FIELDS.items():
        payload, index = divmod(payload, field.radix)
        field_values[name] = field.values[index]
    if payload:
        raise ValueError("The payload has a field that is not in `_FIELDS`.")
    seat, direction = field_values.pop("seat"), field_values.pop("direction")
    options = TableOptions(players=player_count, **field_values)
    rules = options.build_rules()
    deal = tuple(tuple(card for holder, card in holders if holder == owner) for owner in rules.seats)
    Hand.from_deal(rules, deal, direction)  # Raises `ValueError` unless every seat has the same number of cards.
    return SharedDeal(options, deal, direction, rules.seats[seat])
