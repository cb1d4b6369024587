"""Converts the slash commands named in a message to clickable command mentions."""

import re
from collections.abc import Iterable

from discord import app_commands

# A command that is followed by an option stays as text to be copied or typed, since a mention cannot carry options.
_COMMAND_PATTERN = re.compile(r"```[^`]*```|`(/[-a-z]+)`|`[^`]*`|(?<![^\s(])(/[-a-z]+)(?![-\w/]| [a-z]+:)")


class SlashCommandMentions:
    def __init__(self) -> None:
        self._mentions: dict[str, str] = {}

    def set_commands(self, commands: Iterable[app_commands.AppCommand]) -> None:
        """Store the mentions of the registered `commands`. Until this is called, commands stay as plain text."""
        self._mentions = {f"/{command.name}": command.mention for command in commands}

    def insert_mentions(self, text: str, max_length: int) -> str:
        if "/" not in text:
            return text
        linked_text = _COMMAND_PATTERN.sub(lambda match: self._mentions.get(match[1] or match[2], match[0]), text)
        return linked_text if len(linked_text) <= max_length else text
