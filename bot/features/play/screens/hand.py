"""The panel during the pass and play: the held cards, and below them one row of controls."""

from bot.features.play.screens.card_rows import MAX_CARD_ROWS, estimate_max_row_count, split_into_rows
from bot.features.play.screens.notices import format_table_notices
from bot.features.play.screens.prompts import (
    TablePrompt,
    build_prompt_buttons,
    build_table_prompts,
    format_brief_cover_note,
    format_viewer_status_line,
)
from bot.ui import controls, mobile_layout, newcomers, status_text, table_text
from bot.ui.content import Button, ButtonStyle, MessageContent, build_action_rows, join_lines
from bot.ui.context import ScreenContext, sort_cards_for_display
from bot.ui.custom_ids import ComponentAction
from bot.ui.formatting import format_card_penalties, format_cards, format_subtext, join_sentences
from bot.ui.house_rules import format_house_rules_line
from bot.ui.images import build_table_image
from bot.ui.location import Screen
from bot.ui.panel_state import PanelStatus
from hearts.cards import Cards
from hearts.rules import PASS_SIZE, Game
from hearts.view import SeatView

MAX_ANSWER_BUTTONS = 2  # As many as Hint and Undo, which they may replace.
_NO_PROMPT = TablePrompt("", ())


def build_player_hand_page(context: ScreenContext, status: PanelStatus, view: SeatView, warning: str) -> MessageContent:
    table, selected_cards = context.table, status.get_raised_cards(context.table)
    hint = status.format_hint(table)
    cover_note = "" if context.is_text_only else format_brief_cover_note(context)
    note = (
        hint
        or cover_note
        or join_sentences(format_table_notices(context, recent_only=True), format_viewer_status_line(context))
    )
    if not hint:  # A hint that takes the queen gives its own reason.
        warning = warning or newcomers.format_queen_warning(table, selected_cards)
    primary_button = controls.build_join_or_resume_button(context) or _build_pass_button(context, view, selected_cards)
    prompt = _build_prompt(context, status, has_primary_button=primary_button is not None)
    rows = _build_rows(context, view, selected_cards, primary_button, prompt)
    footer = warning or format_subtext(note or _format_hand_help_text(context, view, selected_cards))
    clock_text = status_text.format_turn_countdown_line(context, is_brief=bool(cover_note))
    if context.is_text_only:
        house_rules_text = "" if view.board.tricks else format_house_rules_line(view.rules)
        rules_text = house_rules_text or (f"{format_card_penalties(view.rules)}." if view.board.passing else "")
        # This height allows for a full hand and no transient line, so that the table text keeps the same lines.
        control_row = _build_rows(context, view, selected_cards, primary_button, _NO_PROMPT)[-1]
        max_height = (
            mobile_layout.MAX_MESSAGE_HEIGHT_PIXELS
            - mobile_layout.BUTTON_LINE_HEIGHT_PIXELS * estimate_max_row_count(view.rules.hand_size)
            - mobile_layout.estimate_button_rows_height([control_row])
            - mobile_layout.estimate_text_height(
                join_lines(status.heading, "Status", clock_text, format_subtext("Aside"))
            )
        )
        text = join_lines(
            status_text.format_table_status(context),
            table_text.format_game_table_text(context, selected_cards, max_height),
            format_subtext(rules_text),
            clock_text,
            footer,
            prompt.text,
        )
        return MessageContent(text, build_action_rows(*rows))
    trick_text = _format_pass_selection(selected_cards) if view.must_pass else status_text.format_trick_line(context)
    parts = {
        # After a missed turn the countdown shares the status line, so that it is never dropped for height.
        "status": join_sentences(status_text.format_table_status(context), clock_text if cover_note else ""),
        # The image also shows the trick.
        "trick": "" if footer and not (view.must_pass and selected_cards) else trick_text,
        "twins": "" if footer else format_subtext(status_text.format_cancelled_cards_line(table.board)),
        "clock": "" if cover_note else clock_text,
        "footer": footer,
        "reminder": "" if footer else format_subtext(_format_reminder(context, status, view)),
        "prompt": prompt.text,
    }
    # A pass hint or the guide can take four lines, and the image already shows whose turn it is.
    has_house_rules_line = not view.board.tricks and format_house_rules_line(view.rules)
    droppable_parts = [
        *([] if has_house_rules_line else ["reminder"]),
        *(["status"] if view.must_pass and hint else []),
        "trick",
        *(["clock"] if warning or note else []),
        *(["status"] if table.capabilities.is_guided and not (view.must_pass and hint) else []),
    ]
    return MessageContent(
        mobile_layout.fit_text_with_image(parts, droppable_parts, rows, status.heading),
        build_action_rows(*rows),
        build_table_image(context, selected_cards),
    )


