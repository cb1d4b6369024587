"""Intermission image: a help desk's weekly dashboard of tiles and charts."""

from PIL import Image

from tools.intermission.screen import (
    AMBER,
    BLUE,
    BORDER,
    FAINT,
    GREEN,
    GREY,
    NAVY,
    PALE_BLUE,
    PANEL,
    RED,
    TEAL,
    WHITE,
    DesktopScreen,
)

TILES = (
    ("Requests received", "1,284", "+4.2% on last week", GREY),
    ("Resolved within target", "94.6%", "+0.8 points", GREEN),
    ("Median first reply", "38 min", "5 min faster", GREEN),
    ("Open backlog", "217", "12 more than last week", RED),
)
RECEIVED = (1010, 1085, 1040, 1170, 1120, 960, 905, 1075, 1190, 1145, 1232, 1284)
RESOLVED = (950, 1020, 1075, 1090, 1150, 1030, 920, 990, 1110, 1175, 1190, 1272)
CHANNELS = (("Portal", 46, BLUE), ("Email", 29, TEAL), ("Phone", 17, AMBER), ("Other", 8, FAINT))
CATEGORIES = {"Accounts": 342, "Billing": 288, "Delivery": 251, "Hardware": 176, "Reporting": 131, "Other": 96}
TEAMS = (
    ("Team", "Open", "Closed", "In target"),
    ("First line", "84", "671", "96.1%"),
    ("Billing", "47", "243", "94.7%"),
    ("Logistics", "52", "198", "89.4%"),
    ("Systems", "23", "112", "94.6%"),
    ("Field service", "11", "48", "95.8%"),
)


def draw_dashboard_image() -> Image.Image:
    screen = DesktopScreen(PANEL)
    screen.draw_title_bar("Service reporting", NAVY)
    screen.draw_label_row(190, 16, "Overview|Queues|Teams|Customers|Exports", 13, PALE_BLUE, 26)
    screen.draw_text(16, 60, "Weekly service summary", 20, bold=True)
    for index, label in enumerate(("All regions", "All teams", "Week 39")):
        screen.draw_dropdown(522 + index * 116, 60, 110, label)
    for index, (title, value, change, colour) in enumerate(TILES):
        x = 16 + index * 215
        screen.draw_box(x, 86, 203, 94, WHITE, BORDER, 5)
        screen.draw_text(x + 14, 105, title, 13, GREY)
        screen.draw_text(x + 14, 134, value, 28, bold=True)
        screen.draw_text(x + 14, 163, change, 12, colour)
    _draw_trend_chart(screen)
    _draw_channel_chart(screen)
    _draw_category_chart(screen)
    _draw_team_table(screen)
    return screen.to_image()


def _draw_dashboard_panel(screen: DesktopScreen, x: int, y: int, width: int, height: int, title: str) -> None:
    screen.draw_box(x, y, width, height, WHITE, BORDER, 5)
    screen.draw_text(x + 14, y + 20, title, 14, bold=True)


def _draw_trend_chart(screen: DesktopScreen) -> None:
    _draw_dashboard_panel(screen, 16, 192, 560, 232, "Requests by week")

    def compute_y(requests: int) -> float:
        return 394 - (requests - 600) / 5

    for requests in range(600, 1401, 200):
        screen.draw_line([(70, compute_y(requests)), (560, compute_y(requests))])
        screen.draw_text(62, compute_y(requests), f"{requests:,}", 11, GREY, align="r")
    x_positions = [84 + week * 42 for week in range(len(RECEIVED))]
    for week, x in enumerate(x_positions, start=28):
        screen.draw_text(x, 408, f"W{week}", 11, GREY, align="m")
    for legend_x, name, series, colour in (390, "Received", RECEIVED, BLUE), (484, "Resolved", RESOLVED, TEAL):
        points = list(zip(x_positions, map(compute_y, series), strict=True))
        screen.draw_line(points, colour, 2.6)
        for x, y in *points, (legend_x, 212):
            screen.draw_circle(x, y, 3.6, colour)
        screen.draw_text(legend_x + 10, 212, name, 12, GREY)


def _draw_channel_chart(screen: DesktopScreen) -> None:
    _draw_dashboard_panel(screen, 588, 192, 276, 232, "By channel")
    start = 0
    for index, (name, percent, colour) in enumerate(CHANNELS):
        screen.draw_pie_slice(676, 320, 72, start / 100, (start + percent) / 100, colour)
        screen.draw_circle(770, 278 + index * 28, 5, colour)
        screen.draw_text(780, 278 + index * 28, f"{name} {percent}%", 12)
        start += percent
    screen.draw_circle(676, 320, 44, WHITE)
    screen.draw_text(676, 320, f"{RECEIVED[-1]:,}", 18, bold=True, align="m")


def _draw_category_chart(screen: DesktopScreen) -> None:
    _draw_dashboard_panel(screen, 16, 436, 418, 210, "By category")
    for index, (name, requests) in enumerate(CATEGORIES.items()):
        y = 487 + index * 27
        screen.draw_text(30, y, name)
        screen.draw_box(112, y - 8, requests * 0.78, 16, BLUE, radius=2)
        screen.draw_text(120 + requests * 0.78, y, str(requests), 12, GREY)


def _draw_team_table(screen: DesktopScreen) -> None:
    _draw_dashboard_panel(screen, 446, 436, 418, 210, "By team")
    for index, (team, *values) in enumerate(TEAMS):
        y = 485 + index * 27
        screen.draw_text(460, y, team, bold=not index)
        for right, value in zip((660, 750, 850), values, strict=True):
            screen.draw_text(right, y, value, bold=not index, align="r")
        screen.draw_line([(460, y + 13), (850, y + 13)])
