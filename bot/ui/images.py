"""Image attachments for a table, each with alt text that fully describes it."""

from dataclasses import replace

from bot.ui import table_text
from bot.ui.content import ImageAttachment, join_lines
from bot.ui.context import ScreenContext, sort_cards_for_display
from bot.ui.formatting import format_card_names, join_with_and, pluralize
from bot.ui.score_formatting import format_ordinal
from data.people import ImagePreference
from hearts.board import Board, Trick
from hearts.cards import DECK, QUEEN_OF_SPADES, Cards
from hearts.options import PlaySpeed
from hearts.result import rank_seats
from hearts.rules import Seat
from hearts.stopped_moon import find_stopped_moon
from hearts.table.mode import TableMode
from hearts.view import SeatView
from render.scenes import FaceUpTableScene, HandHighlight, HandSummaryScene, HighlightScene, TableScene, WinnerScene
from render.text import format_number, format_signed_number

MODE_TITLES = {
    TableMode.DAILY: "Daily deal",
    TableMode.ARCHIVE: "Past deal",
    TableMode.REPLAY: "Replay",
    TableMode.SECOND_TRY: "Second try",
    TableMode.FIRST_HAND: "First hand",
}


def find_hand_highlight(context: ScreenContext) -> tuple[HandHighlight, Seat] | None:
    if context.table.options.speed == PlaySpeed.OFF or context.table.capabilities.is_face_up:
        return None
    board = context.table.board
    if not board.trick and (stop := find_stopped_moon(board)) and stop.trick_index == len(board.tricks) - 1:
        return HandHighlight.MOON_STOPPED, stop.stopper
    if context.table.highlighted_play is None:
        return None
    seat, card = context.table.highlighted_play
    return HandHighlight.QUEEN if card == QUEEN_OF_SPADES else HandHighlight.HEARTS_BROKEN, seat


def build_table_scene(
    context: ScreenContext, board: Board, view: SeatView | None, raised_cards: Cards = ()
) -> TableScene:
    sorted_hand = sort_cards_for_display(view.hand, context.preferences) if view else ()
    return TableScene(
        board,
        context.badges,
        view,
        sorted_hand,
        frozenset(raised_cards),
        context.card_style,
        _format_table_image_title(context, board),
    )


def format_hand_name(context: ScreenContext, hand_index: int) -> str:
    """Return "Hand N", or "Deal N" for a tournament's deals, which are numbered across its rounds."""
    tournament_link = context.table.tournament
    return (
        f"Deal {tournament_link.first_deal + hand_index + 1}"
        if tournament_link and tournament_link.deals
        else f"Hand {hand_index + 1}"
    )


def _format_table_image_title(context: ScreenContext, board: Board) -> str:
    table = context.table
    return (
        MODE_TITLES.get(table.mode, "")
        if table.capabilities.has_running_totals
        else format_hand_name(context, board.hand_index)
    )


def build_table_image(context: ScreenContext, raised_cards: Cards = ()) -> ImageAttachment:
    table = context.table
    # The buttons show them without a new image.
    raised_cards = raised_cards if context.effective_image_preference == ImagePreference.ALL else ()
    alt_text = format_table_alt_text(context, table.board, table.seat_view)
    if table.face_up_views:
        hand_texts = (
            f"{context.format_plain_seat_name(view.seat)}: {' '.join(card.code for card in view.hand)}."
            for view in table.face_up_views
        )
        return ImageAttachment(
            FaceUpTableScene(
                table.face_up_views,
                context.badges,
                context.card_style,
                sort_cards_for_display(DECK, context.preferences),
            ),
            " ".join([*hand_texts, alt_text]),
        )
    scene, highlight = (
        build_table_scene(context, table.board, table.seat_view, raised_cards),
        find_hand_highlight(context),
    )
    if highlight and not raised_cards:
        return ImageAttachment(HighlightScene(highlight[0], scene, highlight[1]), alt_text)
    return ImageAttachment(
        scene, f"Raised: {format_card_names(raised_cards)}. {alt_text}" if raised_cards else alt_text
    )


def build_finished_tricks_image(context: ScreenContext) -> ImageAttachment:
    """Return a table image without the current trick, so that it is constant during a trick."""
    board = replace(context.table.board, trick=(), turn=None)
    fallback_text = table_text.format_game_position_text(context, board, None)
    return ImageAttachment(
        build_table_scene(context, board, None),
        format_table_alt_text(context, board, None),
        fallback_text=fallback_text,
    )


