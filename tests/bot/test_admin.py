"""Moderator settings and table limits."""

import pytest

from hearts.table.state import MatchEndReason
from tests.bot.harness import open_harness


@pytest.fixture
def moderator(harness):
    return harness.create_player("Mod", is_moderator=True)


async def test_the_bot_checks_manage_server_itself(harness, ann):
    await harness.start_match(ann)
    await ann.tap_custom_id("1:admin:0:0:threads/on", ann.panel)
    assert "Manage Server" in ann.last_private_text


async def test_a_moderator_lists_and_ends_a_table(harness, moderator, ann):
    await harness.start_match(ann)
    match_id = harness.get_table(ann).id
    assert "Ann" in (await moderator.run_command("hearts-admin")).text
    await moderator.select_options("End a table", str(match_id))
    assert "counts for nobody" in moderator.last_private_text
    assert harness.get_table(ann).is_in_progress
    await moderator.tap_button("End the table")
    assert "No table is open" in moderator.last_private_text
    assert "moderator ended" in ann.last_private_text
    assert (await harness.load_table(match_id)).end_reason == MatchEndReason.MODERATED


async def test_a_table_has_the_same_number_in_the_list_and_in_the_confirmation(harness, moderator, ann):
    harness.db.skip_used_ids(900_000_000_000_041)
    await harness.start_match(ann)
    assert "**42** · Ann" in (await moderator.run_command("hearts-admin")).text
    await moderator.select_options("End a table", str(harness.get_table(ann).id))
    assert "End table 42," in moderator.last_private_text


async def test_every_subpage_has_only_enabled_buttons_at_most_one_green_button_and_a_back_button(moderator):
    first_page = await moderator.run_command("hearts-admin")
    assert [len(row) for row in first_page.rows] == [1, 2, 2, 2]  # Two of these buttons fit in one row on a phone.
    for label in "Limits", "Daily results and boards", "House rules", "Weeklies and seasons":
        await moderator.tap_button(label)
        assert len(moderator.panel.enabled_labels) == len(moderator.panel.controls)
        assert len(moderator.panel.green_labels) <= 1
        await moderator.tap_button("Back")
        assert moderator.panel.enabled_labels == first_page.enabled_labels


async def test_a_moderator_cannot_end_another_servers_table(harness, moderator):
    other_guild = harness.env.create_guild("Elsewhere")
    ann = harness.create_player("Ann", guild=other_guild, channel=other_guild.create_text_channel("cards"))
    await harness.start_match(ann)
    screen = await moderator.run_command("hearts-admin")
    await moderator.tap_custom_id("1:admin:0:0:end", screen, values=[str(harness.get_table(ann).id)])
    assert "isn't one of this server's" in moderator.last_private_text
    assert not harness.get_table(ann).over


async def test_play_can_be_limited_to_chosen_channels(harness, moderator, ann):
    cards_channel = harness.guild.create_text_channel("cards")
    await moderator.run_command("hearts-admin")
    await moderator.select_options("Limit play", cards_channel)
    await ann.run_command()
    assert f"<#{cards_channel.id}>" in ann.last_private_text
    ann.channel = cards_channel
    assert (await ann.run_command()).has_control("Deal")
    await moderator.tap_button("Allow any channel")
    assert (await moderator.run_command()).has_control("Deal")


async def test_threads_can_be_the_default_and_a_host_may_still_decline_one(harness, moderator, ann, ben):
    await moderator.run_command("hearts-admin")
    await moderator.tap_button("Make threads the default")
    await ann.run_command()
    assert len(harness.channel.threads) == 1
    assert (await ben.run_command(thread=False)).has_control("Deal")


async def test_a_sixth_unfinished_match_is_refused_with_a_leave_button(harness, ann):
    for index in range(6):
        ann.channel = harness.guild.create_text_channel(f"room{index}")
        await ann.run_command()
        if index < 5:
            await ann.tap_button("Deal")
    assert "5 unfinished matches" in ann.last_private_text
    await ann.tap_button("Leave 1")
    await ann.tap_button("Leave the match")
    assert (await ann.run_command()).has_control("Deal")


async def test_an_eleventh_active_table_is_refused_with_a_private_option_and_idle_tables_do_not_count(harness):
    *hosts, eleventh, twelfth = (harness.create_player(f"Player{index}") for index in range(12))
    for host in hosts:
        await host.tap_button("Deal", await host.run_command())
    await eleventh.run_command()
    assert "10 tables" in eleventh.last_private_text
    await eleventh.tap_button("Play privately")
    await eleventh.tap_button("Deal", eleventh.panel)
    assert eleventh.panel.card_buttons
    await harness.advance_time(16 * 60)
    assert (await twelfth.run_command()).has_control("Deal")


async def test_at_max_tables_new_tables_are_refused_and_existing_ones_continue(tmp_path, fake_renderer):
    async with open_harness(tmp_path / "hearts.db", fake_renderer, max_tables=1) as harness:
        ann, ben = harness.create_players(2)
        await harness.start_match(ann, hands=1)
        await ben.run_command()
        assert "Every table is taken" in ben.last_private_text
        await harness.play_match(ann)
        assert (await ben.run_command()).has_control("Deal")


async def test_tables_past_the_first_page_can_be_listed(harness, moderator):
    for index in range(13):
        await harness.create_player(f"Player{index}").run_command(private=True)
    await moderator.run_command("hearts-admin")
    await moderator.tap_button("Older tables")
    assert "Player0" in moderator.last_private_text


async def test_a_table_that_is_still_being_opened_counts_towards_the_limit(tmp_path, fake_renderer):
    async with open_harness(tmp_path / "hearts.db", fake_renderer, max_tables=1) as harness:
        [ann] = harness.create_players(1)
        with harness.bot.services.tables.reserve_table_slot():
            await ann.run_command()
        assert "Every table is taken" in ann.last_private_text
        assert (await ann.run_command()).has_control("Deal")


async def test_a_daily_attempt_counts_as_one_table_towards_the_limit(tmp_path, fake_renderer):
    async with open_harness(tmp_path / "hearts.db", fake_renderer, max_tables=2) as harness:
        ann, ben = harness.create_players(2)
        await ann.run_command("hearts-daily")
        assert (await ben.run_command()).has_control("Deal")


async def test_spectators_are_limited_but_players_and_latecomers_never_are(harness, monkeypatch):
    monkeypatch.setattr("bot.displays.table_display.MAX_SPECTATORS", 1)
    ann, ben, cleo, dev = harness.create_players(4)
    await harness.start_match(ann, ben)
    await harness.advance_time(2)
    for player in cleo, dev, ben, cleo:
        await player.tap_button("My hand", harness.get_public_messages()[0])
    assert ["watching already" in player.last_private_text for player in (cleo, dev, ben)] == [False, True, False]
    await dev.tap_button("Join")
    assert "asked Ann" in dev.last_private_text
