"""Owner alerts, `hearts health` and the failures of `hearts check`, with the real program."""

import asyncio
import os
import sqlite3
import subprocess
import sys
import time
from asyncio.subprocess import PIPE
from contextlib import closing
from importlib.resources import files

import psutil
import pytest

from bot.runtime.version import get_version
from data.connection import open_database
from hearts.durations import HOUR
from tools.load.process import BotProcess, build_process_environment, wait_until

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="Needs POSIX links, terminals and resource limits")


def make_command(setup):
    """Return the command line of `hearts`, preceded by the Python statements in `setup`."""
    return sys.executable, "-c", f"{setup}\nfrom bot.app.cli import main\nmain()"


FAST_POLLING = "import bot.app.cli, bot.app.monitor as m; m.POLL_SECONDS = m.CHECK_INTERVAL_SECONDS = 0.1"
# Writes of file contents fail, as on a full disk, but empty files can be created.
NO_FILE_WRITES = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))"


@pytest.fixture
def bot_process(fake_discord, tmp_path):
    return BotProcess(fake_discord, tmp_path, (*make_command(FAST_POLLING), "run"))


@pytest.fixture
def owner(fake_discord):
    fake_discord.application.owner = fake_discord.add_person("Olga")
    return fake_discord.application.owner


def get_alerts(owner):
    return [message.content for message in owner.get_visible_messages(owner.dm_channel)]


async def wait_for_alert(owner, text):
    return (await owner.wait_for_message(owner.dm_channel, lambda message: text in message.content, 30)).content


async def wait_for_health(run_cli, text):
    async with asyncio.timeout(60):
        while text not in (result := await run_cli("health")).lines[0]:
            pass
    return result.exit_code


async def get_check_failures(run_cli):
    exit_code, lines = await run_cli("check")
    failures = [line for line in lines if line.startswith("WRONG")]
    assert exit_code == bool(failures), lines
    return failures


async def test_version_is_printed_despite_a_bad_setting(run_cli):
    assert await run_cli("--version", HEARTS_MAX_TABLES="many") == (0, [f"hearts {get_version()}"])


async def test_a_service_without_a_token_fails_instead_of_starting_the_playground(run_cli, tmp_path):
    exit_code, [line] = await asyncio.wait_for(run_cli(DISCORD_TOKEN=""), 30)
    assert (exit_code, "DISCORD_TOKEN isn't set" in line, list(tmp_path.iterdir())) == (1, True, [])


@posix_only
def test_a_terminal_without_a_token_gets_the_playground(bot_process, tmp_path):
    setup = "import bot.app.cli, bot.app.launch\nasync def demo(*_): print('started')\nbot.app.launch.run_demo = demo"
    controller, terminal = os.openpty()
    with os.fdopen(controller, "rb", 0) as output, os.fdopen(terminal):
        variables = build_process_environment(PYTHONPATH=bot_process.settings["PYTHONPATH"])
        subprocess.run(make_command(setup), cwd=tmp_path, env=variables, stdin=terminal, stdout=terminal, check=True)
        assert b"this is the playground" in output.read(4096)


@pytest.mark.parametrize("module", ["bot.app.settings", "bot.runtime.worker_loop"])
def test_the_systems_time_zone_files_are_ignored(bot_process, tmp_path, module):
    (tmp_path / "Asia").mkdir()
    (tmp_path / "Asia" / "Tokyo").write_bytes((files("tzdata.zoneinfo") / "UTC").read_bytes())
    code = f"import {module}, datetime, zoneinfo; print(datetime.datetime.now(zoneinfo.ZoneInfo('Asia/Tokyo')))"
    variables = build_process_environment(**bot_process.settings, PYTHONTZPATH=str(tmp_path))
    assert subprocess.check_output([sys.executable, "-c", code], env=variables, text=True).strip().endswith("+09:00")


async def test_commands_are_registered_with_activities_enabled(bot_process, fake_discord, run_cli):
    fake_discord.commands.enable_activities()
    entry_point = fake_discord.commands.get_registered_commands()["launch"]
    async with asyncio.timeout(30), bot_process:
        assert "hearts" in fake_discord.commands.get_registered_commands()
        assert fake_discord.commands.get_registered_commands()["launch"] == entry_point
        exit_code, lines = await run_cli("check")
    assert exit_code == 0
    assert f"Commands: all {len(fake_discord.commands.get_registered_commands()) - 1} are registered." in "".join(lines)


@pytest.mark.parametrize("scopes", [("applications.commands",), ("applications.commands", "bot")])
async def test_check_reports_an_install_link_without_the_bot_scope(fake_discord, run_cli, scopes):
    fake_discord.application.install_scopes = scopes
    exit_code, lines = await run_cli("check")
    assert (exit_code, any("Default Install Settings" in line for line in lines)) == (0, "bot" not in scopes)


