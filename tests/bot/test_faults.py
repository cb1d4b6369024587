"""Discord and disk failures lose no move and do not stop the match."""

import asyncio
import sqlite3
from contextlib import closing

import discord
import pytest

import render
from data import database
from hearts import computers
from tests.bot import internals

PANEL_EDIT_ROUTE = "PATCH", "/webhooks/*/messages/*"
TABLE_EDIT_ROUTE = "PATCH", "/channels/*/messages/*"
POST_ROUTE = "POST", "/channels/*/messages"
STATUS_BY_ERROR_CODE = {
    10003: 404, 10008: 404, 10015: 404, 10062: 404, 30046: 429, 40005: 413, 40060: 400, 40094: 400, 50001: 403,
    50013: 403, 50027: 401, 50035: 400, 50083: 400, 160005: 403, 200000: 400, 0: 503,
}  # fmt: skip


def inject_error(harness, route, code, times=1):
    harness.env.inject_error(*route, status=STATUS_BY_ERROR_CODE[code], code=code, times=times)


async def play_until_turn(harness, player, *others):
    await harness.play_until(player, *others, condition=lambda: "Your turn" in player.panel.text)


async def start_match_with_reposted_lobby(harness, host, *others, **options):
    """Delete the lobby message before dealing, so the bot reposts and edits it with the bot token."""
    await host.run_command(speed="off", **options)
    await harness.advance_time(2)
    harness.env.backend.delete_message(harness.channel.id, harness.get_public_messages()[0].id)
    await harness.env.settle()
    await harness.advance_time(2)
    for other in others:
        await other.tap_button("Join")
    await host.tap_button("Deal")
    await harness.advance_time(4)


@pytest.mark.parametrize("code", sorted(STATUS_BY_ERROR_CODE.keys() - {50083}))  # 50083 applies only to threads.
async def test_a_move_whose_panel_cannot_be_shown_is_kept_and_the_next_tap_shows_it(harness, ann, code):
    await harness.start_match(ann)
    await play_until_turn(harness, ann)
    panel = ann.panel
    inject_error(harness, PANEL_EDIT_ROUTE, code)
    await ann.tap_button(card := panel.playable_cards[0], panel)
    await ann.tap_button("Menu", panel)
    await ann.tap_button("My hand", ann.panel)
    assert card not in ann.panel.card_buttons
    assert len(ann.panel.card_buttons) == 12


async def test_a_panel_edit_is_retried_after_a_transient_failure(harness, ann):
    await harness.start_match(ann)
    await play_until_turn(harness, ann)
    inject_error(harness, PANEL_EDIT_ROUTE, 0, times=3)
    await ann.make_move()
    await harness.advance_time(10)
    assert len(ann.panel.card_buttons) == 12


async def test_an_invalid_token_is_tried_three_times_and_never_again(harness, ann, ben):
    await harness.start_match(ann, ben)
    token = harness.bot.displays.list_in_channel(harness.channel.id)[0].panels[1].message_ref.token
    inject_error(harness, ("PATCH", f"/webhooks/*/{token}/messages/*"), 10015, times=None)
    request_count = len(harness.env.http_requests)
    await ben.pass_three_cards()
    await harness.advance_time(100)
    assert len([request for request in harness.env.http_requests[request_count:] if token in request.path]) == 3


async def test_a_rejected_panel_is_sent_again_as_plain_text(harness, ann):
    await harness.start_match(ann)
    inject_error(harness, PANEL_EDIT_ROUTE, 50035)
    await ann.tap_button(card := ann.panel.playable_cards[0])
    assert ann.panel.raised_cards == [card]
    assert not ann.panel.message.attachments
    assert "Your clubs:" in ann.last_private_text


async def test_a_move_whose_acknowledgement_is_refused_still_counts_once(harness, ann):
    await harness.start_match(ann)
    await play_until_turn(harness, ann)
    inject_error(harness, ("POST", "/interactions/*"), 10062)
    with pytest.raises(AssertionError):  # The interaction was not acknowledged.
        await ann.make_move()
    assert len(ann.panel.card_buttons) == 12


@pytest.mark.parametrize("code", [10008, 30046, 50083])
async def test_a_table_that_can_no_longer_be_edited_is_reposted(harness, ann, ben, code):
    await start_match_with_reposted_lobby(harness, ann, ben)
    [old] = harness.get_public_messages()
    inject_error(harness, TABLE_EDIT_ROUTE, code)
    await ann.pass_three_cards()
    await harness.advance_time(6)
    [new] = harness.get_public_messages()
    assert new.id != old.id


