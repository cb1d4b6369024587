"""Generate a release's sample: python -m tests.release.sample tests/release/version-N

Four people use the bot on simcord, and it is stopped with every kind of table in progress. The output is its database,
and a JSON file with the Discord messages, a snapshot of the database, and the migrations' fingerprints. Regenerate a
sample only until its format is released.
"""

import asyncio
import json
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import bot.app.cli  # noqa: F401 (it limits NumPy to one thread)
from tests.bot.daily.stub_deals import choose_stub_deal
from tests.bot.harness import FakeRenderer, open_harness
from tests.bot.seasons.helpers import add_weekly, open_seasons_admin, select_by_label, start_season
from tests.bot.tournaments.helpers import (
    DAY,
    create_tournament,
    delete_data,
    get_signup_post,
    play_all_deals,
    play_deal,
    tap_play,
)
from tests.release.fake_guild import FakeGuild
from tests.release.fingerprints import compute_fingerprints
from tests.release.snapshots import build_snapshot

SETTINGS = "pictures/2", "large_cards/on", "four_colours/on", "suit_order/hsdc", "only_card/on", "intermission/inbox"
HOUSE_RULES = "queen_breaks/on", "heart_leads/with_queen", "first_trick_points/on", "passing/no_hold", "moon/best"


async def play_until_trick(harness, *players, hand=0, tricks=3):
    """Play until hand `hand` has `tricks` completed tricks, and one of `players` has a choice of cards."""

    def is_target_reached():
        board = harness.get_table(players[0]).board
        has_enough_tricks = (board.hand_index, len(board.tricks)) >= (hand, tricks)
        return has_enough_tricks and any(len(player.panel.playable_cards) > 1 for player in players)

    await harness.play_until(*players, condition=is_target_reached)


async def set_up_server(harness, ann, ben, cleo, dev):
    await ann.run_command("hearts-admin")
    for rule in HOUSE_RULES:
        await ann.tap_custom_id(f"1:admin:0:0:house/{rule}", ann.panel)
    await ann.tap_custom_id("1:moderate:0:0:post", ann.panel)
    await open_seasons_admin(ann)
    await ann.tap_button("Time zone")
    await select_by_label(ann, "Europe and Africa", "Paris")
    await start_season(ann, counts="All tournaments and rated matches")
    await add_weekly(ann, format="In your own time, for 7 days", length="2 deals", day="Wednesday")
    for player in ann, ben, cleo, dev:
        await player.run_command("hearts-settings")
        await player.tap_custom_id("1:setting:0:0:speed/off", player.panel)
    for setting in SETTINGS:
        await cleo.tap_custom_id(f"1:setting:0:0:{setting}", cleo.panel)
    await cleo.tap_custom_id("1:notify:0:0:on", cleo.panel)
    await ben.tap_custom_id("1:remind:0:0:on", ben.panel)


async def finish_season(harness, ann, ben, cleo):
    for player in ann, ben, cleo:
        await play_all_deals(harness, player, last=player is ben)
    referee = harness.create_player("Mo", is_moderator=True)
    await referee.tap_button("Menu", get_signup_post(harness))
    await referee.tap_button("Close early")
    await referee.tap_button("Yes")
    await open_seasons_admin(referee)
    await referee.tap_button("End the season")
    await referee.tap_button("End it")
    await harness.advance_time(65)
    await start_season(ann)


async def finish_games(harness, ann, ben, cleo):
    """Finish a challenge, a daily deal and a match.

    Return the custom ids of Ben's retry button and Ann's shared-deal button.
    """
    await create_tournament(harness, ann, against=ben.actor)
    for player in ann, ben:
        await play_all_deals(harness, player, last=player is ben)
    for player in ann, ben, cleo:
        await player.run_command("hearts-daily")
        await harness.play_hand(player)
    await harness.start_match(ann, ben, target=50, clock=0)
    await harness.play_match(ann, ben)
    for label in "Review", "Post hand":
        await ann.tap_button(label, ann.panel)
    posted = next(message for message in harness.get_public_messages() if message.has_control("Play these cards"))
    for label in "Menu", "Score sheet", "Match report":
        await ben.tap_button(label, ben.panel)
    while not ben.panel.has_control("1. Hand"):
        await asyncio.sleep(0.2)
        await harness.advance_time(1)
    await ben.tap_button("1. Hand", ben.panel)
    await ann.run_command("hearts-admin")
    await ann.tap_custom_id(
        f"1:moderate:0:0:strike/{harness.get_table(ben).people[1]}/{harness.env.now().date()}", ann.panel
    )
    return ben.panel.get_control("Try it from here").custom_id, posted.get_control("Play these cards").custom_id


async def begin_single_hands(harness, guild, retry_id, shared_deal_id):
    async def start_hand(channel, custom_id, player_index=1):
        player = guild.switch_channel(channel)[player_index]
        await player.run_command("hearts-learn")
        await player.tap_custom_id(custom_id, player.panel)
        return player

    await play_until_trick(harness, await start_hand("daily", "1:daily:0:0:"))
    await play_until_trick(harness, await start_hand("archive", "1:archive:0:0:play/2026-01-01"))
    await play_until_trick(harness, await start_hand("replay", shared_deal_id, player_index=2))
    await play_until_trick(harness, await start_hand("first hand", "1:learn:0:0:first"))
    await start_hand("second try", retry_id)
    ben = await start_hand("watch", "1:watch:0:0:")
    await harness.advance_time(15)
    await ben.tap_button("Pause", ben.panel)
    ben = await start_hand("puzzle", "1:puzzle:0:0:next/all")
    await ben.tap_button(ben.panel.playable_cards[0], ben.panel)
    await ben.tap_custom_id("1:puzzle:0:0:next/own", ben.panel)


