"""Classifiers with one feature, which is also the score."""

from keybeam.engine.arrays import Floats
from keybeam.engine.columns import Documents, Features, Scores
from keybeam.engine.knowledge import Knowledge
from keybeam.engine.methods import Classifier


class Ranker(Classifier, frozen=True):
    def measure(self, documents: Documents, knowledge: Knowledge) -> Floats:
        raise NotImplementedError

    def featurize(self, documents: Documents, knowledge: Knowledge) -> Features:
        return Features((type(self).__name__.lower(),), self.measure(documents, knowledge)[:, None])

    def classify(self, documents: Documents, knowledge: Knowledge) -> Scores:
        return Scores(documents.features.values[:, 0].copy())
