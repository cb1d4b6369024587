"""The CSV files give no place or points to someone who is not ranked."""

from tests.bot.seasons.helpers import download_csv, read_season_standings, start_season
from tests.bot.tournaments.helpers import (
    HOUR,
    create_tournament,
    get_signup_post,
    play_all_deals,
    play_deal,
    tap_play,
)


async def test_the_csv_files_give_no_place_to_an_unranked_entrant(harness):
    await start_season(harness.create_player("Mo", is_moderator=True), counts="Weekly and members' own tournaments")
    ann, ben, cleo, idle_player = harness.create_players(4)
    await create_tournament(harness, ann, closes="1h")
    for player in ann, ben:
        await play_all_deals(harness, player)
    await tap_play(harness, cleo, idle_player)
    await play_deal(harness, cleo)
    await ann.tap_button("Standings", get_signup_post(harness))
    _, *rows = await download_csv(ann)
    assert {name: bool(place) for place, name, *_ in rows} == {"Ann": True, "Ben": True, "Cleo": False}
    assert rows[-1][-2:] == ["", ""]
    await harness.skip_time(HOUR)
    await read_season_standings(ann)
    _, *rows = await download_csv(ann)
    assert {name: bool(place) for place, name, *_ in rows} == {"Ann": True, "Ben": True, "Cleo": True}
