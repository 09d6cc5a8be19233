"""Cutting the input into splits: the units that workers take, write and resume.

Splits depend on the input alone, so a run can resume with another number of workers.

Small files share a split. Plain JSON Lines and Parquet are cut into sections, which a worker
seeks to. A compressed file, a CSV file or a huge row group can only be read from its start, so
its splits are windows on it: every worker reads through it, which is cheap beside extraction,
and keeps the batches that end inside its own window.
"""

import math
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from keybeam.pipeline.sources import jsonfile, parquet, table
from keybeam.pipeline.sources.formats import reader_for
from keybeam.pipeline.sources.source import COMPRESSED, READ_ERRORS, File, Section, open_source

_SMALLEST, _LARGEST = 4_000_000, 32_000_000
_SPLITS_WANTED = 256
# On a cluster each window may be read from the file's start, so their number must not grow.
_MOST_WINDOWS = 64
_TYPICAL_COMPRESSION = 3
_COST_OF_A_FILE = 2_000


class Split(NamedTuple):
    number: int
    files: tuple[File, ...]
    weight: int  # about how many bytes of text
    section: Section | None = None
    after: float = -math.inf  # the window, in stored bytes or Parquet rows
    until: float = math.inf


def plan(files: list[File], size: int | None = None) -> list[Split]:
    """Splits of about `size` bytes of text, in the order of the input."""
    size = size or min(max(sum(map(_weight, files)) // _SPLITS_WANTED, _SMALLEST), _LARGEST)
    splits: list[Split] = []
    small: list[File] = []
    held = 0
    for file in files:
        if small and held + _weight(file) > size:
            splits.append(Split(0, tuple(small), held))
            small, held = [], 0
        if _weight(file) > size:
            splits += _cut(file, size)
        else:
            small.append(file)
            held += _weight(file)
    if small:
        splits.append(Split(0, tuple(small), held))
    return [split._replace(number=number) for number, split in enumerate(splits)]


def _weight(file: File) -> int:
    packed = file.name.lower().endswith((*COMPRESSED, ".parquet"))
    return file.size * (_TYPICAL_COMPRESSION if packed else 1) + _COST_OF_A_FILE


def _cut(file: File, size: int) -> Iterable[Split]:
    whole = Split(0, (file,), _weight(file))
    try:
        with open_source(file) as source:
            reader = reader_for(source)
            if reader is parquet.read:
                return [
                    split
                    for section, weight, rows in parquet.sections(source, size)
                    for split in _windows(
                        Split(0, (file,), weight, section), section.line, rows, size
                    )
                ]
            if reader is jsonfile.read and (sections := jsonfile.sections(source, size)):
                return [Split(0, (file,), each.stop - each.start, each) for each in sections]
    except READ_ERRORS:  # the worker that reads the file reports it
        return [whole]
    holds_many = reader in (jsonfile.read, table.read)
    return _windows(whole, 0, file.size, size) if holds_many else [whole]


def _windows(whole: Split, start: int, length: int, size: int) -> list[Split]:
    count = max(1, min(round(whole.weight / size), _MOST_WINDOWS))
    edges = [-math.inf, *(start + length * n // count for n in range(1, count)), math.inf]
    return [
        whole._replace(weight=whole.weight // count, after=after, until=until)
        for after, until in pairwise(edges)
    ]
