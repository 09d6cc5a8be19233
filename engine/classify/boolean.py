"""Classifiers over the yes-or-no features. Each scores every possible vector once, ahead."""

from typing import ClassVar

import numpy as np

from keybeam.engine.arrays import Arrays, Doubles
from keybeam.engine.columns import Documents, Features, Scores
from keybeam.engine.features.boolean import FeatureSpace, boolean_features, feature_space
from keybeam.engine.knowledge import Knowledge
from keybeam.engine.languages import Language
from keybeam.engine.layers import sigmoid
from keybeam.engine.methods import Classifier


class BooleanClassifier(Classifier, frozen=True):
    part: ClassVar[str]

    @staticmethod
    def score_all(learned: Arrays, space: FeatureSpace) -> Scores:
        """The score of each of `space.vectors`."""
        raise NotImplementedError

    def needs(self) -> tuple[str, ...]:
        return (self.part,)

    def featurize(self, documents: Documents, knowledge: Knowledge) -> Features:
        return boolean_features(documents, knowledge)

    def classify(self, documents: Documents, knowledge: Knowledge) -> Scores:
        table = knowledge.part(self.part).prepared(_table, type(self), knowledge.language)
        rows = feature_space(knowledge.language).rows_of(documents.features)
        return Scores(table.values[rows], None if table.accepted is None else table.accepted[rows])


def _table(learned: Arrays, kind: type[BooleanClassifier], language: Language) -> Scores:
    return kind.score_all(learned, feature_space(language))


def verdicts(margins: Doubles) -> Scores:
    """Yes where the margin is positive, which is where the score is above a half."""
    return Scores(sigmoid(margins).astype(np.float32), margins > 0)
