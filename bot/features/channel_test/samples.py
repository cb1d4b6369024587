"""The two sample images that the checks upload."""

import io

import discord

import render
from bot.features.channel_test.check_run import UnexpectedResponseError
from bot.features.channel_test.screens import FIRST_IMAGE, SECOND_IMAGE
from bot.runtime.workers import WorkerManager
from bot.ui.content import FileAttachment, ImageAttachment


async def render_sample_images(workers: WorkerManager) -> tuple[FileAttachment, FileAttachment]:
    """Return two images, one in each encoding that table images use."""
    return await _render_sample_image(workers, FIRST_IMAGE, compact=False), await _render_sample_image(
        workers, SECOND_IMAGE, compact=True
    )


def to_discord_file(image: FileAttachment) -> discord.File:
    return discord.File(io.BytesIO(image.data), image.filename)


def require_single_attachment(image: FileAttachment, message: discord.Message) -> None:
    if (filenames := [attachment.filename for attachment in message.attachments]) != [image.filename]:
        raise UnexpectedResponseError("the old picture stayed" if filenames else "it has no picture")


async def _render_sample_image(workers: WorkerManager, attachment: ImageAttachment, compact: bool) -> FileAttachment:
    image = await workers.run_render_job(render.render_scene, attachment.scene, compact)
    return FileAttachment(f"{attachment.file_stem}.{image.extension}", image.data)
