"""The channel test's progress messages, confirmation question and report."""

from collections import Counter
from collections.abc import Mapping, Sequence

from bot.features.channel_test.checks import ChannelCheck, CheckFailed, CheckPassed, CheckResult, CheckSkipped
from bot.ui.content import Button, ButtonStyle, ImageAttachment, MessageContent, build_action_rows, join_lines
from bot.ui.custom_ids import ComponentAction, CustomId
from bot.ui.formatting import format_subtext, pluralize
from hearts.cards import Suit
from render.scenes import CourtCardsScene, QuickStartScene

FIRST_IMAGE = ImageAttachment(CourtCardsScene(), "The twelve court cards, under the title The Company.", "company")
SECOND_IMAGE = ImageAttachment(QuickStartScene(), "The game in four steps.", "steps")
TESTING_TEXT = "**Testing this channel…** It takes under a minute. You will be mentioned once."
STILL_TESTING_TEXT = "**Still testing…**"
FINISHING_TEXT = "**Writing the report…**"
TEMPORARY_TEXT = "Hearts is testing this channel. This message will be gone in a moment."
EDITED_TEMPORARY_TEXT = f"{TEMPORARY_TEXT} It has been edited."
THREAD_NAME = "Hearts channel test"
MAX_REPORT_LENGTH = 1900  # Below Discord's limit of 2,000, since it counts some characters as two.
# Maps a button's argument to its label and the visual checks that it fails.
ANSWERS: dict[str, tuple[str, set[ChannelCheck]]] = {
    "yes": ("Yes", set()),
    "picture": ("Wrong picture", {ChannelCheck.PICTURE_SEEN}),
    "suits": ("No suits", {ChannelCheck.EMOJIS_SEEN}),
    "neither": ("Both are wrong", {ChannelCheck.PICTURE_SEEN, ChannelCheck.EMOJIS_SEEN}),
}
_SUITS = " ".join(suit.symbol for suit in Suit)


def build_emoji_test_message() -> MessageContent:
    buttons = [
        Button(suit.plural.title(), CustomId(ComponentAction.BLANK, argument=suit.plural), enabled=False, suit=suit)
        for suit in Suit
    ]
    return MessageContent(f"{TESTING_TEXT} {_SUITS}", build_action_rows(buttons))


def build_visual_check_prompt(visual_checks: set[ChannelCheck]) -> MessageContent:
    """Return the message that asks the moderator to confirm `visual_checks` in their own app.

    Its image replaces the one that the earlier checks left on the message.
    """
    asks_about_image = ChannelCheck.PICTURE_SEEN in visual_checks
    text = join_lines(
        "**Do you see all of this?**" if visual_checks else "**One more tap finishes the test.**",
        f"• Four white tiles: {_SUITS}" if ChannelCheck.EMOJIS_SEEN in visual_checks else "",
        "• One picture below, titled **The Company**" if asks_about_image else "",
    )
    buttons = [
        Button(
            label if visual_checks else "Finish",
            CustomId(ComponentAction.CHANNEL_TEST, argument=answer),
            ButtonStyle.SECONDARY if failed_checks else ButtonStyle.SUCCESS,
        )
        for answer, (label, failed_checks) in ANSWERS.items()
        if failed_checks <= visual_checks
    ]
    return MessageContent(text, build_action_rows(buttons[:2], buttons[2:]), FIRST_IMAGE if asks_about_image else None)


def format_channel_test_report(
    results: Mapping[ChannelCheck, CheckResult], environment: str, has_leftover_thread: bool
) -> list[str]:
    """Return the report's paragraphs: each failure, and then counts of the other checks.

    The report names no person, server or channel, so it is safe to share.
    """
    ordered_results = [(check, results[check]) for check in ChannelCheck if check in results]
    failed = [
        f"❌ **{check.title}**: {result.description}\n{result.fix}"
        for check, result in ordered_results
        if isinstance(result, CheckFailed)
    ]
    passed_count = sum(isinstance(result, CheckPassed) for result in results.values())
    skip_counts = Counter(result.reason for _, result in ordered_results if isinstance(result, CheckSkipped))
    verdict = f"{pluralize(len(failed), 'check')} failed" if failed else "nothing failed"
    thread_note = (
        [f"The empty thread “{THREAD_NAME}” is left. Deleting it takes Manage Threads."] if has_leftover_thread else []
    )
    return [
        f"**Hearts channel test: {verdict}**",
        *failed,
        f"✅ **{passed_count} passed**",
        *(f"➖ {count} not tried, as {reason}" for reason, count in skip_counts.items()),
        *thread_note,
        format_subtext(environment),
    ]


def build_channel_test_messages(paragraphs: Sequence[str]) -> list[MessageContent]:
    """Split `paragraphs` into messages of about `MAX_REPORT_LENGTH` characters at most, usually one."""
    texts = [""]
    for paragraph in (
        *paragraphs,
        format_subtext("To paste this into a bug report, hold or right-click it and copy its text."),
    ):
        if len(texts[-1]) + len(paragraph) >= MAX_REPORT_LENGTH:
            texts.append("")
        texts[-1] = join_lines(texts[-1], paragraph)
    buttons = build_action_rows(
        [Button("Test again", CustomId(ComponentAction.CHANNEL_TEST)), Button("Back", CustomId(ComponentAction.ADMIN))]
    )
    return [*map(MessageContent, texts[:-1]), MessageContent(texts[-1], buttons)]
