"""How often and where in its document the phrase occurs."""

import numpy as np

from keybeam.engine.arrays import Floats
from keybeam.engine.columns import Candidates
from keybeam.engine.compiling import inlined
from keybeam.engine.features.numeric.evidence import Evidence, log, write

OPENING = 250  # tokens: a paper's abstract, or a story's first paragraphs

NAMES = (
    *("count", "once", "density", "count_below_most", "count_in_opening", "tenths_covered"),
    *("in_title", "ends_title", "in_lead", "first_place", "first_token", "last_place"),
)


@inlined
def describe(
    candidates: Candidates, evidence: Evidence, document: int, own: range, values: Floats, at: int
) -> None:
    first, occurrences = candidates.first, candidates.occurrences
    start = evidence.bounds[document]
    length = evidence.bounds[document + 1] - start
    most = 0
    for candidate in own:
        most = max(most, occurrences[candidate + 1] - occurrences[candidate])
    for candidate in own:
        low, high = occurrences[candidate], occurrences[candidate + 1]
        early, tenths, tenth = 0, 0, -1.0
        for occurrence in range(low, high):
            early += first[occurrence] - start < OPENING
            before, tenth = tenth, np.floor((first[occurrence] - start) * 10 / length)
            tenths += tenth > before
        row = (
            log(high - low),
            np.float32(high - low == 1),
            np.float32((log(high - low) - log(length + 100) + 7) / 2),
            log(high - low) - log(most),
            log(early + 1),
            np.float32(tenths / 4),
            np.float32(first[low] < evidence.title_end[document]),
            np.float32(candidates.end[low] == evidence.title_end[document]),
            np.float32(first[low] < evidence.lead_end[document]),
            np.float32(2 / length * (first[low] - start)),
            np.float32(log(first[low] - start + 4) / 2 - 1),
            np.float32(2 / length * (first[high - 1] - start)),
        )
        write(values, candidate, at, row)
