"""CSV encoding for Excel, which must preserve accents, parse scores as numbers and treat names as text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from fractions import Fraction

type Cell = str | int | Fraction | None

# A spreadsheet parses text that begins with a sign or a digit, including full-width forms, as a formula, a number or a
# date. In locales with a decimal comma, it also starts a new cell at each semicolon.
_NEEDS_TEXT_PREFIX_PATTERN = re.compile(
    r"(^|;)(?=\s*[\d=+\-@.($£€%#\"\uff1d\uff0b\uff0d\uff20]|(?:true|false)$)", re.IGNORECASE
)


def encode_csv(rows: Sequence[Iterable[Cell]]) -> bytes:
    """Encode `rows` as UTF-8 CSV with a byte order mark, without which Excel uses the system code page."""
    buffer = io.StringIO()
    csv.writer(buffer).writerows(map(_format_csv_cell, row) for row in rows)
    return buffer.getvalue().encode("utf-8-sig")


def _format_csv_cell(cell: Cell) -> str | int | None:
    if isinstance(cell, Fraction):
        return f"{float(round(cell, 3)):g}"
    return _NEEDS_TEXT_PREFIX_PATTERN.sub(r"\1'", cell) if isinstance(cell, str) else cell
