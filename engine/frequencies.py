"""Document frequencies of phrases, in a fixed amount of memory: a count-min sketch."""

from typing import Self

import numpy as np
from numpy.typing import NDArray

from keybeam.engine.arrays import Arrays, Keys
from keybeam.engine.columns import Documents
from keybeam.engine.compiling import inlined, kernel
from keybeam.engine.hashing import mix

SHAPE = (3, 2**21)

Counts = NDArray[np.uint32]


class DocumentFrequencies:
    """Never counts too low, and too high by about one per million phrases added.

    Sketches add up exactly, so the result does not depend on how the work was split.
    """

    def __init__(self, arrays: Arrays | None = None) -> None:
        self.sketch: Counts = arrays["sketch"] if arrays else np.zeros(SHAPE, np.uint32)
        self.documents = int(arrays["documents"]) if arrays else 0

    def add(self, documents: Documents) -> None:
        """Count the documents' candidates."""
        _add(self.sketch, documents.candidates.key)
        self.documents += len(documents)

    def __iadd__(self, other: "DocumentFrequencies") -> Self:
        self.sketch += other.sketch
        self.documents += other.documents
        return self

    def of(self, keys: Keys) -> Counts:
        """How many documents hold each phrase, by `Candidates.key`."""
        return _look_up(self.sketch, keys)

    def arrays(self) -> Arrays:
        return {"sketch": self.sketch, "documents": np.array(self.documents)}


@inlined
def _cell(key: np.uint64, row: int, width: int) -> int:
    return int(mix(key, row + 1) & np.uint64(width - 1))


@kernel
def _add(sketch: Counts, keys: Keys) -> None:
    for row in range(len(sketch)):
        for key in keys:
            sketch[row, _cell(key, row, sketch.shape[1])] += 1


@kernel
def _look_up(sketch: Counts, keys: Keys) -> Counts:
    counts = np.empty(len(keys), np.uint32)
    for row in range(len(sketch)):
        for index in range(len(keys)):
            count = sketch[row, _cell(keys[index], row, sketch.shape[1])]
            counts[index] = min(counts[index], count) if row else count
    return counts
