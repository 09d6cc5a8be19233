"""Gradient descent: the Adam optimiser, and minibatches for it."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from keybeam.engine.arrays import Floats
from keybeam.engine.compiling import kernel
from keybeam.training.backpropagation import Weights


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