@posix_only
async def test_failing_backups_are_reported_once_across_crashes_and_again_when_fixed(
    bot_process, run_cli, owner, tmp_path
):
    (link := tmp_path / "hearts-backups").symlink_to(tmp_path / "unmounted")
    [failure] = await get_check_failures(run_cli)
    assert str(link) in failure
    async with bot_process:
        assert str(link) in await wait_for_alert(owner, "Backups")
        await wait_until(lambda: any(tmp_path.glob("hearts-status/sent-*")))
    async with bot_process:
        assert await wait_for_health(run_cli, "is connected") == 0
    link.unlink()
    assert await get_check_failures(run_cli) == []
    async with bot_process:
        await wait_for_alert(owner, "Fixed")
    assert len(get_alerts(owner)) == 2


async def test_a_backup_that_fails_in_a_writable_directory_is_reported(fake_discord, run_cli, owner, tmp_path):
    setup = "import data.database\nasync def fail(*_): raise OSError(5, 'I/O error')\n"
    setup += "data.database.Database.copy_to = fail"
    async with BotProcess(fake_discord, tmp_path, (*make_command(f"{FAST_POLLING}\n{setup}"), "run")):
        assert "I/O error" in await wait_for_alert(owner, "Backups")
        [failure] = await get_check_failures(run_cli)
    assert "backup" in failure


async def test_a_nearly_full_disk_is_reported_to_a_teams_owner_and_fails_check(fake_discord, owner, tmp_path):
    fake_discord.application.owned_by_team = True
    setup = "import shutil, types; shutil.disk_usage = lambda _: types.SimpleNamespace(free=7_000_000)"
    command = make_command(f"{FAST_POLLING}\n{setup}")
    async with BotProcess(fake_discord, tmp_path, (*command, "run")):
        assert "7 MB" in await wait_for_alert(owner, "nearly full")
    check = BotProcess(fake_discord, tmp_path, (*command, "check"))
    await check.spawn_process()
    assert await check.process.wait() == 1
    assert "WRONG The disk" in check.log


@posix_only
async def test_a_crash_loop_on_a_full_disk_sends_one_message(bot_process, fake_discord, owner, tmp_path):
    async with open_database(bot_process.database_path):
        pass
    # Also counts duplicates that a nonce would hide.
    posts = fake_discord.faults.inject_delay("POST /channels/*/messages", 0, times=None)
    for _ in range(3):
        process = await asyncio.create_subprocess_exec(
            *make_command(NO_FILE_WRITES),
            "run",
            cwd=tmp_path,
            env=build_process_environment(**bot_process.settings),
            stderr=PIPE,
        )
        _, output = await asyncio.wait_for(process.communicate(), 30)
        assert process.returncode == 1, output
    [alert] = get_alerts(owner)
    assert ("The bot has stopped" in alert, posts.hit_count) == (True, 1)
    async with bot_process:
        await wait_for_alert(owner, "Fixed")


@pytest.mark.skipif(sys.platform != "linux", reason="Sets another process's resource limit")
async def test_a_disk_that_fills_during_play_is_reported_and_then_fixed(fake_discord, run_cli, owner, tmp_path):
    command = make_command(f"{FAST_POLLING}; m.SAVE_FAILURE_GRACE_SECONDS = 0")
    async with BotProcess(fake_discord, tmp_path, (*command, "run")) as bot_process:
        await wait_until(lambda: any(tmp_path.glob("hearts-backups/*-daily.db")))
        process = psutil.Process(bot_process.process.pid)
        limits = process.rlimit(psutil.RLIMIT_FSIZE)
        process.rlimit(psutil.RLIMIT_FSIZE, (0, limits[1]))
        await wait_for_alert(owner, "No move can be saved")
        assert await wait_for_health(run_cli, "can't save") == 1
        process.rlimit(psutil.RLIMIT_FSIZE, limits)
        await wait_for_alert(owner, "Fixed")
    assert len(get_alerts(owner)) == 2


async def test_a_second_copy_sends_no_alert_and_leaves_the_first_healthy(bot_process, run_cli, owner):
    async with bot_process:
        await wait_for_health(run_cli, "is connected")
        assert (await run_cli("run")).exit_code == 1
        assert (await run_cli("health")).exit_code == 0
    assert get_alerts(owner) == []


