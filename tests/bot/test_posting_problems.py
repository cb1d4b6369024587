"""Whether the bot can post in a channel, and the cause if it cannot."""

import asyncio

from bot.delivery.permissions import PostingProblem, PostingProblemCause, find_posting_problem

TIMEOUT_SECONDS = 30


async def apply_change(bot, event, change):
    await bot.wait_until_ready()
    received = asyncio.ensure_future(bot.wait_for(event, timeout=TIMEOUT_SECONDS))
    change()
    await received


async def test_each_cause_is_reported(fake_discord, bot):
    channel = fake_discord.channel

    async def find_problem_after(event, change):
        await apply_change(bot, event, change)
        return find_posting_problem(bot, fake_discord.server.id, channel.id)

    async def find_problem_with(**permissions):
        return await find_problem_after(
            "guild_channel_update", lambda: fake_discord.set_permissions(channel, **permissions)
        )

    cause = PostingProblemCause.MISSING_PERMISSIONS
    assert await find_problem_with(attach_files=False) is None
    assert await find_problem_with(send_messages=False) == PostingProblem(cause, ("Send Messages",))
    assert await find_problem_with(send_messages=True, view_channel=False) == PostingProblem(cause, ("View Channel",))
    problem = await find_problem_after("guild_channel_delete", lambda: fake_discord.delete_channel(channel))
    assert problem == PostingProblem(PostingProblemCause.CHANNEL_NOT_FOUND)
    problem = await find_problem_after("guild_remove", lambda: fake_discord.remove_bot(fake_discord.server))
    assert problem == PostingProblem(PostingProblemCause.BOT_NOT_MEMBER)
