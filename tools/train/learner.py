"""Proximal policy optimisation, with Muon for the weight matrices."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from tools.train.experience import BeliefSamples, CriticSamples, PolicySamples

MINIBATCHES_PER_ROUND = 12  # Independent of core count: more steps move the policy too far from the rollout policy.
PPO_CLIP_RANGE = 0.2
ADVANTAGE_SCALE_POINTS = 3.0


class MuonOptimizer(torch.optim.Optimizer):
    """Optimizer with approximately orthogonalised momentum.

    torch's implementation uses bfloat16, which most CPUs can only emulate.
    """

    def __init__(self, matrices: list[nn.Parameter]) -> None:
        super().__init__(matrices, {"lr": 0.0})

    @torch.no_grad()
    def step(self, closure: Any = None) -> None:
        learning_rate = self.param_groups[0]["lr"]
        for matrix in self.param_groups[0]["params"]:
            momentum = self.state[matrix].setdefault("momentum", torch.zeros_like(matrix)).lerp_(matrix.grad, 0.1)
            is_tall = matrix.shape[0] > matrix.shape[1]
            update = (momentum.T if is_tall else momentum) / (momentum.norm() + 1e-12)
            for _ in range(4):
                gram = update @ update.T
                update = update.addmm(gram.addmm(gram, gram, beta=-4.775, alpha=2.0315), update, beta=3.4445)
            update_scale = 0.2 * max(matrix.shape) ** 0.5  # Matches the magnitude of Adam's update.
            matrix.mul_(1 - 0.02 * learning_rate).add_(
                update.T if is_tall else update, alpha=-learning_rate * update_scale
            )


class Learner:
    def __init__(self, module: nn.Module) -> None:
        self.module, self.device = module, next(module.parameters()).device
        matrices = [weight for weight in module.parameters() if weight.dim() == 2 and min(weight.shape) > 8]
        other_parameters = [weight for weight in module.parameters() if weight.dim() == 1 or min(weight.shape) <= 8]
        self.optimizers = MuonOptimizer(matrices), torch.optim.Adam(other_parameters, fused=True)

    def apply_gradient_step(self, loss: Tensor, learning_rate: float) -> None:
        loss.backward()
        for optimizer in self.optimizers:
            optimizer.param_groups[0]["lr"] = learning_rate
            optimizer.step()
            optimizer.zero_grad()

    def concatenate_samples(self, samples: Sequence[Sequence[np.ndarray]]) -> list[Tensor]:
        fields = zip(*samples, strict=True)
        return [torch.from_numpy(np.concatenate(field)).contiguous().to(self.device) for field in fields]

    def sample_minibatches(self, sample_count: int) -> Sequence[Tensor]:
        return torch.randperm(sample_count, device=self.device).tensor_split(min(MINIBATCHES_PER_ROUND, sample_count))


def train_policy_network(
    learner: Learner, samples: Sequence[PolicySamples], learning_rate: float, entropy_coefficient: float
) -> float:
    """Run one PPO epoch over `samples`, and return the policy's mean entropy."""
    suits, table, option_counts, chosen_index, old_log_probability, advantage, weight, option_features, option_suit = (
        learner.concatenate_samples(samples)
    )
    starts, weight, entropies = option_counts.cumsum(0) - option_counts, weight / weight.mean(), []
    for batch in learner.sample_minibatches(len(table)):
        batch_option_counts = option_counts[batch]
        deal, batch_starts = (
            torch.repeat_interleave(batch_option_counts),
            batch_option_counts.cumsum(0) - batch_option_counts,
        )
        options = (starts[batch] - batch_starts)[deal] + torch.arange(len(deal), device=learner.device)
        position = suits.index_select(0, batch), table.index_select(0, batch)
        log_probabilities = learner.module(
            *position, option_features.index_select(0, options), deal, option_suit[options]
        )
        ratio = (
            log_probabilities.index_select(0, batch_starts + chosen_index[batch]) - old_log_probability[batch]
        ).exp()
        scaled_advantage = weight[batch] * advantage[batch] / ADVANTAGE_SCALE_POINTS
        clipped_objective = torch.min(
            ratio * scaled_advantage, ratio.clamp(1 - PPO_CLIP_RANGE, 1 + PPO_CLIP_RANGE) * scaled_advantage
        ).mean()
        entropy = -(weight[batch][deal] * log_probabilities.exp() * log_probabilities).sum() / len(batch)
        learner.apply_gradient_step(-clipped_objective - entropy_coefficient * entropy, learning_rate)
        entropies.append(entropy.item())
    return float(np.mean(entropies))


def train_critic_network(learner: Learner, samples: Sequence[CriticSamples], learning_rate: float) -> float:
    """Run one epoch over `samples`, and return the root mean squared error."""
    suits, table, target = learner.concatenate_samples(samples)
    losses = []
    for batch in learner.sample_minibatches(len(table)):
        prediction = learner.module(suits.index_select(0, batch), table.index_select(0, batch))
        loss = (prediction - target[batch]).square().mean()
        learner.apply_gradient_step(loss, learning_rate)
        losses.append(loss.item())
    return float(np.mean(losses) ** 0.5)


def train_belief_network(learner: Learner, samples: Sequence[BeliefSamples], learning_rate: float) -> None:
    """Apply one gradient step on `samples`, which must all have the same player count."""
    features, possible_holders, holder = learner.concatenate_samples(samples)
    logits = learner.module(features).masked_fill(~possible_holders, -torch.inf)
    learner.apply_gradient_step(nn.functional.cross_entropy(logits, holder), learning_rate)
