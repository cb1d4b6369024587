"""Comparison of players' scores and plays on the same daily or tournament deal."""

from collections.abc import Callable, Iterable

from bot.ui.content import Button, ImageAttachment, join_lines
from bot.ui.context import build_card_style, sort_cards_for_display
from bot.ui.custom_ids import CustomId
from bot.ui.formatting import (
    escape_name,
    format_card_names,
    format_cards,
    format_points,
    format_subtext,
    sanitize_display_name,
)
from bot.ui.table_text import format_cards_by_suit
from data.people import UserPreferences
from hearts.cards import DECK
from render.text import format_number
from render.tournaments import DealScoreRow, DealScoresScene, PlayedHand, SideBySideScene

type PlayedHandPair = tuple[PlayedHand, PlayedHand]


def format_duplicate_scores_line(scores: Iterable[DealScoreRow]) -> str:
    """Return `scores` as one line, with non-breaking spaces between each name and its score."""
    entries = (
        f"{'You' if deal_score.is_viewer else escape_name(deal_score.badge.name)} **{format_number(deal_score.score)}**"
        for deal_score in scores
    )
    return " · ".join(entry.replace(" ", "\N{NO-BREAK SPACE}") for entry in entries)


def build_duplicate_scores_image(scene: DealScoresScene) -> ImageAttachment:
    heading = ". ".join(filter(None, [scene.title, scene.subtitle]))
    entries = (
        f"{'You' if deal_score.is_viewer else sanitize_display_name(deal_score.badge.name)} "
        f"{format_number(deal_score.score)}"
        for deal_score in scene.scores
    )
    alt_text = f"{heading}. Scores: {', '.join(entries)}. The cards dealt: {format_card_names(scene.cards)}."
    return ImageAttachment(
        scene, alt_text, "deal", fallback_text=format_subtext(f"The cards dealt: {format_cards_by_suit(scene.cards)}.")
    )


def build_comparison_step_buttons(
    pair: PlayedHandPair, trick_number: int, build_custom_id: Callable[[str], CustomId]
) -> list[Button]:
    """Return the buttons that step through `pair`. `build_custom_id` receives the target trick number."""
    trick_count = len(pair[0].view.board.tricks)
    next_scoring_trick = next(
        (
            later_trick
            for later_trick in range(trick_number + 1, trick_count + 1)
            if _compute_points_taken(pair[0], later_trick) or _compute_points_taken(pair[1], later_trick)
        ),
        0,
    )
    return [
        Button("◀ Back", build_custom_id(str(trick_number - 1)), enabled=trick_number > 0),
        Button("Forward ▶", build_custom_id(str(trick_number + 1)), enabled=trick_number < trick_count),
        # The leading zero keeps the custom id unique when this button has the same target as Forward.
        Button("Skip to points", build_custom_id(f"0{next_scoring_trick}"), enabled=bool(next_scoring_trick)),
    ]


def format_duplicate_comparison(title: str, pair: PlayedHandPair, trick_number: int) -> str:
    heading = f"**{title}, {f'trick {trick_number}' if trick_number else 'before the first trick'}**"
    return join_lines(
        heading,
        *(
            f"{'You' if played_hand.is_viewer else escape_name(played_hand.badge.name)} "
            f"{_describe_move(played_hand, trick_number)}"
            for played_hand in pair
        ),
    )


def build_duplicate_comparison_image(
    title: str, pair: PlayedHandPair, trick_number: int, preferences: UserPreferences
) -> ImageAttachment:
    def format_alt_text(played_hand: PlayedHand) -> str:
        view = played_hand.view
        played_cards = [card for seat, card in view.board.plays if seat == view.seat]
        if trick_number:
            trick_text = format_card_names(card for _, card in view.board.tricks[trick_number - 1])
            detail = (
                f"The trick: {trick_text}. "
                f"Still held: {' '.join(card.code for card in sorted(played_cards[trick_number:])) or 'nothing'}"
            )
        else:
            detail = f"Held at the first trick: {' '.join(card.code for card in sorted(played_cards))}"
        return (
            f"{'You' if played_hand.is_viewer else sanitize_display_name(played_hand.badge.name)}, "
            f"who scored {format_number(played_hand.score)}. {detail}."
        )

    def format_fallback_text(played_hand: PlayedHand) -> str:
        view, player_name = played_hand.view, "You" if played_hand.is_viewer else escape_name(played_hand.badge.name)
        remaining_cards = sort_cards_for_display(
            [card for seat, card in view.board.plays if seat == view.seat][trick_number:], preferences
        )
        return join_lines(
            f"**{player_name}** scored {format_number(played_hand.score)} in all.",
            format_subtext(
                f"The trick: {format_card_names(card for _, card in view.board.tricks[trick_number - 1])}."
                if trick_number
                else ""
            ),
            format_subtext(f"Still held: {format_cards_by_suit(remaining_cards) or 'nothing'}."),
        )

    scene = SideBySideScene(
        title, pair, trick_number, sort_cards_for_display(DECK, preferences), build_card_style(preferences)
    )
    return ImageAttachment(
        scene,
        " ".join(map(format_alt_text, pair)),
        "comparison",
        fallback_text=join_lines(*map(format_fallback_text, pair)),
    )


def _describe_move(played_hand: PlayedHand, trick_number: int) -> str:
    view = played_hand.view
    if not trick_number:
        return (
            f"passed {format_cards(view.passed)} and received {format_cards(view.received)}."
            if view.passed
            else "had no pass."
        )
    trick = view.board.tricks[trick_number - 1]
    play_text = f"{'led' if trick[0].seat == view.seat else 'played'} the {dict(trick)[view.seat]}"
    if (taker := view.board.trick_takers[trick_number - 1]) != view.seat:
        return f"{play_text}, and the {next(card for seat, card in trick if seat == taker)} won."
    return f"{play_text}, and took {format_points(_compute_points_taken(played_hand, trick_number))}."


def _compute_points_taken(played_hand: PlayedHand, trick_number: int) -> int:
    view = played_hand.view
    trick = view.board.tricks[trick_number - 1]
    return view.board.sum_trick_points(trick) if view.board.trick_takers[trick_number - 1] == view.seat else 0
