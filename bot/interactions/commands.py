"""Declarative slash command definitions, and their conversion to discord.py commands."""

import inspect
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any

import discord
from discord import app_commands

from bot.interactions.request import Handler
from bot.ui.options import CommandParameter


@dataclass(frozen=True, slots=True)
class SlashCommandSpec:
    name: str
    description: str
    handler: Handler
    parameters: Sequence[CommandParameter] = ()
    is_server_only: bool = False
    is_moderator_only: bool = False
    is_self_acknowledging: bool = False  # The handler acknowledges the interaction, as its reply may be public.


type CommandDispatcher = Callable[[SlashCommandSpec, discord.Interaction, dict[str, Any]], Awaitable[None]]


def build_slash_command(
    command: SlashCommandSpec, dispatch: CommandDispatcher, allow_user_installs: bool
) -> app_commands.Command[Any, ..., None]:
    """Return the discord.py command for `command`, which calls `dispatch` when it is invoked.

    `allow_user_installs` must match the application's setting: Discord rejects a user-installable command unless the
    application allows user installs.
    """
    is_user_installable = allow_user_installs and not command.is_server_only

    async def invoke_command(interaction: discord.Interaction, **options: Any) -> None:
        await dispatch(command, interaction, {name: value for name, value in options.items() if value is not None})

    # discord.py reads a command's options from its callback's signature.
    parameter_kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
    signature = [inspect.Parameter("interaction", parameter_kind, annotation=discord.Interaction)]
    for parameter in command.parameters:
        default = inspect.Parameter.empty if parameter.required else None
        signature.append(
            inspect.Parameter(parameter.name, parameter_kind, annotation=parameter.value_type, default=default)
        )
    invoke_command.__signature__ = inspect.Signature(signature)  # type: ignore[attr-defined]
    app_commands.describe(**{parameter.name: parameter.description for parameter in command.parameters})(invoke_command)
    choices = {
        parameter.name: [app_commands.Choice(name=label, value=value) for label, value in parameter.choices]
        for parameter in command.parameters
        if parameter.choices
    }
    app_commands.choices(**choices)(invoke_command)
    if command.is_moderator_only:
        app_commands.default_permissions(manage_guild=True)(invoke_command)
    return app_commands.Command(
        name=command.name,
        description=command.description,
        callback=invoke_command,
        allowed_contexts=app_commands.AppCommandContext(
            guild=True, dm_channel=not command.is_server_only, private_channel=is_user_installable
        ),
        allowed_installs=app_commands.AppInstallationType(guild=True, user=is_user_installable),
    )
