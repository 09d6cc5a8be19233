"""Counting any number of distinct things in bounded memory."""

from collections import Counter
from collections.abc import Iterable


class Commonest:
    """Misra and Gries's summary. Exact up to `capacity` names; then `slack` too low at most."""

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._counts: Counter[str] = Counter()
        self.slack = 0

    def add(self, names: Iterable[str]) -> None:
        self._counts.update(names)
        if len(self._counts) > self._capacity:
            median = sorted(self._counts.values())[len(self._counts) // 2]
            self.slack += median
            self._counts = Counter({k: n - median for k, n in self._counts.items() if n > median})

    def top(self, number: int) -> list[tuple[str, int]]:
        return self._counts.most_common(number)