async def begin_matches(harness, guild):
    ann, ben, *_ = guild.switch_channel("house rules")
    await harness.start_match(ann, ben, target=50, clock=0)
    await play_until_trick(harness, ann, ben, hand=1)
    ann, ben, *_ = guild.switch_channel("cancellation")
    await ann.run_command(game="cancellation", players=7, hands=1)
    await ben.tap_button("Join")
    await ben.tap_custom_id(f"1:newcomer:{harness.get_table(ben).id}:0:on", ben.panel)
    await ann.tap_button("Deal")
    await play_until_trick(harness, ann, ben)
    _, ben, *_ = guild.switch_channel("lobby")
    await ben.run_command(players=3, hands=1, clock=0)
    await ben.tap_button("Call for players")
    await ben.tap_button("Options")
    await ben.tap_button("Auto-deal")


async def begin_tournaments(harness, guild):
    ann, ben, _, dev = guild.switch_channel("anytime")
    await create_tournament(harness, ann, ben, dev, name="Spring Cup", closes="3d")
    await tap_play(harness, ann, dev)
    await play_deal(harness, ann)
    await ann.tap_button("Next hand", ann.panel)
    await play_until_trick(harness, ann, hand=1)
    await dev.run_command("hearts-daily")
    await delete_data(dev)

    ann, ben, *_ = guild.switch_channel("challenge")
    await create_tournament(harness, ben, against=ann.actor)
    await tap_play(harness, ben)
    for code in ben.panel.playable_cards[:2]:
        await ben.tap_button(code, ben.panel)

    _, ben, *_ = guild.switch_channel("waiting")
    await create_tournament(harness, ben, format="live", starts="1d")

    seated = []
    for channel, options in ("matches", {"format": "matches"}), ("live", {"format": "live", "deals": 8}):
        ann, ben, *_ = guild.switch_channel(channel)
        await create_tournament(harness, ann, ben, **options)
        await ann.tap_button("Start", get_signup_post(harness))
        await harness.advance_time(4)
        await tap_play(harness, ben)
        seated.append((ann, ben))
    # Both tables' clocks run.
    while unfinished_pairs := [pair for pair in seated if harness.get_table(pair[0]).board.hand_index < 1]:
        if not any([await player.make_move() for pair in unfinished_pairs for player in pair]):
            await harness.advance_time(1)
    for pair in seated:
        await play_until_trick(harness, *pair, hand=1, tricks=1)


async def populate_sample(path):
    renderer = FakeRenderer()
    with (  # Without the last two patches, the bot would exceed simcord's startup timeout.
        patch("render.render_scene", renderer),
        patch("render.warm_up_caches", lambda: None),
        patch("hearts.daily.deal_selection.select_daily_deal", choose_stub_deal),
    ):
        async with open_harness(path, renderer) as harness:
            return await run_scenario(harness)


async def run_scenario(harness):
    harness.db.skip_used_ids()  # Ids then have the same length as in production.
    guild = FakeGuild(harness)
    ann, ben, cleo, dev = guild.switch_channel("history")
    await set_up_server(harness, ann, ben, cleo, dev)
    await finish_season(harness, ann, ben, cleo)
    buttons = await finish_games(harness, ann, ben, cleo)
    await harness.skip_time(1.2 * DAY)  # The day's results are posted.
    await harness.skip_time(2 * DAY)  # Ben's mistakes become puzzles.
    await begin_single_hands(harness, guild, *buttons)
    await begin_matches(harness, guild)
    await begin_tournaments(harness, guild)
    await harness.advance_time(4)
    now = harness.clock.now()
    return {
        "stopped_at": now,
        "migrations": compute_fingerprints(),
        "readings": await build_snapshot(harness.db, now),
        "messages": guild.export_messages(),
    }


def serialize_metadata(metadata):
    """Return `metadata` as JSON, with one message per line."""
    messages = ",\n".join(
        json.dumps(message, ensure_ascii=False, separators=(",", ":")) for message in metadata["messages"]
    )
    other_lines = (f'"{name}": {json.dumps(value)},\n' for name, value in metadata.items() if name != "messages")
    return f'{{\n{"".join(other_lines)}"messages": [\n{messages}\n]}}\n'


if __name__ == "__main__":
    database, metadata_path = Path(f"{sys.argv[1]}.sqlite"), Path(f"{sys.argv[1]}.json")
    if database.exists():
        sys.exit(f"{database} exists. If its format has been released, leave it. If not, delete it first.")
    with TemporaryDirectory() as temporary_directory:
        metadata_path.write_text(
            serialize_metadata(asyncio.run(populate_sample(staging_path := Path(temporary_directory, "draft")))),
            "utf-8",
        )
        with closing(sqlite3.connect(staging_path)) as db:
            db.executescript("PRAGMA journal_mode = DELETE; PRAGMA page_size = 1024")
            db.execute("VACUUM INTO ?", (str(database),))
