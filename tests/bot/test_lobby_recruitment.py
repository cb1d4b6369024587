"""The lobby image, calls for players, and auto-deal."""

import json

import pytest

from hearts.table.mode import TableMode
from render.lobby import LobbyScene


async def subscribe_players(*players):
    for player in players:
        await player.tap_button("Notify me")


async def enable_auto_deal(host):
    for label in "Options", "Auto-deal":
        await host.tap_button(label)


async def test_the_lobby_is_an_image_of_the_seated_players_with_two_lines_of_text(harness, ann, ben):
    await ann.run_command(game="spot")
    await ben.tap_button("Join")
    await harness.advance_time(2)
    [lobby] = harness.get_public_messages()
    scene = await lobby.read_scene()
    assert isinstance(scene, LobbyScene)
    assert ([badge.name for badge in scene.badges], scene.seat_count, scene.title) == (["Ann", "Ben"], 4, "Spot Hearts")
    assert all(fact in lobby.alt_text for fact in ("Ann", "Ben", "2 free seats", *scene.option_labels))
    assert len([line for line in lobby.text.splitlines() if "New to Hearts" not in line]) <= 3


async def test_anyone_can_read_the_rules_from_the_lobby_and_then_join(harness, ann, ben):
    lobby = await ann.run_command(game="spot")
    await ben.tap_button("Rules", lobby)
    assert "Quick start" in ben.last_private_text and "its rank" in ben.last_private_text
    await ben.tap_button("My hand")
    await ben.tap_button("Join", ben.panel)
    assert harness.get_table(ben).is_multiplayer


async def test_a_fifth_join_tells_the_joiner_and_the_lobby_that_the_table_is_no_longer_rated(harness):
    host, *others, fifth = harness.create_players(5)
    await host.run_command()
    for other in others:
        await other.tap_button("Join")
    await harness.advance_time(5)
    assert "A fifth player would make it unrated" in harness.get_public_messages()[0].text
    await fifth.tap_button("Join")
    await harness.advance_time(5)
    for text in fifth.last_private_text, harness.get_public_messages()[0].text:
        assert "grown to 5" in text and "unrated" in text


async def test_a_call_mentions_subscribers_in_one_message_that_is_deleted_at_the_deal(harness):
    ann, ben, cleo, dev, _ = harness.create_players(5)
    await ann.run_command()
    await ann.tap_custom_id("1:notify:0:0:on", harness.get_public_messages()[0])
    await subscribe_players(ben, cleo, dev)
    await dev.tap_button("Stop notifying me")
    await ann.tap_button("Call for players")
    assert harness.get_pinged_ids() == [ben.actor.id, cleo.actor.id]
    assert len(harness.get_public_messages()) == 2
    await ben.tap_button("Join", harness.get_public_messages()[1])
    await ann.tap_button("Deal")
    await harness.advance_time(10)
    assert len(harness.get_public_messages()) == 1


async def test_a_server_has_one_call_in_ten_minutes_whoever_asks_and_across_a_restart(harness, ann, ben, cleo):
    await ann.run_command()
    await subscribe_players(cleo)
    await ann.tap_button("Call for players")
    await harness.restart_bot()
    lobby = await ben.run_command()
    await harness.advance_time(9 * 60)
    await ben.tap_button("Call for players", lobby)
    assert "just had a call" in ben.last_private_text
    await harness.advance_time(61)
    await ben.tap_button("Call for players", lobby)
    assert harness.get_pinged_ids() == [cleo.actor.id] * 2


async def test_one_tap_on_the_call_unsubscribes(harness, ann, ben):
    await ann.run_command()
    await subscribe_players(ben)
    await ann.tap_button("Call for players")
    await ben.tap_button("Stop notifying me", harness.get_public_messages()[1])
    await harness.advance_time(601)
    await ann.tap_button("Call for players")
    assert "Nobody else" in ann.last_private_text and harness.get_pinged_ids() == [ben.actor.id]


async def test_a_long_subscriber_list_is_called_in_rotation(harness, monkeypatch):
    monkeypatch.setattr("bot.features.lobby.player_notifications.MAX_MENTIONS", 2)
    ann, ben, cleo, dev = harness.create_players(4)
    await ann.run_command()
    await subscribe_players(ben, cleo, dev)
    for _ in range(2):
        await ann.tap_button("Call for players")
        await harness.advance_time(601)
    assert harness.get_pinged_ids() == [player.actor.id for player in (ben, cleo, dev, ben)]


