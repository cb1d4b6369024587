"""Interpreter and allocator tuning. docs/capacity.md gives its measured effect."""

import asyncio
import ctypes
import gc
import platform
import sys
from collections.abc import Callable

GC_THRESHOLD = 20_000
# A save or a picture passes between threads many times, and waits up to this long for the GIL each time.
SWITCH_INTERVAL_SECONDS = 0.0005
TRIM_INTERVAL_SECONDS = 10
IDLE_GC_INTERVAL_SECONDS, BUSY_GC_INTERVAL_SECONDS = 60, 300


def tune_interpreter() -> None:
    gc.freeze()  # Modules are never unloaded, so collections can skip them.
    gc.set_threshold(GC_THRESHOLD)
    sys.setswitchinterval(SWITCH_INTERVAL_SECONDS)


def trim_heap() -> None:
    """Return freed memory to the operating system, which glibc otherwise keeps."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


async def reclaim_memory(is_idle: Callable[[], bool]) -> None:
    """Periodically collect garbage and trim the heap, until cancelled.

    A table is a cycle of a few large objects, so hundreds would accumulate below `GC_THRESHOLD`. Under load a full
    collection blocks every table for most of a second, so it runs less often unless `is_idle()`.
    """
    seconds_since_gc = 0
    while True:
        await asyncio.sleep(TRIM_INTERVAL_SECONDS)
        seconds_since_gc += TRIM_INTERVAL_SECONDS
        if seconds_since_gc >= (IDLE_GC_INTERVAL_SECONDS if is_idle() else BUSY_GC_INTERVAL_SECONDS):
            gc.collect()
            seconds_since_gc = 0
        trim_heap()