@pytest.mark.parametrize("code", [50001, 50013, 160005])
async def test_a_forbidden_channel_is_reported_not_retried_and_play_continues(harness, ann, ben, code):
    await start_match_with_reposted_lobby(harness, ann, ben, hands=1)
    for route in TABLE_EDIT_ROUTE, POST_ROUTE:
        inject_error(harness, route, code, times=None)
    request_count = len(harness.get_channel_requests())
    await ann.pass_three_cards()
    await harness.advance_time(10)
    assert "Send Messages" in ann.last_private_text
    await harness.play_match(ann, ben, every_tap=True)
    await harness.advance_time(10)
    # 50013 may mean only Attach Files.
    assert len(harness.get_channel_requests()) - request_count == (2 if code == 50013 else 1)


@pytest.mark.parametrize("permission", ["send_messages", "attach_files"])
async def test_a_missing_permission_is_named_and_play_continues_in_the_panels(harness, permission):
    overwrites = {harness.bot.user: discord.PermissionOverwrite(**{permission: False})}
    channel = harness.guild.create_text_channel("strict", overwrites=overwrites)
    ann, ben = (harness.create_player(name, channel=channel) for name in ("Ann", "Ben"))
    name = permission.replace("_", " ").title()
    assert name in (await ann.run_command(hands=1, speed="off")).text
    await ben.tap_button("Join")
    await ann.tap_button("Deal")
    assert name in ben.last_private_text
    await harness.play_match(ann, ben, every_tap=True)
    assert (
        not any(snapshot.message.attachments for snapshot in harness.get_public_messages(channel))
        or permission != "attach_files"
    )


async def test_without_permission_to_create_a_thread_the_table_opens_in_the_channel(harness):
    overwrites = {harness.bot.user: discord.PermissionOverwrite(create_public_threads=False)}
    ann = harness.create_player("Ann", channel=harness.guild.create_text_channel("strict", overwrites=overwrites))
    await ann.run_command(thread=True)
    assert "Create Public Threads" in ann.last_private_text
    assert harness.get_public_messages(ann.channel)[0].has_control("Deal")


async def test_a_match_whose_channel_is_gone_is_paused_and_made_private(harness, ann, ben):
    await start_match_with_reposted_lobby(harness, ann, ben)
    match_id = harness.get_table(ann).id
    inject_error(harness, TABLE_EDIT_ROUTE, 10003, times=None)
    await ann.pass_three_cards()
    await harness.advance_time(4)
    table = await harness.load_table(match_id)
    assert (table.over, table.is_explicitly_paused, table.channel_ref.public) == (False, True, False)


@pytest.fixture
def short_busy_timeout(monkeypatch):
    monkeypatch.setattr(database, "BUSY_TIMEOUT_SECONDS", 0.01)


async def test_a_locked_database_refuses_the_move_stops_the_clocks_and_play_resumes(
    short_busy_timeout, harness, ann, ben
):
    await harness.start_match(ann, ben, clock=30)
    await play_until_turn(harness, ann, ben)
    before = harness.get_table(ann).board
    with closing(sqlite3.connect(harness.settings.database)) as other_connection:
        other_connection.execute("BEGIN IMMEDIATE")
        await ann.make_move()
        assert "couldn't be saved (database is locked)" in ann.last_private_text
        await harness.advance_time(45)
        assert harness.get_table(ann).board == before
    await harness.advance_time(10)
    assert harness.get_table(ann).board == before
    await ann.make_move()
    assert harness.get_table(ann).board != before


async def test_a_full_disk_refuses_a_move_and_play_resumes_when_space_is_available(harness, ann):
    await harness.start_match(ann, hands=1)
    await play_until_turn(harness, ann)
    match_id = harness.get_table(ann).id
    # Make every action insert allocate new pages, and forbid the file to grow.
    await harness.db.execute_write("CREATE TABLE ballast (weight)")
    await harness.db.execute_write(
        "CREATE TRIGGER heavy AFTER INSERT ON actions BEGIN INSERT INTO ballast VALUES (zeroblob(99999)); END"
    )
    await harness.db.execute_write("PRAGMA max_page_count = 1")
    await ann.make_move()
    assert "disk is full" in ann.last_private_text
    assert len(ann.panel.card_buttons) == 13
    assert (await harness.load_table(match_id)).record.hand == harness.get_table(ann).record.hand
    await harness.db.execute_write("PRAGMA max_page_count = 1000000")
    await harness.play_match(ann)


@pytest.mark.parametrize(
    "corrupting_update", ["matches SET state = '{'", "hands SET deal = 'QS'", "actions SET entry = 'x'"]
)
async def test_a_corrupt_match_does_not_affect_other_matches(harness, ann, ben, caplog, corrupting_update):
    await harness.start_match(ann)
    await harness.start_match(ben, hands=1)
    key = "id" if corrupting_update.startswith("matches") else "match"
    await harness.db.execute_write(f"UPDATE {corrupting_update} WHERE {key} = ?", harness.get_table(ann).id)
    await harness.restart_bot()
    await ann.tap_button(ann.panel.playable_cards[0])
    assert "damaged" in ann.last_private_text
    assert "set aside" in caplog.text
    caplog.clear()
    assert (await ann.run_command()).has_control("Deal")
    await harness.play_match(ben)


