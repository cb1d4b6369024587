"""Turn timeouts, covered seats, leaving and late joining: an absent player never blocks the others."""

import pytest

from hearts.record import MoveSource
from hearts.table.state import MatchEndReason


def get_seat_state(harness, player):
    table = harness.get_table(player)
    return next(
        seat_state
        for seat_state in table.seat_states
        if seat_state.person and harness.get_discord_id(table, seat_state.person) == player.actor.id
    )


async def play_until_turn(harness, player, *others):
    await harness.play_until(*others, condition=lambda: bool(player.panel.playable_cards))


async def play_until_covered(harness, absent_player, *others):
    await harness.play_until(*others, condition=lambda: get_seat_state(harness, absent_player).covered)


async def test_a_lone_player_is_never_timed_or_pinged(harness, ann):
    await harness.start_match(ann, clock=30)
    await harness.advance_time(3600)
    assert len(ann.panel.playable_cards) == 13
    assert "⏱" not in ann.last_private_text
    assert not harness.get_pinged_ids()


async def test_the_clock_is_a_minute_by_default_and_double_for_the_pass(harness, ann, ben):
    await harness.start_match(ann, ben)
    assert f"<t:{round(harness.clock.now()) + 120}:R>" in ben.last_private_text
    await ann.pass_three_cards()
    await harness.advance_time(119)
    assert harness.get_table(ann).board.passing
    await harness.advance_time(2)
    assert not harness.get_table(ann).board.passing
    assert "Time ran out" in ben.last_private_text
    assert [move.actor for move in harness.get_table(ann).record.moves].count(MoveSource.COVER) == 1
    active_player = ann if ann.panel.playable_cards else ben
    assert (
        f"<t:{round(get_seat_state(harness, active_player).waiting_since) + 60}:R>" in active_player.last_private_text
    )


async def test_two_missed_turns_cover_the_seat_and_one_tap_takes_it_back(harness, ann, ben):
    await harness.start_match(ann, ben, clock=30)
    await play_until_covered(harness, ben, ann)
    assert get_seat_state(harness, ben).timeout_count == 2
    assert [badge.name for badge in (await ann.panel.read_table_scene()).badges if badge.is_covered] == ["Ben"]
    before = harness.clock.now()
    await harness.play_hand(ann, every_tap=True)
    assert harness.clock.now() == before  # No time passed waiting for Ben.
    await ben.tap_button("My hand")
    assert not get_seat_state(harness, ben).covered


async def test_a_turn_played_between_two_timeouts_keeps_the_seat(harness, ann, ben):
    await harness.start_match(ann, ben, clock=30)
    await ann.pass_three_cards()
    await harness.advance_time(61)
    await play_until_turn(harness, ben, ann)
    await ben.make_move()
    await play_until_turn(harness, ben, ann)
    await harness.advance_time(31)
    assert (get_seat_state(harness, ben).timeout_count, get_seat_state(harness, ben).covered) == (1, False)


async def test_a_timer_from_an_earlier_turn_does_nothing(harness, ann, ben):
    await harness.start_match(ann, ben, clock=30)
    await harness.advance_time(59)
    await ann.pass_three_cards()
    await ben.pass_three_cards()
    before = harness.get_table(ann).board
    await harness.advance_time(5)
    harness.bot.services.tables.scheduler.wake_all_keys()
    await harness.advance_time(1)
    assert harness.get_table(ann).board == before


async def test_with_nobody_present_the_match_pauses_and_expires_after_30_days(harness, ann, ben):
    await harness.start_match(ann, ben, clock=30)
    await harness.advance_time(600)
    table = harness.get_table(ann)
    assert table.is_paused
    assert len(table.board.tricks) <= 2
    await harness.skip_time(29 * 86400)
    assert (await harness.load_table(table.id)).board == table.board
    assert not (await harness.load_table(table.id)).over
    await harness.skip_time(2 * 86400)
    assert (await harness.load_table(table.id)).end_reason == MatchEndReason.EXPIRED


@pytest.mark.parametrize("clock", [0, 120])
async def test_the_others_can_hand_an_idle_seat_to_a_computer_after_two_minutes(harness, ann, ben, clock):
    await harness.start_match(ann, ben, clock=clock)
    await ann.pass_three_cards()
    await harness.advance_time(119)
    assert not ann.panel.has_control("Let a computer play")
    await ann.tap_custom_id(f"1:idle:{harness.get_table(ann).id}:0:", ann.panel)
    assert "two minutes" in ann.last_private_text
    await harness.advance_time(2)
    await ann.tap_button("Let a computer play", ann.panel)
    assert get_seat_state(harness, ben).covered
    assert not harness.get_table(ann).board.passing


async def test_a_slow_player_gets_one_ping_a_turn_even_across_a_restart(harness, ann, ben):
    await harness.start_match(ann, ben, clock=0)
    await ann.pass_three_cards()
    await harness.advance_time(300)
    await ann.send_chat(6)
    await harness.restart_bot()
    await harness.advance_time(300)
    assert harness.get_pinged_ids() == [ben.actor.id]
    await ben.pass_three_cards()
    await harness.advance_time(5)
    assert len(harness.get_public_messages()) == 1


