"""Fitting items into requests of a limited size."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def chunks(
    items: Iterable[T], size: Callable[[T], int], max_size: int, max_count: int
) -> Iterator[list[T]]:
    """Runs of items within both limits. An item larger than `max_size` gets a run of its own."""
    chunk: list[T] = []
    total = 0
    for item in items:
        added = size(item)
        if chunk and (total + added > max_size or len(chunk) == max_count):
            yield chunk
            chunk, total = [], 0
        chunk.append(item)
        total += added
    if chunk:
        yield chunk
