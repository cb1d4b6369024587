"""The gateway: shards, intents, and resumable sessions that replay missed events."""

import asyncio
import json
import secrets
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from enum import IntEnum

from aiohttp import WSCloseCode, WSMsgType, web
from discord import Intents

from bot.fake_discord.model import APPLICATION_ID, DiscordServer, Json, RequestMetrics, User

MAX_REPLAY_EVENTS = 1000
PRIVILEGED_INTENTS = Intents(members=True, presences=True, message_content=True).value


class GatewayOpcode(IntEnum):
    DISPATCH = 0
    HEARTBEAT = 1
    IDENTIFY = 2
    RESUME = 6
    REQUEST_MEMBERS = 8
    INVALID_SESSION = 9
    HELLO = 10
    HEARTBEAT_ACK = 11


class GatewayCloseCode(IntEnum):
    UNKNOWN_ERROR = 4000
    AUTHENTICATION_FAILED = 4004
    DISALLOWED_INTENTS = 4014


class GatewayConnection:
    """A WebSocket connection. Frames are queued, so that dispatching an event never blocks on the bot."""

    def __init__(self, socket: web.WebSocketResponse) -> None:
        self._socket = socket
        self._send_queue: asyncio.Queue[str | int] = asyncio.Queue()

    def send_opcode(self, opcode: GatewayOpcode, data: object = None) -> None:
        self.send_frame(json.dumps({"op": opcode, "d": data}))

    def send_frame(self, frame: str) -> None:
        self._send_queue.put_nowait(frame)

    def close(self, code: int) -> None:
        self._send_queue.put_nowait(code)

    async def run_writer(self) -> None:
        with suppress(ConnectionError):
            while isinstance(item := await self._send_queue.get(), str):
                await self._socket.send_str(item)
            await self._socket.close(code=item)


class GatewaySession:
    def __init__(self, shard_id: int, shard_count: int, intents: int, connection: GatewayConnection) -> None:
        self.id = secrets.token_hex(16)
        self.shard_id, self.shard_count, self.intents = shard_id, shard_count, intents
        self.connection: GatewayConnection | None = connection
        self._sequence = 0
        self._replay_buffer: deque[str] = deque(maxlen=MAX_REPLAY_EVENTS)

    def handles_server(self, server: DiscordServer | None) -> bool:
        return ((server.id >> 22) % self.shard_count if server else 0) == self.shard_id

    def dispatch_event(self, event: str, data: Json) -> None:
        self._sequence += 1
        frame = json.dumps({"op": GatewayOpcode.DISPATCH, "t": event, "s": self._sequence, "d": data})
        self._replay_buffer.append(frame)
        if self.connection:
            self.connection.send_frame(frame)

    def get_frames_after(self, sequence: int) -> list[str] | None:
        """Return the frames after `sequence`, or None if any of them has left the replay buffer."""
        start_index = len(self._replay_buffer) - (self._sequence - sequence)
        return list(self._replay_buffer)[start_index:] if start_index >= 0 else None


