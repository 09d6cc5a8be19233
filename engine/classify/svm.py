"""A support vector machine with a radial kernel (thesis, 3.6)."""

from typing import Annotated

import numpy as np
from msgspec import Meta

from keybeam.engine.arrays import Arrays, Doubles
from keybeam.engine.classify.boolean import BooleanClassifier, verdicts
from keybeam.engine.columns import Scores
from keybeam.engine.features.boolean import FeatureSpace


class Svm(BooleanClassifier, frozen=True):
    part = "svm"

    cost: Annotated[float, Meta(gt=0)] = 1.0
    gamma: Annotated[float, Meta(gt=0)] = 0.1

    @staticmethod
    def score_all(learned: Arrays, space: FeatureSpace) -> Scores:
        return verdicts(margins(learned, space.vectors))


def margins(learned: Arrays, vectors: Doubles) -> Doubles:
    likeness = radial_kernel(vectors, learned["support"], float(learned["gamma"]))
    distances: Doubles = likeness @ learned["coefficients"] + learned["bias"]
    return distances


def radial_kernel(vectors: Doubles, others: Doubles, gamma: float) -> Doubles:
    """For vectors of 0 and 1, whose squared distance is the number of places where they differ."""
    likeness: Doubles = np.exp(-gamma * (vectors @ (1 - others).T + (1 - vectors) @ others.T))
    return likeness
