"""Confirmations before a match ends, and the result messages and profiles afterwards."""

import pytest

from hearts.table.state import MatchEndReason
from tests.bot.test_absence import get_seat_state, play_until_covered


async def tap_buttons(player, *labels):
    for label in labels:
        await player.tap_button(label, player.panel)


async def fetch_profile_text(player):
    return (await player.run_command("hearts-stats")).text


def get_total_score(harness, player):
    table = harness.get_table(player)
    return table.board.totals_after[table.find_seat(get_seat_state(harness, player).person)]


async def play_hand_and_rank(harness, *players):
    await harness.play_hand(*players)
    leader, trailer = sorted(players, key=lambda player: get_total_score(harness, player))
    assert get_total_score(harness, leader) < get_total_score(harness, trailer)
    return leader, trailer


async def test_a_rated_match_ends_with_each_new_rating_and_its_change_even_after_a_restart(harness, ann, ben):
    await harness.start_match(ann, ben, target=50)
    await harness.play_match(ann, ben)
    winner, loser = sorted((ann, ben), key=lambda player: get_total_score(harness, player))
    assert "You **1069** (+69)" in winner.last_private_text
    assert "You **963** (−37)" in loser.last_private_text
    await harness.restart_bot()
    await tap_buttons(winner, "Menu")
    assert "You **1069** (+69)" in winner.last_private_text
    assert "rated 1069" in await fetch_profile_text(winner)
    assert "rated 963" in await fetch_profile_text(loser)


async def test_someone_covered_to_the_end_is_warned_and_the_win_goes_to_the_next_total(harness, ann, ben):
    await harness.start_match(ann, ben, clock=30)
    await play_until_covered(harness, ben, ann)
    await harness.play_until(ann, condition=lambda: "You forfeit if you miss" in ben.last_private_text)
    await harness.play_match(ann)
    await harness.advance_time(5)
    table = harness.get_table(ann)
    # The covering computer far outplayed Ann.
    assert table.winners == (table.find_seat(get_seat_state(harness, ben).person),)
    assert "You win" not in ben.last_private_text
    assert "You forfeited by missing too many turns. That changed the places." in ben.last_private_text
    post = harness.get_public_messages()[-1]
    assert "Ben wins" not in post.text
    assert "Ben forfeited" in post.text + post.alt_text
    assert "won 0 of 1" in await fetch_profile_text(ben)


async def test_ending_a_match_from_behind_while_the_leader_is_away_is_a_rated_loss(harness, ann, ben):
    await harness.start_match(ann, ben, clock=0)
    await ann.pass_three_cards()
    await harness.advance_time(121)
    await tap_buttons(ann, "Let a computer play", "Menu", "End after this hand")
    assert "It would be rated, since Ben didn't vote." in ann.last_private_text
    await tap_buttons(ann, "End it after this hand")
    await harness.play_match(ann)
    assert get_total_score(harness, ann) > get_total_score(harness, ben)
    assert "by agreement" not in ann.last_private_text
    assert "Ben didn't vote" in ann.last_private_text
    assert "rated 963" in await fetch_profile_text(ann)


async def test_when_both_have_voted_to_end_it_stays_unrated_though_one_then_idles(harness, ann, ben):
    await harness.start_match(ann, ben, clock=30)
    await tap_buttons(ann, "Menu", "End after this hand")
    await tap_buttons(ben, "Agree to end")
    await play_until_covered(harness, ben, ann)
    await harness.play_match(ann)
    assert "by agreement" in ann.last_private_text
    assert "rated" not in await fetch_profile_text(ann) + await fetch_profile_text(ben)


async def test_someone_who_comes_back_is_asked_before_the_match_ends(harness, ann, ben):
    await harness.start_match(ann, ben, clock=30)
    await play_until_covered(harness, ben, ann)
    await tap_buttons(ann, "Menu", "End after this hand")
    if ann.panel.has_control("End it after this hand"):
        await tap_buttons(ann, "End it after this hand")
    await ben.tap_button("My hand")
    assert "Ann would like to end" in ben.last_private_text
    await harness.play_hand(ann, ben)
    assert harness.get_table(ann).is_in_progress


