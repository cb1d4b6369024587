import asyncio
import io

import discord
import pytest

from bot.fake_discord import ClientActionError, messages


def build_file(data=b"data", name="notes.txt"):
    return discord.File(io.BytesIO(data), name)


async def capture_http_error(request):
    with pytest.raises(discord.HTTPException) as caught:
        await request
    return caught.value.status, caught.value.code


@pytest.mark.parametrize(
    ("permission", "code"),
    [("view_channel", 50001), ("send_messages", 50013), ("attach_files", 50013), ("embed_links", 50013)],
)
async def test_a_missing_permission_is_reported_and_enforced_but_never_blocks_an_interaction_response(
    fake_discord, client, ann, channel, bot_channel, permission, code
):
    fake_discord.set_permissions(channel, **{permission: False})
    interaction, panel = await client.reply_to(ann.run_command(channel, "play"), file=build_file(), ephemeral=True)
    assert not getattr(interaction.app_permissions, permission)
    assert not getattr(bot_channel.permissions_for(bot_channel.guild.me), permission)
    assert await capture_http_error(bot_channel.send(file=build_file(), embed=discord.Embed(title="x"))) == (403, code)
    assert (ann.get_visible_messages(channel), fake_discord.metrics.error_counts) == ([panel], {f"403 {code}": 1})


async def test_the_bot_receives_chat_events_without_content_and_deletion_events(client, ann, bob, channel):
    message_event = client.expect_event("message")
    chat_message = ann.send_message(channel, "Good evening")
    assert ((await message_event).id, (await message_event).content) == (chat_message.id, "")
    with pytest.raises(ClientActionError):
        bob.delete_message(chat_message)
    deleted = client.expect_event("raw_message_delete")
    ann.delete_message(chat_message)
    assert ((await deleted).message_id, bob.get_visible_messages(channel)) == (chat_message.id, [])


async def test_a_table_that_a_moderator_deleted_is_unknown(ann, channel, bot_channel):
    table = await bot_channel.send("table")
    ann.delete_message(ann.get_visible_messages(channel)[0])
    assert await capture_http_error(table.edit(content="again")) == (404, 10008)


async def test_only_a_new_non_silent_allowed_mention_notifies(client, ann, bob, channel, bot_channel):
    ping = f"<@{bob.id}>"
    await bot_channel.send(ping, silent=True)
    await bot_channel.send(ping, allowed_mentions=discord.AllowedMentions.none())
    await bot_channel.send(f"`{ping}`")
    await (await bot_channel.send("plain")).edit(content=ping)
    await client.reply_to(ann.run_command(channel, "play"), ping, ephemeral=True)
    await client.reply_to(ann.run_command(channel, "play"), "@everyone")
    assert not bob.notifications
    only_bob = discord.AllowedMentions(users=[discord.Object(bob.id)])
    sent = await bot_channel.send(f"{ping} <@{ann.id}>", allowed_mentions=only_bob)
    assert ([message.id for message in bob.notifications], list(ann.notifications)) == ([sent.id], [])
    await bot_channel.send("@everyone")
    assert (len(bob.notifications), len(ann.notifications)) == (2, 1)


async def test_the_bot_can_send_a_direct_message(client, ann):
    await (await client.fetch_user(ann.id)).send("Your turn")
    assert (
        [message.content for message in ann.get_visible_messages(ann.dm_channel)]
        == [message.content for message in ann.notifications]
        == ["Your turn"]
    )


async def test_an_archived_thread_refuses_edits_until_a_post_and_a_locked_one_refuses_posts(
    fake_discord, client, ann, channel, bot_channel
):
    bot_thread = await bot_channel.create_thread(name="Table", type=discord.ChannelType.public_thread)
    [thread] = fake_discord.list_threads(channel)
    table = await bot_thread.send("table")
    fake_discord.update_thread(thread, archived=True)
    assert await capture_http_error(table.edit(content="x")) == (400, 50083)
    with pytest.raises(ClientActionError):
        await ann.run_command(thread, "play")
    await bot_thread.send("anew")
    interaction, _ = await client.reply_to(ann.run_command(thread, "play"), "ok")
    assert interaction.channel.parent_id == channel.id
    await bot_thread.edit(archived=True, locked=True)
    assert await capture_http_error(bot_thread.send("more")) == (403, 160005)
    assert await capture_http_error(bot_thread.edit(archived=False)) == (403, 50013)


