"""Embed trained weights in wider layers, so that a larger network starts with the same outputs."""

from collections.abc import Mapping

import numpy as np

from hearts.computers.expert.bitmasks import Array


def widen_weights(weights: Mapping[str, Array], shapes: Mapping[str, tuple[int, ...]]) -> dict[str, Array]:
    """Return `weights` expanded to `shapes`.

    New units get random input weights, and their connections into existing units start at zero.
    """
    rng, widened_weights = np.random.default_rng(0), {}
    for name, shape in shapes.items():
        old_array = weights[name]
        new_array = rng.normal(0, old_array.std(dtype=np.float32) if old_array.ndim == 2 else 0, shape).astype(
            np.float32
        )
        new_array[: len(old_array)] = 0
        # This layer's input concatenates four per-suit blocks, each of which is widened separately.
        block_count = 4 if name.endswith("trunk.suits.weight") else 1
        old_array = old_array.reshape(len(old_array), block_count, -1)
        new_array.reshape(len(new_array), block_count, -1)[: len(old_array), :, : old_array.shape[2]] = old_array
        widened_weights[name] = new_array
    return widened_weights
