"""Word frequency: a candidate scores its number of occurrences (thesis, 3.1)."""

import numpy as np

from keybeam.engine.arrays import Floats
from keybeam.engine.classify.ranker import Ranker
from keybeam.engine.columns import Documents
from keybeam.engine.knowledge import Knowledge


class Frequency(Ranker, frozen=True):
    def measure(self, documents: Documents, knowledge: Knowledge) -> Floats:
        return documents.candidates.counts.astype(np.float32)
