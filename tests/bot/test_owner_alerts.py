"""When an owner alert is repeated, tested with a fake clock."""

import discord
import pytest

from bot.app.alerts import OwnerAlerts
from bot.app.launch import authenticate_client
from bot.app.problems import HealthProblem, check_backup_directory
from bot.app.settings import Settings
from bot.app.status import StatusTimestampStore
from hearts.durations import DAY, HOUR
from tests.bot import internals
from tests.bot.clock import FakeClock

DISK_FULL_ALERT, DISK_FIXED_ALERT = "⚠️ Full", "✅ Fixed: the disk has enough free space again."


@pytest.fixture
async def report_problems(fake_discord, tmp_path, monkeypatch):
    """`await report_problems(seconds, problems)` runs a new `OwnerAlerts` at `seconds`.

    The call returns the text of the owner's new messages.
    """
    internals.restore_urls_after_test(monkeypatch)
    owner = fake_discord.application.owner = fake_discord.add_person("Olga")
    async with discord.Client(intents=discord.Intents(guilds=True)) as client:
        await authenticate_client(client, Settings(DISCORD_TOKEN=fake_discord.token, api_url=fake_discord.api_url))

        async def send_alerts(seconds, problems):
            previous_count = len(owner.get_visible_messages(owner.dm_channel))
            alerts = OwnerAlerts(
                client, StatusTimestampStore(tmp_path / "hearts.db"), FakeClock(lambda: 1.8e9 + seconds)
            )
            alerts.problems = problems
            await alerts.send_due_alerts()
            return [message.content for message in owner.get_visible_messages(owner.dm_channel)[previous_count:]]

        yield send_alerts


async def test_a_persistent_problem_is_repeated_only_after_a_day(report_problems):
    sent = [await report_problems(seconds, {HealthProblem.DISK: "Full"}) for seconds in (0, 1, DAY - 1, DAY, DAY + 1)]
    assert sent == [[DISK_FULL_ALERT], [], [], [DISK_FULL_ALERT], []]


async def test_a_flapping_problem_sends_two_messages_a_day(report_problems):
    sent = [
        await report_problems(hour * HOUR, {HealthProblem.DISK: None if hour % 2 else "Full"}) for hour in range(26)
    ]
    assert sent == [[DISK_FULL_ALERT], [DISK_FIXED_ALERT], *[[]] * 22, [DISK_FULL_ALERT], [DISK_FIXED_ALERT]]


async def test_a_problem_that_has_not_been_checked_since_a_restart_is_not_reported_as_fixed(report_problems):
    await report_problems(0, {HealthProblem.DISK: "Full"})
    assert await report_problems(1, {}) == []
    assert await report_problems(2, {HealthProblem.DISK: None}) == [DISK_FIXED_ALERT]


async def test_one_problem_does_not_suppress_another(report_problems):
    await report_problems(0, {HealthProblem.DISK: "Full"})
    assert await report_problems(1, {HealthProblem.DISK: "Full", HealthProblem.BACKUP: "No backup"}) == ["⚠️ No backup"]


@pytest.mark.parametrize(("status", "retry_seconds"), [(503, 60), (403, HOUR)])
async def test_a_failed_message_is_retried_later(report_problems, fake_discord, status, retry_seconds):
    fake_discord.faults.inject_server_error("POST /channels/*/messages", status)
    sent = [
        await report_problems(seconds, {HealthProblem.DISK: "Full"})
        for seconds in (0, retry_seconds - 1, retry_seconds)
    ]
    assert sent == [[], [], [DISK_FULL_ALERT]]


async def test_a_message_whose_reply_was_lost_is_not_duplicated(report_problems, fake_discord):
    fake_discord.faults.inject_server_error("POST /channels/*/messages", 503, applied=True)
    assert [await report_problems(seconds, {HealthProblem.DISK: "Full"}) for seconds in (0, 60)] == [
        [DISK_FULL_ALERT],
        [],
    ]


def test_another_users_backup_directory_is_reported_even_to_root(tmp_path, monkeypatch):
    (database := tmp_path / "hearts.db").touch()
    (directory := tmp_path / "hearts-backups").mkdir(0o700)
    assert check_backup_directory(database) is None
    real_stat = type(database).stat

    def get_stat(path, **options):
        result = real_stat(path, **options)
        return type(result)((*result[:4], 1001 if path == directory else 1002, *result[5:]))

    monkeypatch.setattr(type(database), "stat", get_stat)
    assert f"`{directory}` is read-only, or another user's" in check_backup_directory(database)