async def test_a_fast_table_gets_no_pings(harness, ann, ben):
    await harness.start_match(ann, ben, hands=1, clock=30)
    while not ann.panel.has_control("Rematch"):
        await harness.advance_time(10)
        await ann.make_move()
        await ben.make_move()
    assert not harness.get_pinged_ids()


async def test_when_a_player_leaves_mid_hand_a_computer_takes_the_seat_and_the_next_person_hosts(harness, ann, ben):
    await harness.start_match(ann, ben, target=50)
    await ann.pass_three_cards()
    for label in "Menu", "Leave":
        await ann.tap_button(label)
    assert "counts as last place" in ann.last_private_text
    await ann.tap_button("Leave the match")
    assert "You've left" in ann.last_private_text
    await harness.play_hand(ben)
    table = harness.get_table(ben)
    assert sorted(seat_state.computer_name for seat_state in table.seat_states) == ["", "Maya", "Rosa", "Walt"]
    assert harness.get_discord_id(table, table.host) == ben.actor.id
    assert "You've left" in ann.last_private_text


async def test_when_the_last_person_leaves_the_match_ends(harness, ann):
    await harness.start_match(ann)
    match_id = harness.get_table(ann).id
    for label in "Menu", "Leave", "Leave the match":
        await ann.tap_button(label)
    assert (await harness.load_table(match_id)).end_reason == MatchEndReason.ABANDONED


async def test_a_pause_needs_everyone_present_stops_the_clock_and_anyone_can_resume(harness, ann, ben):
    await harness.start_match(ann, ben, clock=30)
    await ann.tap_button("Menu")
    await ann.tap_button("Pause")
    assert not harness.get_table(ann).is_paused
    await ben.tap_button("Agree to pause")
    await harness.advance_time(600)
    assert "Paused" in ann.last_private_text
    assert not ann.panel.playable_cards
    await ben.tap_button("Resume")
    await harness.advance_time(55)
    assert len(ann.panel.playable_cards) == 13


async def test_those_present_can_agree_to_end_after_this_hand(harness, ann, ben, cleo):
    await harness.start_match(ann, ben, cleo, clock=30)
    await play_until_covered(harness, cleo, ann, ben)
    await ann.tap_button("Menu")
    await ann.tap_button("End after this hand")
    await ben.tap_button("Agree to end")
    await harness.play_match(ann, ben)
    table = harness.get_table(ann)
    assert (table.end_reason, len(table.records)) == (MatchEndReason.AGREED, 1)


async def test_a_latecomer_needs_consent_and_sees_no_cards_before_the_next_hand(harness, ann, ben, cleo):
    await harness.start_match(ann, ben)
    await harness.advance_time(2)
    await cleo.tap_button("Join")
    assert "asked Ann" in cleo.last_private_text
    assert not ben.panel.has_control("Seat Cleo")
    await ann.tap_button("Seat Cleo")
    await harness.play_hand(ann, ben)
    assert not cleo.panel.card_buttons
    await harness.advance_time(21)
    assert len(cleo.panel.card_buttons) == 13


async def test_a_latecomer_who_is_declined_is_told_and_not_seated(harness, ann, cleo):
    await harness.start_match(ann)
    await harness.advance_time(2)
    await cleo.tap_button("My hand")
    await cleo.tap_button("Join")
    await ann.tap_button("Decline")
    assert "no seat for you" in cleo.last_private_text
    await harness.play_hand(ann)
    await ann.tap_button("Next hand")
    assert not harness.get_table(ann).is_multiplayer


async def test_a_latecomer_never_gets_a_covered_seat(harness):
    *seated, latecomer = harness.create_players(4)
    await harness.start_match(*seated, players=3, clock=30)
    await play_until_covered(harness, seated[2], *seated[:2])
    await latecomer.tap_custom_id(f"1:join:{harness.get_table(seated[0]).id}:0:", harness.get_public_messages()[0])
    assert "is full" in latecomer.last_private_text


async def test_a_lone_players_aids_end_when_a_latecomer_sits_down(harness, ann, cleo):
    await harness.start_match(ann)
    await harness.advance_time(2)
    await cleo.tap_button("My hand")
    await cleo.tap_button("Join")
    await ann.tap_button("Seat Cleo")
    await harness.play_hand(ann)
    await ann.tap_button("Next hand")
    assert cleo.panel.playable_cards
    assert not (ann.panel.has_control("Hint") or cleo.panel.has_control("Hint"))


async def test_an_earlier_hands_summary_names_the_people_who_played_it(harness, ann, ben, cleo):
    await harness.start_match(ann, ben)
    await harness.play_hand(ann, ben)
    await cleo.tap_button("Join")
    await ann.tap_button("Seat Cleo")
    for player in ann, ben:
        await player.tap_button("Next hand")
    for label in "Menu", "Leave", "Leave the match":
        await ben.tap_button(label, ben.panel)
    await cleo.tap_button("Menu")
    await cleo.tap_button("Last summary")
    people = {badge.name for badge in (await cleo.panel.read_scene()).badges if not badge.is_computer}
    assert people == {"Ann", "Ben"}
    assert "You" not in cleo.panel.text.replace("Your turn", "") + cleo.panel.alt_text
