"""The statistics profile, tested through the player interface."""

from hearts.options import Level
from hearts.record import ActionKind, HandLogEntry
from tests.bot.daily.helpers import read_leaderboard
from tests.data.match_driver import MatchDriver


async def test_a_profile_shows_matches_hands_rating_and_head_to_head(harness, ann, ben, cleo, monkeypatch):
    monkeypatch.setattr("tests.data.match_driver.SERVER", harness.guild.id)
    for player in ann, ben:
        await player.run_command("hearts-stats")
    ann_person, ben_person = [
        await harness.bot.services.user_cache.find_person(player.actor.id) for player in (ann, ben)
    ]
    season = MatchDriver(harness.db)
    await season.start_match(ann_person, ben_person, level=Level.EXPERT)
    await season.finish_match()
    table = season.table
    totals = [table.board.totals_after[table.find_seat(person.id)] for person in (ann_person, ben_person)]
    win_count, head_to_head_wins = int(table.find_seat(ann_person.id) in table.winners), int(totals[0] < totals[1])
    await season.start_match(ann_person, hands=1)
    await season.apply_transition(
        lambda table, now: table.append_log_entry(HandLogEntry(now, table.find_seat(ann_person.id), ActionKind.HINT))
    )
    await season.finish_match()

    own_profile = await ann.run_command("hearts-stats")
    rating = (await own_profile.read_scene()).rating
    assert f"rated {rating} after 1 match" in own_profile.text
    assert "Hands:" not in own_profile.text and f"Ann: {len(table.records)} hands" in own_profile.alt_text
    await ann.select_options("More statistics", "/classic")
    assert f"{win_count} of 1 at Expert" in ann.panel.text and "of 1 at Standard" in ann.panel.text
    await ann.select_options("More statistics", "/hands")
    assert f"**Hands:** {len(table.records)} played" in ann.panel.text
    assert "Not counted above: 1 hand with hints, undo or missed turns" in ann.panel.text
    await ann.select_options("More statistics", "/")
    assert ann.panel.text == own_profile.text
    assert f"{head_to_head_wins}–{1 - head_to_head_wins} against Ben" in own_profile.text
    assert not await read_leaderboard(cleo, "ratings")
    assert (
        f"{head_to_head_wins}–{1 - head_to_head_wins} against you"
        in (await ben.run_command("hearts-stats", player=ann.actor)).text
    )
    assert "Head-to-head" not in (await cleo.run_command("hearts-stats", player=ann.actor)).text

    for _ in range(2):
        await season.start_match(ann_person, ben_person)
        await season.finish_match()
    rating = (await (await ann.run_command("hearts-stats")).read_scene()).rating
    assert ("Ann", str(rating)) in [line[1:] for line in await read_leaderboard(cleo, "ratings")]


async def test_the_menu_at_a_matchs_end_leads_to_statistics_and_todays_deal(harness, ann):
    await harness.start_match(ann, hands=1)
    await harness.play_match(ann)
    await ann.tap_button("Menu")
    await ann.tap_button("Statistics")
    await ann.select_options("More statistics", "/hands")
    assert "**Hands:** 1 played" in ann.panel.text
    await ann.tap_button("My hand")
    await ann.tap_button("Menu")
    await ann.tap_button("Today's deal")
    assert len(ann.panel.card_buttons) == 13 and harness.get_table(ann).day
