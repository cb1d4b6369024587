import io

import discord
import pytest

from bot.fake_discord import ClientActionError, InteractionTimeoutError, interactions


def build_image_file(data, description=None):
    return discord.File(io.BytesIO(data), "table.jpg", description=description)


async def capture_error_code(request):
    with pytest.raises(discord.HTTPException) as caught:
        await request
    return caught.value.code


async def test_options_arrive_in_their_own_types_however_they_were_typed(client, ann, bob, channel):
    command = ann.run_command(channel, "/Play ", level=" EXPERT", hands="4", jack="true", friend=bob, room="#hearts")
    interaction, _ = await client.reply_to(command, "ok")
    namespace = interaction.namespace
    assert (namespace.level, namespace.hands, namespace.jack) == ("expert", 4, True)
    assert (namespace.friend.display_name, namespace.room.id) == ("Bob", channel.id)


async def test_a_command_says_whether_a_moderator_ran_it(client, ann, bob, channel):
    for person in (ann, bob):
        interaction, message = await client.reply_to(person.run_command(channel, "end", table=7), "ok")
        assert (interaction.command.qualified_name, interaction.namespace.table) == ("end", 7)
        assert interaction.permissions.manage_guild == (person is ann)
        assert message.invoked_command == (person, "end")


@pytest.mark.parametrize(
    ("command", "arguments", "expected_error"),
    [
        ("deal", {}, "no command /deal"),
        ("play", {"level": "hard"}, "one of: easy, expert"),
        ("play", {"hands": 9}, "from 1 to 8"),
        ("play", {"hands": "two"}, "whole number"),
        ("play", {"colour": "red"}, "no option colour"),
        ("play", {"friend": "Zed"}, "no person called Zed"),
        ("end", {}, "table is required"),
    ],
)
async def test_what_discords_app_would_not_send_is_refused_with_the_cause(
    client, ann, channel, command, arguments, expected_error
):
    with pytest.raises(ClientActionError, match=expected_error):
        await ann.run_command(channel, command, **arguments)


async def test_a_dm_offers_only_the_commands_meant_for_it(client, ann, bob):
    interaction, message = await client.reply_to(ann.run_command(ann.dm_channel, "play"), "Just us")
    assert interaction.guild is None and interaction.user.id == ann.id
    assert (ann.get_visible_messages(ann.dm_channel), bob.get_visible_messages(ann.dm_channel)) == ([message], [])
    with pytest.raises(ClientActionError):
        await ann.run_command(ann.dm_channel, "end", table=1)


async def test_an_ephemeral_message_is_hidden_from_others_and_from_the_bot_token(
    client, ann, bob, channel, bot_channel, build_view
):
    _, panel = await client.reply_to(ann.run_command(channel, "play"), "Q♠", view=build_view("Play"), ephemeral=True)
    assert (ann.get_visible_messages(channel), bob.get_visible_messages(channel)) == ([panel], [])
    with pytest.raises(ClientActionError):
        await bob.click_button(panel, "Play")
    assert await capture_error_code(bot_channel.get_partial_message(panel.id).edit(content="x")) == 10008


async def test_an_update_replaces_the_image_and_keeps_omitted_fields(fake_discord, client, ann, channel, build_view):
    _, panel = await client.reply_to(
        ann.run_command(channel, "play"), "Hand", view=build_view("Play"), file=build_image_file(b"one")
    )
    interaction, tap = await client.receive_interaction(ann.click_button(panel, "Play"))
    await interaction.response.edit_message(attachments=[build_image_file(b"two\r\n", "Trick two")])
    await tap
    assert [(attachment.data, attachment.description) for attachment in panel.attachments] == [
        (b"two\r\n", "Trick two")
    ]
    assert (panel.content, len(panel.components)) == ("Hand", 1)
    assert await (await interaction.original_response()).attachments[0].read() == b"two\r\n"
    assert (fake_discord.metrics.files_uploaded, fake_discord.metrics.bytes_uploaded) == (2, 8)


