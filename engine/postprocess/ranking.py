"""A document's candidates, best first. Only the first few are ever asked for, so it is a heap."""

import numpy as np

from keybeam.engine.arrays import Bools, Floats, Keys
from keybeam.engine.compiling import inlined, kernel

_LAST = 2**31 - 1


@kernel
def rank(scores: Floats, allowed: Bools, preferred: Bools) -> tuple[Keys, float]:
    """A heap of the allowed candidates, and the sum of their scores.

    An item is one number: preferred, then score, then earlier in the text. The bits of floats
    that are not negative sort as the floats do.
    """
    heap, bits = np.empty(len(scores), np.uint64), scores.view(np.int32)
    size, total = 0, 0.0
    for index in range(len(scores)):
        if allowed[index]:
            merit = max(bits[index], 0) + (2**31 if preferred[index] else 0)
            heap[size] = np.uint64(merit) << np.uint64(32) | np.uint64(_LAST - index)
            size += 1
            total += scores[index]
    for parent in range(size // 2 - 1, -1, -1):
        _sink(heap, parent, size)
    return heap[:size], total


@inlined
def pop_best(heap: Keys) -> int:
    """The best item's index. The heap is one shorter afterwards."""
    best = heap[0]
    heap[0] = heap[-1]
    _sink(heap, 0, len(heap) - 1)
    return _LAST - int(best & np.uint64(_LAST))


@inlined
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
