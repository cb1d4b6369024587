import aiohttp
import discord
import pytest

from bot.fake_discord import FakeDiscord


def build_button(custom_id="a", **overrides):
    return {"type": 2, "style": 2, "label": "A", "custom_id": custom_id} | overrides


def build_select(option_count=2, **overrides):
    return {
        "type": 3,
        "custom_id": "s",
        "options": [{"label": "A", "value": str(n)} for n in range(option_count)],
    } | overrides


def build_rows(*component_rows):
    return {"components": [{"type": 1, "components": row} for row in component_rows]}


def build_option(name="level", **overrides):
    return {"type": 3, "name": name, "description": "x"} | overrides


def build_command(*options, **overrides):
    return {"name": "play", "description": "x", "options": options} | overrides


@pytest.fixture
async def send_request(fake_discord):
    async with aiohttp.ClientSession(headers={"Authorization": f"Bot {fake_discord.token}"}) as session:

        async def send_json(method, path, body):
            async with session.request(method, fake_discord.api_url + path, json=body) as response:
                return response.status, await response.json()

        yield send_json


async def test_a_message_at_every_limit_is_accepted(send_request, channel):
    full_rows = [
        [build_button(f"{row}{column}".ljust(100), label="x" * 80, emoji={"name": "♠️"}) for column in range(5)]
        for row in range(4)
    ]
    status, _ = await send_request(
        "POST", f"/channels/{channel.id}/messages", build_rows(*full_rows, [build_select(25)]) | {"content": "x" * 2000}
    )
    assert status == 200


@pytest.mark.parametrize(
    ("body", "expected_error"),
    [
        ({"content": "x" * 2001}, "content"),
        ({"content": " ", "components": []}, "Empty message"),
        (build_rows(*[[build_button(str(n))] for n in range(6)]), "list of rows"),
        (build_rows([build_button(str(n)) for n in range(6)]), "a row"),
        (build_rows([build_button(), build_button()]), "used twice"),
        (build_rows([build_button("x" * 101)]), "custom_id"),
        (build_rows([build_button(label="x" * 81)]), "label"),
        (build_rows([build_button(label=" ")]), "label or an emoji"),
        (build_rows([build_button(emoji={"name": "spade"})]), "not an emoji"),
        (build_rows([build_button(emoji={"name": "spade", "id": 5})]), "no emoji 5"),
        (build_rows([build_button(), build_select()]), "row to itself"),
        (build_rows([build_select(26)]), "list of options"),
        (build_rows([build_select(2, max_values=3)]), "list of options"),
        ({"embeds": [{"description": "x" * 3001}] * 2}, "all embeds"),
        ({"content": "x", "flags": 1 << 15}, "V2"),
        ({"components": [{}]}, "Invalid form body"),
    ],
)
async def test_an_edit_over_a_limit_is_refused_and_changes_nothing(send_request, channel, body, expected_error):
    _, sent = await send_request("POST", f"/channels/{channel.id}/messages", {"content": "before"})
    status, response_body = await send_request(
        "PATCH", f"/channels/{channel.id}/messages/{sent['id']}", {"content": "after"} | body
    )
    assert status == 400 and expected_error in response_body["message"]
    assert [message.content for message in channel.messages.values()] == ["before"]


@pytest.mark.parametrize(
    ("definition", "expected_error"),
    [
        (build_command(name="Play"), "valid name"),
        (build_command(description="x" * 101), "description"),
        (build_command(build_option(), build_option()), "used twice"),
        (build_command(build_option(), build_option("code", required=True)), "must come first"),
        (build_command(build_option(), build_option("end", type=1)), "subcommands are not modelled"),
        (build_command(build_option(choices=[{"name": "A", "value": "a"}] * 26)), "choices"),
        (build_command(build_option(choices=[{"name": "A", "value": 1}])), "mistyped"),
        (build_command(*[build_option(n, choices=[{"name": "x" * 99, "value": "y" * 99}] * 25) for n in "ab"]), "8000"),
    ],
)
async def test_an_invalid_command_definition_is_refused(fake_discord, send_request, definition, expected_error):
    status, response_body = await send_request("PUT", f"/applications/{fake_discord.bot.id}/commands", [definition])
    assert status == 400 and expected_error in response_body["message"]
    assert not fake_discord.commands


async def test_a_wrong_token_cannot_log_in(fake_discord):
    async with discord.Client(intents=discord.Intents.none()) as client:
        with pytest.raises(discord.LoginFailure):
            await client.login("wrong")
    assert fake_discord.metrics.error_counts == {"401": 1}


def test_people_servers_and_channels_keep_their_ids_across_runs():
    early, late = FakeDiscord(now=lambda: 1.8e9), FakeDiscord(now=lambda: 1.9e9)
    first, second = [
        (instance.server.id, instance.channel.id, instance.add_person("Ann").dm_channel.id)
        for instance in (early, late)
    ]
    assert first == second
