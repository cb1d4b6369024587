"""Exporting and deleting a person's data."""

import json
from pathlib import Path

from bot.features.privacy.screens import POLICY
from hearts.cards import format_card_codes
from tests.bot.daily.helpers import BEST, advance_to_next_day, get_today, play_daily, read_leaderboard
from tests.bot.daily.stub_deals import build_stub_deal
from tests.bot.harness import Player


async def open_data_page(player):
    await player.run_command("hearts-settings")
    await player.tap_button("My data")


async def export_data(player):
    await open_data_page(player)
    await player.tap_button("Export")
    return json.loads(await player.private_messages[-1].message.attachments[0].read())


async def delete_data(player):
    await open_data_page(player)
    await player.tap_button("Delete my data")
    await player.tap_button("Yes")
    assert "has been deleted" in player.last_private_text


async def test_the_bot_shows_the_whole_policy_that_the_manual_publishes(ann):
    await open_data_page(ann)
    await ann.tap_button("Privacy policy")
    first_page_text = ann.last_private_text
    await ann.tap_button("Next page")
    assert all(
        paragraph in first_page_text + ann.last_private_text for paragraph in POLICY.replace("`", "").split("\n\n")
    )
    assert max(len(first_page_text), len(ann.last_private_text)) < 1500  # Leaves space for the panel's header lines.
    await ann.tap_button("Previous page")
    assert ann.last_private_text == first_page_text
    page = (Path(__file__).parents[3] / "docs" / "privacy.md").read_text(encoding="utf-8")
    assert " ".join(POLICY.split()) in " ".join(page.split())


async def test_an_export_omits_hands_in_play_unclosed_dailies_and_other_people(harness, ann, ben):
    await advance_to_next_day(harness)
    deal = build_stub_deal(get_today(harness))
    await play_daily(harness, ann)
    await harness.start_match(ann, ben)
    data = await export_data(ann)
    assert (data["name"], data["discord_id"]) == ("Ann", str(ann.actor.id))
    assert data["matches"] == data["daily_results"] == []

    await advance_to_next_day(harness)
    data = await export_data(ann)
    [exported_match] = data["matches"]
    assert [hand["dealt"] for hand in exported_match["hands"]] == [format_card_codes(deal.cards[deal.seat])]
    assert data["daily_results"] == [{"day": str(deal.day), "score": deal.par, "par": deal.par, "stars": 2}]
    assert "Ben" not in json.dumps(data) and str(ben.actor.id) not in json.dumps(data)


async def test_nothing_is_deleted_without_the_confirmation(harness, ann):
    await advance_to_next_day(harness)
    await play_daily(harness, ann)
    await open_data_page(ann)
    await ann.tap_button("Delete my data")
    await ann.tap_button("Keep my data")
    assert await read_leaderboard(ann, "all") == [(1, "Ann", "2")]


async def test_deleting_leaves_no_name_or_id_in_the_file_and_others_results_intact(harness, ben):
    zed = harness.create_player("Zebedee")
    dm_player = Player(harness, zed.actor.user, zed.actor.user.dm_channel)
    await advance_to_next_day(harness)
    await play_daily(harness, dm_player, BEST)
    await zed.run_command("hearts-daily")
    par = await play_daily(harness, ben)
    await harness.start_match(zed, ben)
    await delete_data(zed)

    file_bytes = b"".join(path.read_bytes() for path in harness.settings.database.parent.glob("hearts.db*"))
    ids = zed.actor.id, dm_player.channel.id
    traces = (
        b"Zebedee",
        b"zebedee",
        *(str(discord_id).encode() for discord_id in ids),
        *(discord_id.to_bytes(8) for discord_id in ids),
    )
    assert b"Ben" in file_bytes and not [trace for trace in traces if trace in file_bytes]
    assert harness.get_table(ben).is_in_progress and len(harness.get_table(ben).people) == 1
    assert await read_leaderboard(ben, "today") == [(1, "Ben", str(par))]
    assert "2nd of 2 overall" in (await ben.run_command("hearts-daily")).text


async def test_deleting_gives_no_second_attempt_that_day(harness, ann):
    await advance_to_next_day(harness)
    await ann.run_command("hearts-daily")
    for _ in range(2):
        await delete_data(ann)
        assert "new one tomorrow" in (await ann.run_command("hearts-daily")).text
    await advance_to_next_day(harness)
    assert len((await ann.run_command("hearts-daily")).card_buttons) == 13
    assert await harness.db.fetch_all("SELECT * FROM spent") == []
