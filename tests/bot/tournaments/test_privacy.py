from hearts.tournament.standings import compute_tournament_standings, format_signed_decimal
from tests.bot.tournaments.helpers import (
    HOUR,
    create_tournament,
    delete_data,
    export_data,
    get_signup_post,
    load_latest_tournament,
    play_all_deals,
    play_deal,
    tap_play,
)


async def test_an_export_has_a_tournaments_deals_and_result_only_once_it_has_closed(harness, ann):
    await create_tournament(harness, ann, name="Friday", closes="1h")
    await play_all_deals(harness, ann)
    export_before_close = await export_data(ann)
    assert export_before_close["matches"] == []
    assert [
        (exported_tournament["name"], exported_tournament["place"])
        for exported_tournament in export_before_close["tournaments"]
    ] == [("Friday", None)]
    await harness.skip_time(HOUR)
    export_after_close = await export_data(ann)
    [entry], [exported_match] = export_after_close["tournaments"], export_after_close["matches"]
    assert (entry["place"], entry["total"]) == (
        1,
        format_signed_decimal(compute_tournament_standings(await load_latest_tournament(harness))[0].total),
    )
    assert (exported_match["tournament"], len(exported_match["hands"])) == (entry["id"], 2)


async def test_deleting_your_data_changes_nobodys_result_and_gives_no_second_attempt(harness, ann, ben):
    await create_tournament(harness, ann, ben, name="Ann's birthday", closes="1h")
    await play_all_deals(harness, ben, last=True)
    await tap_play(harness, ann)
    await play_deal(harness, ann)
    before = compute_tournament_standings(await load_latest_tournament(harness), viewer=2)
    await delete_data(ann)
    await harness.advance_time(65)
    assert compute_tournament_standings(await load_latest_tournament(harness), viewer=2) == before
    assert "Ann" not in get_signup_post(harness).text
    await tap_play(harness, ann)
    assert "before you deleted your data" in ann.last_private_text
    await harness.skip_time(HOUR)
    await harness.advance_time(130)
    assert len(compute_tournament_standings(await load_latest_tournament(harness))) == 2
    assert not await harness.db.fetch_all("SELECT * FROM tournament_spent")
    assert (await export_data(ann))["tournaments"] == []


async def test_deleting_your_data_undoes_no_removal(harness, ann, ben):
    await create_tournament(harness, ann, ben)
    await ann.tap_button("Menu", get_signup_post(harness))
    await ann.select_options("Remove an entrant", ben)
    await ann.tap_button("Yes, remove")
    await delete_data(ben)
    await tap_play(harness, ben)
    assert "before you deleted your data" in ben.last_private_text
    assert (await load_latest_tournament(harness)).people == (1,)


async def test_deleting_your_data_in_mid_round_frees_your_seat(harness, ann, ben):
    await create_tournament(harness, ann, ben, format="live", deals=8)
    await ann.tap_button("Start", get_signup_post(harness))
    await delete_data(ben)
    await harness.advance_time(65)
    assert harness.get_table(ann).people == (await load_latest_tournament(harness)).active_people == (1,)
