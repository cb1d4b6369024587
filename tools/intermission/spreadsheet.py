"""Intermission image: a budget forecast with consistent totals and column F highlighted."""

from itertools import accumulate
from random import Random

from PIL import Image

from tools.intermission.screen import (
    GREEN,
    GREY,
    INK,
    PALE_AMBER,
    PALE_GREEN,
    PANEL,
    RED,
    WHITE,
    WIDTH_PIXELS,
    DesktopScreen,
)

GRID_TOP_PIXELS, ROW_HEIGHT_PIXELS = 124, 21
COLUMN_EDGES = list(accumulate((34, 190, 70, 82, 82, 82, 92, 92, 82, 74)))
COLUMN_HEADINGS = (
    "Cost centre",
    "Code",
    "July",
    "August",
    "September",
    "Q3 forecast",
    "Q3 budget",
    "Variance",
    "Var. %",
)
COST_GROUPS = {  # Typical monthly cost of each line item, in thousands.
    "People": {"Salaries": 184, "Contractors": 42, "Benefits": 31, "Recruitment": 9, "Training": 5},
    "Premises": {"Rent and rates": 38, "Utilities": 7, "Maintenance": 6, "Insurance": 4},
    "Operations": {
        "Freight, inbound": 27, "Freight, outbound": 53, "Packaging": 12, "Software licences": 16,
        "Hosting": 11, "Travel": 8, "Professional fees": 14,
    },
}  # fmt: skip
HIGHLIGHTED_COLUMN, SELECTED_ROW = 5, 6  # Zero-based indexes; column 5 is F.


def _build_spreadsheet_rows() -> list[tuple[str, str, list[int]]]:
    """Return each row as (name, code, three monthly amounts and the budget). Totals have an empty code."""
    rng, rows = Random(3), []
    for group_index, (title, items) in enumerate(COST_GROUPS.items()):
        rows.append((title, "", []))
        for index, (name, typical_cost) in enumerate(items.items()):
            months = [round(typical_cost * rng.uniform(930, 1060)) for _ in range(3)]
            rows.append((name, str(4100 + group_index * 1000 + index * 10), [*months, typical_cost * 3000]))
        totals = [sum(column) for column in zip(*(row[2] for row in rows[-len(items) :]), strict=True)]
        rows.append((f"Total {title.lower()}", "", totals))
    return rows[:-1]  # The last total falls below the visible area.


def _format_spreadsheet_cells(values: list[int]) -> list[str]:
    *months, budget = values
    variance = budget - sum(months)
    amounts = [f"{n:,}" if n >= 0 else f"({-n:,})" for n in (*months, sum(months), budget, variance)]
    return [*amounts, f"{variance / budget:.1%}"]


