"""The types that represent a reason. Enum values are stored in reviews and puzzles, so they must never change."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from hearts.cards import Cards, format_card_codes, parse_cards


class MoveReasonCode(StrEnum):
    # The choice is forced or makes little difference.
    ONLY_CARD = "only_card"
    NOTHING_TO_SCORE = "nothing_to_score"
    ALL_EQUIVALENT = "all_alike"
    CLOSE_CALL = "close_call"
    # Passing.
    PASS_SHORT_QUEEN = "pass_short_queen"
    PASS_HIGH_SPADES = "pass_high_spades"
    PASS_TO_VOID = "pass_to_void"
    PASS_TO_VOID_FOR_QUEEN = "pass_to_void_for_queen"
    PASS_BARE_HEARTS = "pass_bare_hearts"
    PASS_HIGH_CARDS = "pass_high_cards"
    PASS_TO_SHORTEN = "pass_to_shorten"
    PASS_UNGUARDED = "pass_unguarded"
    PASS_KEEPS_GUARDS = "pass_keeps_guards"
    # Leading.
    LEAD_SURE_JACK = "lead_sure_jack"
    LEAD_FOR_JACK = "lead_for_jack"
    LEAD_STOPS_MOON = "lead_stops_moon"
    LEAD_SAFE_QUEEN = "lead_safe_queen"
    LEAD_FLUSHES_QUEEN = "lead_smokes_queen"
    LEAD_CANNOT_WIN = "lead_cannot_win"
    LEAD_SHOULD_LOSE = "lead_should_lose"
    LEAD_TO_SHORTEN = "lead_to_shorten"
    LAST_OF_SUIT = "last_of_suit"
    VOID_FOR_QUEEN = "void_for_queen"
    HIGH_WHILE_SAFE = "high_while_safe"
    # Winning a trick.
    STOPS_MOON = "stops_moon"
    COMPLETES_MOON = "completes_moon"
    WINS_JACK = "wins_jack"
    FIRST_TRICK_HIGH = "first_trick_high"
    FIRST_TRICK_KEEPS_LOW = "first_trick_keeps_low"
    FREE_HIGH_CARD = "free_high_card"
    FREE_TRICK = "free_trick"
    WINS_ANYWAY = "wins_anyway"
    WITHHOLDS_QUEEN = "keeps_queen_back"
    MAY_BE_BEATEN = "may_be_beaten"
    HIGHEST_BELOW_QUEEN = "under_the_queen"
    NO_QUEEN_RISK = "no_queen_to_fear"
    # Losing a trick.
    DROPS_QUEEN = "drops_queen"
    DISCARDS_QUEEN = "throws_queen"
    SPARES_PARTNER = "spares_partner"
    DUCKS_QUEEN = "ducks_queen"
    DUCKS_POINTS = "ducks_points"
    HIGHEST_LOSER = "highest_loser"
    ONLY_DUCK = "only_duck"
    CANNOT_WIN = "cannot_win"
    WITHHOLDS_HEARTS = "keeps_hearts_back"
    HIGHER_CARD_ALSO_LOSES = "loses_too"
    KEEPS_STOPPER = "keeps_stopper"
    SPLITS_HEARTS = "splits_hearts"
    DISCARDS_HIGH_SPADE = "throws_high_spade"
    DISCARDS_HIGH_HEART = "throws_high_heart"
    DISCARDS_HEART = "throws_heart"
    DISCARDS_WINNER = "throws_winner"
    DISCARDS_TO_SHORTEN = "throws_to_shorten"
    OWN_QUEEN_WINS = "own_queen_wins"
    # Cancellation.
    CANCELS_DUPLICATE = "cancels_twin"
    DUPLICATE_MAY_CANCEL = "twin_may_cancel"
    LAST_AND_LOSES = "last_and_loses"
    SHOULD_LOSE = "should_lose"
    LOWER_TRICK_RISK = "less_trick"
    # Statistics from sampled deals.
    MOON_ATTEMPT = "moon_try"
    LOWER_QUEEN_RISK = "less_queen"
    FEWER_HEARTS = "fewer_hearts"
    HIGHER_JACK_PROBABILITY = "more_jack"
    HIGHER_MOON_PROBABILITY = "more_own_moon"
    LOWER_OPPONENT_MOON_RISK = "less_other_moon"
    HIGHER_WIN_PROBABILITY = "more_wins"
    FEWER_POINTS = "fewer_points"
    # Justifications for taking a queen that could have been ducked.
    QUEEN_WAS_UNLUCKY = "queen_was_unlucky"
    QUEEN_WAS_LIKELY = "queen_was_coming"
    DUCK_NO_BETTER = "duck_no_better"


class StrategyAdvice(StrEnum):
    """The items of the rule book's strategy advice that a move can deviate from."""

    PASS_SHORT_QUEEN = "pass_short_queen"
    KEEP_GUARDED_QUEEN = "keep_guarded_queen"
    PASS_HIGH_SPADES = "pass_high_spades"
    KEEP_LOW_SPADES = "keep_low_spades"
    KEEP_LOWEST_HEART = "keep_lowest_heart"
    KEEP_JACK = "keep_jack"
    LEAD_LOW_SPADES = "lead_low_spades"
    AVOID_SPADE_LEAD = "leave_spades"
    OPEN_HEARTS_LOW = "open_hearts_low"
    DROP_QUEEN = "drop_queen"
    DUCK = "duck"
    DUCK_HIGH = "duck_high"
    WIN_HIGH = "win_high"


@dataclass(frozen=True, slots=True)
class MoveReason:
    code: MoveReasonCode
    cards: Cards = ()  # The supported move, or the subset of its cards that the reason concerns.
    other_cards: Cards = ()  # The move that `cards` is compared with.
    statistics: tuple[int, ...] = ()  # For `cards`, then `other_cards`: percentages or tenths of a point.
    overridden_advice: StrategyAdvice | None = None  # The advice that the move deviates from, if any.

    def to_json_list(self) -> list[Any]:
        """Return the fields as a JSON-serializable list, which `from_json_list` reads."""
        return [
            self.code,
            format_card_codes(self.cards),
            format_card_codes(self.other_cards),
            self.statistics,
            self.overridden_advice,
        ]

    @staticmethod
    def from_json_list(values: list[Any]) -> MoveReason:
        code, card_codes, other_card_codes, statistics, advice = values
        return MoveReason(
            MoveReasonCode(code),
            parse_cards(card_codes),
            parse_cards(other_card_codes),
            tuple(statistics),
            StrategyAdvice(advice) if advice else None,
        )