class Gateway:
    def __init__(
        self,
        token: str,
        shard_count: int,
        bot: User,
        users: dict[int, User],
        servers: dict[int, DiscordServer],
        metrics: RequestMetrics,
        on_change: Callable[[], None],
    ) -> None:
        self.url = ""
        self.shard_count = shard_count
        self._token, self._bot, self._servers, self._metrics, self._on_change = token, bot, servers, metrics, on_change
        self._users = users
        self._sessions: dict[int, GatewaySession] = {}

    @property
    def is_connected(self) -> bool:
        """Whether every shard that the bot runs is connected."""
        connected_sessions = [session for session in self._sessions.values() if session.connection]
        return bool(connected_sessions) and len(connected_sessions) == connected_sessions[0].shard_count

    def dispatch_event(self, event: str, data: Json, server: DiscordServer | None, intent: int = 0) -> None:
        if server and not (server.has_bot and server.available):
            return
        for session in self._sessions.values():
            if session.handles_server(server) and session.intents & intent == intent:
                session.dispatch_event(event, data)

    def disconnect_all(self, resumable: bool) -> None:
        for session in self._sessions.values():
            if session.connection and resumable:
                session.connection.close(GatewayCloseCode.UNKNOWN_ERROR)
            elif session.connection:
                session.connection.send_opcode(GatewayOpcode.INVALID_SESSION, False)
            session.connection = None
        if not resumable:
            self._sessions.clear()
        self._on_change()

    async def handle_connection(self, request: web.Request) -> web.WebSocketResponse:
        socket = web.WebSocketResponse(compress=False)
        await socket.prepare(request)
        connection = GatewayConnection(socket)
        writer_task = asyncio.create_task(connection.run_writer())
        connection.send_opcode(GatewayOpcode.HELLO, {"heartbeat_interval": 41250})
        try:
            while (frame := await socket.receive()).type is WSMsgType.TEXT:
                self._handle_frame(connection, frame.json())
            if frame.type is WSMsgType.CLOSE and frame.data in (WSCloseCode.OK, WSCloseCode.GOING_AWAY):
                self._sessions = {
                    shard_id: session
                    for shard_id, session in self._sessions.items()
                    if session.connection is not connection
                }
        finally:
            writer_task.cancel()
            for session in self._sessions.values():
                if session.connection is connection:
                    session.connection = None
            self._on_change()
        return socket

    def _handle_frame(self, connection: GatewayConnection, frame: Json) -> None:
        match frame["op"]:
            case GatewayOpcode.HEARTBEAT:
                connection.send_opcode(GatewayOpcode.HEARTBEAT_ACK)
            case GatewayOpcode.IDENTIFY | GatewayOpcode.RESUME if frame["d"]["token"] != self._token:
                connection.close(GatewayCloseCode.AUTHENTICATION_FAILED)
            case GatewayOpcode.IDENTIFY if frame["d"]["intents"] & PRIVILEGED_INTENTS:
                connection.close(GatewayCloseCode.DISALLOWED_INTENTS)
            case GatewayOpcode.IDENTIFY:
                self._handle_identify(connection, frame["d"])
            case GatewayOpcode.RESUME:
                self._handle_resume(connection, frame["d"])
            case GatewayOpcode.REQUEST_MEMBERS:
                self._send_members(connection, frame["d"])

    def _send_members(self, connection: GatewayConnection, request: Json) -> None:
        user_ids = [int(user_id) for user_id in request["user_ids"]]
        chunk = {
            "guild_id": str(request["guild_id"]),
            "members": [self._users[user_id].to_member_payload() for user_id in user_ids if user_id in self._users],
            "not_found": [str(user_id) for user_id in user_ids if user_id not in self._users],
            "chunk_index": 0,
            "chunk_count": 1,
            "nonce": request.get("nonce"),
        }
        for session in self._sessions.values():
            if session.connection is connection:
                session.dispatch_event("GUILD_MEMBERS_CHUNK", chunk)

    def _handle_identify(self, connection: GatewayConnection, payload: Json) -> None:
        shard_id, shard_count = payload.get("shard", (0, 1))
        self._sessions = {
            shard_id: session for shard_id, session in self._sessions.items() if session.shard_count == shard_count
        }
        session = self._sessions[shard_id] = GatewaySession(shard_id, shard_count, payload["intents"], connection)
        servers = [server for server in self._servers.values() if server.has_bot and session.handles_server(server)]
        ready = {
            "user": self._bot.to_payload(),
            "guilds": [{"id": str(server.id), "unavailable": True} for server in servers],
            "session_id": session.id,
            "resume_gateway_url": self.url,
            "shard": [shard_id, shard_count],
            "application": {"id": str(APPLICATION_ID), "flags": 0},
        }
        session.dispatch_event("READY", ready)
        for server in servers:
            if server.available:
                session.dispatch_event("GUILD_CREATE", server.to_payload(self._bot) | {"unavailable": False})
        self._metrics.login_count += 1
        self._on_change()

    def _handle_resume(self, connection: GatewayConnection, payload: Json) -> None:
        session = next(
            (candidate for candidate in self._sessions.values() if candidate.id == payload["session_id"]), None
        )
        if not session or (missed_frames := session.get_frames_after(payload["seq"] or 0)) is None:
            connection.send_opcode(GatewayOpcode.INVALID_SESSION, False)
            return
        session.connection = connection
        for frame in missed_frames:
            connection.send_frame(frame)
        session.dispatch_event("RESUMED", {})
        self._on_change()
