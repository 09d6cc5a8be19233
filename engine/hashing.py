"""Keys for words and phrases, and tables of them, for compiled code."""

from typing import Any

import numpy as np

from keybeam.engine.arrays import CodePoints, Ints, Keys
from keybeam.engine.compiling import inlined, kernel

HASH_START = np.uint64(0xCBF29CE484222325)
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)


@inlined
def mix(state: np.uint64, value: Any) -> np.uint64:
    """Add one number to a running hash. Stored models depend on this never changing."""
    product = (state ^ np.uint64(value)) * _MULTIPLIER
    return product ^ (product >> _HALF)


@inlined
def hash_text(text: CodePoints, start: int, end: int) -> np.uint64:
    state = HASH_START
    for at in range(start, end):
        state = mix(state, text[np.uint64(at)])
    return state


@kernel
def empty_table(items: int) -> Ints:
    """A hash table with room for so many items, for `slot_of`."""
    size = 16
    while size < 2 * items:
        size *= 2
    table = np.empty(size, np.int32)
    table[:] = -1
    return table


@inlined
def slot_of(key: np.uint64, table: Ints, keys: Keys) -> int:
    """The slot that holds the index of `key` in `keys`, or else the free slot (-1) for it."""
    mask = len(table) - 1
    slot = int(key >> _HALF) & mask
    while table[slot] >= 0 and keys[table[slot]] != key:
        slot = (slot + 1) & mask
    return slot


@kernel
def number_keys(keys: Keys, bounds: Ints) -> tuple[Ints, Ints]:
    """Number the distinct keys of each group in order of appearance, counting on across groups.

    Group g is keys[bounds[g]:bounds[g + 1]]. Returns each key's number, and the numbers' bounds.
    """
    numbers = np.empty(len(keys), np.int32)
    number_bounds = np.zeros(len(bounds), np.int32)
    count = 0
    for group in range(len(bounds) - 1):
        table = empty_table(bounds[group + 1] - bounds[group])
        for index in range(bounds[group], bounds[group + 1]):
            slot = slot_of(keys[index], table, keys)
            if table[slot] < 0:
                table[slot] = index
                numbers[index] = count
                count += 1
            else:
                numbers[index] = numbers[table[slot]]
        number_bounds[group + 1] = count
    return numbers, number_bounds
