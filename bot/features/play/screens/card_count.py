"""The card-counting summary shown in the Menu to a player who has Hint."""

from bot.ui.context import ScreenContext
from bot.ui.formatting import format_subtext, join_sentences, join_with_and
from hearts.cards import JACK_OF_DIAMONDS, QUEEN_OF_SPADES, Card
from hearts.counting import CardCountingState, CardLocation, compute_card_counting_state
from hearts.view import SeatView

_LOCATION_LABELS = {
    CardLocation.HELD: "in your hand",
    CardLocation.PASSED: "still out",
    CardLocation.UNSEEN: "still out",
    CardLocation.ON_THE_TABLE: "on the table",
    CardLocation.TAKEN: "gone",
}


def format_card_counting_aid(context: ScreenContext) -> str:
    table, view = context.table, context.table.seat_view
    if not (view and table.is_in_progress and table.has_hint(table.viewer)) or view.board.passing or view.board.over:
        return ""
    card_count = compute_card_counting_state(view)
    jack = (
        _format_card_location(context, view, JACK_OF_DIAMONDS, card_count.jack_location)
        if card_count.jack_location
        else ""
    )
    queen = (
        _format_card_location(context, view, QUEEN_OF_SPADES, card_count.queen_location)
        if len(card_count.queen_locations) == 1
        else _format_both_queen_locations(card_count)
    )
    return format_subtext(
        join_sentences(
            "🧮",
            queen,
            jack,
            _format_hearts_remaining(card_count),
            _format_void_suits(context, view, card_count),
            _format_moon_status(context, card_count),
        )
    )


def _format_card_location(context: ScreenContext, view: SeatView, card: Card, location: CardLocation) -> str:
    match location:
        case CardLocation.HELD:
            return f"You hold the {card}."
        case CardLocation.PASSED:
            return (
                f"{context.format_seat_name(view.board.get_pass_receiver(view.seat))} holds the {card}, "
                "which you passed."
            )
        case CardLocation.UNSEEN:
            return f"The {card} is still out."
        case CardLocation.ON_THE_TABLE:
            return f"The {card} is in this trick."
        case CardLocation.TAKEN:
            return f"The {card} has been taken."


def _format_both_queen_locations(card_count: CardCountingState) -> str:
    first, second = (_LOCATION_LABELS[location] for location in card_count.queen_locations)
    return f"Both queens are {first}." if first == second else f"One Q♠ is {first}, and one is {second}."


def _format_hearts_remaining(card_count: CardCountingState) -> str:
    return f"Hearts still out: {card_count.unseen_hearts or 'none'}."


def _format_void_suits(context: ScreenContext, view: SeatView, card_count: CardCountingState) -> str:
    void_descriptions = [
        f"{context.format_seat_name(seat)} in {join_with_and(suit.plural for suit in suits)}"
        for seat, suits in enumerate(card_count.voids)
        if suits and seat != view.seat
    ]
    return f"Void: {'; '.join(void_descriptions)}." if void_descriptions else "Nobody else has shown a void."


def _format_moon_status(context: ScreenContext, card_count: CardCountingState) -> str:
    if not card_count.is_moon_possible:
        return "Nobody can shoot the moon."
    subject = (
        "Anyone" if card_count.moon_seat is None else f"Only {context.format_seat_name(card_count.moon_seat, 'you')}"
    )
    return f"{subject} can still shoot the moon."
