"""With the Fewer preference, a panel has an image only on its person's turn and at a hand's end."""

from bot.ui.custom_ids import ComponentAction, CustomId
from bot.ui.options import IMAGES_OPTION
from data import people
from data.people import ImagePreference, UserPreferences
from hearts.rules import Rules
from hearts.table.forced_moves import is_hand_outcome_determined
from render.scenes import HandSummaryScene
from tests.bot.test_text_only import build_context, build_panel, iter_table_states

FEWER_IMAGES = UserPreferences(pictures=ImagePreference.FEWER)


def test_a_panel_has_an_image_only_when_its_person_must_act():
    for table in iter_table_states(Rules()):
        content = build_panel(build_context(table, preferences=FEWER_IMAGES))
        must_act = table.find_seat(1) in table.board.seats_to_act and not is_hand_outcome_determined(table.record.hand)
        assert bool(content.attachment) == must_act


def test_between_turns_the_text_equals_that_of_text_only_mode():
    waiting_tables = [
        table for table in iter_table_states(Rules()) if table.board.trick and table.board.turn != table.find_seat(1)
    ]
    assert waiting_tables
    for table in waiting_tables:
        assert (
            build_panel(build_context(table, preferences=FEWER_IMAGES)).text == build_panel(build_context(table)).text
        )


async def test_a_hand_ends_with_its_summary_image(harness, ann):
    await ann.run_command("hearts-settings")
    await ann.tap_custom_id(
        CustomId(ComponentAction.SETTING, argument=f"pictures/{IMAGES_OPTION.format_key(ImagePreference.FEWER)}"),
        ann.private_messages[-1],
    )
    await harness.start_match(ann)
    assert (
        await people.fetch_person(harness.db, harness.get_table(ann).host)
    ).preferences.pictures == ImagePreference.FEWER
    await harness.play_hand(ann)
    assert isinstance(await ann.panel.read_scene(), HandSummaryScene)
