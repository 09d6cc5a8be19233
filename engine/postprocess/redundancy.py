"""When one keyword makes another redundant (thesis 3.8)."""

import numpy as np

from keybeam.engine.arrays import Bools, Ints, Keys
from keybeam.engine.columns import Candidates
from keybeam.engine.compiling import inlined, kernel

STANDS_ALONE = 0.25  # a phrase must be free of other keywords in more than this share of its uses


@inlined
def family_of(candidates: Candidates, candidate: int, stems: Keys) -> np.uint64:
    """Equal for variants with the same stems, in any order, with or without hyphens."""
    occurrence = candidates.occurrences[candidate]
    family = np.uint64(0)
    for token in range(candidates.first[occurrence], candidates.end[occurrence]):
        family += stems[token]
    return family


@kernel
def find_overlaps(candidates: Candidates, new: int, kept: Ints, is_subsumed: Bools) -> bool:
    """Whether `new` stands alone beside those kept. Marks those that hardly occur outside it."""
    first, end, occurrences = candidates.first, candidates.end, candidates.occurrences
    low, high = occurrences[new], occurrences[new + 1]
    is_shared = np.zeros(high - low, np.bool_)
    shared = 0
    for index in range(len(kept)):
        own, other, other_high = low, occurrences[kept[index]], occurrences[kept[index] + 1]
        uses, inside = other_high - other, 0
        while own < high and other < other_high:
            if end[own] <= first[other]:
                own += 1
            elif end[other] <= first[own]:
                other += 1
            elif first[own] <= first[other] and end[other] <= end[own]:
                inside += 1
                other += 1
            else:
                shared += not is_shared[own - low]
                is_shared[own - low] = True
                own += 1
        is_subsumed[index] = uses - inside <= STANDS_ALONE * uses
    return bool(high - low - shared > STANDS_ALONE * (high - low))
