"""Training small networks in NumPy: layers with dropout, and the Adam optimiser."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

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


class Adam:
    """With decoupled weight decay: towards zero or, if anchored, towards the starting weights."""

    def __init__(self, weights: Weights, decay: dict[str, float], anchored: bool = False) -> None:
        self.weights, self.decay = weights, decay
        self.state = {name: np.zeros((3, w.size), np.float32) for name, w in weights.items()}
        for name in weights if anchored else ():
            self.state[name][2] = weights[name].ravel()
        self.step = 0

    def update(self, gradients: Weights, rate: float) -> None:
        self.step += 1
        unbiased = np.float32(rate * (1 - 0.99**self.step) ** 0.5 / (1 - 0.9**self.step))
        for name, gradient in gradients.items():
            pull = np.float32(rate * self.decay.get(name, 0.0))
            flat = self.weights[name].reshape(-1, copy=False)
            mean, square, anchor = self.state[name]
            _adam(flat, gradient.ravel(), mean, square, anchor, unbiased, pull)


@kernel
def _adam(
    weights: Floats,
    gradient: Floats,
    mean: Floats,
    square: Floats,
    anchor: Floats,
    rate: np.float32,
    pull: np.float32,
) -> None:
    tiny = np.float32(1e-16)  # also keeps idle moments out of the slow subnormal range
    for at in range(len(weights)):
        mean[at] = np.float32(0.9) * mean[at] + np.float32(0.1) * gradient[at] + tiny
        square[at] = np.float32(0.99) * square[at] + np.float32(0.01) * gradient[at] ** 2 + tiny
        weights[at] -= rate * mean[at] / np.sqrt(square[at]) + pull * (weights[at] - anchor[at])


def minibatches(count: int, size: int, random: np.random.Generator) -> Iterator[NDArray[np.int64]]:
    order = random.permutation(count)
    return (order[start : start + size] for start in range(0, count, size))
