"""Tournaments under Discord errors, invalid custom ids and absent players."""

from bot.features.tournaments import TournamentService
from bot.ui.custom_ids import ComponentAction, CustomId
from data import servers
from data.servers import ServerSettings
from data.tournaments import history
from hearts.options import HouseRules
from hearts.tournament.creation import TournamentConfig
from hearts.tournament.standings import compute_tournament_standings
from hearts.tournament.state import TournamentFormat
from tests.bot.interrupted_posts import get_last_nonce, interrupt_posts
from tests.bot.tournaments.helpers import (
    HOUR,
    create_tournament,
    get_result_posts,
    get_signup_post,
    load_latest_tournament,
    play_deal,
    tap_play,
)


async def open_hostless_tournament(harness, **config):
    [service] = [
        listener for listener in harness.bot.services.tables.listeners if isinstance(listener, TournamentService)
    ]
    await service.create_tournament(
        TournamentConfig(series="weekly", **config), harness.guild.id, harness.channel.id, host_id=None
    )
    await harness.advance_time(65)
    assert "Nobody has entered yet" in get_signup_post(harness).text


async def test_a_server_can_hold_a_tournament_with_no_host_and_read_its_result(harness, ann):
    await open_hostless_tournament(harness, deals=2, closes_in_seconds=HOUR)
    await tap_play(harness, ann)
    await play_deal(harness, ann)
    await harness.skip_time(HOUR)
    [finished] = await history.fetch_finished_tournaments(harness.db, harness.guild.id, 0, harness.clock.now() + 1)
    [row] = compute_tournament_standings(await load_latest_tournament(harness))
    assert (finished.tournament.series, finished.placings) == ("weekly", ((1, 1, row.total),))


async def test_a_hostless_tournament_that_nobody_enters_is_removed_without_a_post(harness):
    await open_hostless_tournament(harness, format=TournamentFormat.LIVE, deals=2, starts_in_seconds=HOUR)
    await harness.skip_time(HOUR)
    await harness.advance_time(70)
    assert not harness.get_public_messages()
    assert await harness.db.fetch_all("SELECT wound_up FROM tournaments") == [(1,)]


async def test_a_result_that_discord_refuses_is_retried_after_a_backoff(harness, ann):
    await create_tournament(harness, ann, closes="1h")
    await tap_play(harness, ann)
    await play_deal(harness, ann)
    harness.env.inject_error("POST", "/channels/*/messages", status=403, code=50001)
    await harness.skip_time(HOUR)
    request_count = len(harness.get_channel_requests())
    await harness.advance_time(14 * 60)
    assert (len(get_result_posts(harness)), len(harness.get_channel_requests())) == (0, request_count)
    await harness.advance_time(2 * 60)
    assert len(get_result_posts(harness)) == 1


async def test_a_result_interrupted_by_a_crash_is_sent_again_with_the_same_nonce(harness, ann):
    await create_tournament(harness, ann, closes="1h")
    await tap_play(harness, ann)
    await play_deal(harness, ann)
    nonces = interrupt_posts(harness)
    await harness.skip_time(HOUR)
    await harness.restart_bot(downtime_seconds=HOUR)
    await harness.advance_time(70)
    assert len(get_result_posts(harness)) == 1 and nonces == {get_last_nonce(harness)}
    assert "Ann wins" in get_signup_post(harness).text


async def test_an_invalid_custom_id_gets_a_response_and_changes_nothing(harness, ann, ben):
    await create_tournament(harness, ann, ben)
    await tap_play(harness, ann)
    await play_deal(harness, ann)
    before = await load_latest_tournament(harness)
    invalid_arguments = [
        "",
        "x",
        "999/enter",
        "1",
        "1/what",
        "1/deal",
        "1/deal/0/99",
        "1/figure/99",
        "1/compare/0/0/99",
        "1/remove/99",
    ]
    invalid_arguments += [
        "1/remove/x/sure",
        "1/close/sure",
        "1/cancel/sure",
        "1/rematch",
        "1/standings/-1",
        "0/challenge/99",
    ]
    for player in ann, ben:
        for argument in invalid_arguments:
            await player.tap_custom_id(
                CustomId(ComponentAction.TOURNAMENT, argument=argument), get_signup_post(harness)
            )
            assert not player.private_messages[-1].controls, argument
    assert await load_latest_tournament(harness) == before


async def test_a_tournament_cannot_be_entered_or_moderated_from_another_server(harness, ann):
    await create_tournament(harness, ann)
    other_guild = harness.env.create_guild()
    other_guild_moderator = harness.create_player(
        "Zed", guild=other_guild, channel=other_guild.create_text_channel("other"), is_moderator=True
    )
    snapshot = await other_guild_moderator.run_command("hearts-settings")
    for action in "enter", "cancel/sure", "standings":
        await other_guild_moderator.tap_custom_id(
            CustomId(ComponentAction.TOURNAMENT, argument=f"1/{action}"), snapshot
        )
        assert "another server" in other_guild_moderator.last_private_text


async def test_matches_keep_the_house_rules_and_end_though_one_player_leaves_and_the_other_is_away(harness, ann, ben):
    await servers.save_server_settings(
        harness.db, harness.guild.id, ServerSettings(house_rules=HouseRules(queen_breaks=True))
    )
    await create_tournament(harness, ann, ben, format="matches")
    await ann.tap_button("Start", get_signup_post(harness))
    rules = harness.get_table(ann).rules
    assert (rules.queen_breaks, rules.target) == (True, 50)
    await ann.tap_button("Menu", ann.panel)
    await ann.tap_button("Leave")
    await ann.tap_button("Leave the tournament")
    assert "You've left" in ann.last_private_text
    await harness.advance_time(40 * 60)
    tournament = await load_latest_tournament(harness)
    assert [sorted(filter(None, tournament_table.people)) for tournament_table in tournament.tables] == [[1, 2], [2]]
    assert compute_tournament_standings(tournament) == ()
    assert "Too little was played" in get_signup_post(harness).text
    assert not get_result_posts(harness)