def build_spectator_page(context: ScreenContext, status: PanelStatus, warning: str) -> MessageContent:
    table = context.table
    footer = join_sentences(format_table_notices(context, recent_only=True), format_viewer_status_line(context))
    if context.is_text_only:
        play_text, image = table_text.format_game_table_text(context), None
    else:
        play_text = join_lines(
            status_text.format_trick_line(context), format_subtext(status_text.format_cancelled_cards_line(table.board))
        )
        image = build_table_image(context)
    text = join_lines(
        status_text.format_table_status(context),
        play_text,
        status_text.format_turn_countdown_line(context),
        warning or format_subtext(footer),
    )
    text = join_lines(text, newcomers.format_newcomer_prompt(context))
    persistent_buttons = controls.build_persistent_buttons(context, is_hand=True)
    entry_button = controls.build_join_or_resume_button(context)
    if table.capabilities.is_face_up:
        playback_buttons = [
            entry_button or context.build_button("Pause", ComponentAction.PAUSE, "on"),
            context.build_button("Step", ComponentAction.STEP),
        ]
        all_rows = build_action_rows(
            playback_buttons, [controls.build_back_to_match_button(context)], persistent_buttons
        )
    else:
        all_rows = build_action_rows(
            [newcomers.build_newcomer_yes_button(context), controls.build_start_new_match_button(context, status)],
            [entry_button, *persistent_buttons],
        )
    return MessageContent(text, all_rows, image)


def _build_prompt(context: ScreenContext, status: PanelStatus, has_primary_button: bool) -> TablePrompt:
    """Return what awaits the viewer's answer as one prompt with at most two buttons, or `_NO_PROMPT`."""
    if prompts := build_table_prompts(context):
        buttons = build_prompt_buttons(context, prompts, MAX_ANSWER_BUTTONS)
        if has_primary_button:
            buttons = [button._replace(style=ButtonStyle.SECONDARY) for button in buttons]
        return TablePrompt(join_sentences(*(prompt.text for prompt in prompts)), tuple(buttons))
    if newcomer_button := newcomers.build_newcomer_yes_button(context):
        return TablePrompt(newcomers.format_newcomer_prompt(context), (newcomer_button,))
    if new_match_button := controls.build_start_new_match_button(context, status):
        return TablePrompt("Your match is still on.", (new_match_button,))
    return _NO_PROMPT


def _format_reminder(context: ScreenContext, status: PanelStatus, view: SeatView) -> str:
    """Return a rule that applies now, or else the cards exchanged, or "".

    Standard rules are shown only to a beginner. The guided hand has its own text for them.
    """
    table, board, rules = context.table, view.board, view.rules
    is_beginner = table.viewer in table.assisted_people or context.preferences.newcomer_help
    if table.capabilities.is_guided:
        return ""
    if not board.tricks and (house_rules_text := format_house_rules_line(rules)):
        return house_rules_text
    if view.must_pass:
        has_unusual_points = board.hand_index == 0 and (rules.jack or rules.game == Game.SPOT)
        return f"{format_card_penalties(rules)}. Lowest wins." if is_beginner or has_unusual_points else ""
    if rules.deck_count == 1 and (not board.tricks or status.location.screen == Screen.MENU):
        return status_text.format_pass_exchange(context, view)
    return status_text.format_newcomer_advice(view) if is_beginner and view.legal else ""


