"""The torch networks, with the same layers as the NumPy ones in `hearts.computers.expert.network`."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from hearts.computers.expert import features
from hearts.computers.expert.belief import BeliefInputs, build_belief_inputs
from hearts.computers.expert.bitmasks import Array
from hearts.computers.expert.view_batch import SLOT_COUNT, SeatViewBatch
from hearts.rules import Rules
from tools.train.games import sample_deal_batch
from tools.train.widening import widen_weights


def read_layer_width_unit(path: Path) -> int:
    """Return the width unit of the weights at `path`. Every hidden layer's size is a multiple of it."""
    with np.load(path) as weights:
        return len(weights["policy.mix.bias"]) // 3


class NetworkTrunk(nn.Module):
    """A small layer shared by the four suits, then a wide layer over all suits and the table features."""

    def __init__(self, example: features.NetworkStateInputs, suit_width: int, width: int) -> None:
        super().__init__()
        self.suit = nn.Linear(example.suits.shape[-1], suit_width)
        self.table = nn.Linear(example.table.shape[-1], width)
        self.suits = nn.Linear(4 * suit_width, width, bias=False)

    def forward(self, suits: Tensor, table: Tensor) -> tuple[Tensor, Tensor]:
        suits = self.suit(suits.flatten(0, 1)).relu_()
        return suits, self.table(table).add_(self.suits(suits.view(len(table), -1))).relu_()


class PolicyNetwork(nn.Module):
    """Policy network: evaluates the trunk once per position, then a small scoring head per card."""

    def __init__(
        self, example: features.NetworkStateInputs, options: features.CandidateCardInputs, width_unit: int
    ) -> None:
        super().__init__()
        self.trunk = NetworkTrunk(example, suit_width=3 * width_unit, width=10 * width_unit)
        self.card = nn.Linear(options.features.shape[-1], 6 * width_unit, bias=False)
        self.context = nn.Linear(10 * width_unit, 6 * width_unit)
        self.own_suit = nn.Linear(3 * width_unit, 6 * width_unit, bias=False)
        self.mix = nn.Linear(6 * width_unit, 3 * width_unit)
        self.out = nn.Linear(3 * width_unit, 1, bias=False)

    def forward(self, suits: Tensor, table: Tensor, cards: Tensor, deal: Tensor, suit: Tensor) -> Tensor:
        """Return the log probability of each option."""
        suits, trunk = self.trunk(suits, table)
        hidden = self.card(cards).add_(self.context(trunk).index_select(0, deal))
        hidden = hidden.add_(self.own_suit(suits.index_select(0, 4 * deal + suit))).relu_()
        logits = self.out(self.mix(hidden).relu_())[:, 0]
        zeros = table.new_zeros(len(table))
        logits = logits - zeros.scatter_reduce(0, deal, logits.detach(), "amax", include_self=False)[deal]
        return logits - zeros.index_add(0, deal, logits.exp()).log().index_select(0, deal)


class CriticNetwork(nn.Module):
    def __init__(self, example: features.NetworkStateInputs, width_unit: int) -> None:
        super().__init__()
        self.trunk = NetworkTrunk(example, suit_width=3 * width_unit, width=10 * width_unit)
        self.mix = nn.Linear(10 * width_unit, 4 * width_unit)
        self.out = nn.Linear(4 * width_unit, SLOT_COUNT)

    def forward(self, suits: Tensor, table: Tensor) -> Tensor:
        return self.out(self.mix(self.trunk(suits, table)[1]).relu_())


class BeliefNetwork(nn.Module):
    def __init__(self, example: BeliefInputs, width_unit: int) -> None:
        super().__init__()
        self.clues = nn.Linear(example.features.shape[-1], 3 * width_unit)
        self.mix = nn.Linear(3 * width_unit, 2 * width_unit)
        self.out = nn.Linear(2 * width_unit, 1, bias=False)

    def forward(self, clues: Tensor) -> Tensor:
        return self.out(self.mix(self.clues(clues).relu()).relu())[..., 0]


class ExpertModel(nn.Module):
    def __init__(self, width_unit: int) -> None:
        super().__init__()
        deals = sample_deal_batch(Rules(), 1, np.random.default_rng(0))
        batch = SeatViewBatch(deals, np.arange(1))
        self.policy = PolicyNetwork(
            features.build_policy_inputs(batch), features.build_candidate_card_inputs(batch, batch.hand), width_unit
        )
        self.critic = CriticNetwork(features.build_critic_inputs(batch), width_unit)
        self.belief = BeliefNetwork(build_belief_inputs(batch), width_unit)

    def to_arrays(self) -> dict[str, Array]:
        return {name: tensor.cpu().numpy().copy() for name, tensor in self.state_dict().items()}

    def load_weights(self, weights: Mapping[str, Array]) -> None:
        """Load `weights`, widening any narrower layers without changing the network's outputs."""
        shapes = {name: tuple(tensor.shape) for name, tensor in self.state_dict().items()}
        self.load_state_dict({name: torch.from_numpy(array) for name, array in widen_weights(weights, shapes).items()})