def build_hand_scores_image(context: ScreenContext, board: Board) -> ImageAttachment:
    context, title = context.as_of_hand_end(board.hand_index), _format_table_image_title(context, board)
    is_final = bool(context.table.winners) and board.hand_index == context.table.board.hand_index
    is_standalone = not context.table.capabilities.has_running_totals
    score_texts = (
        f"{context.format_plain_seat_name(seat)} {format_signed_number(board.scores[seat])}"
        + ("" if is_standalone else f", total {format_number(board.totals_after[seat])}")
        for seat in board.rules.seats
    )
    alt_text = f"Scores of {format_hand_name(context, board.hand_index).lower()}. {'. '.join(score_texts)}."
    is_won_by_forfeit = (
        is_final and context.table.result is not None and context.table.result.winners != context.table.winners
    )
    return ImageAttachment(
        HandSummaryScene(
            board, context.badges, context.seat, context.card_style, title, is_final, is_won_by_forfeit, is_standalone
        ),
        alt_text,
        "summary",
        fallback_text=table_text.format_hand_scores(context, board),
    )


def build_moon_shot_image(context: ScreenContext) -> ImageAttachment | None:
    board = context.table.board
    if board.shooter is None:
        return None
    context = context.as_of_hand_end(board.hand_index)
    static_scene = HighlightScene(
        HandHighlight.MOON, build_table_scene(context, board, context.table.seat_view), board.shooter, animated=False
    )
    summary, is_animated = build_hand_scores_image(context, board), context.table.options.speed != PlaySpeed.OFF
    alt_text = f"Fireworks: {context.format_plain_seat_name(board.shooter)} shot the moon. {summary.alt_text}"
    fallback_text = join_lines(f"{context.format_seat_name(board.shooter)} shot the moon!", summary.fallback_text)
    return ImageAttachment(
        replace(static_scene, animated=is_animated),
        alt_text,
        "moon",
        fallback_scene=static_scene,
        fallback_text=fallback_text,
    )


def build_winner_image(context: ScreenContext) -> ImageAttachment:
    table, result = context.table, context.table.result
    if not (result and result.winners):
        return build_hand_scores_image(context, table.board)
    totals, forfeited_seats = table.board.totals_after, table.forfeited_seats
    places_text = ", ".join(
        f"{context.format_plain_seat_name(seat)} {format_ordinal(place) if place else 'last'} with "
        f"{format_number(totals[seat])}"
        for seat, place in rank_seats(table.rules, totals, forfeited_seats).items()
    )
    alt_text = (
        f"{join_with_and(map(context.format_plain_seat_name, result.winners))} won the match. Totals: {places_text}."
    )
    alt_text += (
        f" {join_with_and(map(context.format_plain_seat_name, forfeited_seats))} forfeited." if forfeited_seats else ""
    )
    scene = WinnerScene(table.board, context.badges, result.winners, table.seat, forfeited_seats)
    return ImageAttachment(
        scene,
        alt_text,
        "winner",
        fallback_text=table_text.format_score_list(context, "Totals", table.board.totals_after),
    )


def format_table_alt_text(context: ScreenContext, board: Board, view: SeatView | None) -> str:
    """Return alt text for `board`, most important facts first because Discord limits its length."""
    parts = [format_hand_name(context, board.hand_index)]
    if board.passing:
        parts.append(f"Passing {board.direction}")
    elif board.turn is not None:
        parts += [
            f"Trick {len(board.tricks) + 1} of {board.rules.hand_size}",
            f"To play: {context.format_plain_seat_name(board.turn)}",
        ]
    if board.trick:
        winning_play = board.find_winning_play(board.trick)
        parts += [
            _describe_trick(context, board, board.trick),
            f"Winning: {context.format_plain_seat_name(winning_play.seat) if winning_play else 'nobody'}",
        ]
    if board.carried_tricks:
        parts.append(
            f"Held over: {pluralize(len(board.carried_tricks), 'trick')}, {pluralize(board.carried_points, 'point')}"
        )
    if view and view.hand:
        parts.append(f"Your cards: {format_card_names(sort_cards_for_display(view.hand, context.preferences))}")
    if board.hearts_broken:
        parts.append("Hearts are broken")
    points, piles = board.points, board.piles
    for seat in board.rules.seats:
        queen_suffixes = (
            "",
            ", has the queen" if board.rules.deck_count == 1 else ", has a queen",
            ", has both queens",
        )
        suffix = queen_suffixes[piles[seat].count(QUEEN_OF_SPADES)] + (
            ", covered" if context.badges[seat].is_covered else ""
        )
        parts.append(
            f"{context.format_plain_seat_name(seat)}: total {format_number(board.totals[seat])}, "
            f"this hand {format_number(points[seat])}{suffix}"
        )
    if board.tricks:
        taker_name = "nobody" if board.carried_tricks else context.format_plain_seat_name(board.trick_takers[-1])
        parts.append(f"Last trick, to {taker_name}: {_describe_trick(context, board, board.tricks[-1])}")
    return ". ".join(parts) + "."


def _describe_trick(context: ScreenContext, board: Board, trick: Trick) -> str:
    plays_text, cancelled = (
        ", ".join(f"{context.format_plain_seat_name(seat)} {card.name}" for seat, card in trick),
        board.get_cancelled_cards(trick),
    )
    return f"{plays_text}. Cancelled: {format_card_names(cancelled)}" if cancelled else plays_text
