"""Measure the real bot process against the fake Discord server, with rate limits and 80 ms of latency."""

import argparse
import asyncio
import gc
import sys

from tools.load.crashes import run_crash_test
from tools.load.report import LoadTestReport
from tools.load.soak import run_soak_test
from tools.load.startup_benchmark import run_startup_benchmark
from tools.load.throughput import run_noisy_neighbour_test, run_overload_test, run_throughput_test
from tools.load.tournament import run_tournament_load_test

SUBCOMMANDS = {
    "start": (run_startup_benchmark, {"matches": 10_000}),
    "busy": (run_throughput_test, {"tables": 100, "seconds": 60, "megabits": 0}),
    "overflow": (run_overload_test, {"tables": 1000, "seconds": 120}),
    "pests": (run_noisy_neighbour_test, {"tables": 50, "seconds": 40}),
    "crash": (run_crash_test, {"kills": 200, "tables": 20}),
    "soak": (run_soak_test, {"matches": 1000, "tables": 20}),
    "tournament": (run_tournament_load_test, {"people": 32, "deals": 2, "within": 1}),
}


def main() -> None:
    parser = argparse.ArgumentParser("python -m tools.load", description=__doc__)
    subparsers = parser.add_subparsers(required=True)
    for command, (run_test, options) in SUBCOMMANDS.items():
        subparser = subparsers.add_parser(command, help=run_test.__doc__, description=run_test.__doc__)
        subparser.set_defaults(run=run_test)
        for name, default in options.items():
            subparser.add_argument(f"--{name}", type=int, default=default, help="default: %(default)s")
        subparser.add_argument("--give-up", type=int, default=30, metavar="MINUTES", help="default: %(default)s")
    options, report = vars(parser.parse_args()), LoadTestReport()
    run_test, timeout_minutes = options.pop("run"), options.pop("give_up")
    gc.set_threshold(100_000)  # A GC pause in the fake server would be measured as bot latency.
    try:
        asyncio.run(asyncio.wait_for(run_test(report, **options), 60 * timeout_minutes))
    except TimeoutError as error:
        raise SystemExit(f"The run timed out (--give-up is {timeout_minutes} minutes).") from error
    sys.exit(f"\nTargets missed: {report.missed_target_count}" if report.missed_target_count else 0)


if __name__ == "__main__":
    main()