async def test_a_follow_up_fills_a_placeholder_and_cannot_make_it_private(client, ann, channel):
    interaction, command = await client.receive_interaction(ann.run_command(channel, "play"))
    await interaction.response.defer()
    message = (await command).message
    assert message.is_loading
    await interaction.followup.send("Secret", ephemeral=True)
    assert (message.content, message.is_loading, message.is_ephemeral) == ("Secret", False, False)


async def test_a_token_can_edit_only_its_own_messages_and_for_fifteen_minutes(client, ann, channel, clock):
    _, other = await client.reply_to(ann.run_command(channel, "play"), "other")
    interaction, _ = await client.reply_to(ann.run_command(channel, "play"), "mine")
    panel = await interaction.followup.send("panel", ephemeral=True)
    assert await capture_error_code(interaction.followup.edit_message(other.id, content="x")) == 10008
    clock.offset_seconds = 14 * 60
    assert (await panel.edit(content="later")).content == "later"
    clock.offset_seconds = 15 * 60 + 1
    assert await capture_error_code(panel.edit(content="too late")) == 50027


async def test_a_late_response_fails_for_both_the_user_and_the_bot(fake_discord, client, ann, channel, monkeypatch):
    monkeypatch.setattr(interactions, "RESPONSE_TIMEOUT_SECONDS", 0.02)
    interaction, command = await client.receive_interaction(ann.run_command(channel, "play"))
    with pytest.raises(InteractionTimeoutError):
        await command
    assert await capture_error_code(interaction.response.send_message("late")) == 10062
    assert await capture_error_code(interaction.followup.send("later")) == 10015
    assert (fake_discord.metrics.interaction_timeout_count, len(fake_discord.metrics.response_seconds)) == (1, 1)


async def test_an_interaction_has_only_one_initial_response(client, ann, channel):
    interaction, _ = await client.reply_to(ann.run_command(channel, "play"), "first")
    assert await capture_error_code(discord.InteractionResponse(interaction).send_message("second")) == 40060


async def test_a_disabled_button_cannot_be_tapped_but_a_stale_one_can(client, ann, channel, build_view):
    first, panel = await client.reply_to(ann.run_command(channel, "play"), view=build_view("Deal"))
    stale = panel.get_component("Deal")
    await first.edit_original_response(view=build_view(discord.ui.Button(label="Deal", custom_id="new", disabled=True)))
    with pytest.raises(ClientActionError):
        await ann.click_button(panel, "Deal")
    interaction, _ = await client.reply_to(ann.click_button(panel, stale), "Too late")
    assert interaction.data["custom_id"] == "id:Deal"


async def test_selects_send_values_people_and_channels(client, ann, bob, channel, build_view):
    options = [discord.SelectOption(label=label, value=label[0]) for label in ("Brisk", "Off")]
    menus = build_view(
        discord.ui.Select(custom_id="speed", options=options),
        discord.ui.UserSelect(custom_id="who"),
        discord.ui.ChannelSelect(custom_id="where"),
    )
    _, panel = await client.reply_to(ann.run_command(channel, "play"), view=menus)
    speed, _ = await client.reply_to(ann.select_options(panel, "speed", "Off"), "ok")
    user_selection, _ = await client.reply_to(ann.select_options(panel, "who", bob), "ok")
    channel_selection, _ = await client.reply_to(ann.select_options(panel, "where", channel), "ok")
    assert speed.data["values"] == ["O"]
    assert user_selection.data["resolved"]["users"][user_selection.data["values"][0]]["global_name"] == "Bob"
    assert channel_selection.data["resolved"]["channels"][channel_selection.data["values"][0]]["name"] == "hearts"
    with pytest.raises(ClientActionError, match="Pick 1"):
        await ann.select_options(panel, "speed", "Off", "Brisk")


async def test_the_bot_never_learns_of_a_dismissal(client, ann, channel):
    interaction, panel = await client.reply_to(ann.run_command(channel, "play"), "panel", ephemeral=True)
    ann.dismiss_message(panel)
    await interaction.edit_original_response(content="unseen")
    assert (panel.content, ann.get_visible_messages(channel)) == ("unseen", [])
