"""Intermission image: a page of a draft report, with comments in the margin."""

from PIL import Image

from tools.intermission.screen import (
    AMBER,
    BLUE,
    BORDER,
    FAINT,
    GREY,
    HEIGHT_PIXELS,
    NAVY,
    PALE_AMBER,
    PALE_BLUE,
    TEAL,
    WHITE,
    DesktopScreen,
)

TEXT_LEFT_PIXELS, TEXT_WIDTH_PIXELS = 78, 540
SUMMARY_TEXT = (
    "Order volumes rose by 6.1% on the previous quarter, with most of the growth in the northern region. Average "
    "dispatch time fell from 2.4 to 2.1 days following the change to the picking schedule. Freight costs remain "
    "above budget and are discussed in section 4."
)
SITES_TEXT = (
    "Three of the four sites met the service target of 95%. The shortfall at Eastfield is largely explained by "
    "the racking works in August, which closed two loading bays for eleven working days."
)
RECOMMENDATIONS_TEXT = (
    "It is recommended that the revised schedule be extended to the remaining sites from November, subject to "
    "agreement with the carriers. No additional headcount is proposed at this stage. A further review will follow "
    "once the year-end stock count has been reconciled."
)
ORDERS_BY_SITE = (
    ("Northgate", 18420, 97.2),
    ("Millbrook", 14875, 96.4),
    ("Eastfield", 11306, 92.8),
    ("Westmoor", 9148, 95.9),
)
ORDERS_BY_MONTH = {"Apr": 16.4, "May": 17.3, "Jun": 16.9, "Jul": 17.9, "Aug": 16.7, "Sep": 19.1}
COMMENTS = (
    (226, "Priya N.", TEAL, "Is this before or after returns? Worth a footnote."),
    (330, "Tom A.", AMBER, "I make it twelve days. Will confirm with the site."),
    (548, "Priya N.", TEAL, "Can we give a firm date here?"),
)


def draw_office_report_image() -> Image.Image:
    screen = DesktopScreen("#e4e6ea")
    screen.draw_title_bar("Operations report, draft 4", NAVY)
    screen.draw_toolbar(
        "File|Edit|View|Insert|Layout|References|Review|Help", "Body text", "List|Indent|Table|Comment|Track changes"
    )
    screen.draw_box(28, 108, 640, HEIGHT_PIXELS, WHITE, BORDER)
    screen.draw_text(TEXT_LEFT_PIXELS, 148, "Quarterly Operations Report", 25, NAVY, bold=True)
    screen.draw_text(
        TEXT_LEFT_PIXELS, 175, "Distribution and fulfilment  |  Third quarter  |  Draft for comment", 12, GREY
    )
    screen.draw_line([(TEXT_LEFT_PIXELS, 190), (TEXT_LEFT_PIXELS + TEXT_WIDTH_PIXELS, 190)], NAVY)
    screen.draw_box(TEXT_LEFT_PIXELS, 224, screen.measure_text("Order volumes rose by 6.1%", 12.5), 17, PALE_AMBER)
    y = _draw_report_section(screen, 210, "1. Summary", SUMMARY_TEXT)
    y = _draw_report_section(screen, y, "2. Performance by site", SITES_TEXT)
    _draw_site_table(screen, y - 4)
    _draw_order_chart(screen, y - 4)
    _draw_report_section(screen, y + 150, "3. Recommendations", RECOMMENDATIONS_TEXT)
    for top, name, colour, text in COMMENTS:
        screen.draw_box(680, top - 18, 188, 78, WHITE, BORDER, 5)
        screen.draw_circle(699, top, 9, colour)
        screen.draw_text(699, top, name[0], 10, WHITE, bold=True, align="m")
        screen.draw_text(715, top, name, 12, bold=True)
        screen.draw_paragraph(690, top + 24, 170, text, 11.5)
    screen.draw_status_bar("Page 1 of 14|4,812 words|3 comments", "100%")
    return screen.to_image()


def _draw_report_section(screen: DesktopScreen, y: float, title: str, text: str) -> float:
    screen.draw_text(TEXT_LEFT_PIXELS, y, title, 15, NAVY, bold=True)
    return screen.draw_paragraph(TEXT_LEFT_PIXELS, y + 23, TEXT_WIDTH_PIXELS, text, 12.5) + 2


def _draw_site_table(screen: DesktopScreen, top: float) -> None:
    screen.draw_box(TEXT_LEFT_PIXELS, top, 280, 24, PALE_BLUE)
    rows = [
        ("Site", "Orders", "On time"),
        *((site, f"{orders:,}", f"{percent}%") for site, orders, percent in ORDERS_BY_SITE),
    ]
    for index, (site, *values) in enumerate(rows):
        y = top + 12 + index * 24
        screen.draw_text(TEXT_LEFT_PIXELS + 8, y, site, 12, bold=not index)
        for right, value in zip((188, 272), values, strict=True):
            screen.draw_text(TEXT_LEFT_PIXELS + right, y, value, 12, bold=not index, align="r")
        screen.draw_line([(TEXT_LEFT_PIXELS, y + 12), (TEXT_LEFT_PIXELS + 280, y + 12)])


def _draw_order_chart(screen: DesktopScreen, top: float) -> None:
    left, baseline_y = TEXT_LEFT_PIXELS + 310, top + 108
    screen.draw_text(left, top + 6, "Figure 1. Orders by month (thousands)", 11, GREY)
    for step in range(4):
        screen.draw_line(
            [(left, baseline_y - step * 28), (TEXT_LEFT_PIXELS + TEXT_WIDTH_PIXELS, baseline_y - step * 28)]
        )
    for index, (month, orders) in enumerate(ORDERS_BY_MONTH.items()):
        x = left + 8 + index * 38
        screen.draw_box(x, baseline_y - orders * 4.4, 24, orders * 4.4, BLUE if index > 2 else FAINT)
        screen.draw_text(x + 12, baseline_y + 11, month, 10.5, GREY, align="m")
