"""Intermission image: a code editor showing an export job, with a timeout error in its terminal."""

import keyword
import re

from PIL import Image

from tools.intermission.screen import HEIGHT_PIXELS, WIDTH_PIXELS, DesktopScreen

BACKGROUND_COLOUR, SIDEBAR_COLOUR, BAR_COLOUR, CURRENT_LINE_COLOUR = "#1f232b", "#272c35", "#323844", "#2e3542"
TEXT_COLOUR, DIM_COLOUR, ERROR_COLOUR = "#d5dae3", "#808999", "#ef8a82"
TOKEN_COLOURS = {
    "comment": "#7d9471",
    "string": "#dcae7e",
    "keyword": "#c596e3",
    "call": "#7db7f0",
    "number": "#a9d39b",
}
TOKEN_PATTERN = re.compile(
    rf'(?P<comment>#.*)|(?P<string>""".*"""|".*?")|(?P<keyword>\b(?:{"|".join(keyword.kwlist)})\b)'
    r"|(?P<call>\w+(?=\())|(?P<number>\b\d+\b)|\w+|."
)
FILE_TREE = """\
reporting
  jobs
    archive_job.py
    export_job.py
    invoice_job.py
    schedule.py
  models
    customer.py
    invoice.py
    order.py
  storage
    connection.py
    queries.py
    writers.py
  tests
    test_export.py
    test_invoice.py
  config.toml
  README.md"""
SOURCE_CODE = '''\
BATCH_SIZE = 5000
TIMEOUT_SECONDS = 30


def export_orders(source, writer, since, retries=3):
    """Write every order changed after `since`, in batches."""
    offset, written = 0, 0
    while True:
        # TODO: page by id, since large offsets scan the table
        query = changed_orders(since).limit(BATCH_SIZE).offset(offset)
        try:
            rows = source.fetch(query, timeout=TIMEOUT_SECONDS)
        except TimeoutError:
            if retries == 0:
                raise
            log.warning("Batch at %d timed out, retrying", offset)
            retries -= 1
            continue
        if not rows:
            return written
        written += writer.write_rows(map(to_record, rows))
        offset += len(rows)'''
FIRST_LINE_NUMBER, CURSOR_LINE_NUMBER = 14, 25
TERMINAL_LINES = (
    ("$ python -m jobs.export_job --since 09-01", TEXT_COLOUR),
    ("10:42:07 INFO     Wrote 5000 rows at offset 175000 (24.8 s)", DIM_COLOUR),
    ("10:42:36 INFO     Wrote 5000 rows at offset 180000 (28.9 s)", DIM_COLOUR),
    ("10:43:06 WARNING  Batch at 185000 timed out, retrying", TOKEN_COLOURS["string"]),
    ("10:43:36 ERROR    TimeoutError: no reply after 30 s", ERROR_COLOUR),
)
SIDEBAR_WIDTH_PIXELS, TERMINAL_TOP_PIXELS = 180, 506


def draw_code_editor_image() -> Image.Image:
    screen = DesktopScreen(BACKGROUND_COLOUR)
    screen.draw_title_bar("reporting", BAR_COLOUR, TEXT_COLOUR)
    screen.draw_label_row(SIDEBAR_WIDTH_PIXELS + 14, 16, "File|Edit|Selection|View|Run|Terminal|Help", 13, TEXT_COLOUR)
    screen.draw_box(0, 32, SIDEBAR_WIDTH_PIXELS, HEIGHT_PIXELS, SIDEBAR_COLOUR)
    screen.draw_text(14, 50, "FILES", 11, DIM_COLOUR, bold=True)
    for index, entry in enumerate(FILE_TREE.splitlines()):
        name, y = entry.strip(), 76 + index * 23
        x = 26 + (len(entry) - len(name)) * 6
        if name == "export_job.py":
            screen.draw_box(0, y - 11, SIDEBAR_WIDTH_PIXELS, 22, "#39465c")
        if "." in name:
            screen.draw_box(
                x - 13, y - 5, 7, 9, TOKEN_COLOURS["call"] if name.endswith(".py") else DIM_COLOUR, radius=1
            )
        else:
            screen.draw_line([(x - 14, y - 2), (x - 10, y + 2), (x - 6, y - 2)], DIM_COLOUR, 1.4)
        screen.draw_text(x, y, name, 13, TEXT_COLOUR)
    screen.draw_box(SIDEBAR_WIDTH_PIXELS + 132, 32, WIDTH_PIXELS, 32, SIDEBAR_COLOUR)
    screen.draw_box(SIDEBAR_WIDTH_PIXELS, 32, 132, 2, TOKEN_COLOURS["call"])
    screen.draw_text(SIDEBAR_WIDTH_PIXELS + 20, 49, "export_job.py", 13, TEXT_COLOUR)
    screen.draw_label_row(
        SIDEBAR_WIDTH_PIXELS + 152, 49, "queries.py|connection.py|test_export.py|config.toml", 13, DIM_COLOUR, 34
    )
    for index, line in enumerate(SOURCE_CODE.splitlines()):
        _draw_code_line(screen, 80 + index * 19.5, FIRST_LINE_NUMBER + index, line)
    screen.draw_box(WIDTH_PIXELS - 10, 130, 6, 150, BAR_COLOUR, radius=3)
    screen.draw_line([(SIDEBAR_WIDTH_PIXELS, TERMINAL_TOP_PIXELS), (WIDTH_PIXELS, TERMINAL_TOP_PIXELS)], BAR_COLOUR, 2)
    screen.draw_text(SIDEBAR_WIDTH_PIXELS + 16, TERMINAL_TOP_PIXELS + 16, "TERMINAL", 11, TEXT_COLOUR, bold=True)
    screen.draw_label_row(SIDEBAR_WIDTH_PIXELS + 96, TERMINAL_TOP_PIXELS + 16, "PROBLEMS|OUTPUT|TESTS", 11, DIM_COLOUR)
    for index, (line, colour) in enumerate(TERMINAL_LINES):
        screen.draw_text(SIDEBAR_WIDTH_PIXELS + 16, TERMINAL_TOP_PIXELS + 40 + index * 19, line, 13, colour, mono=True)
    screen.draw_status_bar(
        "fix/export-timeout|0 errors, 1 warning",
        f"Line {CURSOR_LINE_NUMBER}    Spaces: 4    UTF-8",
        "#35598c",
        TEXT_COLOUR,
    )
    return screen.to_image()


def _draw_code_line(screen: DesktopScreen, y: float, line_number: int, line: str) -> None:
    if line_number == CURSOR_LINE_NUMBER:
        screen.draw_box(SIDEBAR_WIDTH_PIXELS, y - 10, WIDTH_PIXELS, 20, CURRENT_LINE_COLOUR)
        screen.draw_circle(SIDEBAR_WIDTH_PIXELS + 12, y, 4.5, ERROR_COLOUR)
    screen.draw_text(SIDEBAR_WIDTH_PIXELS + 44, y, str(line_number), 13, DIM_COLOUR, mono=True, align="r")
    x = SIDEBAR_WIDTH_PIXELS + 60.0
    for token in TOKEN_PATTERN.finditer(line):
        x += screen.draw_text(x, y, token[0], 14, TOKEN_COLOURS.get(token.lastgroup or "", TEXT_COLOUR), mono=True)