async def test_refused_registration_is_reported_and_fails_check_until_it_succeeds(
    bot_process, fake_discord, run_cli, owner
):
    fake_discord.faults.inject_api_error("PUT /applications/*/commands", 50001, times=None)
    await bot_process.spawn_process()
    try:
        assert "50001" in await wait_for_alert(owner, "Commands")
        [failure] = await get_check_failures(run_cli)
        assert "register" in failure
    finally:
        await bot_process.kill()
    fake_discord.faults.clear()
    async with bot_process:
        await wait_for_alert(owner, "Fixed")
        assert await get_check_failures(run_cli) == []


async def test_a_corrupt_match_is_reported_until_it_is_ignored(bot_process, fake_discord, run_cli, owner):
    async with bot_process:
        lobby = (await owner.run_command(fake_discord.channel, "hearts")).message
        await fake_discord.wait_until(lambda: lobby.components, timeout_seconds=30)
    with closing(sqlite3.connect(bot_process.database_path)) as db, db:
        [(match_id,)] = db.execute("UPDATE matches SET state = '{' RETURNING id").fetchall()
    [failure] = await get_check_failures(run_cli)
    assert f"hearts ignore-match {match_id}" in failure
    async with bot_process:
        await wait_for_alert(owner, f"hearts ignore-match {match_id}")
        await wait_until(lambda: any(bot_process.database_path.parent.glob("hearts-status/sent-*")))
    with closing(sqlite3.connect(bot_process.database_path)) as db, db:
        db.execute("UPDATE matches SET due_at = due_at + 86400")  # Startup loads only matches that are due.
    async with bot_process:
        await wait_for_health(run_cli, "is connected")
        assert (await run_cli("ignore-match", str(match_id + 1))).exit_code == 1
        assert len(get_alerts(owner)) == 1
        assert (await run_cli("ignore-match", str(match_id))).exit_code == 0
        await wait_for_alert(owner, "Fixed")
    assert await get_check_failures(run_cli) == []


async def test_only_downtime_over_an_hour_is_reported_and_check_passes(bot_process, run_cli, owner, tmp_path):
    for downtime, alert_count in (0, 0), (0.9 * HOUR, 0), (3 * HOUR, 1):
        if downtime:
            os.utime(tmp_path / "hearts-status" / "online", (time.time() - downtime,) * 2)
        async with bot_process:
            await wait_for_health(run_cli, "is connected")
            if alert_count:
                await wait_for_alert(owner, "offline")
            assert len(get_alerts(owner)) == alert_count
    assert await get_check_failures(run_cli) == []


@pytest.mark.parametrize("interaction_kind", ["command", "tap"])
async def test_a_refused_alert_is_shown_privately_at_the_owners_next_use(
    bot_process, fake_discord, owner, tmp_path, interaction_kind
):
    (tmp_path / "hearts-backups").touch()
    refusal = fake_discord.faults.inject_api_error("POST /users/@me/channels", 50001, times=None)
    ann = fake_discord.add_person("Ann")

    def find_alerts(person):
        return [
            message for message in person.get_visible_messages(fake_discord.channel) if "Backups" in message.content
        ]

    async with bot_process:
        await wait_until(lambda: any(tmp_path.glob("hearts-status/retry*")))
    async with bot_process:
        lobby = (
            await (ann if interaction_kind == "tap" else owner).run_command(fake_discord.channel, "hearts")
        ).message
        await fake_discord.wait_until(lambda: lobby.components, timeout_seconds=30)
        if interaction_kind == "tap":
            await owner.click_button(lobby, "Join")
        [alert] = await fake_discord.wait_until(lambda: find_alerts(owner), timeout_seconds=30)
    assert (alert.is_ephemeral, find_alerts(ann), refusal.hit_count) == (True, [], 1)
    assert lobby.components


async def test_health_passes_only_while_a_bot_is_connected_and_can_save(bot_process, fake_discord, run_cli, tmp_path):
    assert await run_cli("health") == (1, [f"No bot is running on {bot_process.database_path}."])
    assert list(tmp_path.iterdir()) == []
    async with bot_process:
        assert await wait_for_health(run_cli, "is connected") == 0
        with closing(sqlite3.connect(bot_process.database_path, timeout=30)) as db:
            db.execute("BEGIN IMMEDIATE")
            assert await wait_for_health(run_cli, "can't save") == 1
        assert await wait_for_health(run_cli, "is connected") == 0
        fake_discord.faults.inject_delay("GET /gateway/bot", times=None)
        fake_discord.disconnect_gateway(resumable=False)
        assert await wait_for_health(run_cli, "isn't connected") == 1


@posix_only
async def test_health_fails_as_soon_as_the_bot_is_killed(bot_process, run_cli):
    async with bot_process:
        assert await wait_for_health(run_cli, "is connected") == 0
    assert (await run_cli("health")).exit_code == 1
