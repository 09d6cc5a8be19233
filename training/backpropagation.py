"""Layers with dropout, and their gradients, for training small networks in NumPy."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from keybeam.engine.arrays import Floats, Ints
from keybeam.engine.compiling import kernel

Weights = dict[str, Floats]


def random_layers(
    names: Sequence[str], sizes: Sequence[int], random: np.random.Generator
) -> Weights:
    weights = {}
    for name, (inputs, outputs) in zip(names, pairwise(sizes), strict=True):
        weights[name] = random.normal(0, inputs**-0.5, (inputs, outputs)).astype(np.float32)
        weights[f"{name}_bias"] = np.zeros(outputs, np.float32)
    return weights


class Dropout:
    """Masks are windows on one long random pattern: drawing each anew costs more than the layer."""

    def __init__(self, rate: float, random: np.random.Generator) -> None:
        self.random = random
        self.pattern = ((random.random(2**20) >= rate) / (1 - rate)).astype(np.float32)

    def mask(self, shape: tuple[int, ...]) -> Floats:
        size = int(np.prod(shape))
        if 2 * size > len(self.pattern):
            self.pattern = np.resize(self.pattern, 2 * size)
        start = self.random.integers(len(self.pattern) - size)
        mask: Floats = self.pattern[start : start + size].reshape(shape)
        return mask


class Layers:
    """One pass through rectified layers, and back. It starts from the first layer's sums."""

    def __init__(
        self, weights: Weights, names: Sequence[str], dropout: Dropout | None = None
    ) -> None:
        self.weights, self.names, self.dropout = weights, names, dropout
        self.seen: list[tuple[Floats, Floats]] = []

    def forward(self, sums: Floats) -> Floats:
        self.seen = []
        for name in self.names:
            gate = (sums > 0) * (self.dropout.mask(sums.shape) if self.dropout else np.float32(1))
            active = sums * gate
            self.seen.append((active, gate))
            sums = active @ self.weights[name] + self.weights[f"{name}_bias"]
        return sums

    def backward(self, error: Floats, gradients: Weights) -> Floats:
        """Fill in the layers' gradients, and return that of the first layer's sums."""
        for name, (active, gate) in zip(self.names[::-1], self.seen[::-1], strict=True):
            gradients[name], gradients[f"{name}_bias"] = active.T @ error, error.sum(axis=0)
            error = error @ self.weights[name].T * gate
        return error


@kernel
def table_gradient(table: Floats, rows: Ints, error: Floats) -> Floats:
    """The gradient of `layers.add_rows` for its table."""
    gradient = np.zeros_like(table)
    for row in range(len(rows)):
        for slot in range(rows.shape[1]):
            for unit in range(error.shape[1]):
                gradient[rows[row, slot], unit] += error[row, unit]
    return gradient
