"""Measure rendering CPU time, image size and memory in a new process, for whole hands and all other scenes."""

import argparse
import gc
import statistics
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

import render
from hearts.rules import Rules, get_lowest_scoring_seats
from render.scenes import CardStyle, HandSummaryScene, HighlightScene, PlayerBadge, TableScene, WinnerScene

CARD_STYLES = CardStyle(), CardStyle(four_colours=True), CardStyle(large=True), CardStyle(True, True, True)


def iter_benchmark_scenes(hand_count: int) -> Iterator[tuple[str, object]]:
    from tools import gallery  # Imported lazily, so that the measuring process holds only the renderer in memory.

    def iter_hand_frames(
        rules: Rules, seed: int, badges: tuple[PlayerBadge, ...], card_style: CardStyle, label: str
    ) -> Iterator[tuple[str, object]]:
        for hand in gallery.play_random_hand(rules, seed):
            yield f"Table, {label}", replace(gallery.build_player_view_scene(hand, badges), card_style=card_style)
            yield "Table, for spectators", TableScene(hand.board, badges)
        yield f"Summary, {label}", HandSummaryScene(hand.board, badges, 0)
        yield "Winner", WinnerScene(hand.board, badges, get_lowest_scoring_seats(hand.board.totals_after), 0)

    default_badges = gallery.build_default_badges()
    for seed in range(hand_count):
        yield from iter_hand_frames(Rules(), seed, default_badges[:4], CardStyle(), "usual")
    # Vary rules, card style and names per hand, to minimise cache hits.
    for seed, card_style in enumerate(CARD_STYLES):
        for game_index, rules in enumerate(gallery.RULES_BY_NAME.values()):
            badges = (default_badges, gallery.EDGE_CASE_BADGES)[(seed + game_index) % 2][: rules.players]
            yield from iter_hand_frames(rules, seed, badges, card_style, "every game and look")
    for _, scene in gallery.iter_all_scenes():
        if isinstance(scene, HighlightScene):
            yield f"Moment: {scene.highlight}{', still' * (not scene.animated)}", scene
        elif not isinstance(scene, TableScene | HandSummaryScene | WinnerScene):
            yield type(scene).__name__, scene


def read_rss_megabytes() -> float:
    """Return the resident set size of this process in megabytes. Linux only."""
    return int(Path("/proc/self/status").read_text().split("VmRSS:")[1].split()[0]) / 1024


class BenchmarkResult(NamedTuple):
    warm_up_ms: float
    frame_ms: list[float]
    frame_kb: list[float]
    memory_growth_mb: float


def measure_rendering(scenes: list[object], should_warm_up: bool, compact: bool) -> BenchmarkResult:
    gc.freeze()  # Otherwise frame times would include GC traversal of the long list of scenes.
    initial_rss, start_time = read_rss_megabytes(), time.process_time()
    if should_warm_up:
        render.warm_up_caches()
    warm_up_seconds, frame_ms, frame_kb, peak_rss = time.process_time() - start_time, [], [], 0.0
    for scene in scenes:
        start_time = time.process_time()
        encoded_image = render.render_scene(scene, compact)
        frame_ms.append((time.process_time() - start_time) * 1000)
        frame_kb.append(len(encoded_image.data) / 1000)
        peak_rss = max(peak_rss, read_rss_megabytes())
    return BenchmarkResult(warm_up_seconds * 1000, frame_ms, frame_kb, peak_rss - initial_rss)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hands", type=int, default=4, help="number of hands to render with the default rules")
    parser.add_argument(
        "--runs", type=int, default=3, help="number of runs, each in a new process; each frame reports its minimum time"
    )
    parser.add_argument("--cold", action="store_true", help="skip the cache warm-up")
    parser.add_argument("--compact", action="store_true", help="encode as WebP, as the bot does when idle")
    arguments = parser.parse_args()
    labels, scenes = zip(*iter_benchmark_scenes(arguments.hands), strict=True)
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        job = measure_rendering, scenes, not arguments.cold, arguments.compact
        runs = [pool.submit(*job).result() for _ in range(arguments.runs)]
    frame_ms = [min(samples) for samples in zip(*(run.frame_ms for run in runs), strict=True)]
    print(f"Warming up: {min(run.warm_up_ms for run in runs):.0f} ms. First frame: {frame_ms[0]:.1f} ms.")
    print(f"Memory grew by at most {max(run.memory_growth_mb for run in runs):.0f} MB.\n")
    print("| Scene | Frames | Median ms | 99% ms | Max ms | Median kB | Max kB |\n|---|---|---|---|---|---|---|")
    for label in dict.fromkeys(labels):
        frame_indexes = [index for index, frame_label in enumerate(labels) if frame_label == label]
        sorted_ms, sizes_kb = sorted(frame_ms[n] for n in frame_indexes), [runs[0].frame_kb[n] for n in frame_indexes]
        summary_ms = statistics.median(sorted_ms), sorted_ms[len(sorted_ms) * 99 // 100], sorted_ms[-1]
        cells = *(f"{ms:.1f}" for ms in summary_ms), f"{statistics.median(sizes_kb):.0f}", f"{max(sizes_kb):.0f}"
        print(f"| {label} | {len(sorted_ms)} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
