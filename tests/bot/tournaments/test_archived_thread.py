"""A tournament whose thread is archived. Uses the fake Discord server, which refuses edits in such a thread."""

import pytest

TIMEOUT_SECONDS = 30


@pytest.fixture
def ben(fake_discord):
    return fake_discord.add_person("Ben")


@pytest.fixture
async def signup_post(fake_discord, bot):
    """The sign-up post of a week-long tournament, in an archived thread."""
    await bot.wait_until_ready()
    ann = fake_discord.add_person("Ann")
    starter_message = await bot.get_channel(fake_discord.channel.id).send("Tournament")
    thread = fake_discord.channels[(await starter_message.create_thread(name="Week")).id]
    await ann.run_command(thread, "hearts-tournament", closes="1w", deals=2)
    signup_post = await ann.wait_for_message(thread, lambda message: message.components, TIMEOUT_SECONDS)
    fake_discord.update_thread(thread, archived=True)
    return signup_post


async def list_games(fake_discord, person):
    await person.run_command(fake_discord.channel, "hearts-games")
    return await person.wait_for_message(fake_discord.channel, lambda message: message.components, TIMEOUT_SECONDS)


async def test_the_tournament_stays_in_the_list_of_games(fake_discord, signup_post, ben):
    assert f"<#{signup_post.channel.id}>" in (await list_games(fake_discord, ben)).content


async def test_the_signup_post_is_edited_and_not_reposted(fake_discord, signup_post, ben):
    await ben.click_button(await list_games(fake_discord, ben), signup_post.enabled_components[0])
    edit_count = signup_post.edit_count
    await fake_discord.wait_until(
        lambda: signup_post.edit_count > edit_count or len(signup_post.channel.messages) > 1,
        timeout_seconds=TIMEOUT_SECONDS,
    )
    assert list(signup_post.channel.messages.values()) == [signup_post]
