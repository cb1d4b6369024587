"""Fast-forward a hand to its last decision in one transition, for tests that only need a played hand."""

from functools import partial

from bot.ui.context import sort_cards_for_display
from data.people import UserPreferences
from hearts.record import MoveSource
from hearts.rules import PASS_SIZE
from hearts.table import play
from hearts.table.forced_moves import is_hand_outcome_determined
from hearts.table.schedule import ScheduledTableTask, TableTaskKind, find_computer_level
from hearts.table.state import TablePhase
from hearts.table.transition import apply_table_event
from tests.bot import internals


async def fast_forward_hand(harness, *players):
    """Apply the moves of `Player.make_move` and the computers, leaving the last decision for a tap.

    Stops early when a person outside `players` is to act, or one of `players` whose panel is not showing their hand.
    """
    tables = {}
    for player in players:
        if (panel := player.panel).card_buttons:
            table = harness.get_table(player)
            [person] = [
                person_id for person_id in table.people if harness.get_discord_id(table, person_id) == player.actor.id
            ]
            if not (table.board.passing and panel.raised_cards):
                tables.setdefault(table.id, (table, set()))[1].add(person)
    for table, people in tables.values():
        if (advanced_table := await _play_to_last_decision(harness, table, people)) is not table:
            with internals.enter_bot_scope(harness.env):  # Makes simcord wait for all the resulting tasks.
                await harness.bot.services.tables.apply_event(table.id, lambda *_, result=advanced_table: result)
            await harness.env.settle()


async def _play_to_last_decision(harness, table, people):
    last_decision_table, now = table, harness.clock.now()
    while (
        table.phase == TablePhase.PLAYING and not table.is_paused and not is_hand_outcome_determined(table.record.hand)
    ):
        seat = min(table.board.seats_to_act)
        seat_state, view = table.seat_states[seat], table.record.hand.view(seat)
        if not seat_state.is_present:
            actor = MoveSource.COVER if seat_state.covered else MoveSource.COMPUTER
            level, cards = (
                find_computer_level(table, ScheduledTableTask(now, TableTaskKind.MOVE, seat, actor)),
                view.legal,
            )
            if len(cards) != 1:
                cards = await harness.bot.services.computers.choose_move(table, level, view)
            move = partial(play.apply_move, seat=seat, cards=cards, actor=actor)
        elif seat_state.person in people:
            last_decision_table = table
            choices, count = (view.hand, PASS_SIZE) if view.must_pass else (view.legal, 1)
            cards = sort_cards_for_display(choices, UserPreferences())[:count]
            move = partial(play.submit_move, person=seat_state.person, decision_id=seat_state.decision, cards=cards)
        else:
            break
        table = apply_table_event(table, move, now)
    return last_decision_table
