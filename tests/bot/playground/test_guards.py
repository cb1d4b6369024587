import aiohttp
import pytest
from yarl import URL

from bot.playground import serve_playground


@pytest.fixture
async def site():
    async with serve_playground(0) as site:
        yield site


@pytest.fixture
async def session():
    async with aiohttp.ClientSession() as session:
        yield session


async def fetch_status(session, url, **headers):
    async with session.get(url, headers=headers) as response:
        return response.status


async def send_command(socket, command):
    await (socket.send_str(command) if isinstance(command, str) else socket.send_json(command | {"ticket": 1}))
    while not (results := (await socket.receive_json(timeout=5))["results"]):
        pass
    return results[0]


async def test_both_servers_accept_only_their_own_host_and_origin_headers(site, session):
    for url in (URL(site.url), URL(f"{site.fake_discord.api_url}/cdn/embed/avatars/0.png")):
        assert url.host == "127.0.0.1"
        assert await fetch_status(session, url, Origin=str(url.origin())) == 200
        assert await fetch_status(session, url, Host=f"LocalHost:{url.port}") == 200
        for host in (f"other.test:{url.port}", f"localhost.other.test:{url.port}", "localhost:1", ""):
            assert await fetch_status(session, url, Host=host) == 403
        for origin in ("http://other.test", "http://127.0.0.1:1", "null"):
            assert await fetch_status(session, url, Origin=origin) == 403


async def test_a_cross_origin_page_cannot_open_the_socket(site, session):
    with pytest.raises(aiohttp.WSServerHandshakeError) as caught:
        await session.ws_connect(f"{site.url}socket", origin="http://other.test")
    assert caught.value.status == 403


async def test_the_page_may_load_only_same_origin_resources_and_only_its_own_files_are_served(site, session):
    async with session.get(site.url) as response:
        assert response.headers["Content-Security-Policy"].startswith("default-src 'self';")
    for path in ("server.py", "..%2Fserver.py", "cdn/avatars/1/..%2Fcdn.py", "cdn/emojis/x.png", "cdn/attachments/1/2"):
        assert await fetch_status(session, URL(site.url + path, encoded=True)) == 404


async def test_a_port_in_use_raises(site):
    with pytest.raises(OSError):
        async with serve_playground(URL(site.url).port):
            pass


async def test_an_invalid_command_returns_an_error_and_the_socket_stays_open(site, session):
    invalid_commands = [
        "not json",
        "[]",
        {"do": "fly"},
        {"do": "chat", "text": "x" * 2001},
        {"do": "slash", "command": "nothing", "options": {}},
        {"do": "click", "message": "12", "component": {}},
        {"do": "dismiss", "message": "twelve"},
        {"do": "voice", "channel": str(site.fake_discord.channel.id)},
        {"do": "permit", "name": "value", "granted": True},
    ]
    async with session.ws_connect(f"{site.url}socket?as=%20cLEO&channel=junk") as socket:
        for command in invalid_commands:
            assert (await send_command(socket, command))["error"]
        assert await send_command(socket, {"do": "chat", "text": "Still here"}) == {"ticket": 1}
    [message] = site.fake_discord.channel.messages.values()
    assert (message.author.name, message.content) == ("Cleo", "Still here")


async def test_a_tab_is_never_sent_another_persons_dm(site, session):
    ann, ben = site.fake_discord.people[:2]
    ann.send_message(ann.dm_channel, "Private")
    async with session.ws_connect(f"{site.url}socket?as=Ben&channel={ann.dm_channel.id}") as socket:
        update = await socket.receive_json(timeout=5)
    assert (update["place"]["here"], update["messages"]) == (str(ben.dm_channel.id), [])
