"""Upgrading the computer players during a tournament does not change the replies to the same plays."""

from random import Random

from bot.features.tournaments.reference_play import ReferencePlayService
from data.tournaments import deals
from hearts.computers import expert, standard
from hearts.options import Level
from hearts.tournament.deals import build_initial_hand, format_computer_move_key, generate_tournament_deals
from tests.bot.tournaments.helpers import (
    create_tournament,
    get_signup_post,
    load_latest_tournament,
    play_deal,
    tap_play,
)


async def upgrade_computers(harness, monkeypatch):
    """Replace Expert and Standard, and restart the bot. Return a list that collects the views passed to them."""
    requested_views = []

    def choose_move(view):
        requested_views.append(view)
        return view.hand[:3] if view.must_pass else view.legal[-1:]

    for computer in expert, standard:
        monkeypatch.setattr(computer, "choose_move", choose_move)
    await harness.restart_bot()
    return requested_views


async def test_the_same_plays_give_the_same_hand_before_across_and_after_an_upgrade(harness, ann, ben, monkeypatch):
    await create_tournament(harness, ann, ben)
    await tap_play(harness, ann)
    await harness.play_until(ann, condition=lambda: len(harness.get_table(ann).board.tricks) >= 4)
    before, pars = harness.get_table(ann).board.plays, (await load_latest_tournament(harness)).pars

    requested_views = await upgrade_computers(harness, monkeypatch)
    await play_deal(harness, ann, every_tap=True)
    assert requested_views and harness.get_table(ann).board.plays[: len(before)] == before
    requested_views.clear()
    await tap_play(harness, ben)
    await play_deal(harness, ben, every_tap=True)
    assert harness.get_table(ben).board.plays == harness.get_table(ann).board.plays
    assert not requested_views and (await load_latest_tournament(harness)).pars == pars


async def test_a_par_computed_after_an_upgrade_uses_the_replies_that_people_received(harness, ann, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(ReferencePlayService, "compute_pars", lambda *arguments: harness.db.fetch_all("SELECT 1"))
        await create_tournament(harness, ann)
        await tap_play(harness, ann)
    tournament, received_passes = await load_latest_tournament(harness), harness.get_table(ann).record.hand.passed_cards
    assert not tournament.pars
    await upgrade_computers(harness, monkeypatch)
    await tap_play(harness, ann)
    await play_deal(harness, ann, every_tap=True)
    assert (await deals.load_expert_played_hand(harness.db, tournament.id, 0)).passed_cards[1:] == received_passes[1:]


async def test_in_a_live_tournament_the_computers_repeat_their_moves_from_the_par_line(harness, ann, ben, monkeypatch):
    await create_tournament(harness, ann, ben, format="live")
    await upgrade_computers(harness, monkeypatch)
    await ann.tap_button("Start", get_signup_post(harness))
    table, par_hand = (
        harness.get_table(ann),
        await deals.load_expert_played_hand(harness.db, (await load_latest_tournament(harness)).id, 0),
    )
    computers = [seat for seat, person in enumerate(table.record.people) if person is None]
    assert [table.record.hand.passed_cards[seat] for seat in computers] == [
        par_hand.passed_cards[seat] for seat in computers
    ]


def test_a_computer_that_takes_over_from_a_person_gets_no_reply_that_was_meant_for_other_cards():
    def compute_key_after_pass(pass_slice):
        hand = build_initial_hand(generate_tournament_deals(1, Random(0))[0], 0)
        for seat in range(4):
            hand = hand.play(seat, hand.view(seat).hand[pass_slice if seat == 0 else slice(3)])
        return format_computer_move_key(Level.EXPERT, hand.view(0))

    assert compute_key_after_pass(slice(3)) != compute_key_after_pass(slice(3, 6))
