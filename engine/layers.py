"""Arithmetic for the small networks.

Weights and activations lie on coarse grids, on which every product and sum is exact in float32.
So however BLAS orders its additions, a document scores the same in any batch and on any machine.
"""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from keybeam.engine.arrays import Arrays, Doubles, Floats, Ints
from keybeam.engine.compiling import inlined, kernel
from keybeam.engine.simd import LANES, add_lanes

WEIGHT_STEP = 1 / 1024
ACTIVATION_STEPS = np.float32(64)
ROWS_AT_ONCE = 384  # keeps a layer's output in the processor's cache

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
def activate(values: Floats, bias: Floats, floor: float) -> Floats:
    """Add the bias, raise to the floor and snap to the grid, in place."""
    for row in range(len(values)):
        for unit in range(len(bias)):
            values[row, unit] = snap(max(values[row, unit] + bias[unit], np.float32(floor)))
    return values


@kernel
def add_rows(values: Floats, table: NDArray[Any], rows: Ints, step: float) -> Floats:
    """Add to each row of `values` the table's rows that `rows` lists for it, times `step`."""
    if values.shape[1] % LANES or table.shape[1] != values.shape[1] or len(rows) != len(values):
        raise ValueError("a layer must be as wide as its table, and a multiple of LANES")
    for row in range(len(rows)):
        for at in range(0, values.shape[1], LANES):
            add_lanes(values, table, rows, row, at, step)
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
