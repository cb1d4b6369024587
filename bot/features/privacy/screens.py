"""Screens for a person's stored data and the privacy policy."""

from bot.ui.content import Button, ButtonStyle, MessageContent, build_action_rows, join_lines
from bot.ui.custom_ids import ComponentAction, CustomId
from bot.ui.formatting import format_subtext

POLICY_PAGE_1_ARGUMENT, POLICY_PAGE_2_ARGUMENT, EXPORT_ARGUMENT, DELETE_ARGUMENT, CONFIRM_DELETE_ARGUMENT = (
    "policy",
    "policy2",
    "export",
    "delete",
    "sure",
)

# A test checks that docs/privacy.md has exactly this text. It is split into two pages because it exceeds the length
# limit of one message.
_FIRST_PAGE = """\
**What is kept.** Your Discord id, username, display name and avatar's address. In each server where the bot shows \
you, your nickname and avatar there, and whether you have left. Your settings and reminder. The hands you play: \
the cards, each move and its time, and the server and channel. Tournaments you enter or hold. Puzzles you try. \
What follows from them: results, reviews, statistics, ratings \
and any moderator's ruling. For 15 minutes after a tap, the token that lets the bot update your hand. The bot counts \
chat messages, to tell when your hand has scrolled away, but doesn't read or keep what they say, and records no voice.

**What it is for.** Running your games, and the boards and statistics. There is \
no advertising or tracking, and nothing is sold.

**Who sees it.** People in a server where you have played see your name, results and statistics, and \
how you played a daily or tournament deal, once they can't play it. A nickname is \
shown only for its own server. Other servers see \
your daily score only in a nameless chart. Whoever hosts this bot can read its database. Nothing is sent to anyone \
but Discord."""
_SECOND_PAGE = """\
**For how long.** Until you delete it, or the host shuts the bot down. A nickname goes once the bot finds that you \
have left its server.

**Your choices.** `/hearts-settings` → My data and privacy exports your data, or deletes it at once. To correct your \
name, change it in Discord and use the bot again. For anything else, ask the host, whom the bot's profile names.

**What deleting leaves.** Hands, places and daily scores stay without your id or name, so that other people's \
results stay whole. If you began today's deal or a tournament, a keyed hash of your id \
stays until it closes, to prevent a \
second attempt. Messages already posted stay in Discord. You leave the bot's automatic backups \
within 8 days, or when it next starts if it is off then. Copies that the host makes stay until the \
host removes them."""
POLICY = f"{_FIRST_PAGE}\n\n{_SECOND_PAGE}"


def build_personal_data_page(is_exporting: bool) -> MessageContent:
    text = join_lines(
        "**My data and privacy**",
        "This bot keeps your Discord id and names, your settings, and the hands you play.",
        format_subtext("An export leaves out hands in play, and daily deals and tournaments that haven't closed."),
        "⏳ Gathering your data… It will come below, and this line goes when all of it has." if is_exporting else "",
    )
    buttons = build_action_rows(
        [
            _build_privacy_button("Privacy policy", POLICY_PAGE_1_ARGUMENT),
            _build_privacy_button("Export my data", EXPORT_ARGUMENT),
        ],
        [
            _build_privacy_button("Delete my data", DELETE_ARGUMENT, ButtonStyle.DANGER),
            Button("My settings", CustomId(ComponentAction.SETTING)),
        ],
    )
    return MessageContent(text, buttons)


def build_privacy_policy_page(is_second_page: bool) -> MessageContent:
    page_number, text = (2, _SECOND_PAGE) if is_second_page else (1, _FIRST_PAGE)
    navigation_button = (
        _build_privacy_button("Previous page", POLICY_PAGE_1_ARGUMENT)
        if is_second_page
        else _build_privacy_button("Next page", POLICY_PAGE_2_ARGUMENT, ButtonStyle.SUCCESS)
    )
    return MessageContent(
        f"### Privacy policy, page {page_number} of 2\n{text}",
        build_action_rows([navigation_button, _build_privacy_button("Back", "")]),
    )


def build_data_deletion_prompt(unfinished_count: int) -> MessageContent:
    games_text = "your unfinished game" if unfinished_count == 1 else f"your {unfinished_count} unfinished games"
    text = join_lines(
        "**Delete your data?** This can't be undone.",
        "Your name, settings, statistics, rating, stars and streak go, in every server.",
        f"You also leave {games_text}." if unfinished_count else "",
        format_subtext("Other people keep their results. It gives no second attempt at today's deal or a tournament."),
    )
    return MessageContent(
        text,
        build_action_rows(
            [
                _build_privacy_button("Keep my data", ""),
                _build_privacy_button("Yes, delete it all", CONFIRM_DELETE_ARGUMENT, ButtonStyle.DANGER),
            ]
        ),
    )


def build_data_deleted_message() -> MessageContent:
    return MessageContent("**Your data has been deleted.** If you play again, you start afresh.")


def _build_privacy_button(label: str, argument: str, style: ButtonStyle = ButtonStyle.SECONDARY) -> Button:
    return Button(label, CustomId(ComponentAction.DATA, argument=argument), style)
