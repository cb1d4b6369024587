"""Constraints on legal plays, shared by seat views, the engine protocol and Expert's simulator."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from hearts.cards import DECK, Card, Suit, filter_by_suit
from hearts.errors import FirstTrickPointsError, HeartsNotBrokenError, MustFollowSuitError, MustOpen, RuleError
from hearts.rules import PENALTY_CARDS, HeartLeads, Rules

_ALL_CARDS = frozenset(DECK)
_NON_PENALTY_CARDS = _ALL_CARDS - PENALTY_CARDS
_NON_HEARTS = _ALL_CARDS - set(filter_by_suit(DECK, Suit.HEARTS))


class PlayConstraint(NamedTuple):
    """A rule that restricts a seat's legal plays to the cards in `allowed`."""

    allowed: frozenset[Card]
    trigger_cards: frozenset[Card]  # The constraint applies only to a seat that holds one of these.
    error_type: type[RuleError]
    message: str  # Shown to the player.

    @property
    def error(self) -> RuleError:
        return self.error_type(self.message)


_FIRST_TRICK_CONSTRAINT = PlayConstraint(
    _NON_PENALTY_CARDS, _NON_PENALTY_CARDS, FirstTrickPointsError, "No hearts or queen of spades on the first trick."
)


@lru_cache(maxsize=1024)
def get_play_constraints(
    rules: Rules, is_first_trick: bool, led_suit: Suit | None, hearts_broken: bool
) -> tuple[PlayConstraint, ...]:
    """Return the constraints on the next play in priority order. Only the first that a seat triggers applies."""
    return tuple(
        _iter_lead_constraints(rules, is_first_trick, hearts_broken)
        if led_suit is None
        else _iter_follow_suit_constraints(rules, is_first_trick, led_suit)
    )


def find_active_play_constraint(
    constraints: Iterable[PlayConstraint], held_cards: Iterable[Card]
) -> PlayConstraint | None:
    return next((constraint for constraint in constraints if not constraint.trigger_cards.isdisjoint(held_cards)), None)


def _iter_lead_constraints(rules: Rules, is_first_trick: bool, hearts_broken: bool) -> Iterator[PlayConstraint]:
    if is_first_trick and (opening_card := rules.opening_card):
        yield PlayConstraint(
            frozenset({opening_card}), _ALL_CARDS, MustOpen, f"The {opening_card.name} must open the hand."
        )
        return
    if is_first_trick:
        yield _FIRST_TRICK_CONSTRAINT
    if not hearts_broken and rules.heart_leads != HeartLeads.ANY:
        trigger_cards = _NON_PENALTY_CARDS if rules.heart_leads == HeartLeads.WITH_QUEEN else _NON_HEARTS
        breaker_text = "one, or the queen of spades," if rules.queen_breaks else "one"
        yield PlayConstraint(
            _NON_HEARTS,
            trigger_cards,
            HeartsNotBrokenError,
            f"Hearts can't be led until {breaker_text} has been played.",
        )


def _iter_follow_suit_constraints(rules: Rules, is_first_trick: bool, led_suit: Suit) -> Iterator[PlayConstraint]:
    suit_cards = frozenset(filter_by_suit(DECK, led_suit))
    yield PlayConstraint(
        suit_cards, suit_cards, MustFollowSuitError, f"You hold {led_suit.plural}, so you must play one."
    )
    if is_first_trick and not rules.first_trick_points:
        yield _FIRST_TRICK_CONSTRAINT
