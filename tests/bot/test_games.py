"""`/hearts-games`, and the trick-by-trick replay."""

import discord
import pytest

from data import lobby_subscriptions
from tests.bot.coach.conftest import reviewer  # noqa: F401
from tests.bot.harness import Player


def create_player_in_new_channel(harness, player, channel_name, **options):
    return Player(harness, player.actor, harness.guild.create_text_channel(channel_name, **options))


def get_body_lines(snapshot):
    return [line for line in snapshot.text.splitlines() if not line.startswith("-#")]


async def test_games_awaiting_your_move_come_first_and_each_is_one_tap_from_its_hand(harness, ann, ben):
    await harness.start_match(ann, ben)
    held = list(ann.panel.card_buttons)
    await harness.start_match(create_player_in_new_channel(harness, ann, "den"), game="spot")
    await create_player_in_new_channel(harness, ben, "attic").run_command()
    await ann.run_command("hearts-games")
    assert get_body_lines(ann.panel) == [
        "### Waiting on you",
        "**1** · Hearts with Ben",
        "### Open to you here",
        "**2** · Hearts with Ben",
        "### Play on your own",
        "**3** · Spot Hearts against Standard computers",
        "**4** · Daily deal",
    ]
    await ann.tap_button("Play 1")
    assert list(ann.panel.card_buttons) == held
    await ann.pass_three_cards()
    await ann.run_command("hearts-games")
    assert get_body_lines(ann.panel)[-2:] == ["### Your other games", "**4** · Hearts with Ben"]
    await ann.tap_button("Play 3")
    assert "Daily deal" in ann.last_private_text and ann.panel.card_buttons


async def test_a_challenge_is_listed_for_both_and_one_tap_deals_it(harness, ann, ben):
    await ann.run_command("hearts-tournament", against=ben.actor, deals=2)
    await ben.run_command("hearts-games")
    assert "**1** · Challenge with Ann" in ben.last_private_text and "0 of 2 deals" in ben.last_private_text
    await ben.tap_button("Play 1")
    assert ben.panel.card_buttons
    await ben.run_command("hearts-games")
    assert len(get_body_lines(ben.panel)) == 4


async def test_an_open_table_is_joined_from_the_list(harness, ann, ben):
    await create_player_in_new_channel(harness, ann, "den").run_command()
    await ben.run_command("hearts-games")
    assert ben.panel.green_labels == ["Join 1"]
    await ben.tap_button("Join 1")
    assert "You're at the table" in ben.last_private_text


async def test_notify_me_keeps_the_list_on_screen(harness, ann):
    await ann.run_command("hearts-games")
    for label, subscription_count in ("Notify me", 1), ("Stop notifying me", 0):
        await ann.tap_button(label)
        assert "Daily deal" in ann.panel.text and ("I'll mention you" in ann.panel.text) == subscription_count
        assert (
            len(await lobby_subscriptions.fetch_lobby_subscribers(harness.db, harness.guild.id, set(), 9))
            == subscription_count
        )


async def test_tables_that_are_private_locked_or_in_a_hidden_channel_are_not_listed(harness):
    ann, ben, cleo, dev = harness.create_players(4)
    await ann.run_command(private=True)
    await ben.run_command()
    for label in "Options", "Invite or lock", "Lock":
        await ben.tap_button(label)
    overwrites = {harness.guild.default_role: discord.PermissionOverwrite(view_channel=False)}
    overwrites[cleo.actor] = discord.PermissionOverwrite(view_channel=True)
    await create_player_in_new_channel(harness, cleo, "staff", overwrites=overwrites).run_command()
    await dev.run_command("hearts-games")
    assert "Open to you" not in dev.last_private_text


@pytest.mark.usefixtures("used_intermission")
async def test_a_long_list_has_pages_of_no_more_than_ten_buttons(harness):
    *hosts, reader = harness.create_players(7)
    for host in hosts:
        await host.run_command()
    await reader.run_command("hearts-games")
    assert len(reader.panel.controls) == 10
    await reader.tap_button("More")
    assert reader.panel.has_control("Play 7")


@pytest.mark.usefixtures("used_intermission")
async def test_from_the_menu_the_list_leaves_the_hand_where_it_is(harness, ann):
    await harness.start_match(ann)
    for label in "Menu", "More", "My games":
        await ann.tap_button(label)
    assert len(ann.private_messages) == 2
    await ann.tap_button("Intermission")
    await ann.tap_button("Open")
    assert "Play on your own" in ann.last_private_text


async def test_finished_matches_come_in_pages_newest_first(harness, ann, monkeypatch):
    monkeypatch.setattr("bot.features.games.screens.ENTRIES_PER_PAGE", 1)
    for game in "classic", "spot":
        await harness.start_match(ann, hands=1, game=game, level="easy")
        await harness.play_match(ann)
        await harness.advance_time(1)
    await ann.run_command("hearts-games")
    await ann.tap_button("Finished matches")
    assert "Spot Hearts" in ann.last_private_text and not ann.panel.has_control("‹")
    await ann.tap_button("Older")
    assert "· Hearts against Easy" in ann.last_private_text and not ann.panel.has_control("Older")


async def test_a_finished_match_has_its_score_sheet_its_report_and_every_trick(harness, ann):
    await harness.start_match(ann, hands=1)
    dealt = set(ann.panel.card_buttons)
    await harness.play_match(ann)
    board = harness.get_table(ann).board
    await harness.restart_bot(downtime_seconds=3600)
    await ann.run_command("hearts-games")
    for label in "Finished matches", "Open 1":
        await ann.tap_button(label)
    assert "Score sheet" in ann.last_private_text and ann.panel.has_control("Match report")
    await ann.tap_button("Review")
    scene = await ann.panel.read_scene()
    assert {card.code for card in scene.hands[scene.viewer]} == dealt and len(scene.moves[scene.viewer]) == 3
    for trick_count in range(1, 14):
        await ann.tap_button("Next ▶")
        assert (await ann.panel.read_scene()).board.tricks == board.tricks[:trick_count]
    assert not ann.panel.has_control("Next ▶")


async def test_the_viewer_begins_with_the_readers_own_pass(harness, ann, ben):
    await harness.start_match(ann, ben, hands=1)
    await harness.play_match(ann, ben)
    table = harness.get_table(ann)
    for player, person in zip((ann, ben), (1, 2), strict=True):
        await player.run_command("hearts-games")
        for label in "Finished matches", "Open 1", "Review":
            await player.tap_button(label)
        seat = table.find_seat(person)
        assert (await player.panel.read_scene()).moves[seat] == table.record.hand.passed_cards[seat]


async def test_nobody_else_can_open_a_private_match_by_its_id(harness, ann, ben):
    await harness.start_match(ann, private=True)
    await ben.run_command("hearts-games")
    await ben.tap_custom_id(f"1:games:0:0:open/{harness.get_table(ann).id}", ben.panel)
    assert "private game" in ben.last_private_text


async def test_a_finished_match_gives_your_place_among_the_computers_too(harness, ann):
    await harness.start_match(ann, hands=1)
    await harness.play_match(ann)
    table = harness.get_table(ann)
    totals, seat = table.board.totals_after, table.find_seat(table.host)
    place = 1 + sum(total < totals[seat] for total in totals)
    assert place > 1
    await ann.run_command("hearts-games")
    await ann.tap_button("Finished matches")
    assert f"**1** · {place}" in ann.last_private_text and f" with {totals[seat]} · " in ann.last_private_text
