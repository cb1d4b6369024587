"""Deletion of the channels to which play is restricted."""

from data import servers
from data.servers import ServerSettings


async def test_a_deleted_channel_is_never_linked_and_the_reply_says_who_can_fix_the_setting(harness, ann):
    first, second = (harness.guild.create_text_channel(name) for name in ("cards", "more-cards"))
    await servers.save_server_settings(harness.db, harness.guild.id, ServerSettings(channels=(first.id, second.id)))
    harness.env.backend.delete_channel(first.id)
    assert (await ann.run_command()).text == f"In this server, Hearts is played in <#{second.id}>."

    harness.env.backend.delete_channel(second.id)
    await harness.restart_bot()
    for command in "hearts", "hearts-daily":
        reply_text = (await ann.run_command(command)).text
        assert (
            "deleted" in reply_text
            and "Manage Server" in reply_text
            and "/hearts-admin" in reply_text
            and "<#" not in reply_text
        )

    moderator = harness.create_player("Mo", is_moderator=True)
    reply_text = (await moderator.run_command("hearts-admin")).text
    assert "has been deleted" in reply_text and "<#" not in reply_text
    await moderator.tap_button("Allow any channel")
    assert (await ann.run_command()).has_control("Deal")
