"""Builds the hand viewer's page: its text, its controls and its image."""

from collections.abc import Mapping

from bot.features.coach.screens import viewer_text
from bot.features.coach.screens.steps import PASS_STEP, HandStep, ViewerAddress, format_step_name, list_step_numbers
from bot.ui import controls
from bot.ui.content import (
    MAX_SELECT_CHOICES,
    Button,
    ButtonStyle,
    ImageAttachment,
    MessageContent,
    SelectChoice,
    SelectMenu,
    build_action_rows,
    join_lines,
)
from bot.ui.context import ScreenContext, sort_cards_for_display
from bot.ui.custom_ids import ComponentAction
from bot.ui.formatting import format_subtext, join_with_middle_dots
from bot.ui.images import format_hand_name
from hearts.analysis.values import MoveValue
from hearts.review import HandReview, ReviewedDecision
from hearts.table.second_try import is_blocking_other_players
from render.coach import StripCell, ViewerScene

MAX_LISTED_PASSES = 4
_COST_NOTE = "Costs are averages, without hindsight."


def build_viewer_page(
    context: ScreenContext, step: HandStep, decision_indexes: Mapping[int, int], review: HandReview | None
) -> MessageContent:
    """Return the page for `step`.

    `decision_indexes` maps a step's number to the index of the decision that the reader made in it. `review` is None
    until it has been computed, and for a game that has none.
    """
    hand_index, has_values = step.board.hand_index, step.board.rules.has_review and bool(decision_indexes)
    choices = {
        step_number: review.decisions[index]
        for step_number, index in decision_indexes.items()
        if review and len(review.decisions[index].evaluation.values) > 1
    }
    decision, is_pending = choices.get(step.number), has_values and review is None
    scene = ViewerScene(
        join_with_middle_dots(format_hand_name(context, hand_index), format_step_name(step.number)),
        "Going over your decisions…" if is_pending else _format_accuracy(review),
        _build_strip(context, hand_index, choices),
        step.board,
        context.badges,
        context.seat,
        tuple(sort_cards_for_display(hand, context.preferences) for hand in step.hands),
        step.moves,
        step.received,
        step.legal,
        _select_values(decision) if decision else (),
        decision.played if decision else None,
        context.card_style,
    )
    is_own_decision = step.number in decision_indexes
    is_first_step = step.number == scene.strip[0].step_number
    retry_note = _format_retry_note(context) if has_values else ""
    text = join_lines(
        join_with_middle_dots(f"**{scene.title}**", scene.status),
        viewer_text.format_verdict(scene, is_own_decision),
        format_subtext(viewer_text.format_outcome(context, scene)),
        format_subtext(retry_note or _COST_NOTE) if has_values and is_first_step else "",
    )
    address = ViewerAddress(hand_index, step.number, is_face_up=step.is_face_up and context.seat is not None)
    retry_button = context.build_button(
        "Try it from here", ComponentAction.SECOND_TRY, f"{hand_index}/{decision_indexes.get(step.number)}"
    )
    # Post hand needs a line of its own on a phone, so after the first step it moves into the select.
    post_button = controls.build_share_hand_button(context, hand_index)
    # The stepping buttons are last, so that they stay in place when a row above them changes height.
    rows = build_action_rows(
        [_build_select(context, address, scene.strip, None if is_first_step else post_button)],
        [
            retry_button if has_values and is_own_decision and not retry_note else None,
            _build_face_up_button(context, address),
            post_button if is_first_step else None,
        ],
        [
            *_build_step_buttons(context, address, step.number),
            _build_mistake_button(context, address, step.number, review, choices) if has_values else None,
        ],
    )
    image = ImageAttachment(
        scene,
        viewer_text.format_alt_text(context, scene),
        "review",
        fallback_text=viewer_text.format_fallback_text(context, scene),
    )
    return MessageContent(text, rows, image, context.preferences.four_colours)


def _format_accuracy(review: HandReview | None) -> str:
    return "" if review is None or review.accuracy is None else f"Accuracy {review.accuracy}/100"


def _format_retry_note(context: ScreenContext) -> str:
    """Return why Try it from here is not offered yet, or ""."""
    if context.is_sealed:
        return "You can try it again once this deal has closed."
    return "You can try it again once the match is over." if is_blocking_other_players(context.table) else ""


