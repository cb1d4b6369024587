"""Validates message contents against Discord's limits."""

import re
from collections.abc import Container
from typing import Any

from bot.fake_discord.errors import DiscordErrorCode, build_api_error, require_valid_body
from bot.fake_discord.model import MAX_FILE_BYTES, Attachment, Json

ACTION_ROW, BUTTON, STRING_SELECT, USER_SELECT, CHANNEL_SELECT = 1, 2, 3, 5, 8
LINK_STYLE = 5


def require_valid_length(field_name: str, value: Any, max_length: int, min_length: int = 0) -> None:
    length = len(value or "")
    if not min_length <= length <= max_length:
        raise build_api_error(
            DiscordErrorCode.INVALID_FORM_BODY,
            f"{field_name} must have a length of {min_length} to {max_length}, not {length}",
        )


def validate_attachments(attachments: list[Attachment]) -> None:
    if len(attachments) > 10:
        raise build_api_error(DiscordErrorCode.TOO_MANY_ATTACHMENTS)
    for attachment in attachments:
        if attachment.size > MAX_FILE_BYTES:
            raise build_api_error(DiscordErrorCode.REQUEST_TOO_LARGE)
        require_valid_length("an attachment's description", attachment.description, 1024)


def validate_embeds(embeds: list[Json]) -> None:
    require_valid_length("the list of embeds", embeds, 10)
    text_fields = []
    for embed in embeds:
        require_valid_length("an embed's list of fields", embed.get("fields"), 25)
        text_fields += [
            ("title", embed.get("title"), 256),
            ("description", embed.get("description"), 4096),
            ("footer", embed.get("footer", {}).get("text"), 2048),
            ("author", embed.get("author", {}).get("name"), 256),
        ]
        for embed_field in embed.get("fields", ()):
            text_fields += [("field name", embed_field["name"], 256), ("field value", embed_field["value"], 1024)]
    for field_name, text, max_length in text_fields:
        require_valid_length(f"an embed's {field_name}", text, max_length)
    require_valid_length("the text of all embeds", "".join(text or "" for _, text, _ in text_fields), 6000)


def validate_action_rows(rows: list[Json], emojis: Container[int]) -> None:
    require_valid_length("the list of rows", rows, 5)
    custom_ids = []
    for row in rows:
        require_valid_body(row["type"] == ACTION_ROW, "top-level components must be action rows")
        require_valid_length("a row", row["components"], 5, min_length=1)
        for component in row["components"]:
            if component["type"] == BUTTON:
                _validate_button(component, emojis)
            else:
                require_valid_body(len(row["components"]) == 1, "a select must have a row to itself")
                _validate_select_menu(component, emojis)
            if component.get("style") != LINK_STYLE:
                require_valid_length("a custom_id", component.get("custom_id"), 100, min_length=1)
                custom_ids.append(component["custom_id"])
    require_valid_body(len(custom_ids) == len(set(custom_ids)), "a custom_id is used twice")


def _validate_button(button: Json, emojis: Container[int]) -> None:
    require_valid_body(button.get("style") in range(1, LINK_STYLE + 1), "a button's style must be 1 to 5")
    require_valid_body((button.get("label") or "").strip() or button.get("emoji"), "a button needs a label or an emoji")
    require_valid_length("a button's label", button.get("label"), 80)
    _validate_emoji(button.get("emoji"), emojis)
    if button["style"] == LINK_STYLE:
        require_valid_body("custom_id" not in button, "a link button can't have a custom_id")
        require_valid_body(re.match("(https?|discord)://", button.get("url", "")), "a link button needs an http(s) URL")
        require_valid_length("a button's URL", button["url"], 512)


def _validate_select_menu(select: Json, emojis: Container[int]) -> None:
    component_type = select["type"]
    require_valid_body(
        component_type in (STRING_SELECT, USER_SELECT, CHANNEL_SELECT),
        f"component type {component_type} is not modelled",
    )
    require_valid_length("a placeholder", select.get("placeholder"), 150)
    min_values, max_values = select.get("min_values", 1), select.get("max_values", 1)
    require_valid_body(
        0 <= min_values <= max_values and 1 <= max_values <= 25,
        "min_values must be 0 to max_values, and max_values 1 to 25",
    )
    if component_type != STRING_SELECT:
        return
    options = select.get("options", [])
    require_valid_length("a select's list of options", options, 25, min_length=max_values)
    require_valid_body(len({option["value"] for option in options}) == len(options), "an option's value is used twice")
    require_valid_body(
        sum(bool(option.get("default")) for option in options) <= max_values, "too many options are the default"
    )
    for option in options:
        require_valid_length("an option's label", option["label"], 100, min_length=1)
        require_valid_length("an option's value", option["value"], 100, min_length=1)
        require_valid_length("an option's description", option.get("description"), 100)
        _validate_emoji(option.get("emoji"), emojis)


def _validate_emoji(emoji: Json | None, emojis: Container[int]) -> None:
    if emoji and emoji.get("id"):
        require_valid_body(int(emoji["id"]) in emojis, f"the application has no emoji {emoji['id']}")
    elif emoji:
        require_valid_body(re.fullmatch(r"[#*\d]?[^\x00-\x7f]+", emoji["name"]), f"{emoji['name']!r} is not an emoji")
