"""Check that an installed `hearts` executable plays a match against Expert, outside this checkout."""

import argparse
import asyncio
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.fake_discord import FakeDiscord
from tools.load.audit import DisplayAuditor
from tools.load.process import BotProcess
from tools.load.simulated_table import ClientProfile, SimulatedTable


async def check_installation(executable: Path) -> None:
    with TemporaryDirectory() as working_directory:
        async with FakeDiscord(rate_limits=False) as fake_discord:
            auditor, profile = DisplayAuditor(), ClientProfile(tap_interval_seconds=0, speed="off", hand_count=4)
            table = SimulatedTable(
                fake_discord, fake_discord.channel, [fake_discord.add_person("Ann")], "expert", profile, auditor
            )
            async with BotProcess(fake_discord, Path(working_directory), (str(executable), "run")) as bot_process:
                await asyncio.wait([asyncio.create_task(table.play_match())], timeout=120)
            audit_result = await auditor.audit_database(bot_process.database_path)
            if (
                not audit_result.shown_count
                or audit_result.unfinished_count
                or audit_result.lost_count
                or bot_process.error_count
            ):
                sys.exit(f"{executable} did not complete a match: {audit_result}\n{bot_process.log}")
    print(f"{executable} played a match, and sent {fake_discord.metrics.files_uploaded} images.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hearts", type=Path, help="path of the installed executable")
    asyncio.run(check_installation(parser.parse_args().hearts.absolute()))
