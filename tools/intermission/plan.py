"""Intermission image: a Gantt chart of a data migration."""

from PIL import Image

from tools.intermission.screen import AMBER, BLUE, GREY, INK, NAVY, PANEL, RED, WIDTH_PIXELS, DesktopScreen

CHART_LEFT_PIXELS, CHART_TOP_PIXELS, ROW_HEIGHT_PIXELS, WEEK_WIDTH_PIXELS, WEEK_COUNT = 384, 112, 25, 38, 13
CURRENT_WEEK = 5.6  # Weeks since the start of the chart.
PHASES = {  # Each task is (name, owner, start week, end week). A task of zero duration is a milestone.
    "Preparation": (
        ("Inventory of systems", "H. Marsh", 0, 1.6),
        ("Data quality audit", "T. Ashby", 0.8, 2.8),
        ("Agree field mappings", "P. Nair", 1.8, 3.4),
        ("Scope signed off", "D. Okoro", 3.6, 3.6),
    ),
    "Build": (
        ("Set up environments", "O. Price", 3, 4.6),
        ("Customer records", "T. Ashby", 4, 6.6),
        ("Orders and invoices", "P. Nair", 4.6, 7.6),
        ("Rebuild reports", "H. Marsh", 5.2, 8.2),
    ),
    "Testing": (
        ("Trial load", "O. Price", 7.6, 8.8),
        ("Reconcile balances", "T. Ashby", 8.4, 9.8),
        ("Acceptance tests", "H. Marsh", 8.8, 10.6),
        ("Readiness review", "D. Okoro", 10.8, 10.8),
    ),
    "Cutover": (
        ("Staff training", "P. Nair", 9.6, 11.6),
        ("Final load", "O. Price", 11, 11.9),
        ("Retire old system", "T. Ashby", 11.9, 12.8),
        ("Handover", "D. Okoro", 12.7, 12.7),
    ),
}


def _compute_timeline_x(week: float) -> float:
    return CHART_LEFT_PIXELS + week * WEEK_WIDTH_PIXELS


def draw_project_plan_image() -> Image.Image:
    screen = DesktopScreen()
    screen.draw_title_bar("Records migration: schedule, revision 3", "#4a5568")
    screen.draw_box(0, 32, WIDTH_PIXELS, CHART_TOP_PIXELS - 32, PANEL)
    screen.draw_label_row(14, 50, "File|Task|Resources|Baseline|Reports|View|Help")
    screen.draw_dropdown(650, 50, 110, "All tasks")
    screen.draw_dropdown(766, 50, 100, "Weeks")
    screen.draw_line([(0, 68), (WIDTH_PIXELS, 68)])
    for x, heading in (38, "Task"), (232, "Owner"), (334, "Done"):
        screen.draw_text(x, 98, heading, bold=True)
    for week, month in (0, "September"), (4.3, "October"), (8.7, "November"):
        screen.draw_text(_compute_timeline_x(week) + 6, 80, month, 12.5, bold=True)
    for week in range(WEEK_COUNT):
        screen.draw_text(_compute_timeline_x(week + 0.5), 101, f"W{36 + week}", 11, GREY, align="m")
    for row in range(0, 20, 5):
        screen.draw_box(0, CHART_TOP_PIXELS + row * ROW_HEIGHT_PIXELS, WIDTH_PIXELS, ROW_HEIGHT_PIXELS, PANEL)
    for row in range(22):
        screen.draw_line(
            [
                (0, CHART_TOP_PIXELS + row * ROW_HEIGHT_PIXELS),
                (WIDTH_PIXELS, CHART_TOP_PIXELS + row * ROW_HEIGHT_PIXELS),
            ]
        )
        screen.draw_text(15, CHART_TOP_PIXELS + (row + 0.5) * ROW_HEIGHT_PIXELS, str(row + 1), 11, GREY, align="m")
    for x in 30, 224, 316, *map(_compute_timeline_x, range(WEEK_COUNT)):
        screen.draw_line([(x, 92), (x, CHART_TOP_PIXELS + 21 * ROW_HEIGHT_PIXELS)])
    for index, (phase, tasks) in enumerate(PHASES.items()):
        y = CHART_TOP_PIXELS + (index * 5 + 0.5) * ROW_HEIGHT_PIXELS
        start, end = min(task[2] for task in tasks), max(task[3] for task in tasks)
        screen.draw_text(38, y, phase, 13.5, bold=True)
        screen.draw_box(_compute_timeline_x(start), y - 4, (end - start) * WEEK_WIDTH_PIXELS, 7, NAVY)
        for row, task in enumerate(tasks, start=1):
            _draw_task_row(screen, y + row * ROW_HEIGHT_PIXELS, *task)
    screen.draw_line(
        [
            (_compute_timeline_x(CURRENT_WEEK), CHART_TOP_PIXELS),
            (_compute_timeline_x(CURRENT_WEEK), CHART_TOP_PIXELS + 21 * ROW_HEIGHT_PIXELS),
        ],
        RED,
        1.6,
    )
    screen.draw_status_bar("16 tasks|3 milestones|Baseline 2", "Saved")
    return screen.to_image()


def _draw_task_row(screen: DesktopScreen, y: float, name: str, owner: str, start: float, end: float) -> None:
    progress = 1 if end <= CURRENT_WEEK else 0 if start >= CURRENT_WEEK else (CURRENT_WEEK - start) / (end - start)
    screen.draw_text(52, y, name)
    screen.draw_text(232, y, owner, 12.5, GREY)
    screen.draw_text(
        CHART_LEFT_PIXELS - 12, y, f"{round(progress * 20) * 5}%", 12.5, INK if progress else GREY, align="r"
    )
    left, width = _compute_timeline_x(start), (end - start) * WEEK_WIDTH_PIXELS
    if not width:
        screen.draw_polygon([(left - 8, y), (left, y - 8), (left + 8, y), (left, y + 8)], AMBER)
        return
    screen.draw_box(left, y - 7, width, 14, "#a5c1ea", radius=3)
    if progress:
        screen.draw_box(left, y - 7, width * progress, 14, BLUE, radius=3)
