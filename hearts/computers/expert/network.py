"""NumPy inference for the trained networks. `tools/train/model.py` defines the same layers in torch."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np

from hearts.computers.expert.bitmasks import Array, FloatArray
from hearts.computers.expert.features import CandidateCardInputs, NetworkStateInputs

WEIGHTS_PATH = Path(__file__).with_name("weights.npz")
CRITIC_SCALE = 10  # Points per unit of the critic's output.


class NeuralNetwork:
    def __init__(self, weights: Mapping[str, Array]) -> None:
        self._weights = {name: np.ascontiguousarray(array.T, np.float32) for name, array in weights.items()}

    @staticmethod
    def from_file(path: Path) -> NeuralNetwork:
        with np.load(path) as weights:
            return NeuralNetwork(weights)

    def evaluate_policy(self, inputs: NetworkStateInputs, options: CandidateCardInputs) -> FloatArray:
        """Return one logit for each of `options`."""
        suits, trunk = self._apply_trunk("policy", inputs)
        hidden = self._apply_linear_layer("policy.card", options.features)
        hidden += self._apply_linear_layer("policy.context", trunk).take(options.deal_indexes, axis=0)
        hidden += self._apply_linear_layer(
            "policy.own_suit", suits.take(4 * options.deal_indexes + (options.bit_indexes >> 4), axis=0)
        )
        return self._apply_linear_layer(
            "policy.out", _apply_relu(self._apply_linear_layer("policy.mix", _apply_relu(hidden)))
        )[:, 0]

    def evaluate_critic(self, inputs: NetworkStateInputs) -> FloatArray:
        """Return the predicted utility that the rest of the hand adds to that of the points taken, as [slot, deal]."""
        _, trunk = self._apply_trunk("critic", inputs)
        return (
            CRITIC_SCALE
            * self._apply_linear_layer("critic.out", _apply_relu(self._apply_linear_layer("critic.mix", trunk))).T
        )

    def evaluate_belief(self, features: FloatArray) -> FloatArray:
        """Return the logit that each seat holds each hidden card, with shape [card, seat]."""
        hidden = _apply_relu(self._apply_linear_layer("belief.clues", features.reshape(-1, features.shape[-1])))
        return self._apply_linear_layer(
            "belief.out", _apply_relu(self._apply_linear_layer("belief.mix", hidden))
        ).reshape(features.shape[:2])

    def _apply_trunk(self, network_name: str, inputs: NetworkStateInputs) -> tuple[FloatArray, FloatArray]:
        deal_count = len(inputs.table)
        suits = _apply_relu(
            self._apply_linear_layer(f"{network_name}.trunk.suit", inputs.suits.reshape(4 * deal_count, -1))
        )
        trunk = self._apply_linear_layer(f"{network_name}.trunk.table", inputs.table)
        trunk += self._apply_linear_layer(f"{network_name}.trunk.suits", suits.reshape(deal_count, -1))
        return suits, _apply_relu(trunk)

    def _apply_linear_layer(self, layer_name: str, inputs: FloatArray) -> FloatArray:
        outputs: FloatArray = inputs @ self._weights[f"{layer_name}.weight"]
        if (bias := self._weights.get(f"{layer_name}.bias")) is not None:
            outputs += bias
        return outputs


def _apply_relu(values: FloatArray) -> FloatArray:
    # `np.maximum` is several times faster against a row of zeros than against a scalar.
    return np.maximum(values, np.zeros(values.shape[1], np.float32), out=values)


@cache
def load_bundled_neural_network() -> NeuralNetwork:
    return NeuralNetwork.from_file(WEIGHTS_PATH)
