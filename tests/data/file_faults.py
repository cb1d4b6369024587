"""Helpers that simulate kills and corruption of a database's files, and inspect the result."""

import shutil
import sqlite3
from contextlib import closing

from data import people
from data.connection import open_database


def read_all_files(directory):
    return {file: file.read_bytes() for file in directory.rglob("*") if file.is_file() and file.suffix != ".lock"}


def copy_as_if_killed(path, directory, suffixes=("", "-wal", "-shm")):
    """Copy an open database's files to `directory`, as a kill would leave them. Return the copy's path."""
    directory.mkdir(exist_ok=True)
    for suffix in suffixes:
        shutil.copy(f"{path}{suffix}", directory)
    return directory / path.name


def corrupt_table(path, table):
    with closing(sqlite3.connect(path)) as db:
        [(page,)] = db.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", (table,)).fetchall()
    with path.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)


async def create_people(db, *names):
    return [
        await people.upsert_person(db, int.from_bytes(name[:7].encode()), name, name.lower(), None) for name in names
    ]


async def load_people_names(path):
    async with open_database(path) as db:
        assert await db.fetch_all("PRAGMA integrity_check") == [("ok",)]
        return [name for (name,) in await db.fetch_all("SELECT name FROM people WHERE discord_id ORDER BY id")]
