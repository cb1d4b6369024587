"""A vote or a seat request stays visible until it is answered, and its expiry is reported."""

import pytest

from hearts.table.schedule import EXTENDED_SUMMARY_SECONDS, SUMMARY_SECONDS
from hearts.table.state import TablePhase


async def propose_vote(player, label):
    await player.tap_button("Menu", player.panel)
    await player.tap_button(label)


@pytest.mark.parametrize("options", [{}, {"level": "easy"}])
async def test_hearts_keeps_a_vote_and_its_buttons(harness, ann, ben, options):
    await harness.start_match(ann, ben)
    await propose_vote(ann, "Pause")
    await ben.run_command(**options)
    assert "Ann would like to pause" in ben.panel.text
    assert {"Agree to pause", "No"} <= set(ben.panel.enabled_labels)


async def test_hearts_keeps_a_seat_request_and_its_buttons(harness, ann, ben):
    await harness.start_match(ann, aids=False)
    await harness.advance_time(2)
    await ben.tap_button("Join")
    await ann.run_command()
    assert {"Seat Ben", "Decline"} <= set(ann.panel.enabled_labels)


async def test_hearts_keeps_the_newcomer_prompt_and_its_button(harness, ann, ben):
    await harness.start_match(ann, ben)
    await ben.run_command()
    assert "Tap **I'm new**" in ben.panel.text and ben.panel.has_control("I'm new")


async def test_a_hint_does_not_hide_a_vote(harness, ann, ben):
    await harness.start_match(ann, ben, aids=True)
    await ben.tap_button("Hint")
    await propose_vote(ann, "Pause")
    assert "💡" in ben.panel.text and "Ann would like to pause" in ben.panel.text


async def test_a_vote_is_shown_to_someone_who_is_reading_a_page(harness, ann, ben):
    await harness.start_match(ann, ben)
    await ben.tap_button("Menu", ben.panel)
    await ben.tap_button("My settings")
    await propose_vote(ann, "Pause")
    assert "Ann would like to pause" in ben.panel.text and "My hand" in ben.panel.green_labels


async def test_the_deal_waits_for_a_vote_between_hands(harness, ann, ben):
    await harness.start_match(ann, ben)
    await harness.play_hand(ann, ben)
    await propose_vote(ann, "Pause")
    await harness.advance_time(SUMMARY_SECONDS + 5)
    await ben.tap_button("Agree to pause", ben.panel)
    assert (harness.get_table(ann).phase, harness.get_table(ann).is_explicitly_paused) == (TablePhase.SUMMARY, True)


@pytest.mark.parametrize(("label", "vote_kind"), [("Pause", "pause"), ("End here", "end")])
async def test_everyone_is_notified_when_a_vote_expires_at_the_deal(harness, ann, ben, label, vote_kind):
    await harness.start_match(ann, ben)
    await harness.play_hand(ann, ben)
    await propose_vote(ann, label)
    await harness.advance_time(EXTENDED_SUMMARY_SECONDS + 1)
    assert harness.get_table(ann).phase == TablePhase.PLAYING
    for player in ann, ben:
        assert f"The vote to {vote_kind} expired at the deal." in player.panel.text
