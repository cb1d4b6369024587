"""Parallel rollouts of a training round's deals in worker processes."""

import os
import time
from concurrent.futures import Executor, ProcessPoolExecutor
from multiprocessing import get_context
from typing import NamedTuple

import numpy as np

from hearts.computers.expert.network import NeuralNetwork
from hearts.computers.expert.simulator import DealBatch
from tools.train import experience
from tools.train.opponents import TrainingOpponents


class RolloutJob(NamedTuple):
    network: NeuralNetwork
    deals: DealBatch
    opponents: TrainingOpponents
    rng: np.random.Generator


class RolloutResult(NamedTuple):
    experience: experience.Experience
    moon_rate: float  # Fraction of deals in which a seat shot the moon.
    cpu_seconds: float


def run_rollout(job: RolloutJob) -> RolloutResult:
    start_time = time.process_time()
    samples = experience.collect_training_experience(*job)
    moon_rate = (job.deals.compute_points() == job.deals.rules.total_penalty_points).any(axis=0).mean()
    return RolloutResult(samples, float(moon_rate), time.process_time() - start_time)


def create_process_pool(core_count: int) -> Executor:
    # Each worker uses one core, so limit NumPy to a single thread.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    # By default glibc returns large arrays to the OS, and the next step pays to allocate them again.
    os.environ.update(MALLOC_MMAP_THRESHOLD_=str(2**30), MALLOC_TRIM_THRESHOLD_=str(2**30))
    return ProcessPoolExecutor(core_count, get_context("spawn"))