async def test_a_match_that_one_release_could_not_load_is_loaded_by_the_next(harness, ann, caplog, monkeypatch):
    await harness.start_match(ann)
    held = ann.panel.card_buttons.keys()
    with monkeypatch.context() as patch:
        patch.delattr("data.serialization.parse_deal")
        await harness.restart_bot()
        await ann.tap_button(ann.panel.playable_cards[0])
        assert "damaged" in ann.last_private_text
    caplog.clear()
    await harness.restart_bot()
    await ann.run_command()
    assert ann.panel.card_buttons.keys() == held


async def test_a_tap_is_answered_even_if_its_panel_cannot_be_built(harness, ann, caplog, monkeypatch):
    await harness.start_match(ann)
    monkeypatch.delattr("bot.features.play.screens.panel.build_table_menu_page")
    await ann.tap_button("Menu")
    assert "Something went wrong" in ann.last_private_text
    caplog.clear()


async def test_two_people_tapping_at_once_both_count(harness, ann, ben):
    await harness.start_match(ann, ben)
    for player in ann, ben:
        for code in player.panel.playable_cards[:3]:
            await player.tap_button(code)
    adapter = internals.get_webhook_adapter(harness.env)
    original_request = adapter.request

    async def request_with_latency(*arguments, **options):
        await harness.env.external_wait(asyncio.sleep(0.3), reason="latency")
        return await original_request(*arguments, **options)

    adapter.request = request_with_latency
    for player in ann, ben, ann:
        await player.send_custom_id(player.panel.get_control("Pass").custom_id, player.panel)
    assert harness.get_table(ann).board.passing
    await harness.advance_time(5)
    assert "Passed" in ann.last_private_text
    assert "Passed" in ben.last_private_text


async def test_idle_tables_are_evicted_from_memory_and_reloaded_on_a_tap(harness, ann):
    await harness.start_match(ann)
    await harness.advance_time(17 * 60)
    assert not list(harness.bot.displays)
    assert await harness.db.fetch_all("SELECT token FROM panels") == [(None,)]
    await harness.restart_bot()
    assert not list(harness.bot.displays)
    await ann.make_move()
    assert "Passed" in ann.last_private_text


async def test_a_screen_is_resent_after_a_transient_failure(harness, ann):
    inject_error(harness, PANEL_EDIT_ROUTE, 0, times=2)
    await ann.run_command("hearts-settings")
    await harness.advance_time(2)
    assert "My settings" in ann.last_private_text


async def test_a_tap_discards_a_frame_that_is_waiting_to_be_retried(harness, ann):
    await harness.start_match(ann)
    first_card, second_card = ann.panel.playable_cards[:2]
    inject_error(harness, PANEL_EDIT_ROUTE, 0)
    await ann.tap_button(first_card)
    request_count = len(harness.env.http_requests)
    await ann.tap_button(second_card)
    edits = [
        request
        for request in harness.env.http_requests[request_count:]
        if request.method == "PATCH" and "@original" in request.path
    ]
    assert len(edits) == 1 and ann.panel.raised_cards == [first_card, second_card]


async def test_the_result_is_posted_after_an_outage_of_minutes(harness, ann):
    await start_match_with_reposted_lobby(harness, ann, hands=1)
    inject_error(harness, TABLE_EDIT_ROUTE, 0, times=7)
    await harness.play_match(ann, every_tap=True)
    await harness.advance_time(240)
    assert harness.get_public_messages()[0].has_control("Rematch")


async def test_a_post_is_retried_under_the_same_nonce(harness, ann, ben):
    await ann.run_command()
    inject_error(harness, POST_ROUTE, 0)
    await ben.send_chat(5)
    await harness.advance_time(5)
    first, second = (request.json["nonce"] for request in harness.get_channel_requests() if request.method == "POST")
    assert first == second


async def test_a_render_failure_falls_back_to_text(harness, ann, caplog, monkeypatch):
    monkeypatch.setattr(render, "render_scene", lambda *_: 1 / 0)
    await harness.start_match(ann)
    assert "Your clubs:" in ann.last_private_text
    caplog.clear()


async def test_a_table_whose_computer_failed_is_woken_by_the_next_sweep(harness, ann, caplog, monkeypatch):
    await harness.start_match(ann)
    await play_until_turn(harness, ann)
    with monkeypatch.context() as patch:
        patch.setattr(computers, "choose", lambda level, view: 1 / 0)
        await ann.make_move()
    assert not ann.panel.playable_cards
    await harness.advance_time(61)
    assert ann.panel.playable_cards
    caplog.clear()
