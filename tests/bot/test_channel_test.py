"""The "Test this channel" diagnostic, run against a fake Discord that violates each assumption in turn."""

import asyncio
import logging
from fnmatch import fnmatchcase

import discord
import pytest

from bot.fake_discord.errors import DiscordErrorCode, build_api_error
from bot.fake_discord.messages import MessageStore
from bot.fake_discord.routes import RestRouter
from bot.features.channel_test import check_run, handlers, public, screens
from bot.features.channel_test.checks import ChannelCheck, CheckFailed
from hearts.cards import Suit
from tools.load.process import wait_until

TIMEOUT_SECONDS = 30
START_LABEL = "Test this channel"
PRIVATE_EDIT, FOLLOW_UP = "PATCH webhooks/*/messages/@original", "POST webhooks/*"
POST, PUBLIC_EDIT = "POST channels/*/messages", "PATCH channels/*/messages/*"


def match_message_text(text):
    return lambda message: text in message.content


@pytest.fixture
async def moderator(fake_discord, bot, monkeypatch):
    monkeypatch.setattr("bot.fake_discord.interactions.RESPONSE_TIMEOUT_SECONDS", TIMEOUT_SECONDS)
    await wait_until(lambda: bot.services.sender.suit_emojis.find_emoji(Suit.SPADES, False))
    return fake_discord.add_person("Mod", moderator=True)


async def open_admin_page(moderator, channel):
    await moderator.run_command(channel, "hearts-admin")
    return await moderator.wait_for_message(channel, match_message_text("Hearts in this server"), TIMEOUT_SECONDS)


async def run_channel_test(moderator, page, answer="Yes"):
    """Run the channel test from `page`, reply to its question with `answer`, and return the report text."""
    await moderator.click_button(page, START_LABEL)
    reply = await moderator.wait_for_message(
        page.channel, lambda message: "Do you see" in message.content or is_report(message), TIMEOUT_SECONDS
    )
    if not is_report(reply):
        await moderator.click_button(page, answer)
    await moderator.wait_for_message(page.channel, match_message_text("To paste"), TIMEOUT_SECONDS)
    return "\n".join(
        message.content
        for message in moderator.get_visible_messages(page.channel)
        if message.content.startswith("**Hearts ch")
    )


def is_report(message):
    return "To paste" in message.content


def parse_failed_checks(report):
    return {check for check in ChannelCheck if f"❌ **{check.title}**" in report}


def get_public_messages(fake_discord):
    return [
        message
        for channel in fake_discord.channels.values()
        for message in channel.messages.values()
        if not message.is_ephemeral
    ]


async def test_with_no_faults_every_check_passes_in_two_taps_and_only_an_archived_thread_is_left(
    fake_discord, moderator
):
    page = await open_admin_page(moderator, fake_discord.channel)
    report = await run_channel_test(moderator, page)
    assert f"✅ **{len(ChannelCheck)} passed**" in report
    assert moderator.get_visible_messages(fake_discord.channel) == [page]
    assert (page.attachments, get_public_messages(fake_discord)) == ([], [])
    assert [thread.archived for thread in fake_discord.list_threads(fake_discord.channel)] == [True]
    assert f"“{screens.THREAD_NAME}” is left" in report


async def test_with_manage_threads_nothing_at_all_is_left(fake_discord, moderator):
    fake_discord.set_permissions(fake_discord.channel, manage_threads=True)
    report = await run_channel_test(moderator, await open_admin_page(moderator, fake_discord.channel))
    assert (fake_discord.list_threads(fake_discord.channel), parse_failed_checks(report)) == ([], set())
    assert "is left" not in report


async def test_the_report_is_logged_and_identifies_no_person_server_or_channel(fake_discord, moderator, caplog):
    caplog.set_level(logging.INFO, "bot")
    report = await run_channel_test(moderator, await open_admin_page(moderator, fake_discord.channel))
    assert report.partition("\n-# To paste")[0] in caplog.text
    identifiers = (
        moderator.name,
        moderator.id,
        fake_discord.server.name,
        fake_discord.server.id,
        fake_discord.channel.id,
    )
    assert [identifier for identifier in identifiers if str(identifier) in report] == []


