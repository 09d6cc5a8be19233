"""The default model's features. They say how a phrase is used, and hold in any language.

Each module here names a group of columns and fills them for one document, scaled to about 0-3.
"""

from itertools import accumulate

import numpy as np

from keybeam.engine.arrays import Floats
from keybeam.engine.columns import Candidates, Documents, Features
from keybeam.engine.compiling import kernel
from keybeam.engine.features.numeric import borders, genre, nesting, placement, wording
from keybeam.engine.features.numeric.evidence import Evidence, gather_evidence
from keybeam.engine.knowledge import Knowledge
from keybeam.engine.layers import snap

_GROUPS = (placement, borders, nesting, wording, genre)
NAMES = tuple(name for group in _GROUPS for name in group.NAMES)
_AT = (0, *accumulate(len(group.NAMES) for group in _GROUPS))


def numeric_features(documents: Documents, knowledge: Knowledge) -> Features:
    candidates = documents.candidates
    values = np.empty((len(candidates.key), len(NAMES)), np.float32)
    _describe(candidates, gather_evidence(documents, knowledge), values)
    return Features(NAMES, values)


@kernel
def _describe(candidates: Candidates, evidence: Evidence, values: Floats) -> None:
    """A document at a time, so that its rows stay in the processor's cache."""
    nests = nesting.find_nests(candidates, len(evidence.flags))
    for document in range(len(candidates.bounds) - 1):
        own = range(candidates.bounds[document], candidates.bounds[document + 1])
        placement.describe(candidates, evidence, document, own, values, _AT[0])
        borders.describe(candidates, evidence, own, values, _AT[1])
        nesting.describe(nests, own, values, _AT[2])
        wording.describe(candidates, evidence, own, values, _AT[3])
        genre.describe(evidence, document, own, values, _AT[4])
        written = values[own.start : own.stop].reshape(-1)
        for index in range(len(written)):
            written[index] = snap(written[index])
