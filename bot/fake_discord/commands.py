"""The bot's slash commands: validation of their definitions, and availability by channel and user."""

import re

from bot.fake_discord.errors import DiscordErrorCode, build_api_error, require_valid_body
from bot.fake_discord.model import APPLICATION_ID, Channel, Json, User
from bot.fake_discord.state import DiscordState
from bot.fake_discord.validation import require_valid_length

STRING_OPTION, INTEGER_OPTION, BOOLEAN_OPTION, USER_OPTION, CHANNEL_OPTION, NUMBER_OPTION = 3, 4, 5, 6, 7, 10
SERVER_CONTEXT, BOT_DM_CONTEXT, OTHER_DM_CONTEXT = 0, 1, 2
SERVER_INSTALL, USER_INSTALL = 0, 1
SLASH_COMMAND, ENTRY_POINT = 1, 4
CHOICE_TYPES: dict[int, tuple[type, ...]] = {STRING_OPTION: (str,), INTEGER_OPTION: (int,), NUMBER_OPTION: (int, float)}


class CommandRegistry:
    def __init__(self, state: DiscordState) -> None:
        self._state = state
        self._commands_by_name: dict[str, Json] = {}

    def __bool__(self) -> bool:
        return not all(map(_is_entry_point_command, self._commands_by_name.values()))

    def get_registered_commands(self) -> dict[str, Json]:
        return self._commands_by_name

    def enable_activities(self) -> None:
        """Create the global Entry Point command, as Enable Activities does in the Developer Portal."""
        entry_point = {"type": ENTRY_POINT, "name": "launch", "description": "Launch an activity", "handler": 2}
        self.overwrite_commands([*self.get_registered_commands().values(), entry_point])

    def overwrite_commands(self, definitions: list[Json]) -> None:
        require_valid_length("the list of commands", definitions, 100)
        _require_unique_names(definitions)
        had_entry_point = any(map(_is_entry_point_command, self.get_registered_commands().values()))
        if had_entry_point and not any(map(_is_entry_point_command, definitions)):
            raise build_api_error(DiscordErrorCode.ENTRY_POINT_REQUIRED)
        for definition in definitions:
            command_type = definition.get("type", SLASH_COMMAND)
            require_valid_body(
                command_type in (SLASH_COMMAND, ENTRY_POINT), "only slash and Entry Point commands are modelled"
            )
            is_install_allowed = self._state.application.allows_user_installs or USER_INSTALL not in _get_install_types(
                definition
            )
            require_valid_body(is_install_allowed, "the application doesn't allow user installs")
            _validate_command_definition(definition)
            require_valid_body(
                _count_command_characters(definition) <= 8000, f"/{definition['name']} is over 8000 characters in all"
            )
        existing_ids = {name: command["id"] for name, command in self.get_registered_commands().items()}
        common_fields = {"application_id": str(APPLICATION_ID)}
        self._commands_by_name = {
            definition["name"]: definition
            | common_fields
            | {"id": existing_ids.get(definition["name"]) or str(self._state.generate_snowflake())}
            for definition in definitions
        }
        self._state.notify_listeners()

    def get_available_commands(self, channel: Channel, user: User) -> dict[str, Json]:
        install_types = {SERVER_INSTALL} if channel.has_commands else set()
        install_types |= {USER_INSTALL} if user.has_user_install else set()
        return {
            name: command
            for name, command in self.get_registered_commands().items()
            if get_interaction_context_type(channel) in _get_command_contexts(command)
            and install_types.intersection(_get_install_types(command))
        }


def get_interaction_context_type(channel: Channel) -> int:
    return SERVER_CONTEXT if channel.server else BOT_DM_CONTEXT if channel.has_bot else OTHER_DM_CONTEXT


def _is_entry_point_command(command: Json) -> bool:
    return command.get("type") == ENTRY_POINT


def _get_install_types(command: Json) -> list[int]:
    return command.get("integration_types") or [SERVER_INSTALL]


def _get_command_contexts(command: Json) -> list[int]:
    return command.get("contexts") or (
        [SERVER_CONTEXT, BOT_DM_CONTEXT] if command.get("dm_permission", True) else [SERVER_CONTEXT]
    )


def _validate_command_definition(definition: Json) -> None:
    name, options, choices = definition["name"], definition.get("options", []), definition.get("choices", [])
    require_valid_body(re.fullmatch(r"[-\w]{1,32}", name) and name == name.lower(), f"{name!r} is not a valid name")
    require_valid_length(f"the description of {name}", definition.get("description"), 100, min_length=1)
    require_valid_length(f"the list of options of {name}", options, 25)
    require_valid_length(f"the list of choices of {name}", choices, 25)
    require_valid_body(not definition.get("autocomplete"), "autocomplete is not modelled")
    _require_unique_names(options)
    required_flags = [bool(option.get("required")) for option in options]
    require_valid_body(
        required_flags == sorted(required_flags, reverse=True), f"the required options of {name} must come first"
    )
    for choice in choices:
        require_valid_length(f"a choice's name in {name}", choice["name"], 100, min_length=1)
        require_valid_length(f"a choice's value in {name}", str(choice["value"]), 100, min_length=1)
        require_valid_body(
            isinstance(choice["value"], CHOICE_TYPES.get(definition["type"], ())), f"{name} has a mistyped choice"
        )
    for option in options:
        require_valid_body(option["type"] >= STRING_OPTION, "subcommands are not modelled")
        _validate_command_definition(option)


def _require_unique_names(definitions: list[Json]) -> None:
    require_valid_body(
        len({definition["name"] for definition in definitions}) == len(definitions), "a name is used twice"
    )


def _count_command_characters(definition: Json) -> int:
    own_length = sum(len(str(definition.get(key, ""))) for key in ("name", "description", "value"))
    return own_length + sum(
        map(_count_command_characters, [*definition.get("options", ()), *definition.get("choices", ())])
    )
