"""TF-IDF, by the model's document frequencies or else by general language (thesis, 3.2)."""

from keybeam.engine.arrays import Floats
from keybeam.engine.classify.ranker import Ranker
from keybeam.engine.columns import Documents
from keybeam.engine.features.tfidf import tfidf
from keybeam.engine.knowledge import Knowledge


class Tfidf(Ranker, frozen=True):
    def measure(self, documents: Documents, knowledge: Knowledge) -> Floats:
        return tfidf(documents, knowledge)