class FaultInjector:
    """Patches that make the fake Discord violate the bot's assumptions."""

    def __init__(self, fake_discord, bot, monkeypatch):
        self.fake_discord, self.bot, self.monkeypatch = fake_discord, bot, monkeypatch

    def intercept_route(self, route, interceptor, predicate=lambda request: True):
        """Handle requests that match `route` and `predicate` with `interceptor(request, respond)`.

        `respond(request)` runs the original handler.
        """
        original_handler = RestRouter.handle_request

        def handle_request(routes, request, headers):
            if fnmatchcase(f"{request.method} {'/'.join(request.path)}", route) and predicate(request):
                return interceptor(request, lambda request: original_handler(routes, request, headers))
            return original_handler(routes, request, headers)

        self.monkeypatch.setattr(RestRouter, "handle_request", handle_request)

    def reject_requests(self, route, predicate=lambda request: True):
        def raise_error(request, respond):
            raise build_api_error(
                DiscordErrorCode.UNKNOWN_WEBHOOK if "webhooks" in route else DiscordErrorCode.INVALID_FORM_BODY
            )

        self.intercept_route(route, raise_error, predicate)

    def drop_request_field(self, route, field, predicate=lambda request: True):
        def respond_without_field(request, respond):
            return respond(
                request._replace(body={name: value for name, value in request.body.items() if name != field})
            )

        self.intercept_route(route, respond_without_field, predicate)

    def override_response(self, route, **fields):
        self.intercept_route(route, lambda request, respond: respond(request) | fields)

    def set_clock_ahead(self):
        clock = self.bot.services.clock
        self.monkeypatch.setattr(clock, "now", lambda original_now=clock.now: original_now() + 90)

    def drop_unlisted_files(self):
        self.intercept_route(
            PRIVATE_EDIT, lambda request, respond: respond(request._replace(body={"attachments": [], **request.body}))
        )

    def suppress_message_events(self):
        self.monkeypatch.setattr(public, "DELETE_EVENT_TIMEOUT_SECONDS", 0.05)
        self.monkeypatch.setattr(
            MessageStore,
            "_dispatch_message_event",
            lambda messages, event, message: messages._state.notify_listeners(message),
        )

    def stub_member_query(self):
        async def query_members(*_, **__):
            return []

        self.monkeypatch.setattr(discord.Guild, "query_members", query_members)


def match_request_text(text):
    return lambda request: text in (request.body.get("content") or "")


def is_private(request):
    return request.body.get("flags", 0) & 64


FAULTS_BY_CHECK = {
    ChannelCheck.CLOCK: lambda injector: injector.set_clock_ahead(),
    ChannelCheck.PRIVATE_EDIT: lambda injector: injector.reject_requests(PRIVATE_EDIT),
    ChannelCheck.PRIVATE_PICTURE: lambda injector: injector.reject_requests(
        PRIVATE_EDIT, lambda request: request.uploads
    ),
    ChannelCheck.PRIVATE_SWAP: lambda injector: injector.drop_request_field(
        PRIVATE_EDIT, "attachments", match_request_text("Testing")
    ),
    ChannelCheck.PRIVATE_KEEP: lambda injector: injector.drop_unlisted_files(),
    ChannelCheck.SAVED_TOKEN: lambda injector: injector.reject_requests(
        "PATCH webhooks/*/messages/[0-9]*", match_request_text(screens.TESTING_TEXT)
    ),
    ChannelCheck.EARLIER_TOKEN: lambda injector: injector.reject_requests(
        PRIVATE_EDIT, match_request_text(screens.FINISHING_TEXT)
    ),
    ChannelCheck.SECOND_PRIVATE: lambda injector: injector.reject_requests(FOLLOW_UP, is_private),
    ChannelCheck.EMOJIS: lambda injector: injector.fake_discord.emojis.clear(),
    ChannelCheck.POST: lambda injector: injector.reject_requests(
        f"POST channels/{injector.fake_discord.channel.id}/messages"
    ),
    ChannelCheck.NONCE: lambda injector: injector.drop_request_field(POST, "enforce_nonce"),
    ChannelCheck.PUBLIC_PICTURE: lambda injector: injector.drop_request_field(PUBLIC_EDIT, "attachments"),
    ChannelCheck.REMINDER: lambda injector: injector.override_response(POST, mentions=[]),
    ChannelCheck.LOBBY: lambda injector: injector.reject_requests(FOLLOW_UP, lambda request: not is_private(request)),
    ChannelCheck.OLD_LOBBY: lambda injector: injector.reject_requests(
        PUBLIC_EDIT, match_request_text(screens.TEMPORARY_TEXT)
    ),
    ChannelCheck.THREAD: lambda injector: injector.reject_requests("POST channels/*/threads"),
    ChannelCheck.REOPEN: lambda injector: injector.reject_requests(
        "PATCH channels/*", lambda request: request.body.get("archived") is False
    ),
    ChannelCheck.MEMBER: lambda injector: injector.stub_member_query(),
    ChannelCheck.CLEANUP: lambda injector: injector.reject_requests(
        f"DELETE channels/{injector.fake_discord.channel.id}/messages/*"
    ),
    ChannelCheck.DELETE_EVENT: lambda injector: injector.suppress_message_events(),
}
FAILING_ANSWERS = {ChannelCheck.PICTURE_SEEN: "Wrong picture", ChannelCheck.EMOJIS_SEEN: "No suits"}


