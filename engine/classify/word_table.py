"""What each word adds to the network's first layer, worked out when the word is first met."""

import threading

import numpy as np
from numpy.typing import NDArray

from keybeam.engine.arrays import Floats, Ints
from keybeam.engine.compiling import kernel
from keybeam.engine.layers import ROWS_AT_ONCE, WEIGHT_STEP
from keybeam.engine.lexicon import Lexicon


class WordTable:
    """`rows` has a row for each word and place, in WEIGHT_STEPs. Threads may share it.

    It takes memory only as it fills, and is full when it has all the lexicon's vectors.
    """

    def __init__(self, weights: Floats, lexicon: Lexicon) -> None:
        places, size, units = weights.shape
        self._weights = weights.swapaxes(0, 1).reshape(size, -1) / np.float32(WEIGHT_STEP)
        self._lexicon, self._lock = lexicon, threading.Lock()
        self._slots = np.empty((len(lexicon.vectors), places * units), np.int16)
        self._slot_of = np.full(len(lexicon.vectors), -1, np.int32)
        self._filled = np.zeros(1, np.int32)  # counted by `_fill`, which Ctrl-C cannot cut short
        self.rows = self._slots.reshape(-1, units)

    def rows_for(self, words: Ints, place_of_column: Ints) -> Ints:
        """Each word's index in `rows`. A word is given as its row of the lexicon's vectors."""
        with self._lock:
            missing = _missing(words, self._slot_of)
            for start in range(0, len(missing), ROWS_AT_ONCE):
                some = missing[start : start + ROWS_AT_ONCE]
                sums = self._lexicon.vectors_of(some) @ self._weights
                _fill(self._slots, self._slot_of, self._filled, some, sums)
        return _rows(words, self._slot_of, len(self.rows) // len(self._slots), place_of_column)


@kernel
def _missing(words: Ints, slot_of: Ints) -> Ints:
    is_listed = np.zeros(len(slot_of), np.bool_)
    missing, count = np.empty(words.size, np.int32), 0
    for word in words.flat:
        if slot_of[word] < 0 and not is_listed[word]:
            is_listed[word], missing[count] = True, word
            count += 1
    return missing[:count]


@kernel
def _fill(slots: NDArray[np.int16], slot_of: Ints, filled: Ints, words: Ints, sums: Floats) -> None:
    limit = np.float32(2**15 - 1)
    for index in range(len(words)):
        slot = np.uint64(filled[0] + index)
        for unit in range(sums.shape[1]):
            slots[slot, unit] = np.int32(np.rint(min(max(sums[index, unit], -limit), limit)))
        slot_of[words[index]] = slot
    filled[0] += len(words)


@kernel
def _rows(words: Ints, slot_of: Ints, places: int, place_of_column: Ints) -> Ints:
    rows = np.empty_like(words)
    for row in range(len(words)):
        for column in range(words.shape[1]):
            rows[row, column] = slot_of[words[row, column]] * places + place_of_column[column]
    return rows
