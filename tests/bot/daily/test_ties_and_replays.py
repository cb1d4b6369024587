"""Daily standings count each person exactly once."""

import pytest

from bot.ui.custom_ids import ComponentAction, CustomId
from tests.bot.daily.helpers import BEST, WORST, advance_to_next_day, finish_attempt, get_today, play_daily


@pytest.fixture
def moderator(harness):
    return harness.create_player("Mod", is_moderator=True)


async def test_the_winners_play_names_and_offers_everyone_who_tied(harness, ann, ben, cleo):
    await advance_to_next_day(harness)
    day = get_today(harness)
    for player, outcome in (ann, BEST), (ben, BEST), (cleo, WORST):
        await play_daily(harness, player, outcome)
    loser = harness.get_table(cleo).host
    await advance_to_next_day(harness)
    await cleo.run_command("hearts-leaderboard", board="yesterday")
    await cleo.tap_button("The winner's play")
    assert "Ann and Ben tied for first" in cleo.last_private_text and "How Ann played" in cleo.last_private_text
    options = {option.label: option.value for option in cleo.panel.get_control("Choose a winner").options}
    assert list(options) == ["Ann", "Ben"]
    await cleo.select_options("Choose a winner", options["Ben"])
    assert "How Ben played" in cleo.last_private_text
    await cleo.tap_custom_id(CustomId(ComponentAction.DAILY, argument=f"winner/{day}/{loser}"), cleo.panel)
    assert "How Cleo played" not in cleo.last_private_text


async def test_a_replay_replaces_the_readers_own_ranked_result_in_the_field(harness, ann, ben):
    await advance_to_next_day(harness)
    day = get_today(harness)
    await play_daily(harness, ann, BEST)
    await play_daily(harness, ben, WORST)
    await advance_to_next_day(harness)
    await ann.tap_custom_id(
        CustomId(ComponentAction.ARCHIVE, argument=f"play/{day}"), await ann.run_command("hearts-stats")
    )
    await finish_attempt(harness, ann, WORST)
    assert "it would have come 1st of 2" in ann.panel.text


async def test_a_board_discloses_that_moderators_have_removed_results(harness, ann, moderator):
    await advance_to_next_day(harness)
    await play_daily(harness, ann, BEST)
    await play_daily(harness, moderator, WORST)
    person = harness.get_table(ann).host
    assert "Moderators" not in (await ann.run_command("hearts-leaderboard", board="today")).text
    await moderator.tap_custom_id(
        f"1:moderate:0:0:strike/{person}/{get_today(harness)}", await moderator.run_command("hearts-admin")
    )
    await moderator.tap_custom_id("1:moderate:0:0:post", moderator.panel)
    expected = "Moderators have removed results of 1 player"
    assert expected in (await ann.run_command("hearts-leaderboard", board="today")).text
    await advance_to_next_day(harness)
    await harness.advance_time(65)
    assert expected in harness.get_public_messages()[-1].text
