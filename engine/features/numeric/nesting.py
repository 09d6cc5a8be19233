"""How the phrase's count compares with those of the longer and shorter phrases at its place."""

from typing import NamedTuple

import numpy as np

from keybeam.engine.arrays import Floats, Ints
from keybeam.engine.columns import Candidates
from keybeam.engine.compiling import inlined, kernel
from keybeam.engine.features.numeric.evidence import log, write

LONGEST_PART = 4  # tokens

NAMES = tuple(
    f"{side}_{name}"
    for side in ("left", "right")
    for name in ("commonest_extension", "extensions", "share_of_part", "part_count")
)


class Nests(NamedTuple):
    """Per candidate. All but the counts have a row for each side."""

    counts: Ints
    parts: Ints  # as from `longest_parts`
    extensions: Ints  # how many phrases extend this one
    commonest: Ints  # and the count of the commonest of them


@inlined
def describe(nests: Nests, own: range, values: Floats, at: int) -> None:
    counts = nests.counts
    for candidate in own:
        for side in range(2):
            part, count = nests.parts[side, candidate], np.float32(counts[candidate])
            part_count = counts[part] if part >= 0 else 1
            row = (
                np.float32(nests.commonest[side, candidate]) / count,
                log(nests.extensions[side, candidate] + 1),
                np.float32(part >= 0) * count / np.float32(part_count),
                log(part_count),
            )
            write(values, candidate, at + side * len(row), row)


@kernel
def find_nests(candidates: Candidates, tokens: int) -> Nests:
    counts = np.empty(len(candidates.key), np.int32)
    for candidate in range(len(counts)):
        counts[candidate] = (
            candidates.occurrences[candidate + 1] - candidates.occurrences[candidate]
        )
    parts = longest_parts(candidates, tokens)
    extensions, commonest = np.zeros(parts.shape, np.int32), np.zeros(parts.shape, np.int32)
    for side in range(2):
        for candidate in range(len(counts)):
            part = parts[side, candidate]  # -1 for none, to which nothing is added
            extensions[side, part] += part >= 0
            commonest[side, part] = max(commonest[side, part], counts[candidate] * (part >= 0))
    return Nests(counts, parts, extensions, commonest)


@kernel
def longest_parts(candidates: Candidates, tokens: int) -> Ints:
    """Each candidate's longest tail and longest head that are candidates too, or -1."""
    first, end, occurrences = candidates.first, candidates.end, candidates.occurrences
    starting = np.zeros((tokens, LONGEST_PART + 1), np.int32)  # by length: the candidate, plus one
    for candidate in range(len(candidates.key)):
        for occurrence in range(occurrences[candidate], occurrences[candidate + 1]):
            length = end[occurrence] - first[occurrence]
            starting[first[occurrence], length if length <= LONGEST_PART else 0] = candidate + 1
    parts = np.empty((2, len(candidates.key)), np.int32)
    for candidate in range(len(candidates.key)):
        low, high = first[occurrences[candidate]], end[occurrences[candidate]]
        tail = head = 0
        for length in range(1, min(high - low, LONGEST_PART + 1)):
            tail = starting[high - length, length] or tail
            head = starting[low, length] or head
        parts[0, candidate], parts[1, candidate] = tail - 1, head - 1
    return parts
