"""The knowledge-based neural network, with a hidden unit for each pair of features (thesis, 3.5).

Its weights are one vector: for each hidden unit the weights of its two inputs, its bias and its
weight in the output, and then the output's bias.
"""

from itertools import combinations
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta

from keybeam.engine.arrays import Arrays, Doubles, Ints
from keybeam.engine.classify.boolean import BooleanClassifier, verdicts
from keybeam.engine.columns import Scores
from keybeam.engine.config import Positive
from keybeam.engine.features.boolean import FeatureSpace
from keybeam.engine.layers import sigmoid

UNIT_WEIGHTS = 4
# A row for each of a unit's two inputs, and one for its bias.
_INPUT_STATES = np.array([[0, 1, 0, 1], [0, 0, 1, 1], [1, 1, 1, 1]], float)

Share = Annotated[float, Meta(ge=0, lt=1)]


class Kbann(BooleanClassifier, frozen=True):
    part = "kbann"

    training: Literal["swarm", "backpropagation", "batch-backpropagation"] = "swarm"
    particles: Positive = 30
    patience: Positive = 100  # the swarm's rounds without a gain before it counts as stuck
    epochs: Positive = 1000
    learning_rate: Annotated[float, Meta(gt=0, le=1)] | None = None  # None: as suits the training
    momentum: Share = 0.9
    decay: Share = 0.01

    @staticmethod
    def score_all(learned: Arrays, space: FeatureSpace) -> Scores:
        states = unit_states(space.vectors, feature_pairs(space))
        return verdicts(outputs(learned["weights"][None], states)[0])


def feature_pairs(space: FeatureSpace) -> Ints:
    """Each hidden unit's inputs: two features that can be present together."""
    pairs = combinations(range(len(space.names)), 2)
    return np.array([(a, b) for a, b in pairs if space.category[a] != space.category[b]], np.int32)


def unit_states(vectors: Doubles, pairs: Ints) -> Doubles:
    """For each vector, a 1 for the state that each hidden unit's two inputs are in, of four."""
    state = vectors[:, pairs[:, 0]] + 2 * vectors[:, pairs[:, 1]]
    return np.eye(4)[state.astype(np.int32)].reshape(len(vectors), -1)


def outputs(networks: Doubles, states: Doubles) -> Doubles:
    """Each network's output for each vector, before the activation function."""
    units = networks[:, :-1].reshape(-1, UNIT_WEIGHTS)
    contributions: Doubles = sigmoid(units[:, :3] @ _INPUT_STATES) * units[:, 3:]
    return contributions.reshape(len(networks), -1) @ states.T + networks[:, -1:]
