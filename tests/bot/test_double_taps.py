"""Two concurrent taps on the same button have the effect of one."""

import asyncio

import pytest

from bot.interactions.request import InteractionRequest
from tests.bot.coach.conftest import reviewer  # noqa: F401
from tests.bot.daily.helpers import advance_to_next_day, play_daily
from tests.bot.seasons.helpers import open_seasons_admin
from tests.bot.tournaments.conftest import stub_expert  # noqa: F401
from tests.bot.tournaments.helpers import create_tournament, get_result_posts, get_signup_post, play_deal, tap_play


async def tap_twice(player, custom_id, snapshot, values=None):
    """Send two taps, holding the first at a barrier so that the bot handles both concurrently."""
    barrier, original_identify = asyncio.Barrier(2), InteractionRequest.identify_user

    async def identify_after_barrier(request):
        await player.harness.env.external_wait(barrier.wait(), reason="the second tap")
        await original_identify(request)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(InteractionRequest, "identify_user", identify_after_barrier)
        for _ in range(2):
            await player.tap_custom_id(custom_id, snapshot, values)
    await player.harness.advance_time(0.1)


async def set_up_enter(harness, moderator, ben):
    await create_tournament(harness, ben, format="live")
    return "Enter", get_signup_post(harness), "entrants"


async def set_up_play(harness, moderator, ben):
    await create_tournament(harness, moderator)
    return "Play", get_signup_post(harness), "matches"


async def set_up_start(harness, moderator, ben):
    await create_tournament(harness, moderator, ben, format="live")
    return "Start", get_signup_post(harness), "matches"


async def set_up_next_deal(harness, moderator, ben):
    await create_tournament(harness, moderator, deals=4)
    await tap_play(harness, moderator)
    await play_deal(harness, moderator)
    return "Next hand", moderator.panel, "hands"


async def set_up_challenge_rematch(harness, moderator, ben):
    await create_tournament(harness, moderator, against=ben.actor, closes="1h")
    await tap_play(harness, moderator, ben)
    await play_deal(harness, moderator)
    await harness.skip_time(3600)
    await harness.advance_time(65)
    return "Rematch", get_result_posts(harness)[0], "tournaments"


async def set_up_start_season(harness, moderator, ben):
    await open_seasons_admin(moderator)
    await moderator.tap_button("Start a season")
    return "Start the season", moderator.panel, "seasons"


async def set_up_share(harness, moderator, ben):
    await play_daily(harness, moderator)
    return "Share", moderator.panel, None


async def set_up_post_hand(harness, moderator, ben):
    await harness.start_match(moderator, hands=1)
    await harness.play_hand(moderator)
    await harness.advance_time(10)
    await moderator.tap_button("Review")
    return "Post hand", moderator.panel, None


async def set_up_past_deal(harness, moderator, ben):
    await play_daily(harness, ben)
    await advance_to_next_day(harness)
    await moderator.run_command("hearts-leaderboard")
    await moderator.tap_button("Past deals")
    return "Play ", moderator.panel, "matches"


async def set_up_first_hand(harness, moderator, ben):
    await moderator.run_command("hearts-learn")
    return "Play a first hand", moderator.panel, "matches"


async def set_up_call_for_players(harness, moderator, ben):
    await moderator.run_command()
    await ben.tap_button("Notify me")
    await moderator.tap_button("Options")
    return "Call for players", moderator.panel, None


BUTTON_SETUPS = (
    *(set_up_enter, set_up_play, set_up_start, set_up_next_deal, set_up_challenge_rematch, set_up_start_season),
    *(set_up_share, set_up_post_hand, set_up_past_deal, set_up_first_hand, set_up_call_for_players),
)


@pytest.mark.parametrize("set_up", BUTTON_SETUPS)
async def test_a_double_tap_creates_one_row_or_message(harness, ben, set_up):
    """Count rows in the SQL table that `set_up` returns, or public messages if it returns None."""
    moderator = harness.create_player("Mo", is_moderator=True)
    label, snapshot, table_name = await set_up(harness, moderator, ben)

    async def count_created():
        return len(
            await harness.db.fetch_all(f"SELECT 1 FROM {table_name}") if table_name else harness.get_public_messages()
        )

    initial_count, message_count = await count_created(), len(harness.get_public_messages())
    await tap_twice(moderator, snapshot.get_control(label).custom_id, snapshot)
    await harness.advance_time(5)
    assert await count_created() == initial_count + 1 and len(harness.get_public_messages()) <= message_count + 1


async def test_deleting_twice_leaves_no_name(harness, ann, ben):
    await harness.start_match(ann, ben)
    await ann.run_command("hearts-settings")
    for label in "My data", "Delete":
        await ann.tap_button(label)
    confirm_id = ann.panel.get_control("Yes, delete").custom_id
    await tap_twice(ann, confirm_id, ann.private_messages[-1])
    await ann.tap_custom_id(confirm_id, ann.private_messages[-1])
    assert "has been deleted" in ann.last_private_text
    assert await harness.db.fetch_all("SELECT name FROM people WHERE discord_id") == [("Ben",)]
