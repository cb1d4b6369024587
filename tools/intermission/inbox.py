"""Intermission image: a mail client with mailboxes, a message list and one open message."""

from PIL import Image

from tools.intermission.screen import (
    BLUE,
    BORDER,
    GREY,
    HEIGHT_PIXELS,
    INK,
    PALE_BLUE,
    PANEL,
    TEAL,
    WHITE,
    WIDTH_PIXELS,
    DesktopScreen,
)

LIST_LEFT_PIXELS, READER_LEFT_PIXELS, CONTENT_TOP_PIXELS = 150, 470, 72
MAILBOXES = {
    "Inbox": "23", "Flagged": "4", "Drafts": "2", "Sent": "", "Archive": "", "Deleted": "",
    "Approvals": "6", "Budget": "", "Facilities": "1", "Migration": "9", "Suppliers": "3", "Team": "",
}  # fmt: skip
MESSAGES = (  # Sender, time, subject, preview text, and whether it is unread.
    ("Helen Marsh", "11:42", "RE: Purchase order 20871", "Finance need the cost centre before they", True),
    ("Daniel Okoro", "11:15", "Supplier review: actions", "Thanks for your time this morning. To confirm", False),
    ("Facilities", "10:58", "Lift maintenance on Thursday", "The east lift will be out of service from 8:00", True),
    ("Priya Nair", "10:21", "FW: Revised delivery schedule", "See below. Does week 42 still work for you?", True),
    ("Tom Ashby", "09:47", "RE: RE: Q3 accruals", "I've moved the freight line as discussed, but", False),
    ("Service desk", "09:03", "Request 48213 has been updated", "Shared drive access: awaiting approval", True),
    ("Marta Lindqvist", "Mon", "Agenda for the planning meeting", "Please add any items by the end of the day", False),
    ("Payroll", "Mon", "Reminder: timesheets due Friday", "Late entries will be carried to next month", False),
    ("Owen Price", "Mon", "Stock count dates", "Either week suits the warehouse, provided that", False),
)  # fmt: skip
OPEN_MESSAGE_PARAGRAPHS = (
    "Hi all,",
    "Thanks for your time this morning. To confirm, we agreed to keep the current terms until the end of the "
    "quarter and to revisit the volume discount once the September figures are in.",
    "Actions from the meeting:",
    "1. Helen to circulate the updated price list and flag any lines that have moved by more than 3%.",
    "2. Tom to reconcile the open invoices against the delivery notes for July and August.",
    "3. Priya to ask for revised lead times in writing.",
    "Could you let me have any corrections by Thursday? I'll then send the notes on to Procurement.",
    "Kind regards,",
    "Daniel",
)
OPEN_MESSAGE_INDEX = 1


def draw_email_inbox_image() -> Image.Image:
    screen = DesktopScreen()
    screen.draw_title_bar("Mail", BLUE)
    screen.draw_text_field(LIST_LEFT_PIXELS, 16, 320, "Search", GREY)
    screen.draw_box(0, 32, WIDTH_PIXELS, CONTENT_TOP_PIXELS - 32, PANEL)
    screen.draw_box(0, CONTENT_TOP_PIXELS, LIST_LEFT_PIXELS, HEIGHT_PIXELS, PANEL)
    screen.draw_box(12, 39, 122, 26, BLUE, radius=4)
    screen.draw_text(73, 52, "New message", 13, WHITE, bold=True, align="m")
    screen.draw_label_row(
        LIST_LEFT_PIXELS + 14, 52, "Delete|Archive|Move to|Reply|Reply all|Forward|Mark as read|Flag|Print", gap=26
    )
    screen.draw_box(6, CONTENT_TOP_PIXELS + 8, LIST_LEFT_PIXELS - 12, 27, PALE_BLUE, radius=4)
    for index, (mailbox, unread_count) in enumerate(MAILBOXES.items()):
        y = CONTENT_TOP_PIXELS + 22 + index * 29 + (index > 5) * 34
        screen.draw_text(18, y, mailbox, 13.5, bold=not index)
        screen.draw_text(LIST_LEFT_PIXELS - 16, y, unread_count, 12, BLUE, bold=True, align="r")
    screen.draw_text(18, CONTENT_TOP_PIXELS + 204, "FOLDERS", 10.5, GREY, bold=True)
    _draw_email_list(screen)
    _draw_open_email(screen)
    screen.draw_line([(0, CONTENT_TOP_PIXELS), (WIDTH_PIXELS, CONTENT_TOP_PIXELS)])
    for x in LIST_LEFT_PIXELS, READER_LEFT_PIXELS:
        screen.draw_line([(x, CONTENT_TOP_PIXELS), (x, HEIGHT_PIXELS)])
    screen.draw_status_bar("Items: 1,284|Unread: 23", "All folders are up to date")
    return screen.to_image()


def _draw_email_list(screen: DesktopScreen) -> None:
    for index, (sender, time, subject, preview, is_unread) in enumerate(MESSAGES):
        y = CONTENT_TOP_PIXELS + index * 63
        if index == OPEN_MESSAGE_INDEX:
            screen.draw_box(LIST_LEFT_PIXELS, y, READER_LEFT_PIXELS - LIST_LEFT_PIXELS, 63, PALE_BLUE)
        if is_unread:
            screen.draw_box(LIST_LEFT_PIXELS, y, 4, 63, BLUE)
        screen.draw_text(LIST_LEFT_PIXELS + 16, y + 15, sender, 14, bold=is_unread)
        screen.draw_text(READER_LEFT_PIXELS - 12, y + 15, time, 11.5, GREY, align="r")
        screen.draw_text(LIST_LEFT_PIXELS + 16, y + 33, subject, 13, BLUE if is_unread else INK, bold=is_unread)
        screen.draw_text(
            LIST_LEFT_PIXELS + 16, y + 50, preview, 12, GREY, max_width=READER_LEFT_PIXELS - LIST_LEFT_PIXELS - 30
        )
        screen.draw_line([(LIST_LEFT_PIXELS, y + 63), (READER_LEFT_PIXELS, y + 63)])


def _draw_open_email(screen: DesktopScreen) -> None:
    sender, time, subject, *_ = MESSAGES[OPEN_MESSAGE_INDEX]
    left = READER_LEFT_PIXELS + 22
    screen.draw_text(left, CONTENT_TOP_PIXELS + 28, subject, 19, bold=True)
    screen.draw_circle(left + 18, CONTENT_TOP_PIXELS + 72, 18, TEAL)
    screen.draw_text(left + 18, CONTENT_TOP_PIXELS + 72, "DO", 13, WHITE, bold=True, align="m")
    screen.draw_text(left + 46, CONTENT_TOP_PIXELS + 63, sender, 14, bold=True)
    screen.draw_text(WIDTH_PIXELS - 22, CONTENT_TOP_PIXELS + 63, f"Today {time}", 11.5, GREY, align="r")
    screen.draw_text(left + 46, CONTENT_TOP_PIXELS + 82, "To: Helen Marsh; Tom Ashby; Priya Nair; +3", 12, GREY)
    screen.draw_box(left, CONTENT_TOP_PIXELS + 104, 250, 32, PANEL, BORDER, 4)
    screen.draw_label_row(left + 12, CONTENT_TOP_PIXELS + 120, "Supplier review notes.pdf|184 kB", 12, gap=24)
    y = CONTENT_TOP_PIXELS + 162.0
    for paragraph in OPEN_MESSAGE_PARAGRAPHS:
        y = screen.draw_paragraph(left, y, WIDTH_PIXELS - left - 22, paragraph)