def _select_values(decision: ReviewedDecision) -> tuple[MoveValue, ...]:
    """Return the value of every legal card, or of the best few passes and the one that was played."""
    values = decision.evaluation.values
    if len(decision.move) == 1:
        return values
    other_passes = [value for value in values if value != decision.played][: MAX_LISTED_PASSES - 1]
    return tuple(value for value in values if value in (*other_passes, decision.played))


def _build_strip(
    context: ScreenContext, hand_index: int, choices: Mapping[int, ReviewedDecision]
) -> tuple[StripCell, ...]:
    board = context.table.boards[hand_index]
    points = {
        step_number: board.sum_trick_points(trick)
        for step_number, (trick, taker) in enumerate(zip(board.tricks, board.trick_takers, strict=True), PASS_STEP + 1)
        if taker == context.seat
    }
    return tuple(
        StripCell(number, choices[number].played if number in choices else None, points.get(number, 0))
        for number in list_step_numbers(board)
    )


def _build_step_buttons(context: ScreenContext, address: ViewerAddress, step_number: int) -> list[Button]:
    step_numbers = list_step_numbers(context.table.boards[address.hand_index])
    return controls.build_pagination_buttons(
        step_numbers.index(step_number),
        len(step_numbers),
        lambda index: context.build_custom_id(
            ComponentAction.REVIEW, address._replace(step_number=step_numbers.start + index)
        ),
    )


def _build_mistake_button(
    context: ScreenContext,
    address: ViewerAddress,
    step_number: int,
    review: HandReview | None,
    choices: Mapping[int, ReviewedDecision],
) -> Button:
    """Return the button to the next mistake in play order or, after the last, to the first."""
    mistakes = review.mistakes if review else ()
    mistake_steps = sorted(number for number, decision in choices.items() if decision in mistakes)
    later_steps = [number for number in mistake_steps if number > step_number]
    target = next((number for number in (*later_steps, *mistake_steps) if number != step_number), None)
    if target is None:
        label = "No mistakes" if review and not mistakes else "Next mistake"
        return context.build_button(label, ComponentAction.REVIEW, address.hand_index, enabled=False)
    # It is addressed by rank, because a step's address could repeat the custom id of a stepping button.
    return context.build_button(
        "Next mistake" if later_steps else "First mistake",
        ComponentAction.REVIEW,
        address._replace(step_number=None, mistake_rank=mistakes.index(choices[target])),
        ButtonStyle.SUCCESS,
    )


def _build_face_up_button(context: ScreenContext, address: ViewerAddress) -> Button | None:
    if context.is_sealed or context.seat is None:
        return None
    label = "Hide other hands" if address.is_face_up else "Show all hands"
    return context.build_button(label, ComponentAction.REVIEW, address._replace(is_face_up=not address.is_face_up))


def _build_select(
    context: ScreenContext, address: ViewerAddress, strip: tuple[StripCell, ...], post_button: Button | None
) -> SelectMenu:
    """Return the overflow select of other actions, this hand's steps, and as many of the nearest hands as fit."""

    def build_choice(label: str, target: ViewerAddress, description: str = "") -> SelectChoice:
        return SelectChoice(label, str(context.build_custom_id(ComponentAction.REVIEW, target)), description)

    buttons = [
        post_button,
        *controls.build_deal_buttons(context, address.hand_index),
        controls.build_match_report_button(context),
    ]
    choices = [SelectChoice(button.label, str(button.custom_id)) for button in buttons if button]
    choices += [
        build_choice(
            format_step_name(cell.step_number),
            address._replace(step_number=cell.step_number),
            viewer_text.format_strip_cell(cell).capitalize(),
        )
        for cell in strip
    ]
    other_hands = sorted(
        (
            board.hand_index
            for board in context.table.finished_boards
            if board.hand_index != address.hand_index and controls.build_review_button(context, board.hand_index)
        ),
        key=lambda hand_index: abs(hand_index - address.hand_index),
    )[: MAX_SELECT_CHOICES - len(choices)]
    choices += [build_choice(format_hand_name(context, index), ViewerAddress(index)) for index in sorted(other_hands)]
    placeholder = "Go to a trick" + (" or hand" if other_hands else "") + ("" if context.is_sealed else ", or more…")
    return SelectMenu(placeholder, context.build_custom_id(ComponentAction.OVERFLOW), tuple(choices))
