"""Arithmetic for the small networks.

Weights and activations lie on coarse grids, on which every product and sum is exact in float32.
So however BLAS orders its additions, a document scores the same in any batch and on any machine.
"""

from typing import TypeVar

import numpy as np

from keybeam.engine.arrays import Arrays, Doubles, Floats, Ints
from keybeam.engine.compiling import inlined, kernel

WEIGHT_STEP = 1 / 1024
ACTIVATION_STEPS = np.float32(64)
ROWS_AT_ONCE = 512  # keeps a layer's output in the processor's cache

Reals = TypeVar("Reals", Floats, Doubles)


def load_weights(arrays: Arrays) -> dict[str, Floats]:
    return {name: array * np.float32(WEIGHT_STEP) for name, array in arrays.items()}


def store_weights(weights: dict[str, Floats]) -> Arrays:
    return {
        name: np.rint(array / WEIGHT_STEP).clip(-32767, 32767).astype(np.int16)
        for name, array in weights.items()
    }


def sigmoid(logits: Reals) -> Reals:
    probabilities: Reals = 1 / (1 + np.exp(-logits.clip(-30, 30)))
    return probabilities


@inlined
def snap(value: float | np.float32) -> np.float32:
    return np.float32(np.rint(np.float32(value) * ACTIVATION_STEPS) / ACTIVATION_STEPS)


@kernel
def activate(values: Floats, bias: Floats, floor: float = 0.0) -> Floats:
    """Add the bias, raise to the floor and snap to the grid, in place."""
    for row in range(len(values)):
        for unit in range(len(bias)):
            values[row, unit] = snap(max(values[row, unit] + bias[unit], np.float32(floor)))
    return values


@kernel
def add_rows(values: Floats, table: Floats, rows: Ints) -> Floats:
    """Add to each row of `values` the table's rows that `rows` lists for it, in place.

    They are added four at a time, which is twice as fast. One that is left over may be -1: none.
    """
    slots = rows.shape[1]
    for row in range(len(rows)):
        for slot in range(0, slots - 3, 4):
            # Unsigned, which spares the checks for negative indices.
            a, b = np.uint64(rows[row, slot]), np.uint64(rows[row, slot + 1])
            c, d = np.uint64(rows[row, slot + 2]), np.uint64(rows[row, slot + 3])
            for unit in range(values.shape[1]):
                values[row, unit] += (
                    table[a, unit] + table[b, unit] + table[c, unit] + table[d, unit]
                )
        for slot in range(slots - slots % 4, slots):
            if rows[row, slot] >= 0:
                a = np.uint64(rows[row, slot])
                for unit in range(values.shape[1]):
                    values[row, unit] += table[a, unit]
    return values


@kernel
def compact(ids: Ints, limit: int) -> tuple[Ints, Ints]:
    """The distinct values among `ids`, all below `limit`, and each id's index among them."""
    index_of = np.zeros(limit, np.int32)
    distinct = np.empty(min(limit, len(ids)), np.int32)
    indices = np.empty(len(ids), np.int32)
    count = 0
    for position in range(len(ids)):
        if not index_of[ids[position]]:
            distinct[count] = ids[position]
            count += 1
            index_of[ids[position]] = count
        indices[position] = index_of[ids[position]] - 1
    return distinct[:count], indices
