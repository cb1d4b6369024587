"""Sound clips as 20 ms Opus frames. `tools.sounds` generates the files."""

from functools import cache
from importlib.resources import files

from bot.delivery import discord_internals

type Clip = tuple[bytes, ...]

TRUMPET_CLIP = "trumpet"
CARD_CLIPS = ("card1", "card2", "card3")  # Rotated, so that consecutive cards do not sound identical.


@cache
def load_audio_clip(name: str) -> Clip:
    with (files(__package__) / f"{name}.ogg").open("rb") as file:
        _head, _tags, *frames = discord_internals.read_ogg_packets(file)
    return tuple(frames)
