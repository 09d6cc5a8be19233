"""The naive Bayesian classifier (thesis, 3.4)."""

import numpy as np

from keybeam.engine.arrays import Arrays
from keybeam.engine.classify.boolean import BooleanClassifier
from keybeam.engine.columns import Scores
from keybeam.engine.features.boolean import FeatureSpace


class NaiveBayes(BooleanClassifier, frozen=True):
    part = "bayes"

    @staticmethod
    def score_all(learned: Arrays, space: FeatureSpace) -> Scores:
        """Formula 3.10. The features are not in fact independent, so a score may pass 1."""
        among_keywords, among_all = learned["among_keywords"], learned["among_all"]
        factors = np.where(
            space.vectors, among_keywords / among_all, (1 - among_keywords) / (1 - among_all)
        )
        return Scores((learned["prior"] * factors.prod(axis=1)).astype(np.float32))
