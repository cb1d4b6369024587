"""The computer players. Each chooses its move deterministically from one seat's `SeatView`."""

from hearts.cards import Cards
from hearts.computers import easy, standard
from hearts.computers.cancellation import easy as cancellation_easy
from hearts.computers.cancellation import standard as cancellation_standard
from hearts.errors import NotYourTurnError, Refusal
from hearts.options import Level
from hearts.validation import make_argument_error, validate_enum
from hearts.view import SeatView


def choose(level: Level, view: SeatView) -> Cards:
    """Return the three cards to pass, or the one card to play, that the computer at `level` chooses for `view`.

    Raises `Refusal` if an argument is invalid, the seat is not to act, or `level` does not support the game.
    """
    level = validate_enum("level", Level, level)
    if not isinstance(view, SeatView):
        raise make_argument_error("view", "a SeatView, from hand.view(seat)", type(view).__name__)
    if view.seat not in view.board.seats_to_act:
        raise NotYourTurnError("That seat has nothing to pass or play now.")
    if not level.supports_game(view.rules.game):
        raise Refusal(f"{level.title()} doesn't play {view.rules.game.title()}. Easy and Standard do.")
    if len(set(view.legal)) == 1:
        return view.legal[:1]
    if view.rules.deck_count > 1:
        return cancellation_easy.choose_move(view) if level == Level.EASY else cancellation_standard.choose_move(view)
    match level:
        case Level.EASY:
            return easy.choose_move(view)
        case Level.STANDARD:
            return standard.choose_move(view)
        case Level.EXPERT:
            from hearts.computers import expert  # Lazy, so that render-only processes do not import NumPy.

            return expert.choose_move(view)
