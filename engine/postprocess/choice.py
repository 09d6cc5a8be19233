"""Choosing among scored candidates: which are redundant, and how many to keep."""

import numpy as np

from keybeam.engine.arrays import Bools, Floats, Ints, Keys, kernel
from keybeam.engine.columns import Candidates, Documents
from keybeam.engine.config import Config

RANKER_TOP = 10  # for a classifier that only ranks
MOST_ACCEPTED = 1000  # a yes-or-no classifier may accept half the phrases of a book
STANDS_ALONE = (
    0.25  # a phrase must be free of the other keywords in more than this share of its uses
)
COVERAGE = 0.9  # the share of a document's keywords that are candidates
_NO_LIMIT = 2**31 - 1


def choose_keywords(
    documents: Documents, config: Config, allowed: Bools, preferred: Bools
) -> tuple[Ints, Ints]:
    """The keywords' candidates, best first within each document, and their bounds."""
    values, accepted, are_probabilities = documents.scores
    decides = config.top is None and config.min_score is None
    if config.min_score is not None:
        allowed = allowed & (values >= config.min_score)
    if decides and accepted is not None:
        allowed = allowed & accepted
    only_ranks = decides and accepted is None and not are_probabilities
    most = MOST_ACCEPTED if decides and accepted is not None else _NO_LIMIT
    return _choose(
        documents.candidates,
        documents.lemmas.stem,
        values,
        preferred | (allowed & (values >= 0)),
        preferred,
        config.top or (RANKER_TOP if only_ranks else most),
        decides and are_probabilities,
        not are_probabilities,
    )


@kernel
def _choose(
    candidates: Candidates,
    stems: Keys,
    scores: Floats,
    allowed: Bools,
    preferred: Bools,
    top: int,
    by_expected_f: bool,
    longer_wins: bool,
) -> tuple[Ints, Ints]:
    """Take the best that is left, over and over, passing over what those taken make redundant.

    Where a phrase hardly occurs outside a longer one, only one of them stays. Probabilities
    already weigh length, so there the likelier stays; otherwise the longer does (`longer_wins`).
    """
    kept, families = np.empty(len(scores), np.int32), np.empty(len(scores), np.uint64)
    bounds = np.zeros(len(candidates.bounds), np.int32)
    is_shared = np.empty(len(candidates.first), np.bool_)
    count = 0
    for document in range(len(bounds) - 1):
        low, high = candidates.bounds[document], candidates.bounds[document + 1]
        queue, expected = _queue(scores[low:high], allowed[low:high], preferred[low:high])
        start, hits = count, 0.0
        while len(queue) and count - start < top:
            new = low + _pop(queue)
            queue = queue[:-1]
            # One more keyword raises the expected F only if it is likelier than half that F.
            bar = hits / (count - start + expected / COVERAGE) if by_expected_f else -1.0
            if scores[new] < bar and not preferred[new]:
                break
            family = _family(candidates, new, stems)
            remaining = _make_room(
                candidates, new, family, kept[start:count], families[start:count], preferred,
                longer_wins, is_shared,
            )  # fmt: skip
            if remaining >= 0:
                count = start + remaining + 1
                kept[count - 1], families[count - 1] = new, family
                hits += scores[new]
        for later in range(start + 1, count):  # preferred terms came first, whatever their scores
            while later > start and scores[kept[later]] > scores[kept[later - 1]]:
                kept[later], kept[later - 1] = kept[later - 1], kept[later]
                later -= 1
        bounds[document + 1] = count
    return kept[:count], bounds


@kernel
def _queue(scores: Floats, allowed: Bools, preferred: Bools) -> tuple[Keys, float]:
    """A heap of the allowed candidates, and the sum of their scores.

    An item is one number: preferred, then score, then earlier in the text. The bits of floats
    that are not negative sort as the floats do.
    """
    heap, bits = np.empty(len(scores), np.uint64), scores.view(np.int32)
    size, total = 0, 0.0
    for index in range(len(scores)):
        if allowed[index]:
            rank = max(bits[index], 0) + (2**31 if preferred[index] else 0)
            heap[size] = np.uint64(rank) << np.uint64(32) | np.uint64(_NO_LIMIT - index)
            size += 1
            total += scores[index]
    for parent in range(size // 2 - 1, -1, -1):
        _sink(heap, parent, size)
    return heap[:size], total


@kernel
def _pop(heap: Keys) -> int:
    """The best item's index. The heap is one shorter afterwards."""
    best = heap[0]
    heap[0] = heap[-1]
    _sink(heap, 0, len(heap) - 1)
    return _NO_LIMIT - int(best & np.uint64(_NO_LIMIT))


@kernel
def _sink(heap: Keys, at: int, size: int) -> None:
    item = heap[at]
    while 2 * at + 1 < size:
        child = 2 * at + 1
        child += child + 1 < size and heap[child + 1] > heap[child]
        if heap[child] <= item:
            break
        heap[at] = heap[child]
        at = child
    heap[at] = item


@kernel
def _family(candidates: Candidates, candidate: int, stems: Keys) -> np.uint64:
    """Equal for variants with the same stems, in any order, with or without hyphens."""
    occurrence = candidates.occurrences[candidate]
    family = np.uint64(0)
    for token in range(candidates.first[occurrence], candidates.end[occurrence]):
        family += stems[token]
    return family


@kernel
def _make_room(
    candidates: Candidates,
    new: int,
    family: np.uint64,
    kept: Ints,
    families: Keys,
    preferred: Bools,
    longer_wins: bool,
    is_shared: Bools,
) -> int:
    """Drop from `kept` what `new` replaces, and return how many remain; -1 if it is redundant."""
    first, end, occurrences = candidates.first, candidates.end, candidates.occurrences
    low, high = occurrences[new], occurrences[new + 1]
    is_shared[low:high] = False
    is_replaced = np.zeros(len(kept), np.bool_)
    shared = 0
    for index in range(len(kept)):
        own, other, other_high = low, occurrences[kept[index]], occurrences[kept[index] + 1]
        uses, subsumed = other_high - other, 0
        while own < high and other < other_high:
            if end[own] <= first[other]:
                own += 1
            elif end[other] <= first[own]:
                other += 1
            elif first[own] <= first[other] and end[other] <= end[own]:
                subsumed += 1
                other += 1
            else:
                shared += not is_shared[own]
                is_shared[own] = True
                own += 1
        is_replaced[index] = uses - subsumed <= STANDS_ALONE * uses
        yields = is_replaced[index] and (preferred[kept[index]] or not longer_wins)
        if not preferred[new] and (yields or families[index] == family):
            return -1
    if preferred[new]:
        return len(kept)
    if high - low - shared <= STANDS_ALONE * (high - low):
        return -1
    remaining = 0
    for index in range(len(kept)):
        if not is_replaced[index]:
            kept[remaining], families[remaining] = kept[index], families[index]
            remaining += 1
    return remaining