def draw_spreadsheet_image() -> Image.Image:
    screen, rows = DesktopScreen(), _build_spreadsheet_rows()
    screen.draw_title_bar("Q3 forecast v7", GREEN)
    screen.draw_toolbar(
        "File|Edit|View|Insert|Format|Formulas|Data|Review|Help", "Number", "%|.00|Merge|Wrap|Sort|Filter|Sum"
    )
    screen.draw_text_field(6, 109, 70, f"F{SELECTED_ROW + 1}")
    screen.draw_text(90, 109, "fx", 13, GREY)
    screen.draw_text_field(114, 109, 760, f"=SUM(C{SELECTED_ROW + 1}:E{SELECTED_ROW + 1})")
    bottom = GRID_TOP_PIXELS + ROW_HEIGHT_PIXELS * 23
    screen.draw_box(0, GRID_TOP_PIXELS, WIDTH_PIXELS, ROW_HEIGHT_PIXELS, PANEL)
    screen.draw_box(0, GRID_TOP_PIXELS, COLUMN_EDGES[0], bottom - GRID_TOP_PIXELS, PANEL)
    screen.draw_box(
        COLUMN_EDGES[HIGHLIGHTED_COLUMN],
        GRID_TOP_PIXELS,
        COLUMN_EDGES[HIGHLIGHTED_COLUMN + 1] - COLUMN_EDGES[HIGHLIGHTED_COLUMN],
        ROW_HEIGHT_PIXELS,
        PALE_GREEN,
    )
    screen.draw_box(COLUMN_EDGES[0], GRID_TOP_PIXELS + ROW_HEIGHT_PIXELS, WIDTH_PIXELS, ROW_HEIGHT_PIXELS, GREEN)
    for column, heading in enumerate(COLUMN_HEADINGS):
        left, right = COLUMN_EDGES[column : column + 2]
        screen.draw_text((left + right) / 2, GRID_TOP_PIXELS + 11, chr(ord("A") + column), 12, GREY, align="m")
        x, align = (right - 6, "r") if column else (left + 6, "l")
        screen.draw_text(x, GRID_TOP_PIXELS + ROW_HEIGHT_PIXELS + 11, heading, 12.5, WHITE, bold=True, align=align)
    for index, row in enumerate(rows, start=2):
        _draw_spreadsheet_row(screen, GRID_TOP_PIXELS + index * ROW_HEIGHT_PIXELS, *row)
    for index in range(24):
        screen.draw_line(
            [
                (0, GRID_TOP_PIXELS + index * ROW_HEIGHT_PIXELS),
                (WIDTH_PIXELS, GRID_TOP_PIXELS + index * ROW_HEIGHT_PIXELS),
            ]
        )
    for index in range(1, 23):
        screen.draw_text(17, GRID_TOP_PIXELS + index * ROW_HEIGHT_PIXELS + 11, str(index), 11.5, GREY, align="m")
    for x in COLUMN_EDGES:
        screen.draw_line([(x, GRID_TOP_PIXELS), (x, bottom)])
    left, right, top = (
        COLUMN_EDGES[HIGHLIGHTED_COLUMN],
        COLUMN_EDGES[HIGHLIGHTED_COLUMN + 1],
        GRID_TOP_PIXELS + (SELECTED_ROW + 1) * ROW_HEIGHT_PIXELS,
    )
    screen.draw_line(
        [(left, top), (right, top), (right, top + ROW_HEIGHT_PIXELS), (left, top + ROW_HEIGHT_PIXELS), (left, top)],
        GREEN,
        2.3,
    )
    screen.draw_box(0, bottom + 1, WIDTH_PIXELS, 32, PANEL)
    screen.draw_box(34, bottom + 1, 104, 27, WHITE)
    screen.draw_box(34, bottom + 26, 104, 2, GREEN)
    screen.draw_text(48, bottom + 14, "Q3 forecast", 13, GREEN, bold=True)
    screen.draw_label_row(156, bottom + 14, "Q2 actuals|Headcount|Assumptions|Rates|Notes|+", 13, GREY, 28)
    screen.draw_status_bar("Ready|Saved", "100%")
    return screen.to_image()


def _draw_spreadsheet_row(screen: DesktopScreen, y: int, name: str, code: str, values: list[int]) -> None:
    if code:
        screen.draw_box(
            COLUMN_EDGES[HIGHLIGHTED_COLUMN],
            y,
            COLUMN_EDGES[HIGHLIGHTED_COLUMN + 1] - COLUMN_EDGES[HIGHLIGHTED_COLUMN],
            ROW_HEIGHT_PIXELS,
            PALE_AMBER,
        )
    elif values:
        screen.draw_box(COLUMN_EDGES[0], y, WIDTH_PIXELS, ROW_HEIGHT_PIXELS, PALE_GREEN)
    screen.draw_text(COLUMN_EDGES[0] + (18 if code else 6), y + 11, name, bold=not code)
    for right, cell in zip(
        COLUMN_EDGES[2:], [code, *_format_spreadsheet_cells(values)] if values else [], strict=False
    ):
        screen.draw_text(
            right - 6, y + 11, cell, 13, RED if cell.startswith(("(", "-")) else INK, bold=not code, align="r"
        )
