"""Training the support vector machine, with the keywords' weight tuned by swarm (thesis, 3.6)."""

from functools import cache

import numpy as np
from sklearn.svm import SVC

from keybeam.engine.arrays import Arrays, Doubles
from keybeam.engine.classify.svm import Svm, margins, radial_kernel
from keybeam.engine.model import Part
from keybeam.training.swarm import Swarm
from keybeam.training.trainers.lesson import Lesson, Parts
from keybeam.training.trainers.rows import merged_rows

# The swarm looks among the powers of 2 ** (1 / STEPS) from a half to 256.
STEPS = 8
LOWEST, HIGHEST = -1 * STEPS, 8 * STEPS
PARTICLES, PATIENCE = 4, 4
# The solver's time grows with the weights, so those of a larger corpus are scaled to this sum.
TOTAL_WEIGHT = 10_000


def train_svm(method: Svm, lesson: Lesson) -> Parts:
    rows = merged_rows(lesson)
    vectors, targets, counts = rows.by_class()
    likeness = radial_kernel(vectors, vectors, method.gamma)

    @cache
    def fit(step: int) -> tuple[float, Arrays]:
        weights = counts * np.where(targets, 2 ** (step / STEPS), 1)
        weights *= min(1, TOTAL_WEIGHT / weights.sum())
        machine = SVC(C=method.cost, kernel="precomputed").fit(likeness, targets, weights)
        learned = {
            "support": vectors[machine.support_],
            "coefficients": machine.dual_coef_[0],
            "bias": np.array(machine.intercept_[0]),
            "gamma": np.array(method.gamma),
        }
        return float(rows.f_of(margins(learned, rows.vectors) > 0)), learned

    def loss(positions: Doubles) -> Doubles:
        return np.array([-fit(round(step))[0] for step in positions[:, 0].tolist()])

    swarm = Swarm(np.array([LOWEST], float), np.array([HIGHEST], float), PARTICLES, PATIENCE)
    best = swarm.minimise(loss, lesson.random())
    return {method.part: Part(fit(round(best.position[0]))[1])}
