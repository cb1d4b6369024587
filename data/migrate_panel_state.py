"""The migration that merges a panel's `page` and `intermission` into `location`.

It also replaces its hint's text with a flag.
"""

import json
from typing import Any

from data.transaction import Transaction

_SCREENS = "options", "menu", "sheet", "summary", "leave", "anew"  # Version 1 showed "menu" for any other page.


async def migrate_panel_locations(tx: Transaction) -> None:
    for match, person, state_json in await tx.fetch_all(
        "SELECT match, person, state FROM panels WHERE json_valid(state)"
    ):
        state = json.loads(state_json)
        name, _, detail = state.pop("page", "").partition("/")
        location: dict[str, Any] = {"screen": name if name in _SCREENS else "menu", "detail": detail} if name else {}
        if state.pop("intermission", False):
            location = {"screen": "intermission", "back": location}
        state |= {"location": location, "hinted": bool(state.pop("hint", ""))}
        tx.execute(
            "UPDATE panels SET state = json_set(?, '$.server', (SELECT server FROM matches WHERE id = match))"
            " WHERE match = ? AND person = ?",
            *(json.dumps(state), match, person),
        )
