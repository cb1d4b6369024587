"""Prevent the reuse of row ids.

Buttons refer to matches and people by id, and outlive any restore. So each start advances the sequences to the time in
milliseconds, which exceeds every id that an earlier run can have allocated, even one that is missing from this file.
"""

import time


def get_time_based_min_id() -> int:
    return time.time_ns() // 1_000_000  # 13 digits; a button's id allows 15.


def build_skip_used_ids_sql(floor: int) -> str:
    """Return SQL that raises each AUTOINCREMENT sequence to `floor`, even that of a table that never had a row."""
    return f"""
        INSERT INTO sqlite_sequence SELECT name, 0 FROM sqlite_master WHERE type = 'table'
            AND sql LIKE '%AUTOINCREMENT%' AND name NOT IN (SELECT name FROM sqlite_sequence);
        UPDATE sqlite_sequence SET seq = {floor:d} WHERE seq < {floor:d};
    """
