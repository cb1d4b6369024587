"""Print load-test metrics next to their targets."""

import math
from collections import Counter
from collections.abc import Sequence

from tools.load.process import BotProcess


class LoadTestReport:
    def __init__(self) -> None:
        self.missed_target_count = 0

    def print_heading(self, text: str) -> None:
        print(f"\n{text}", flush=True)

    def print_metric(self, name: str, value: float, unit: str = "", *, max_value: float | None = None) -> None:
        verdict = ""
        if max_value is not None:
            is_met = value <= max_value  # Always false for NaN, which represents a metric with no samples.
            self.missed_target_count += not is_met
            verdict = f"at most {_format_metric_value(max_value):<8}{'met' if is_met else 'MISSED'}"
        print(f"  {name:<52}{_format_metric_value(value):>9} {unit:<8}{verdict}".rstrip(), flush=True)

    def print_most_common(self, texts: Sequence[str]) -> None:
        for text, count in Counter(texts).most_common(5):
            print(f"    {count} × {text}")

    def print_logged_errors(self, bot_process: BotProcess) -> None:
        self.print_metric("Errors logged", bot_process.error_count, max_value=0)
        if bot_process.error_count:
            print(bot_process.log[bot_process.log.index(" ERROR ") :][:3000])


def compute_percentile_ms(samples_seconds: Sequence[float], percentile: int) -> float:
    return (
        1000 * sorted(samples_seconds)[math.ceil(len(samples_seconds) * percentile / 100) - 1]
        if samples_seconds
        else math.nan
    )


def _format_metric_value(value: float) -> str:
    return f"{value:,.0f}" if isinstance(value, int) or abs(value) >= 100 else f"{value:.3g}"
