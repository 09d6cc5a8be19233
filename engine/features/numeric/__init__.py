"""The default model's features. They say how a phrase is used, and hold in any language.

Each module here names a group of columns and fills them, scaled to about 0-3.
"""

import numpy as np

from keybeam.engine.columns import Documents, Features
from keybeam.engine.features.numeric import borders, genre, nesting, placement, wording
from keybeam.engine.features.numeric.evidence import gather_evidence
from keybeam.engine.knowledge import Knowledge

_GROUPS = (placement, borders, nesting, wording, genre)
NAMES = tuple(name for group in _GROUPS for name in group.NAMES)


def numeric_features(documents: Documents, knowledge: Knowledge) -> Features:
    candidates, evidence = documents.candidates, gather_evidence(documents, knowledge)
    values = np.empty((len(candidates.key), len(NAMES)), np.float32)
    column = 0
    for group in _GROUPS:
        group.describe(candidates, evidence, values, column)
        column += len(group.NAMES)
    return Features(NAMES, values)