async def test_a_vote_to_end_a_rated_match_lapses_when_someone_goes_away_without_answering(harness, ann, ben):
    await harness.start_match(ann, ben, clock=30)
    await tap_buttons(ann, "Menu", "End after this hand")
    await play_until_covered(harness, ben, ann)
    assert "Ben is away, so the vote to end has lapsed." in ann.last_private_text
    await harness.play_hand(ann)
    assert harness.get_table(ann).is_in_progress


@pytest.mark.parametrize("options", [{}, {"aids": True}], ids=["rated", "casual"])
async def test_the_last_to_leave_is_told_it_counts_as_lost_and_it_does(harness, ann, ben, options):
    await harness.start_match(ann, ben, **options)
    await harness.play_hand(ann, ben)
    for player in ann, ben:
        await tap_buttons(player, "Menu", "Leave")
        assert "counts as lost" in player.last_private_text
        await tap_buttons(player, "Leave the match")
    assert "won 0 of 1" in await fetch_profile_text(ann)
    assert "won 0 of 1" in await fetch_profile_text(ben)


async def test_end_here_asks_first_and_says_what_it_would_do(harness, ann):
    await harness.start_match(ann)
    await harness.play_hand(ann)
    await tap_buttons(ann, "Menu", "End here")
    assert harness.get_table(ann).is_in_progress
    assert "for you it counts as lost" in ann.last_private_text
    await tap_buttons(ann, "End the match")
    assert harness.get_table(ann).end_reason == MatchEndReason.AGREED
    assert "won 0 of 1" in await fetch_profile_text(ann)


async def test_end_after_this_hand_asks_first_and_can_be_cancelled(harness, ann):
    await harness.start_match(ann)
    await tap_buttons(ann, "Menu", "End after this hand")
    assert not harness.get_table(ann).last_hand
    await tap_buttons(ann, "End it after this hand")
    assert "The match ends after this hand" in ann.last_private_text
    await tap_buttons(ann, "Menu", "Don't end")
    await harness.play_hand(ann)
    assert harness.get_table(ann).is_in_progress


async def test_a_confirmation_from_the_middle_of_a_hand_ends_nothing_once_it_is_scored(harness, ann):
    await harness.start_match(ann)
    await tap_buttons(ann, "Menu", "End after this hand")
    stale_custom_id = ann.panel.get_control("End it after this hand").custom_id
    await tap_buttons(ann, "My hand")
    await harness.play_hand(ann)
    await ann.tap_custom_id(stale_custom_id, ann.panel)
    assert "End the match here?" in ann.last_private_text
    assert harness.get_table(ann).is_in_progress


@pytest.mark.parametrize(
    ("vote_label", "expected_text"), [("Pause", "a pause"), ("End after this hand", "ending early")]
)
async def test_a_vote_can_be_declined_and_the_proposer_is_notified(harness, ann, ben, vote_label, expected_text):
    await harness.start_match(ann, ben)
    await tap_buttons(ann, "Menu", vote_label)
    await tap_buttons(ben, "No")
    assert f"Ben said no to {expected_text}." in ann.last_private_text
    assert not any(state.votes for state in harness.get_table(ann).seat_states)


async def test_a_moderator_who_is_behind_cannot_cancel_their_own_defeat_in_a_casual_match(harness):
    players = [harness.create_player(name, is_moderator=True) for name in ("Max", "Mia")]
    await harness.start_match(*players, aids=True)
    match_id = harness.get_table(players[0]).id
    leader, trailer = await play_hand_and_rank(harness, *players)
    # A stale confirmation.
    await trailer.tap_custom_id(f"1:admin:0:0:end/{match_id}/0", await trailer.run_command("hearts-admin"))
    assert (await harness.load_table(match_id)).is_in_progress
    assert "ending it is the same as leaving" in trailer.last_private_text
    await trailer.tap_button("End the table")
    assert "won 0 of 1" in await fetch_profile_text(trailer)
    assert "won" not in await fetch_profile_text(leader)


