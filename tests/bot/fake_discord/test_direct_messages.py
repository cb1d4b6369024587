import discord
import pytest


@pytest.mark.parametrize(("accepts_direct_messages", "code"), [(False, 50007), (True, 50278)])
async def test_an_unreachable_person_gets_no_direct_message(fake_discord, client, ann, accepts_direct_messages, code):
    ann.accepts_direct_messages = accepts_direct_messages
    fake_discord.remove_bot(fake_discord.server)
    with pytest.raises(discord.Forbidden) as raised:
        await (await client.create_dm(discord.Object(ann.id))).send("Hello")
    assert raised.value.code == code and not ann.dm_channel.messages
