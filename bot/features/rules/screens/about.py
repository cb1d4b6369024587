"""The rule book's About page: the bot's version and the data that it stores."""

from bot.runtime.version import get_version
from bot.ui.content import Button, join_lines
from bot.ui.custom_ids import ComponentAction, CustomId

BUTTONS = (
    Button("Privacy policy", CustomId(ComponentAction.DATA, argument="policy")),
    Button("My data", CustomId(ComponentAction.DATA)),
)


def format_about_page() -> str:
    return join_lines(
        f"This is Hearts, version {get_version()}. It is run by its own host, whom the bot's profile names.",
        "",
        "It keeps your Discord id and names, your settings, and the hands you play. It reads no chat, shows no "
        "advertising, and sends nothing to anyone but Discord. You can export or delete your data at any time.",
    )
