"""A web client for the fake Discord server, for playing the bot without Discord."""

from bot.playground.server import Playground, serve_playground

__all__ = ["Playground", "serve_playground"]
