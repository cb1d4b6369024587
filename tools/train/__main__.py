"""Train Expert's networks. Run the same command again to resume."""

import argparse
import math
import os
from datetime import datetime
from pathlib import Path

import torch

from hearts.computers.expert.network import load_bundled_neural_network
from tools.train import selfplay
from tools.train.model import read_layer_width_unit
from tools.train.schedule import TrainingBudget


def _count_available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.train", description=__doc__)
    parser.add_argument("output_directory", type=Path, help="directory for the checkpoint and weights.npz")
    parser.add_argument(
        "--seconds", type=float, default=3600, help="CPU seconds, summed over all cores and resumed runs"
    )
    parser.add_argument(
        "--until", type=datetime.fromisoformat, metavar="TIME", help="wall-clock deadline, such as 2031-05-04T18:30"
    )
    parser.add_argument(
        "--start", type=Path, metavar="WEIGHTS", help="initial weights (default: random initialisation)"
    )
    parser.add_argument("--width", type=int, help="layer width unit (default: that of the initial or bundled weights)")
    parser.add_argument("--rival", action="store_true", help="train only to exploit the bundled network")
    parser.add_argument(
        "--cores", type=int, default=_count_available_cores(), help="number of CPU cores to use (default: all)"
    )
    parser.add_argument(
        "--device", default="cuda" if torch.cuda.is_available() else "cpu", help="torch device for gradient updates"
    )
    args = parser.parse_args()
    budget = TrainingBudget(args.seconds, args.until.timestamp() if args.until else math.inf)
    if args.cores < 1:
        parser.error(f"--cores must be at least 1, got {args.cores}")
    if args.start and not args.start.is_file():
        parser.error(f"{args.start} is not a file")
    min_width = read_layer_width_unit(args.start) if args.start else 1
    if args.width is not None and args.width < min_width:
        parser.error(f"--width must be at least {min_width}")
    if budget.is_exhausted(0):
        parser.error("--seconds must be above 0, and --until must be in the future")

    torch.set_num_threads(max(args.cores // 2, 1))  # The policy and the critic train concurrently.
    torch.set_flush_denormal(True)
    torch.manual_seed(0)
    run = selfplay.TrainingRun(
        args.output_directory,
        args.start,
        load_bundled_neural_network() if args.rival else None,
        args.device,
        args.width,
    )
    selfplay.run_training(run, budget, args.cores)


if __name__ == "__main__":
    main()
