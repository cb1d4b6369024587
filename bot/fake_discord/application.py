"""The application's settings in the Developer Portal."""

from dataclasses import dataclass, field

from bot.fake_discord.model import APPLICATION_ID, Json, User

TEAM_ID = 2


@dataclass
class DiscordApplication:
    """An application's settings.

    If `owned_by_team` is set, `owner` is the team's owner. `install_scopes` are the OAuth2 scopes of the Add App link
    for servers.
    """

    name: str
    allows_user_installs: bool
    owner: User = field(default_factory=lambda: User(1, "Host", "host"))
    owned_by_team: bool = False
    install_scopes: tuple[str, ...] = ("applications.commands", "bot")

    def to_payload(self) -> Json:
        server_install = {"oauth2_install_params": {"scopes": list(self.install_scopes), "permissions": "0"}}
        payload: Json = {
            "id": str(APPLICATION_ID),
            "name": self.name,
            "description": "",
            "icon": None,
            "owner": self.owner.to_payload(),
            "bot_public": True,
            "bot_require_code_grant": False,
            "verify_key": "",
            "integration_types_config": {"0": server_install} | ({"1": {}} if self.allows_user_installs else {}),
        }
        if self.owned_by_team:  # Discord then reports a pseudo-user, which cannot receive messages, as the owner.
            payload["owner"] = User(TEAM_ID, "Team", f"team{TEAM_ID}").to_payload()
            team: Json = {"id": str(TEAM_ID), "name": "Team", "icon": None, "members": []}
            payload["team"] = team | {"owner_user_id": str(self.owner.id)}
        return payload
