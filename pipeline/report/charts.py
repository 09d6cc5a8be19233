"""The numbers behind the charts."""

import math
from collections import Counter
from typing import NamedTuple

_MOST_BARS = 25


class Bar(NamedTuple):
    label: str
    span: str
    value: int


def rounded(score: float) -> float:
    """A score cut to three digits, so that a table by score stays small on a run of any size."""
    if not 1e-9 < abs(score) < 1e9:
        return 0.0
    scale = 10.0 ** (2 - math.floor(math.log10(abs(score))))
    return math.floor(round(score * scale, 6)) / scale


def histogram(counts: Counter[float], *, whole: bool) -> list[Bar]:
    """Bars of one round width. With `whole`, the values are whole numbers."""
    if not counts:
        return []
    low, high = min(0, *counts), max(counts)
    widths = (digit * 10.0**power for power in range(0 if whole else -9, 10) for digit in (1, 2, 5))
    width = next(width for width in widths if (high - low) / width < _MOST_BARS)
    bins: Counter[int] = Counter()
    for value, count in counts.items():
        bins[math.floor(round(value / width, 6))] += count
    bars = []
    for index in range(min(0, *bins), max(bins) + 1):
        start, end = index * width, (index + 1) * width - whole
        span = f"{start:g}" if start == end else f"{start:g} to {end:g}"
        bars.append(Bar(f"{start:g}", span, bins[index]))
    return bars
