from dataclasses import replace
from functools import partial
from random import Random

import pytest

from hearts.cards import JACK_OF_DIAMONDS
from hearts.hand import Hand, generate_deal
from hearts.options import PlaySpeed, TableOptions
from hearts.record import MoveSource
from hearts.rules import Direction, Rules
from hearts.table import lobby, play
from hearts.table.dealer import Dealer
from hearts.table.forced_moves import find_remaining_tricks_winner
from hearts.table.mode import TableMode
from hearts.table.schedule import get_next_table_task, perform_table_task
from hearts.table.state import ChannelRef
from hearts.table.transition import apply_table_event
from tests.helpers import build_deal


def iter_hand_moves(jack, seed):
    """Yield `(hand, actor)` before each move. Every seat discards penalty cards first, so they are taken early."""
    rng = Random(seed)
    table = lobby.create_lobby_table(ChannelRef(1, 1), TableOptions(jack=jack), 1, 0)
    table = lobby.create_preset_hand_table(table, TableMode.REPLAY, generate_deal(Rules(), rng), Direction.HOLD, 0)
    while not table.board.over:
        view, task = table.record.hand.view(table.board.turn), get_next_table_task(table)
        cards = (max(view.legal, key=lambda card: (table.rules.get_penalty(card), -card.rank)),)
        if task.due_at < 60:
            yield table.record.hand, task.actor
            table = apply_table_event(table, partial(perform_table_task, task=task, cards=cards, dealer=Dealer(rng)), 0)
        else:
            yield table.record.hand, MoveSource.PERSON
            table = apply_table_event(
                table, partial(play.submit_move, person=1, decision_id=table.seat_states[0].decision, cards=cards), 0
            )


@pytest.mark.parametrize("jack", [False, True])
def test_the_rest_is_played_automatically_once_every_scoring_card_has_been_taken(jack):
    early_finish_count = jack_pending_count = 0
    for seed in range(30):
        for hand, actor in iter_hand_moves(jack, seed):
            board, claimed = hand.board, find_remaining_tricks_winner(hand) is not None
            taken = [card for pile in board.piles for card in pile]
            penalties_taken = sum(map(board.rules.get_penalty, taken)) == 26
            all_scoring_cards_taken = penalties_taken and (not jack or JACK_OF_DIAMONDS in taken)
            assert (actor == MoveSource.AUTOMATIC) == (all_scoring_cards_taken or claimed or len(board.tricks) == 12)
            early_finish_count += all_scoring_cards_taken and len(board.tricks) <= 10
            jack_pending_count += penalties_taken and actor != MoveSource.AUTOMATIC
    assert early_finish_count
    assert bool(jack_pending_count) == jack


@pytest.mark.parametrize(
    "options", [TableOptions(), TableOptions(jack=True), TableOptions(players=3), TableOptions(players=6)], ids=str
)
def test_a_sure_winner_takes_every_trick_whatever_anybody_plays(options):
    rng, rules, claim_count = Random(1), options.build_rules(), 0
    for _ in range(60):
        hand = Hand.from_deal(rules, generate_deal(rules, rng), Direction.HOLD)
        while (leader := find_remaining_tricks_winner(hand)) is None and len(hand.board.tricks) < rules.hand_size - 1:
            hand = hand.play(hand.board.turn, [rng.choice(hand.next_view().legal)])
        if leader is not None and len(hand.board.tricks) < rules.hand_size - 1:
            claim_count += 1
            final_boards = [hand.played_out(lambda view: (rng.choice(view.legal),)).board for _ in range(4)]
            assert {taker for board in final_boards for taker in board.trick_takers[len(hand.board.tricks) :]} == {
                leader
            }
            assert len({board.scores for board in final_boards}) == 1
    assert claim_count > 5


def test_a_leader_who_could_give_up_the_lead_still_chooses():
    """Led in descending order, these cards would win every trick, but the 2♣ must open and loses."""
    hand = Hand.from_deal(Rules(), build_deal("2C 4C 5C 6C 7C 8C 9C TC JC QC KC AC AD"), Direction.HOLD)
    assert find_remaining_tricks_winner(hand) is None


@pytest.mark.parametrize("typical_seconds", [2, 9])
def test_an_only_card_takes_about_as_long_as_its_player_takes_to_choose(typical_seconds):
    rng, now, waits = Random(typical_seconds), 0, []
    table = lobby.join_table(
        lobby.create_lobby_table(ChannelRef(1, 1, public=True), TableOptions(speed=PlaySpeed.OFF), 1, 0), 0, 2
    )
    table = apply_table_event(
        replace(table, autoplay_people=frozenset({1})), partial(lobby.start_match, person=1, dealer=Dealer(rng)), 0
    )
    while not table.over:
        task = get_next_table_task(table)
        if table.board.over:
            table = apply_table_event(table, partial(play.deal_next_hand, dealer=Dealer(rng)), now)
            continue
        view = table.record.hand.next_view()
        cards, actor = view.hand[:3] if view.must_pass else (rng.choice(view.legal),), MoveSource.PERSON
        wait = typical_seconds * rng.uniform(0.7, 1.3)
        if task.actor == MoveSource.FORCED:
            wait, actor = task.due_at - now, task.actor
            waits += [wait] * (len(table.records) > 1)
        now += wait
        table = apply_table_event(table, partial(play.apply_move, seat=view.seat, cards=cards, actor=actor), now)
    assert len(set(waits)) == len(waits) > 3
    assert 0.55 * typical_seconds < min(waits) and max(waits) < 1.55 * typical_seconds