@pytest.mark.parametrize("check", ChannelCheck, ids=lambda check: check.name)
async def test_each_check_can_fail_alone_and_is_reported_with_its_remedy(
    fake_discord, bot, moderator, monkeypatch, check
):
    page = await open_admin_page(moderator, fake_discord.channel)
    if check not in FAILING_ANSWERS:
        FAULTS_BY_CHECK[check](FaultInjector(fake_discord, bot, monkeypatch))
    report = await run_channel_test(moderator, page, FAILING_ANSWERS.get(check, "Yes"))
    assert parse_failed_checks(report) == {check}
    assert report.partition("❌")[2].splitlines()[1] == check.default_fix
    assert bool(get_public_messages(fake_discord)) == (check == ChannelCheck.CLEANUP)


@pytest.mark.parametrize(
    ("permission", "name", "failing_check"),
    [
        ("send_messages", "Send Messages", ChannelCheck.POST),
        ("attach_files", "Attach Files", ChannelCheck.PUBLIC_PICTURE),
        ("create_public_threads", "Create Public Threads", ChannelCheck.THREAD),
        ("send_messages_in_threads", "Send Messages in Threads", ChannelCheck.THREAD),
    ],
)
async def test_a_missing_permission_is_named(fake_discord, moderator, permission, name, failing_check):
    fake_discord.set_permissions(fake_discord.channel, **{permission: False})
    report = await run_channel_test(moderator, await open_admin_page(moderator, fake_discord.channel))
    assert parse_failed_checks(report) == {failing_check}
    assert f"status 403, code 50013\nGive the bot {name} in this channel's permissions." in report
    assert get_public_messages(fake_discord) == []


async def test_limited_uploads_are_not_reported_as_a_missing_permission(fake_discord, moderator):
    fake_discord.server.uploads_limited = True
    report = await run_channel_test(moderator, await open_admin_page(moderator, fake_discord.channel))
    assert parse_failed_checks(report) == {ChannelCheck.PRIVATE_PICTURE, ChannelCheck.PUBLIC_PICTURE}
    assert report.count("limited uploads in this server") == 2


async def test_in_a_private_thread_it_says_how_to_add_the_bot(fake_discord, moderator):
    thread = fake_discord.add_private_thread("secret", fake_discord.channel, moderator)
    page = await open_admin_page(moderator, thread)
    report = await run_channel_test(moderator, page)
    assert parse_failed_checks(report) == {ChannelCheck.POST, ChannelCheck.OLD_LOBBY}
    assert "Mention the bot in a message here" in report
    assert not thread.archived


async def test_when_discord_is_slow_the_test_stops_early_and_still_reports(fake_discord, moderator, monkeypatch):
    page = await open_admin_page(moderator, fake_discord.channel)
    monkeypatch.setattr(check_run, "RUN_TIMEOUT_SECONDS", -1)
    assert "not tried, as Discord was too slow" in await run_channel_test(moderator, page)


def test_a_report_in_which_every_check_failed_is_not_truncated_by_the_message_length_limit():
    findings = {check: CheckFailed("status 403, code 400001", check.default_fix) for check in ChannelCheck}
    messages = screens.build_channel_test_messages(
        screens.format_channel_test_report(findings, "Hearts", has_leftover_thread=True)
    )
    assert max(len(message.text) for message in messages) <= 2000
    assert parse_failed_checks("\n".join(message.text for message in messages)) == set(ChannelCheck)


async def test_only_a_moderator_can_run_it(fake_discord, moderator):
    page = await open_admin_page(moderator, fake_discord.channel)
    moderator.moderator = False
    await moderator.click_button(page, START_LABEL)
    await moderator.wait_for_message(fake_discord.channel, match_message_text("Manage Server"), TIMEOUT_SECONDS)
    assert not fake_discord.list_threads(fake_discord.channel)


async def test_a_double_tap_runs_one_test_and_a_second_must_wait(fake_discord, moderator):
    page = await open_admin_page(moderator, fake_discord.channel)
    button = page.get_component(START_LABEL)
    await asyncio.gather(moderator.click_button(page, button), moderator.click_button(page, button))
    await moderator.wait_for_message(
        fake_discord.channel, match_message_text("running in this server already"), TIMEOUT_SECONDS
    )
    await moderator.wait_for_message(fake_discord.channel, match_message_text("Do you see"), TIMEOUT_SECONDS)
    await moderator.click_button(page, "Yes")
    await moderator.wait_for_message(fake_discord.channel, is_report, TIMEOUT_SECONDS)
    await moderator.click_button(page, "Test again")
    await moderator.wait_for_message(
        fake_discord.channel, match_message_text(f"Try again in {handlers.COOLDOWN_SECONDS} seconds"), TIMEOUT_SECONDS
    )
    assert len(fake_discord.list_threads(fake_discord.channel)) == 1


async def test_an_answer_from_before_a_restart_is_told_that_its_test_is_over(fake_discord, moderator):
    await moderator.click_button(
        await open_admin_page(moderator, fake_discord.channel), {"custom_id": "1:test:0:0:yes"}
    )
    await moderator.wait_for_message(fake_discord.channel, match_message_text("That test is over"), TIMEOUT_SECONDS)
