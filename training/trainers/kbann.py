"""Training the knowledge-based network, by particle swarm or by backpropagation (thesis, 3.5)."""

import numpy as np

from keybeam.engine.arrays import Doubles, Ints
from keybeam.engine.classify.kbann import UNIT_WEIGHTS, Kbann, feature_pairs, outputs, unit_states
from keybeam.engine.compiling import kernel
from keybeam.engine.model import Part
from keybeam.training.swarm import Swarm
from keybeam.training.trainers.bayes import probabilities
from keybeam.training.trainers.lesson import Lesson, Parts
from keybeam.training.trainers.rows import Rows, best_threshold, merged_rows

LEARNING_RATES = {"backpropagation": 0.005, "batch-backpropagation": 0.5}


def train_kbann(method: Kbann, lesson: Lesson) -> Parts:
    optimise = _by_swarm if method.training == "swarm" else _by_backpropagation
    return {method.part: Part({"weights": optimise(method, merged_rows(lesson), lesson.random())})}


def known_weights(rows: Rows) -> Doubles:
    """Formula 3.12: an input's weight is P(keyword | feature). The others are NaN."""
    learned, pairs = probabilities(rows), feature_pairs(rows.space)
    units = np.full((len(pairs), UNIT_WEIGHTS), np.nan)
    units[:, :2] = (learned["prior"] * learned["among_keywords"] / learned["among_all"])[pairs]
    return np.append(units, np.nan)


def _by_swarm(method: Kbann, rows: Rows, random: np.random.Generator) -> Doubles:
    states, known = unit_states(rows.vectors, feature_pairs(rows.space)), known_weights(rows)
    high = np.ones(len(known))
    swarm = Swarm(-high, high, method.particles, method.patience, is_confined=False, known=known)
    return swarm.minimise(lambda nets: -rows.f_of(outputs(nets, states) > 0), random).position


def _by_backpropagation(method: Kbann, rows: Rows, random: np.random.Generator) -> Doubles:
    pairs, known = feature_pairs(rows.space), known_weights(rows)
    weights = np.where(np.isnan(known), random.uniform(-1, 1, len(known)), known)
    vectors, targets, counts = rows.by_class()
    shares, update = counts / counts.sum(), np.zeros(len(weights))
    for _ in range(method.epochs):
        if method.training == "batch-backpropagation":
            order, size, importance = np.arange(len(shares)), len(shares), shares
        else:  # drawing merged rows by their weight is the same as drawing candidates
            order = random.choice(len(shares), len(shares), p=shares)
            size, importance = 1, np.ones(len(shares))
        descend(
            weights, update, pairs, vectors[order], targets[order], importance, size,
            method.learning_rate or LEARNING_RATES[method.training], method.momentum, method.decay,
        )  # fmt: skip
    # The output is now a probability, and few candidates reach a half. F decides where to cut.
    margins = outputs(weights[None], unit_states(rows.vectors, pairs))[0]
    weights[-1] -= best_threshold(margins, rows.keywords, rows.keywords + rows.others, rows.gold)
    return weights


@kernel
def descend(
    weights: Doubles,
    update: Doubles,
    pairs: Ints,
    vectors: Doubles,
    targets: Doubles,
    importance: Doubles,
    batch_size: int,
    learning_rate: float,
    momentum: float,
    decay: float,
) -> None:
    """Algorithm 3.1, in place, with an update after every `batch_size` rows."""
    hidden, pull = np.empty(len(pairs)), np.zeros(len(weights))
    for row in range(len(vectors)):
        vector, total = vectors[row], weights[-1]
        for unit in range(len(pairs)):
            at, one, other = unit * UNIT_WEIGHTS, vector[pairs[unit, 0]], vector[pairs[unit, 1]]
            inflow = weights[at] * one + weights[at + 1] * other + weights[at + 2]
            hidden[unit] = 1 / (1 + np.exp(-inflow))
            total += weights[at + 3] * hidden[unit]
        error = importance[row] * (targets[row] - 1 / (1 + np.exp(-total)))
        for unit in range(len(pairs)):
            at = unit * UNIT_WEIGHTS
            hidden_error = hidden[unit] * (1 - hidden[unit]) * weights[at + 3] * error
            pull[at] += hidden_error * vector[pairs[unit, 0]]
            pull[at + 1] += hidden_error * vector[pairs[unit, 1]]
            pull[at + 2] += hidden_error
            pull[at + 3] += error * hidden[unit]
        pull[-1] += error
        if (row + 1) % batch_size == 0:
            for at in range(len(weights)):
                update[at] = learning_rate * pull[at] + momentum * update[at]
                weights[at] += (1 - decay) * update[at]
                pull[at] = 0
