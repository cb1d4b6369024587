"""Custom ids stay stable across edits.

Discord validates a tap's custom id against the message, so it may reject an id that an edit has changed.
"""

from bot.ui.custom_ids import CustomId


def get_custom_ids(player, *labels):
    return [player.panel.get_control(label).custom_id for label in labels]


async def test_buttons_that_are_not_moves_keep_their_ids_from_one_decision_to_the_next(harness, ann):
    await harness.start_match(ann, aids=True)
    stable_ids, hint_ids = get_custom_ids(ann, "Menu", "Intermission"), get_custom_ids(ann, "Hint")
    await ann.pass_three_cards()
    await harness.play_until(ann, condition=lambda: "Your turn" in ann.panel.text)
    assert get_custom_ids(ann, "Menu", "Intermission") == stable_ids
    assert get_custom_ids(ann, "Hint") != hint_ids


async def test_a_menu_button_that_was_posted_with_a_decision_in_its_id_still_works(harness, ann):
    await harness.start_match(ann)
    await ann.tap_custom_id(CustomId.parse(*get_custom_ids(ann, "Menu"))._replace(decision=17), ann.panel)
    assert ann.panel.has_control("My settings")
