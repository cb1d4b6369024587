"""Run the bot, printing heap statistics on SIGUSR1, or on SIGUSR2 after a garbage collection."""

import asyncio
import gc
import signal
import sys

from bot.app.cli import main


def print_heap_stats(signal_number: int, _: object) -> None:
    from bot.displays.table_display import TableDisplay

    if signal_number == signal.SIGUSR2:
        gc.collect()
    table_count = sum(type(referrer) is TableDisplay for referrer in gc.get_referrers(TableDisplay))
    print("heap_stats", len(asyncio.all_tasks()), table_count, sys.getallocatedblocks(), flush=True)


if __name__ == "__main__":
    signal.signal(signal.SIGUSR1, print_heap_stats)
    signal.signal(signal.SIGUSR2, print_heap_stats)
    main()
