"""Array types, and text as arrays."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int32]
Bytes = NDArray[np.uint8]
Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]
Bools = NDArray[np.bool_]
Keys = NDArray[np.uint64]  # 64-bit hashes, the same in every process and on every machine
CodePoints = NDArray[np.uint32]
Arrays = dict[str, NDArray[Any]]


def code_points(text: str) -> CodePoints:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def from_code_points(chars: CodePoints) -> str:
    return str(chars.data, "utf-32-le", "surrogatepass")


def pack(words: Sequence[str]) -> Bytes:
    """A list of words as one array, for a model file."""
    return np.frombuffer("\n".join(words).encode(), np.uint8)


def unpack(packed: Bytes) -> list[str]:
    return packed.tobytes().decode().split("\n")


def as_bounds(sizes: NDArray[Any]) -> Ints:
    """The bounds of groups of these sizes, laid end to end."""
    return np.append(0, sizes).cumsum(dtype=np.int32)


def owners(bounds: Ints) -> Ints:
    """Each item's group, where group g has the items from bounds[g] up to bounds[g + 1]."""
    return np.repeat(np.arange(len(bounds) - 1, dtype=np.int32), np.diff(bounds))
