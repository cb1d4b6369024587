"""The fake Discord server supports member lookup by id, which the bot uses to detect former members."""


async def test_a_lookup_finds_members_and_omits_non_members_with_no_privileged_intent(fake_discord, bot):
    ann = fake_discord.add_person("Ann")
    await bot.wait_until_ready()
    members = await bot.get_guild(fake_discord.server.id).query_members(
        user_ids=[bot.user.id, ann.id, 12345], cache=False
    )
    assert [member.id for member in members] == [bot.user.id, ann.id]
    assert not bot.intents.members
