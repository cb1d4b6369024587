"""Fixtures that run the real bot in a subprocess, connected to the fake Discord server."""

import asyncio
from asyncio.subprocess import PIPE, STDOUT
from typing import NamedTuple

import pytest

from tools.faults import FaultInjectingDiscord
from tools.load.audit import DisplayAuditor
from tools.load.process import HEARTS_COMMAND, BotProcess, build_process_environment
from tools.load.simulated_table import ClientProfile, SimulatedTable


class CommandResult(NamedTuple):
    exit_code: int
    lines: list[str]


@pytest.fixture(autouse=True)
def long_response_timeout(monkeypatch):
    """Extend the interaction response timeout, so that no test fails on a loaded machine."""
    monkeypatch.setattr("bot.fake_discord.interactions.RESPONSE_TIMEOUT_SECONDS", 30)


@pytest.fixture
async def fake_discord():
    async with FaultInjectingDiscord(rate_limits=False) as fake_discord:
        yield fake_discord


@pytest.fixture
def bot_process(fake_discord, tmp_path):
    return BotProcess(fake_discord, tmp_path)


@pytest.fixture
def run_cli(bot_process, tmp_path):
    """Return a coroutine function that runs a `hearts` command to completion with `bot_process`'s settings.

    Keyword arguments override environment variables: `await run_cli("check", DISCORD_TOKEN="")`.
    """

    async def run_command(*arguments, **settings):
        process = await asyncio.create_subprocess_exec(
            *HEARTS_COMMAND,
            *arguments,
            cwd=tmp_path,
            env=build_process_environment(**bot_process.settings | settings),
            stdout=PIPE,
            stderr=STDOUT,
        )
        try:
            output, _ = await asyncio.wait_for(process.communicate(), 60)
        except TimeoutError:
            process.kill()
            raise
        return CommandResult(process.returncode, output.decode(errors="replace").splitlines())

    return run_command


@pytest.fixture
def auditor():
    return DisplayAuditor()


@pytest.fixture
def simulated_table(fake_discord, auditor):
    """A simulated table at which Ann plays one hand against computers, with no delay between moves."""
    profile = ClientProfile(tap_interval_seconds=0, timeout_seconds=30, speed="off", hand_count=1)
    return SimulatedTable(
        fake_discord, fake_discord.channel, [fake_discord.add_person("Ann")], "standard", profile, auditor
    )
