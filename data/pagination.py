"""Pagination of queries and lists, with zero-based page indexes."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from data.database import Database, SqlRow


class PaginatedResult[T](NamedTuple):
    page_index: int
    total_count: int  # The item count over all pages.
    page_count: int
    items: tuple[T, ...]

    def with_items[U](self, items: Iterable[U]) -> PaginatedResult[U]:
        return PaginatedResult(self.page_index, self.total_count, self.page_count, tuple(items))


async def fetch_paginated_rows(
    db: Database, columns: str, from_clause: str, *values: object, order_by: str, page_index: int, page_size: int
) -> PaginatedResult[SqlRow]:
    """Select one page of `columns` with `from_clause`, clamping `page_index` to the last page.

    Call this in a snapshot.
    """
    [(total_count,)] = await db.fetch_all(f"SELECT count(*) {from_clause}", *values)
    page_index = clamp_page_index(page_index, total_count, page_size)
    rows = await db.fetch_all(
        f"SELECT {columns} {from_clause} ORDER BY {order_by} LIMIT ? OFFSET ?",
        *values,
        page_size,
        page_index * page_size,
    )
    return PaginatedResult(page_index, total_count, count_pages(total_count, page_size), tuple(rows))


def count_pages(total_count: int, page_size: int) -> int:
    """Return the number of pages for `total_count` items, which is at least 1."""
    return max(1, -(-total_count // page_size))


def clamp_page_index(page_index: int, total_count: int, page_size: int) -> int:
    """Return `page_index`, or the last page's index if it is out of range."""
    return min(page_index, count_pages(total_count, page_size) - 1)


def paginate_items[T](items: Sequence[T], page_size: int, page_index: int) -> tuple[Sequence[T], int, int]:
    """Return the page's items, the clamped `page_index`, and the page count."""
    page_index = clamp_page_index(page_index, len(items), page_size)
    return items[page_index * page_size : (page_index + 1) * page_size], page_index, count_pages(len(items), page_size)
