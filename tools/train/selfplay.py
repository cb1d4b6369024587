"""The training loop: parallel rollouts, then gradient updates. A run resumes from its output directory."""

import time
from concurrent.futures import Executor, ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import torch

from hearts.computers.expert.network import CRITIC_SCALE, WEIGHTS_PATH, NeuralNetwork
from tools.train import actors, games, opponents, schedule
from tools.train.experience import TrainingExperience
from tools.train.learner import Learner, train_belief_network, train_critic_network, train_policy_network
from tools.train.model import ExpertModel, read_layer_width_unit

TRAINING_SECONDS_KEY = "training.seconds"  # Array stored with the weights: CPU time of all runs that produced them.
CHECKPOINT_INTERVAL_ROUNDS = 10
SNAPSHOT_INTERVAL_ROUNDS = 200
WEIGHT_AVERAGE_ROUNDS = 60  # Window of the moving average, which plays better than the noisy latest weights.


class TrainingRun:
    def __init__(
        self,
        output_directory: Path,
        initial_weights: Path | None = None,
        champion: NeuralNetwork | None = None,
        device: str = "cpu",
        width: int | None = None,
    ) -> None:
        self.output_directory, self.champion = output_directory, champion
        width = width or read_layer_width_unit(initial_weights or WEIGHTS_PATH)
        self.model, self.average_model = ExpertModel(width).to(device), ExpertModel(width).to(device)
        self.prior_cpu_seconds = 0.0  # CPU time already spent training `initial_weights`.
        if initial_weights:
            with np.load(initial_weights) as weights:
                self.model.load_weights(weights)
                self.prior_cpu_seconds = float(weights.get(TRAINING_SECONDS_KEY, 0))
        self.average_model.load_state_dict(self.model.state_dict())
        self.policy, self.critic, self.belief = learners = list(map(Learner, self.model.children()))
        self.checkpoint_components = (
            self.model,
            self.average_model,
            *(optimizer for learner in learners for optimizer in learner.optimizers),
        )
        self.round_count, self.hand_count, self.cpu_seconds, self.progress = (
            0,
            0,
            0.0,
            schedule.WARM_START_PROGRESS if initial_weights else 0.0,
        )
        if (output_directory / "checkpoint.pt").exists():
            states, *progress = torch.load(output_directory / "checkpoint.pt", "cpu")
            self.round_count, self.hand_count, self.cpu_seconds, self.prior_cpu_seconds, self.progress = progress
            for component, state in zip(self.checkpoint_components, states, strict=True):
                component.load_state_dict(state)
        (output_directory / "past").mkdir(parents=True, exist_ok=True)

    def save_checkpoint(self) -> None:
        states = [component.state_dict() for component in self.checkpoint_components]
        progress = self.round_count, self.hand_count, self.cpu_seconds, self.prior_cpu_seconds, self.progress
        torch.save((states, *progress), self.output_directory / "checkpoint.new")
        (self.output_directory / "checkpoint.new").replace(self.output_directory / "checkpoint.pt")
        self._export_weights(self.output_directory / "weights.npz")

    def run_round(self, pool: Executor, batch_set_count: int) -> str:
        """Play `batch_set_count` sets of deal batches in `pool`, train on them, and return a status line."""
        start_time = time.process_time()
        if self.round_count % SNAPSHOT_INTERVAL_ROUNDS == 0:
            self._export_weights(self.output_directory / "past" / f"{self.round_count}.npz")
        jobs = self._build_rollout_jobs(batch_set_count)
        results = list(pool.map(actors.run_rollout, jobs))
        entropy, critic_error = self._update_networks([result.experience for result in results])
        self.round_count += 1
        self.hand_count += sum(len(job.deals) for job in jobs)
        self.cpu_seconds += time.process_time() - start_time + sum(result.cpu_seconds for result in results)
        return (
            f"{self.hand_count:,} hands, entropy {entropy:.2f}, critic RMSE {critic_error:.2f}, "
            f"moons {results[0].moon_rate:.1%}"
        )

    def _build_rollout_jobs(self, batch_set_count: int) -> list[actors.RolloutJob]:
        """Return the rollout jobs, largest first so that the workers finish at about the same time."""
        rng, network, jobs = np.random.default_rng(self.round_count), NeuralNetwork(self.model.to_arrays()), []
        snapshot_paths = sorted((self.output_directory / "past").glob("*.npz"))
        for _ in range(batch_set_count):
            snapshot_network = NeuralNetwork.from_file(snapshot_paths[rng.integers(len(snapshot_paths))])
            for deals in (games.sample_rival_batches if self.champion else games.sample_training_batches)(rng):
                opponent_policy = (
                    opponents.build_champion_opponents(self.champion, deals, rng)
                    if self.champion
                    else opponents.MixedOpponents.build_default(snapshot_network, deals, rng)
                )
                jobs.append(actors.RolloutJob(network, deals, opponent_policy, rng.spawn(1)[0]))
        return sorted(jobs, key=lambda job: -len(job.deals))

    def _update_networks(self, rollouts: list[TrainingExperience]) -> tuple[float, float]:
        """Train on `rollouts`, and return the policy's entropy and the critic's RMSE in points."""
        learning_rate = schedule.compute_learning_rate(self.progress)
        policy_samples = [policy_samples for rollout in rollouts for policy_samples in rollout.policy_samples]
        with ThreadPoolExecutor(1, initializer=torch.set_flush_denormal, initargs=(True,)) as thread:
            entropy = thread.submit(
                train_policy_network,
                self.policy,
                policy_samples,
                learning_rate,
                schedule.compute_entropy_coefficient(self.progress),
            )
            critic_error = train_critic_network(
                self.critic, [samples for rollout in rollouts for samples in rollout.critic_samples], learning_rate
            )
            for rollout in rollouts:
                if rollout.belief_samples:
                    train_belief_network(self.belief, rollout.belief_samples, 2 * learning_rate)
        for mean, latest in zip(self.average_model.parameters(), self.model.parameters(), strict=True):
            mean.data.lerp_(latest.data, max(1 / WEIGHT_AVERAGE_ROUNDS, 1 / (self.round_count + 1)))
        return entropy.result(), CRITIC_SCALE * critic_error

    def _export_weights(self, path: Path) -> None:
        arrays: dict[str, Any] = {
            name: array.astype(np.float16) for name, array in self.average_model.to_arrays().items()
        }
        arrays[TRAINING_SECONDS_KEY] = np.array(self.prior_cpu_seconds + self.cpu_seconds)
        with path.with_suffix(".new").open("wb") as file:
            np.savez_compressed(file, **arrays)
        path.with_suffix(".new").replace(path)


def run_training(run: TrainingRun, budget: schedule.TrainingBudget, core_count: int) -> None:
    with actors.create_process_pool(core_count) as pool:
        while not budget.is_exhausted(run.cpu_seconds):
            start_cpu_seconds, start_time = run.cpu_seconds, time.time()
            status_line = run.run_round(pool, batch_set_count=core_count)
            run.progress += (1 - run.progress) * budget.compute_used_fraction(
                (start_cpu_seconds, run.cpu_seconds), (start_time, time.time())
            )
            if run.round_count % CHECKPOINT_INTERVAL_ROUNDS == 0:
                run.save_checkpoint()
                print(f"{run.cpu_seconds:5.0f} s {run.progress:4.0%}  {status_line}", flush=True)
    run.save_checkpoint()
    print(
        f"{run.output_directory / 'weights.npz'} was trained for {run.prior_cpu_seconds + run.cpu_seconds:,.0f} CPU "
        "seconds in total"
    )
