import re

import pytest

from tools.load.process import BotProcess

ACCEPTED_LINE = "DEBUG Discord accepted PATCH /webhooks/*/*/messages/@original: status 200"
REFUSED_LINE = "WARNING Discord refused PATCH /webhooks/*/*/messages/@original: status 404, code 10015"


@pytest.mark.parametrize(
    ("level", "expected"), [(" Debug ", [ACCEPTED_LINE, REFUSED_LINE]), ("", [REFUSED_LINE]), ("error", [])]
)
async def test_the_log_level_sets_how_much_is_logged_and_discord_py_stays_quiet(
    fake_discord, tmp_path, level, expected
):
    async with BotProcess(fake_discord, tmp_path, HEARTS_LOG_LEVEL=level) as bot_process:
        ann = fake_discord.add_person("Ann")
        fake_discord.faults.inject_api_error("PATCH /webhooks/*", 10015)
        for _ in range(2):  # The first is logged before the second is displayed.
            screen = (await ann.run_command(fake_discord.channel, "hearts-rules")).message
            await fake_discord.wait_until(lambda: screen.components, timeout_seconds=30)  # noqa: B023
    assert [line for line in (ACCEPTED_LINE, REFUSED_LINE) if line in bot_process.log] == expected
    assert [
        line for line in re.findall("DEBUG .*", bot_process.log) if not line.startswith("DEBUG Discord accepted")
    ] == []
    assert fake_discord.token not in bot_process.log
