import asyncio
import os
import sqlite3
import ssl
import sys
from contextlib import closing

import aiohttp
import pytest
from yarl import URL

from bot.app.launch import translate_startup_errors
from bot.app.settings import Settings
from bot.runtime.errors import StartupError
from data.connection import open_database
from tools.load.process import wait_until

needs_signals = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGTERM to send")


@pytest.fixture
async def database(bot_process):
    async with open_database(bot_process.database_path):
        pass
    return bot_process.database_path


@pytest.fixture
def assert_startup_fails(run_cli, bot_process):
    async def check_failure(*expected_phrases, **settings):
        before = bot_process.database_path.read_bytes()
        exit_code, lines = await run_cli("run", **settings)
        assert exit_code == 1
        assert len(lines) == 1, lines
        assert [phrase for phrase in expected_phrases if phrase not in lines[0]] == [], lines
        assert bot_process.database_path.read_bytes() == before

    return check_failure


async def test_a_missing_token_gives_a_one_line_error(database, assert_startup_fails):
    await assert_startup_fails("DISCORD_TOKEN isn't set", "Developer Portal", DISCORD_TOKEN="")


async def test_a_wrong_token_gives_a_one_line_error(database, assert_startup_fails):
    await assert_startup_fails("refused the token in DISCORD_TOKEN", "Developer Portal", DISCORD_TOKEN="wrong")


async def test_a_bad_setting_gives_a_one_line_error(database, assert_startup_fails):
    await assert_startup_fails("HEARTS_TIMEZONE", "Europe/Paris", HEARTS_TIMEZONE="Paris")


async def test_a_discord_outage_gives_a_one_line_error(database, assert_startup_fails, fake_discord):
    fake_discord.faults.inject_server_error("GET /users/@me", 503)
    await assert_startup_fails("can't be reached", "503")


@pytest.mark.parametrize(("system", "remedy"), [("darwin", "Install Certificates"), ("linux", "ca-certificates")])
async def test_missing_certificates_are_named(monkeypatch, system, remedy):
    settings, key = Settings.model_construct(), aiohttp.client_reqrep.ConnectionKey("localhost", 443, *[None] * 5)
    monkeypatch.setattr(sys, "platform", system)
    with pytest.raises(StartupError, match=remedy):
        async with translate_startup_errors(settings):
            raise aiohttp.ClientConnectorCertificateError(key, ssl.SSLCertVerificationError())


async def test_a_database_from_a_newer_release_gives_a_one_line_error(database, assert_startup_fails):
    with closing(sqlite3.connect(database)) as db:
        db.execute("PRAGMA user_version = 9999")
    await assert_startup_fails("hearts.db", "newer release", "Upgrade")


async def test_a_file_that_is_not_a_database_gives_a_one_line_error(bot_process, assert_startup_fails):
    bot_process.database_path.write_text("My shopping list\n" * 100)
    await assert_startup_fails("hearts.db", "HEARTS_DATABASE")


async def test_an_unwritable_database_gives_a_one_line_error(database, assert_startup_fails):
    database.chmod(0o444)
    invalid_path_settings = {"HEARTS_DATABASE": "hearts.db/hearts.db"}  # For root, which ignores file modes.
    await assert_startup_fails(
        "hearts.db", "HEARTS_DATABASE", **(invalid_path_settings if os.access(database, os.W_OK) else {})
    )


async def test_a_second_process_on_one_database_exits_and_the_first_keeps_running(
    bot_process, run_cli, fake_discord, simulated_table
):
    async with bot_process:
        exit_code, [line] = await run_cli("run")
        assert exit_code == 1
        assert "hearts.db is in use by another copy" in line
        lobby = (await simulated_table.people[0].run_command(fake_discord.channel, "hearts")).message
        assert await fake_discord.wait_until(lambda: lobby.components, timeout_seconds=30)
        assert fake_discord.metrics.login_count == 1
        assert "https://discord.com/oauth2/authorize?client_id=" in bot_process.log


@needs_signals
async def test_sigterm_during_a_login_that_hangs_exits_cleanly(bot_process, fake_discord):
    hang = fake_discord.faults.inject_delay("GET /users/@me")
    await bot_process.spawn_process()
    try:
        await wait_until(lambda: hang.hit_count)
        assert await asyncio.wait_for(bot_process.terminate(), 5) == 0
    finally:
        await bot_process.kill()
    assert bot_process.log == ""


async def test_the_playground_names_a_port_that_is_in_use(run_cli, fake_discord):
    port = URL(fake_discord.api_url).port
    exit_code, [line] = await run_cli("demo", "--no-browser", "--port", str(port))
    assert exit_code == 1
    assert line.startswith(f"Port {port} can't be used")
