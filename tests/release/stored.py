"""Read the released samples, and compare current output with them."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from data.connection import open_database

SAMPLES_DIRECTORY = Path(__file__).parent
SAMPLES = sorted(SAMPLES_DIRECTORY.glob("version-*.sqlite"))
UNORDERED_KEYS = (  # The only stored lists whose order is insignificant.
    *("invited", "removed", "left", "votes", "only_card_played", "helped", "asked_if_new", "declined", "posted"),
    "away",
)
RENAMED_KEYS = {"place": "venue", "chairs": "seat_states"}  # A migration renames these.


def open_sample_copy(sample, directory):
    return open_database(Path(shutil.copy(sample, directory)))


def query_unmigrated(sample, sql):
    """Return the rows of `sql` from the `sample` file itself, with no migration applied."""
    with closing(sqlite3.connect(f"{sample.as_uri()}?immutable=1", uri=True)) as db:
        return db.execute(sql).fetchall()


def find_lost_paths(actual, expected, path=""):
    """Yield each JSON path of `expected` that is missing, different or reordered in `actual`.

    Extra keys are allowed.
    """
    if isinstance(expected, dict) and isinstance(actual, dict):
        for key, value in expected.items():
            actual_key = key if key in actual else RENAMED_KEYS.get(key)
            yield from (
                find_lost_paths(actual[actual_key], value, f"{path}/{key}")
                if actual_key in actual
                else [f"{path}/{key}"]
            )
    elif isinstance(expected, list) and isinstance(actual, list) and len(actual) == len(expected):
        actual, expected = (
            (sorted(actual), sorted(expected)) if path.rpartition("/")[2] in UNORDERED_KEYS else (actual, expected)
        )
        for index, pair in enumerate(zip(actual, expected, strict=True)):
            yield from find_lost_paths(*pair, f"{path}/{index}")
    elif actual != expected:
        yield path
