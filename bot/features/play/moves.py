"""Handlers for game moves. Each tap carries the decision that it answers, so a stale tap has no effect."""

from functools import partial

from bot.displays.panel import Panel
from bot.interactions.request import InteractionRequest
from bot.interactions.table_request import TableRequest
from bot.runtime.workers import WorkerJobPriority
from bot.ui.custom_ids import UnknownButtonError
from bot.ui.location import Screen
from bot.ui.newcomers import needs_queen_warning
from hearts.cards import Card, remove_cards
from hearts.errors import CardNotHeldError, InvalidPassError, Refusal
from hearts.hint import compute_hint
from hearts.rules import PASS_SIZE
from hearts.table import play, second_try
from hearts.table.view import build_table_view
from hearts.view import SeatView


async def handle_toggle_pass_card(request: InteractionRequest) -> None:
    """Toggle a card in the pass selection.

    The selection is stored in the panel state, not in the buttons, so that rapid taps on one panel all take effect.
    """
    card = _parse_card(request)
    table_request, panel = await _open_player_panel(request, may_move=False)
    view, decision = _require_current_seat_view(table_request), request.custom_id.decision
    if not view.must_pass:
        raise InvalidPassError("You have no cards to pass now.")
    if card not in view.hand:
        raise CardNotHeldError("That card isn't in your hand.")
    selected_cards = panel.state.get_raised_cards(decision)
    if card not in selected_cards and len(selected_cards) == PASS_SIZE:
        raise InvalidPassError("You pass only three. Tap a chosen card to keep it.")
    selected_cards = remove_cards(selected_cards, [card]) if card in selected_cards else (*selected_cards, card)
    panel.set_raised_cards(decision, selected_cards)


async def handle_pass_cards(request: InteractionRequest) -> None:
    table_request, panel = await _open_player_panel(request)
    _require_current_seat_view(table_request)
    selected_cards = panel.state.get_raised_cards(request.custom_id.decision)
    if len(selected_cards) != PASS_SIZE:
        raise InvalidPassError(f"Choose three cards to pass: you have {len(selected_cards)}.")
    await table_request.apply_action(play.submit_move, request.custom_id.decision, selected_cards)


async def handle_play_card(request: InteractionRequest) -> None:
    card, decision = _parse_card(request), request.custom_id.decision
    table_request, panel = await _open_player_panel(request)
    if panel.is_double_tap:
        return
    person, table = request.person, table_request.table
    has_queen_warning = person.id in table.assisted_people and needs_queen_warning(
        build_table_view(table, person.id, include_previews=False), (card,)
    )
    needs_confirmation = person.preferences.tap_twice or has_queen_warning
    if needs_confirmation and panel.state.get_raised_cards(decision) != (card,):
        _require_current_seat_view(table_request).require_legal(card)
        panel.set_raised_cards(decision, (card,))
    else:
        await table_request.apply_action(play.submit_move, decision, (card,))
        panel.record_play()


async def handle_next_hand(request: InteractionRequest) -> None:
    table_request, _ = await _open_player_panel(request)
    await table_request.apply_action(play.mark_ready_for_next_hand, request.custom_id.decision)


async def handle_undo(request: InteractionRequest) -> None:
    table_request, _ = await _open_player_panel(request)
    await table_request.apply_action(play.undo_move, request.custom_id.decision)


async def handle_hint(request: InteractionRequest) -> None:
    table_request, panel = await _open_player_panel(request, may_move=False)
    view, table = _require_current_seat_view(table_request), table_request.table
    if table.source_table_id and table.retry_origin:
        source = await request.services.tables.load_table(table.source_table_id)
        view = second_try.restore_match_context(view, source, table.retry_origin)
    async with request.services.get_long_job_lock(request.person.id):
        await table_request.apply_action(play.record_hint_used, request.custom_id.decision)
        advice = await request.services.workers.run_job(partial(compute_hint, view), WorkerJobPriority.URGENT)
    panel.set_raised_cards(request.custom_id.decision, advice.cards, advice)


async def _open_player_panel(request: InteractionRequest, may_move: bool = True) -> tuple[TableRequest, Panel]:
    table_request = await TableRequest.from_tap(request)
    if request.person.id not in table_request.table.people:
        raise Refusal("You don't have a seat at this table.")
    panel = table_request.attach_panel(may_move)
    panel.open_screen(Screen.TABLE)
    await table_request.reclaim_seat()
    return table_request, panel


def _require_current_seat_view(table_request: TableRequest) -> SeatView:
    request = table_request.request
    play.require_current_decision(table_request.table, request.person.id, request.custom_id.decision)
    view = build_table_view(table_request.table, request.person.id, include_previews=False).seat_view
    assert view
    return view


def _parse_card(request: InteractionRequest) -> Card:
    try:
        return Card.parse(request.custom_id.argument)
    except ValueError:
        raise UnknownButtonError from None
