"""The Discord side of a sample: one server with fixed ids, and the messages that were posted in it."""

from unittest.mock import patch

from tests.bot.harness import MODERATOR_PERMISSIONS, Player

SERVER = 1000
PEOPLE = {"Ann": 1001, "Ben": 1002, "Cleo": 1003, "Dev": 1004}
MODERATOR, NICKNAMES = "Ann", {"Ben": "Benny"}
# Each kind of table has its own channel, so that a person's latest panel there is that table's. Only append.
CHANNELS = (
    *("history", "house rules", "cancellation", "lobby", "daily", "archive", "replay", "second try", "watch"),
    *("first hand", "puzzle", "anytime", "challenge", "waiting", "live", "matches"),
)


class FakeGuild:
    def __init__(self, harness):
        self.harness, self.actors, self.channels = harness, {}, {}
        guild = harness.guild = harness.env.create_guild(id=SERVER)
        moderators = guild.create_role("Mods", permissions=MODERATOR_PERMISSIONS)
        for name, discord_id in PEOPLE.items():
            with self._patch_next_id(discord_id):
                user = harness.env.create_user(name.lower(), global_name=name)
            roles = [moderators] if name == MODERATOR else []
            self.actors[name] = guild.add_member(user, roles=roles, nick=NICKNAMES.get(name))
        for discord_id, name in enumerate(CHANNELS, 2000):
            with self._patch_next_id(discord_id):
                self.channels[name] = guild.create_text_channel(name.replace(" ", "-"))

    def switch_channel(self, channel):
        """Make `channel` the harness's current channel, and return Ann, Ben, Cleo and Dev as players in it."""
        self.harness.channel = self.channels[channel]
        return [Player(self.harness, actor, self.harness.channel) for actor in self.actors.values()]

    def export_messages(self):
        """Return every message that still has components, without its images."""
        return [
            {
                "id": message.id,
                "channel": name,
                "only_for": next(
                    (person_name for person_name, discord_id in PEOPLE.items() if message.visible_to(discord_id)), None
                )
                if message.is_ephemeral
                else None,
                "text": message.content,
                "rows": [
                    [_serialize_control(component) for component in row["components"]] for row in message.components
                ],
            }
            for name, channel in self.channels.items()
            for message in self.harness.env.backend.messages[channel.id].values()
            if message.components
        ]

    def restore_messages(self, messages):
        backend = self.harness.env.backend
        for message in messages:
            recipient_id = PEOPLE.get(message["only_for"])
            with self._patch_next_id(message["id"]):
                backend.create_message(
                    *(self.channels[message["channel"]].id, backend.bot_user.id, message["text"]),
                    components=[{"type": 1, "components": row} for row in message["rows"]],
                    flags=64 if recipient_id else 0,
                    interaction_metadata=recipient_id and _build_interaction_metadata(recipient_id),
                    broadcast=False,
                )

    def _patch_next_id(self, discord_id):
        return patch.object(self.harness.env.backend, "snowflake", lambda: discord_id)


def _serialize_control(control):
    kept_keys = "type", "style", "label", "placeholder", "custom_id", "disabled", "options"
    return {name: value for name, value in control.items() if name in kept_keys and value}


def _build_interaction_metadata(user_id):
    author = {"id": str(user_id), "username": "", "discriminator": "0", "avatar": None}
    return {"id": "1", "type": 2, "user": author, "authorizing_integration_owners": {}}
