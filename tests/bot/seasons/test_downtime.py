"""A member's own tournament counts in the season that it would have ended in without downtime."""

from datetime import date

import pytest

from data.seasons import seasons
from hearts.daily.calendar import ONE_DAY
from hearts.durations import DAY, HOUR
from tests.bot.daily.helpers import advance_to
from tests.bot.seasons.helpers import read_season_standings, start_season
from tests.bot.tournaments.helpers import (
    create_tournament,
    get_signup_post,
    load_latest_tournament,
    play_all_deals,
    play_round,
)

FIRST_DAY = date(2027, 3, 3)


@pytest.mark.parametrize(("opening_day", "expected_row_count"), [(26, 3), (27, 0)])
async def test_downtime_moves_no_tournament_out_of_its_season_or_into_it(harness, opening_day, expected_row_count):
    await advance_to(harness, FIRST_DAY)
    await start_season(harness.create_player("Mo", is_moderator=True), counts="Weekly and members' own tournaments")
    await advance_to(harness, FIRST_DAY + opening_day * ONE_DAY, 20)
    players = harness.create_players(3)
    await create_tournament(harness, *players)
    assert (await load_latest_tournament(harness)).closes_at == pytest.approx(harness.clock.now() + DAY, abs=60)
    for player in players:
        await play_all_deals(harness, player)
    await harness.restart_bot(downtime_seconds=DAY + 10 * HOUR)
    harness.clock.is_synchronized = True
    await harness.advance_time(65)
    [(_, season)] = await seasons.fetch_server_seasons(harness.db, harness.guild.id)
    assert season.over == (not expected_row_count)
    await harness.skip_time(DAY)
    await harness.advance_time(65)
    [(_, season)] = await seasons.fetch_server_seasons(harness.db, harness.guild.id)
    assert season.over and (await load_latest_tournament(harness)).has_result
    assert len(await read_season_standings(players[0])) == expected_row_count


async def test_a_season_waits_for_and_counts_a_live_tournament_that_downtime_delays_past_its_end(harness):
    await advance_to(harness, FIRST_DAY)
    await start_season(harness.create_player("Mo", is_moderator=True), counts="Weekly and members' own tournaments")
    await advance_to(harness, FIRST_DAY + 27 * ONE_DAY, 20)
    players = harness.create_players(3)
    await create_tournament(harness, *players, format="live")
    await players[0].tap_button("Start", get_signup_post(harness))
    await harness.restart_bot(downtime_seconds=10 * HOUR)
    harness.clock.is_synchronized = True
    await harness.advance_time(5)
    for player in players:
        await player.run_command("hearts")
    await play_round(harness, *players)
    await harness.advance_time(65)
    [(_, season)] = await seasons.fetch_server_seasons(harness.db, harness.guild.id)
    assert season.ends_at < (await load_latest_tournament(harness)).ended_at <= season.ended_at
    assert len(await read_season_standings(players[0])) == 3
