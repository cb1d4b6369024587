"""A fake Discord server on loopback: real HTTP, a real gateway socket, and simulated users."""

from bot.fake_discord.errors import ClientActionError, InteractionTimeoutError
from bot.fake_discord.interactions import Interaction
from bot.fake_discord.model import Attachment, Channel, DiscordServer, Message
from bot.fake_discord.people import SimulatedUser
from bot.fake_discord.server import FakeDiscord

__all__ = [
    "Attachment",
    "Channel",
    "ClientActionError",
    "DiscordServer",
    "FakeDiscord",
    "Interaction",
    "InteractionTimeoutError",
    "Message",
    "SimulatedUser",
]