def _format_hand_help_text(context: ScreenContext, view: SeatView, selected_cards: Cards) -> str:
    """Return an explanation of the state of the card buttons if the status line doesn't give one, or ""."""
    if selected_cards and not view.must_pass:
        return f"Tap the {selected_cards[0]} again to play it."
    table = context.table
    if table.claimant is not None:
        return "No card that is still out can beat the leader's."
    if table.has_autoplay(table.viewer) and len(set(view.legal)) == 1 and not table.is_outcome_determined:
        return f"Only the {view.legal[0]} is legal, so I'll play it for you."
    is_opening_lead = view.rules.opening_card and not view.board.plays
    is_following_suit = view.legal and view.legal[0].suit == view.board.led_suit
    if view.legal and view.restriction and not (view.board.tricks or is_opening_lead or is_following_suit):
        return str(view.restriction)
    return ""


def _format_pass_selection(selected_cards: Cards) -> str:
    remaining_count = PASS_SIZE - len(selected_cards)
    return (
        f"{format_cards(selected_cards)} · {f'choose {remaining_count} more' if remaining_count else 'now tap Pass'}"
        if selected_cards
        else "Tap three cards, then Pass"
    )


def _build_pass_button(context: ScreenContext, view: SeatView, selected_cards: Cards) -> Button | None:
    if not view.must_pass:
        return None
    is_complete = len(selected_cards) == PASS_SIZE
    return context.build_button("Pass", ComponentAction.PASS, style=ButtonStyle.SUCCESS, enabled=is_complete)


def _build_rows(
    context: ScreenContext, view: SeatView, selected_cards: Cards, primary_button: Button | None, prompt: TablePrompt
) -> list[list[Button]]:
    """Return the rows of `prompt`'s answers, the cards and the controls.

    A message grows upwards, so the answers go on top, where they displace no card. If the cards leave no free row, the
    answers replace Undo and then Hint. `primary_button` is last, so that no control moves when it is removed.
    """
    card_rows = split_into_rows(_build_card_buttons(context, view, selected_cards)) if view.hand else []
    aid_buttons, answer_buttons = _build_aid_buttons(context, view), list(prompt.buttons)
    last_buttons = [*controls.build_persistent_buttons(context, is_hand=True), *filter(None, [primary_button])]
    if len(card_rows) < MAX_CARD_ROWS:
        return [answer_buttons, *card_rows, [*aid_buttons, *last_buttons]]
    return [*card_rows, [*aid_buttons[: MAX_ANSWER_BUTTONS - len(answer_buttons)], *answer_buttons, *last_buttons]]


def _build_card_buttons(context: ScreenContext, view: SeatView, selected_cards: Cards) -> list[Button]:
    table = context.table
    can_act = not (table.is_paused or table.seat_states[view.seat].covered or table.is_outcome_determined)
    enabled_cards = () if not can_act else view.hand if view.must_pass else view.legal
    action = ComponentAction.PICK if view.board.passing else ComponentAction.PLAY
    buttons, held_cards = [], sort_cards_for_display(view.hand, context.preferences)
    for index, card in enumerate(held_cards):
        is_second_copy = card in held_cards[:index]
        style = ButtonStyle.PRIMARY if card in selected_cards and not is_second_copy else ButtonStyle.SECONDARY
        custom_id = context.build_custom_id(ComponentAction.PLAY_TWIN if is_second_copy else action, card.code)
        buttons.append(Button(card.rank_label, custom_id, style, card in enabled_cards, card.suit))
    return buttons


def _build_aid_buttons(context: ScreenContext, view: SeatView) -> list[Button]:
    """Return Hint and Undo, each only if the viewer has it. Both are disabled when they would be refused."""
    table = context.table
    if controls.build_join_or_resume_button(context) or not table.has_hint(table.viewer):
        return []
    is_awaited = table.seat_states[view.seat].waiting_since is not None
    hint_button = context.build_button("Hint", ComponentAction.HINT, enabled=is_awaited)
    undo_button = context.build_button("Undo", ComponentAction.UNDO, enabled=table.can_undo)
    return [hint_button, undo_button] if table.aids else [hint_button]