async def test_a_message_has_one_thread_which_needs_its_own_permission(fake_discord, channel, bot_channel):
    lobby = await bot_channel.send("lobby")
    thread = await lobby.create_thread(name="Table")
    assert thread.id == lobby.id
    assert await capture_http_error(lobby.create_thread(name="Again")) == (400, 160004)
    fake_discord.set_permissions(channel, send_messages_in_threads=False)
    assert await capture_http_error(thread.send("x")) == (403, 50013)


async def test_a_private_thread_is_seen_only_by_those_added(fake_discord, ann, bob, channel, bot_channel):
    bot_thread = await bot_channel.create_thread(name="Private by default")
    await bot_thread.send(f"hello <@{ann.id}>")
    [thread] = fake_discord.list_threads(channel)
    assert (
        len(ann.get_visible_messages(thread)),
        len(bob.get_visible_messages(thread)),
        bob.get_visible_messages(channel),
    ) == (1, 0, [])


async def test_a_deleted_channel_and_a_server_that_removed_the_bot_are_inaccessible(
    fake_discord, client, channel, bot_channel
):
    created = client.expect_event("guild_channel_create")
    temporary_channel = fake_discord.add_channel("doomed")
    bot_temporary_channel, deleted = await created, client.expect_event("guild_channel_delete")
    fake_discord.delete_channel(temporary_channel)
    assert await deleted == bot_temporary_channel
    assert await capture_http_error(bot_temporary_channel.send("x")) == (404, 10003)
    removed = client.expect_event("guild_remove")
    fake_discord.remove_bot(fake_discord.server)
    assert (await removed).id == fake_discord.server.id
    assert await capture_http_error(bot_channel.send("x")) == (403, 50001)


async def test_the_bot_knows_who_is_in_a_voice_channel(fake_discord, client, ann, channel):
    voice_channel = fake_discord.add_channel("Lounge", voice=True)
    ann.join_voice(voice_channel)
    assert (await client.reply_to(ann.run_command(channel, "play"), "ok"))[0].user.voice.channel.id == voice_channel.id
    ann.leave_voice()
    assert (await client.reply_to(ann.run_command(channel, "play"), "ok"))[0].user.voice is None


async def test_a_repeated_nonce_posts_once_until_it_expires(ann, channel, bot_channel, clock):
    first, second = [await bot_channel.send("table", nonce="n1") for _ in range(2)]
    assert first.id == second.id
    clock.offset_seconds = 600
    await bot_channel.send("table", nonce="n1")
    assert len(ann.get_visible_messages(channel)) == 2


async def test_avatars_emojis_and_files_are_served_by_the_fake_server(client, ann, bob, bot_channel, build_view):
    avatars = [await (await client.fetch_user(person.id)).display_avatar.with_size(128).read() for person in (ann, bob)]
    assert all(avatar.startswith(b"\x89PNG") for avatar in avatars) and avatars[0] != avatars[1]
    emoji = await client.create_application_emoji(name="fox", image=avatars[0])
    assert (await client.fetch_application_emojis(), await emoji.read()) == ([emoji], avatars[0])
    sent = await bot_channel.send(
        file=build_file(b"{}", "my data.json"), view=build_view(discord.ui.Button(emoji=emoji))
    )
    assert (sent.attachments[0].content_type, await sent.attachments[0].read()) == ("application/json", b"{}")


async def test_the_least_recently_used_messages_and_files_are_evicted(ann, channel, bot_channel, monkeypatch):
    monkeypatch.setattr(messages, "MAX_STORED_MESSAGES", 3)
    monkeypatch.setattr(messages, "MAX_STORED_FILE_BYTES", 8)
    table = await bot_channel.send("table")
    for index in range(5):
        await bot_channel.send(str(index), file=build_file())
        await table.edit(attachments=[build_file()])
    kept = [(message.content, message.attachments[0].data) for message in ann.get_visible_messages(channel)]
    assert kept == [("table", b"data"), ("3", b""), ("4", b"data")]


async def test_waiting_returns_on_the_first_matching_edit(ann, channel, bot_channel):
    table = await bot_channel.send("Maya's turn")
    with pytest.raises(TimeoutError):
        await ann.wait_for_message(channel, lambda message: "Ann" in message.content, timeout_seconds=0.01)
    waiter = ann.wait_for_message(channel, lambda message: "Ann" in message.content)
    matched_message, _ = await asyncio.gather(waiter, table.edit(content="Ann's turn"))
    assert matched_message.id == table.id
