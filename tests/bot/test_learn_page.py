import pytest


@pytest.mark.parametrize(("label", "heading"), [("How to play", "Quick start"), ("Playing well", "Playing well")])
async def test_the_page_is_ephemeral_and_links_to_the_rule_book(ann, label, heading):
    page = await ann.run_command("hearts-learn")
    assert page.is_ephemeral and "Learn Hearts" in page.text
    await ann.tap_button(label)
    assert heading in ann.last_private_text


@pytest.mark.usefixtures("used_intermission")
async def test_the_page_is_restored_from_the_intermission_after_a_restart(harness, ann):
    await ann.run_command("hearts-learn")
    await ann.tap_button("Intermission")
    assert "Hearts" not in ann.last_private_text
    await harness.restart_bot()
    await ann.tap_button("Open")
    assert "Learn Hearts" in ann.last_private_text


@pytest.mark.parametrize("label", ["Play a first hand", "Watch a hand"])
async def test_the_intermission_covers_the_page_above_a_hand_that_was_opened_from_it(harness, ann, label):
    await ann.run_command("hearts-learn")
    await ann.tap_button(label)
    await ann.tap_button("Intermission", ann.panel)
    await harness.advance_time(1)
    assert [snapshot.enabled_labels for snapshot in ann.private_messages] == [["Open"], ["Open"]]