async def test_only_the_host_of_an_unlocked_table_calls(harness, ann, ben):
    lobby = await ann.run_command()
    await subscribe_players(ben)
    await ben.tap_custom_id("1:call:1:0:", lobby)
    assert "Only the host" in ben.last_private_text
    for label in "Options", "Invite or lock", "Lock":
        await ann.tap_button(label)
    await ann.tap_button("Options", ann.panel)
    assert not ann.panel.has_control("Call for players")
    await ann.tap_custom_id("1:call:1:0:", lobby)
    assert "locked" in ann.last_private_text and not harness.get_pinged_ids()


async def test_a_call_that_discord_refuses_can_be_made_again(harness, ann, ben):
    lobby = await ann.run_command()
    await subscribe_players(ben)
    harness.env.inject_error("POST", "/channels/*/messages", status=403, code=50013)
    await ann.tap_button("Call for players", lobby)
    assert "couldn't post" in ann.last_private_text
    await ann.tap_button("Call for players", lobby)
    assert "called 1 person" in ann.last_private_text


async def test_moderators_can_turn_calls_off(harness, ann, ben):
    old_lobby = await ann.run_command()
    await subscribe_players(ben)
    moderator = harness.create_player("Mo", is_moderator=True)
    await moderator.run_command("hearts-admin")
    await moderator.tap_button("Limits")
    await moderator.tap_button("Turn off calls")
    assert "Hosts cannot call for players" in moderator.last_private_text
    await ann.tap_button("Call for players", old_lobby)
    assert "turned calls for players off" in ann.last_private_text and not harness.get_pinged_ids()
    new_lobby = await ben.run_command()
    for player in ben, moderator:
        await player.tap_button("Options", new_lobby)
        assert not player.panel.has_control("Call") and not player.panel.has_control("Notify")


async def test_a_subscription_is_exported_and_deleted_with_its_person(harness, ann, ben):
    await ann.run_command()
    await subscribe_players(ben)
    await ben.run_command("hearts-settings")
    for label in "My data", "Export my data":
        await ben.tap_button(label)
    data = await ben.private_messages[-1].message.attachments[0].read()
    assert json.loads(data)["calls_for_players"] == [str(harness.guild.id)]
    for label in "Delete my data", "Yes, delete":
        await ben.tap_button(label)
    assert not await harness.db.fetch_all("SELECT * FROM call_list")


@pytest.mark.parametrize("restart", [False, True])
async def test_a_full_table_deals_automatically_after_a_warning_and_pings_its_host(harness, restart):
    host, *others = harness.create_players(4)
    await host.run_command()
    await enable_auto_deal(host)
    for other in others:
        await harness.advance_time(20)
        assert not harness.get_table(host).records
        await other.tap_button("Join")
    assert "deals itself <t:" in others[0].last_private_text
    if restart:
        await harness.restart_bot()
    await harness.advance_time(15)
    assert [len(player.panel.card_buttons) for player in (host, *others)] == [13] * 4
    assert harness.get_table(host).mode == TableMode.RATED
    assert harness.get_pinged_ids() == [host.actor.id]


async def test_leaving_a_full_table_cancels_its_auto_deal(harness, ann, ben, cleo):
    await ann.run_command(players=3)
    await enable_auto_deal(ann)
    for player in ben, cleo:
        await player.tap_button("Join")
    await cleo.tap_button("Leave")
    await harness.advance_time(60)
    assert not harness.get_table(ann).records


@pytest.mark.parametrize("labels", [["Leave"], ["Options", "Invite or lock", "Lock"]])
async def test_a_call_is_deleted_when_its_host_leaves_or_locks_the_table(harness, ann, ben, cleo, labels):
    lobby = await ann.run_command()
    await subscribe_players(cleo)
    await ben.tap_button("Join", lobby)
    await ann.tap_button("Call for players")
    assert len(harness.get_public_messages()) == 2
    for label in labels:
        await ann.tap_button(label)
    await harness.advance_time(10)
    assert [snapshot.id for snapshot in harness.get_public_messages()] == [lobby.id]


async def test_a_call_is_deleted_when_the_last_seat_is_taken(harness):
    ann, ben, cleo, dev = harness.create_players(4)
    lobby = await ann.run_command(players=3)
    await subscribe_players(dev)
    await ann.tap_button("Call for players")
    for player in ben, cleo:
        await player.tap_button("Join", lobby)
    await harness.advance_time(10)
    assert [snapshot.id for snapshot in harness.get_public_messages()] == [lobby.id]


async def test_an_invitation_stays_when_the_table_is_locked(harness, ann, ben):
    await ann.run_command()
    for label in "Options", "Invite or lock":
        await ann.tap_button(label)
    await ann.select_options("Invite friends", ben)
    await ann.tap_button("Lock")
    await harness.advance_time(10)
    assert "invites you" in harness.get_public_messages()[-1].text
