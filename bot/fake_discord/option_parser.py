"""Converts user input for a command or select into the interaction data that Discord's client sends."""

import math
from collections.abc import Iterable, Mapping, Sequence

from bot.fake_discord.commands import (
    BOOLEAN_OPTION,
    CHANNEL_OPTION,
    INTEGER_OPTION,
    NUMBER_OPTION,
    STRING_OPTION,
    USER_OPTION,
)
from bot.fake_discord.errors import ClientActionError
from bot.fake_discord.model import Channel, Json, User
from bot.fake_discord.state import DiscordState
from bot.fake_discord.validation import CHANNEL_SELECT, STRING_SELECT, USER_SELECT


class CommandOptionParser:
    """Parses input values, each an object or text: a choice's name or value, a number, a name or an id."""

    def __init__(self, state: DiscordState, channel: Channel) -> None:
        self._state, self._channel = state, channel
        self._resolved: Json = {}

    def build_command_data(self, available_commands: dict[str, Json], name: str, values: Mapping[str, object]) -> Json:
        if not (command := available_commands.get(name)):
            raise ClientActionError(f"There is no command /{name} here.")
        options = self._parse_options(command, values)
        return {"id": command["id"], "name": name, "type": 1, "options": options, "resolved": self._resolved}

    def build_select_data(self, select: Json, selections: Sequence[object]) -> Json:
        minimum, maximum = select.get("min_values", 1), select.get("max_values", 1)
        if not minimum <= len(selections) <= maximum:
            raise ClientActionError(f"Pick {minimum}." if minimum == maximum else f"Pick {minimum} to {maximum}.")
        if select["type"] == STRING_SELECT:
            values = [
                _match_option_choice("That menu", select["options"], "label", selection) for selection in selections
            ]
        elif select["type"] == USER_SELECT:
            values = [self._resolve_user(selection) for selection in selections]
        elif select["type"] == CHANNEL_SELECT:
            values = [self._resolve_channel(selection, select) for selection in selections]
        else:
            raise ClientActionError("That is not a select.")
        component_type = select["type"]
        return {
            "custom_id": select["custom_id"],
            "component_type": component_type,
            "values": values,
            "resolved": self._resolved,
        }

    def _parse_options(self, command: Json, values: Mapping[str, object]) -> list[Json]:
        options = {option["name"]: option for option in command.get("options", ())}
        if unknown_names := [name for name in values if name not in options]:
            raise ClientActionError(f"{command['name']} has no option {unknown_names[0]}.")
        if missing_names := [name for name, option in options.items() if option.get("required") and name not in values]:
            raise ClientActionError(f"The option {missing_names[0]} is required.")
        return [
            {"name": name, "type": options[name]["type"], "value": self._parse_value(options[name], value)}
            for name, value in values.items()
        ]

    def _parse_value(self, option: Json, value: object) -> object:
        option_type, name = option["type"], option["name"]
        if option.get("choices"):
            return _match_option_choice(name, option["choices"], "name", value)
        if option_type == BOOLEAN_OPTION:
            return _match_option_choice(
                name, [{"name": str(boolean), "value": boolean} for boolean in (True, False)], "name", value
            )
        if option_type == USER_OPTION:
            return self._resolve_user(value)
        if option_type == CHANNEL_OPTION:
            return self._resolve_channel(value, option)
        if option_type in (INTEGER_OPTION, NUMBER_OPTION):
            return _parse_numeric_option(option, str(value))
        if option_type == STRING_OPTION:
            text, minimum, maximum = str(value).strip(), option.get("min_length", 1), option.get("max_length", 6000)
            if not minimum <= len(text) <= maximum:
                raise ClientActionError(f"{name} takes {minimum} to {maximum} characters.")
            return text
        raise ClientActionError(f"Options of type {option_type} are not modelled.")

    def _resolve_user(self, value: object) -> str:
        user = value if isinstance(value, User) else _get_by_name_or_id("person", self._state.users.values(), value)
        self._resolved.setdefault("users", {})[str(user.id)] = user.to_payload()
        if self._channel.server:
            self._resolved.setdefault("members", {})[str(user.id)] = user.to_member_payload()
        return str(user.id)

    def _resolve_channel(self, value: object, definition: Json) -> str:
        server_channels = self._channel.server.channels.values() if self._channel.server else ()
        channel_types = definition.get("channel_types")
        candidates = [channel for channel in server_channels if not channel_types or channel.kind in channel_types]
        channel = _get_by_name_or_id("fitting channel", candidates, value.id if isinstance(value, Channel) else value)
        permissions = {"permissions": str(channel.bot_permissions.value)}
        self._resolved.setdefault("channels", {})[str(channel.id)] = channel.to_payload() | permissions
        return str(channel.id)


def _match_option_choice(field_name: str, choices: list[Json], label_key: str, value: object) -> object:
    text = str(value).strip().casefold()
    for key in ("value", label_key):
        for choice in choices:
            if str(choice[key]).casefold() == text:
                return choice["value"]
    raise ClientActionError(f"{field_name} takes one of: {', '.join(choice[label_key] for choice in choices)}.")


def _parse_numeric_option(option: Json, text: str) -> float:
    is_integer = option["type"] == INTEGER_OPTION
    minimum, maximum = option.get("min_value", -(2**53)), option.get("max_value", 2**53)
    try:
        number = int(text) if is_integer else float(text)
    except ValueError:
        number = math.nan
    if math.isnan(number):
        raise ClientActionError(f"{option['name']} takes a {'whole ' if is_integer else ''}number.")
    if not minimum <= number <= maximum:
        raise ClientActionError(f"{option['name']} takes a number from {minimum} to {maximum}.")
    return number


def _get_by_name_or_id[Named: (User, Channel)](entity_label: str, candidates: Iterable[Named], value: object) -> Named:
    text = str(value).strip().lstrip("@#").casefold()
    for candidate in candidates:
        if text in (str(candidate.id), candidate.name.casefold()):
            return candidate
    raise ClientActionError(f"There is no {entity_label} called {value}.")
