"""Training budget, and the learning-rate and entropy schedules over its progress."""

import math
import time
from dataclasses import dataclass

import numpy as np

WARM_START_PROGRESS = 0.65  # Fraction of the schedule that pretrained weights skip; higher rates mostly add noise.
_LEARNING_RATE_RANGE = 2e-3, 2e-5  # Initial and final values.
_ENTROPY_COEFFICIENT_RANGE = 0.04, 0.008  # Initial and final values.


def compute_learning_rate(progress: float) -> float:
    return float(np.interp(progress, (0, 1), _LEARNING_RATE_RANGE))


def compute_entropy_coefficient(progress: float) -> float:
    return float(np.interp(progress, (0, 1), _ENTROPY_COEFFICIENT_RANGE))


@dataclass(frozen=True)
class TrainingBudget:
    """Training limits. The schedule ends after `cpu_seconds` or at `deadline`, whichever comes first."""

    cpu_seconds: float
    deadline: float = math.inf  # Unix timestamp.

    def is_exhausted(self, used_cpu_seconds: float) -> bool:
        return used_cpu_seconds >= self.cpu_seconds or time.time() >= self.deadline

    def compute_used_fraction(self, cpu_interval: tuple[float, float], wall_interval: tuple[float, float]) -> float:
        """Return the fraction of the remaining budget that a round used. Each interval is a (before, after) pair."""
        limits = (*cpu_interval, self.cpu_seconds), (*wall_interval, self.deadline)
        return max((after - before) / (limit - before) if after < limit else 1 for before, after, limit in limits)
