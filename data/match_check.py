"""Load matches without modifying the database, for `hearts check`."""

from pathlib import Path

from data import integrity, matches
from data.migrations import MIGRATIONS


def find_corrupt_matches(path: Path) -> list[int]:
    """Return the ids that fail to load, among unfinished matches and those already marked as corrupt.

    The list is empty for an older schema version, whose matches load only after the upgrade.
    """
    path, corrupt_ids = path.resolve(), []
    if integrity.check_database_usable(path, len(MIGRATIONS)) != len(MIGRATIONS):
        return []
    with integrity.connect_read_only(path) as sqlite:
        match_ids = sqlite.execute("SELECT id FROM matches WHERE due_at IS NOT NULL OR damaged").fetchall()
        sqlite.execute("BEGIN")  # A running bot may save between the statements that read one match.
        stored_matches = {match_id: matches.select_match_rows(match_id, sqlite) for (match_id,) in match_ids}
    for match_id, stored in stored_matches.items():
        try:
            if stored:
                matches.deserialize_match_table(stored)
        except matches.CorruptMatchError:
            corrupt_ids.append(match_id)
    return corrupt_ids
