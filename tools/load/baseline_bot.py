"""Benchmark baseline: a minimal discord.py bot that responds to every tap with one prerendered image."""

import io
import os
import sys
from pathlib import Path

import discord

from bot.delivery import discord_internals


def main() -> None:
    image_bytes, button_count = Path(sys.argv[1]).read_bytes(), int(sys.argv[2])
    discord_internals.set_api_url(os.environ["HEARTS_API_URL"])
    client = discord.AutoShardedClient(intents=discord.Intents(guilds=True))
    tree = discord.app_commands.CommandTree(client)
    client.setup_hook = tree.sync

    def build_view() -> discord.ui.View:
        view = discord.ui.View()
        for index in range(button_count):
            view.add_item(discord.ui.Button(label="Again", custom_id=str(index)))
        view.stop()
        return view

    @tree.command(name="begin", description="Begin")
    async def handle_begin(interaction: discord.Interaction) -> None:
        await interaction.response.send_message(view=build_view(), ephemeral=True)

    @client.event
    async def on_interaction(interaction: discord.Interaction) -> None:
        if interaction.type is discord.InteractionType.component:
            file = discord.File(io.BytesIO(image_bytes), "table.jpg")
            await interaction.response.edit_message(attachments=[file], view=build_view())

    client.run(os.environ["DISCORD_TOKEN"], log_handler=None)


if __name__ == "__main__":
    main()
