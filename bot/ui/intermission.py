"""The Intermission: a "boss key" screen that hides a panel behind fake office work."""

from dataclasses import replace

from bot.ui import breadcrumbs, mobile_layout
from bot.ui.content import Button, ButtonStyle, ImageAttachment, MessageContent, build_action_rows, join_lines
from bot.ui.custom_ids import ComponentAction, CustomId
from bot.ui.location import ScreenLocation
from data.people import IntermissionTheme
from render.intermission import IntermissionScene

INTERMISSION_LABEL = "Intermission: hide \N{SEE-NO-EVIL MONKEY}"
_THEME_DETAILS = {  # (message text, file stem, alt text)
    IntermissionTheme.SPREADSHEET: (
        "Updated the Q3 forecast. Column F still needs checking.",
        "q3_forecast",
        "A spreadsheet",
    ),
    IntermissionTheme.REPORT: (
        "Latest draft of the operations report, for comments.",
        "operations_report",
        "A page of a report",
    ),
    IntermissionTheme.INBOX: ("Still working through these.", "inbox", "An email inbox"),
    IntermissionTheme.DASHBOARD: ("This week's service figures.", "weekly_dashboard", "A dashboard of charts"),
    IntermissionTheme.PLAN: ("Revised schedule for the migration.", "project_plan", "A project schedule"),
    IntermissionTheme.EDITOR: ("Is this where the export job times out?", "export_job", "A code editor"),
    IntermissionTheme.CURTAIN: ("Back shortly.", "image", "A plain curtain"),
}
_FALLBACK_LINES = {  # Appended to the message text when no image is sent.
    IntermissionTheme.SPREADSHEET: (
        "- Licences: 48,200, up 3% on plan",
        "- Travel: 12,650, down 8%",
        "- Contractors: 91,400, two invoices outstanding",
        "- Facilities: 27,900, unchanged",
        "Totals exclude the September accruals. Please send corrections by Thursday.",
    ),
    IntermissionTheme.REPORT: (
        "**2.1 Summary**",
        "Throughput was in line with the previous quarter. The backlog fell by 6%, mainly because duplicate "
        "requests were closed.",
        "**2.2 Recommendations**",
        "Keep the current rota, and review supplier lead times in the spring.",
    ),
    IntermissionTheme.INBOX: (
        "- Facilities: lift maintenance on Tuesday",
        "- Accounts: reminder about expense claims",
        "- Re: agenda for the quarterly review",
        "- Service desk: your password expires in 9 days",
        "- Fwd: revised supplier terms",
    ),
    IntermissionTheme.DASHBOARD: (
        "- Tickets opened: 214, down 4%",
        "- Tickets closed: 221, up 2%",
        "- Median first reply: 3.2 hours",
        "- Availability: 99.93%",
        "No target was missed. The next review is on Monday.",
    ),
    IntermissionTheme.PLAN: (
        "- Weeks 1 and 2: inventory and sign-off",
        "- Weeks 3 to 5: trial run on the test copy",
        "- Week 6: training",
        "- Week 7: switch over, if the audit is complete",
        "Dates after week 5 are provisional.",
    ),
    IntermissionTheme.EDITOR: (
        "```python",
        "for batch in batches(rows):",
        "    upload(batch, timeout=30)",
        "    log.info(len(batch))",
        "```",
        "It only fails on the month-end run, so I suspect the batch size.",
    ),
    IntermissionTheme.CURTAIN: (),
}


def build_intermission_image(theme: IntermissionTheme) -> ImageAttachment:
    _, file_stem, alt_text = _THEME_DETAILS[theme]
    return ImageAttachment(
        IntermissionScene(theme.value), alt_text, file_stem, fallback_text=join_lines(*_FALLBACK_LINES[theme])
    )


def build_intermission_screen(
    theme: IntermissionTheme, match_id: int = 0, page: ScreenLocation | None = None
) -> MessageContent:
    """Return the Intermission message. It is independent of the table state, so updates never change it.

    A panel stores the location to return to. A standalone page does not, so `page` is encoded in the button's custom
    id.
    """
    exit_id = CustomId(
        ComponentAction.INTERMISSION,
        match_id,
        0,
        f"off/{breadcrumbs.serialize_screen_location(page)}" if page else "off",
    )
    return MessageContent(
        _THEME_DETAILS[theme][0], build_action_rows([Button("Open", exit_id)]), build_intermission_image(theme)
    )


def add_standalone_page_buttons(
    content: MessageContent, page: ScreenLocation, has_intermission: bool
) -> MessageContent:
    """Return `content` with Back and, if `has_intermission`, Intermission appended, in its last row if they fit."""
    intermission_id = CustomId(
        ComponentAction.INTERMISSION, argument=f"on/{breadcrumbs.serialize_screen_location(page)}"
    )
    intermission_button = Button(INTERMISSION_LABEL, intermission_id) if has_intermission else None
    added_buttons = tuple(filter(None, [breadcrumbs.build_back_button(content, page), intermission_button]))
    if not added_buttons:
        return content
    last_row_buttons = [control for row in content.rows[-1:] for control in row if isinstance(control, Button)]
    # The Intermission button is tapped in a hurry, so it never shares a row with a destructive button.
    if (
        last_row_buttons
        and all(button.style != ButtonStyle.DANGER for button in last_row_buttons)
        and mobile_layout.can_fit_one_line([*last_row_buttons, *added_buttons])
    ):
        return replace(content, rows=(*content.rows[:-1], (*last_row_buttons, *added_buttons)))
    return replace(content, rows=(*content.rows, added_buttons))


def build_intermission_line(match_id: int) -> MessageContent:
    return MessageContent(
        "Draft saved.", build_action_rows([Button("Open", CustomId(ComponentAction.INTERMISSION, match_id, 0, "off"))])
    )