async def test_everyone_is_notified_that_a_player_has_left(harness, ann, ben, cleo):
    await harness.start_match(ann, ben, cleo)
    await tap_buttons(cleo, "Menu", "Leave", "Leave the match")
    await harness.advance_time(5)
    for text in ann.last_private_text, ben.last_private_text, harness.get_public_messages()[0].text:
        assert "Cleo left, and a computer has the seat." in text


@pytest.mark.parametrize("seed", range(3))
async def test_a_leaver_can_only_go_back_to_their_own_seat(harness, ann, ben, seed):
    await harness.start_match(ann, ben)
    harness.bot.services.rng.seed(seed)
    person = get_seat_state(harness, ben).person
    seat = harness.get_table(ann).find_seat(person)
    await tap_buttons(ben, "Menu", "Leave", "Leave the match")
    await harness.advance_time(2)
    await ben.tap_button("Join", harness.get_public_messages()[0])
    await ann.tap_button("Seat Ben")
    assert "you still place last" in ben.last_private_text
    await harness.play_hand(ann)
    await tap_buttons(ann, "Next hand")
    assert harness.get_table(ann).find_seat(person) == seat


async def test_nobody_is_promised_a_next_hand_during_the_last(harness, ann, ben, cleo):
    await harness.start_match(ann, ben)
    await harness.advance_time(2)
    table_message = harness.get_public_messages()[0]
    await cleo.tap_button("Join", table_message)
    await ann.tap_button("Seat Cleo")
    await tap_buttons(ann, "Menu", "End after this hand")
    await tap_buttons(ben, "Agree to end")
    assert "This is the last hand" in cleo.last_private_text
    dev = harness.create_player("Dev")
    await dev.tap_button("Join", table_message)
    assert "This is the last hand" in dev.last_private_text
    await harness.advance_time(5)
    assert not harness.get_public_messages()[0].has_control("Join")


async def test_someone_declined_who_asks_again_is_not_told_they_were_taken_off(harness, ann, ben, cleo):
    await harness.start_match(ann, ben)
    await harness.advance_time(2)
    await cleo.tap_button("Join")
    await ann.tap_button("Decline")
    await cleo.tap_button("Join", harness.get_public_messages()[0])
    assert "no seat for you" in cleo.last_private_text
    assert "taken you off" not in cleo.last_private_text


async def test_a_vote_does_not_hide_a_latecomers_request(harness, ann, ben, cleo):
    await harness.start_match(ann, ben)
    await harness.advance_time(2)
    await tap_buttons(ben, "Menu", "Pause")
    await cleo.tap_button("Join")
    assert "Ben would like to pause" in ann.last_private_text
    assert "Cleo" in ann.last_private_text
    await tap_buttons(ann, "Answer", "Seat Cleo")
    assert "You sit down" in cleo.last_private_text


async def test_a_latecomer_never_takes_the_seat_of_a_computer_chosen_as_partner(harness, ann, ben, cleo):
    await ann.run_command(game="partnership", speed="off")
    for player in ann, ben:
        await player.tap_button("Join")
    await ann.select_options("Choose your partner", "computer")
    await ann.tap_button("Deal")
    await harness.advance_time(2)
    table_message, dev = harness.get_public_messages()[0], harness.create_player("Dev")
    await cleo.tap_button("Join", table_message)
    await ann.tap_button("Seat Cleo")
    await dev.tap_button("Join", table_message)
    assert "chosen as a partner" in dev.last_private_text
    await harness.play_hand(ann, ben)
    await harness.advance_time(21)
    assert "Cleo has sat down, and partners you." in ben.last_private_text
    assert "Cleo has sat down, and partners Ben." in ann.last_private_text
