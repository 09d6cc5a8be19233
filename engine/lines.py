"""Lists of words that compiled code can read and search."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from keybeam.engine.arrays import CodePoints, Ints, Keys, code_points
from keybeam.engine.compiling import inlined, kernel
from keybeam.engine.hashing import HASH_START, empty_table, hash_text, mix, slot_of

NEWLINE, HYPHEN = map(ord, "\n-")


class Lines(NamedTuple):
    """Word w is text[bounds[w]:bounds[w + 1]], less the line feed that ends it."""

    text: CodePoints
    bounds: Ints


class Index(NamedTuple):
    """Finds a word's line. Line 0 stands for every word that is not there."""

    table: Ints
    keys: Keys


def split_lines(text: str) -> Lines:
    chars = code_points(text)
    return Lines(chars, _bounds(chars))


def as_lines(words: Iterable[str]) -> Lines:
    return split_lines("\n".join([*words, ""]))


def index_of(lines: Lines) -> Index:
    return Index(*_index(lines))


def hash_words(words: Iterable[str]) -> Keys:
    return hash_lines(as_lines(words))


@kernel
def hash_lines(lines: Lines) -> Keys:
    """One key a word. A hyphenated word's key is the sum of its parts' keys."""
    keys = np.zeros(len(lines.bounds) - 1, np.uint64)
    line, state = 0, HASH_START
    for char in lines.text:
        if char in (NEWLINE, HYPHEN):
            keys[line] += state
            line, state = line + (char == NEWLINE), HASH_START
        else:
            state = mix(state, char)
    return keys


@inlined
def find(index: Index, text: CodePoints, start: int, end: int) -> int:
    slot = slot_of(hash_text(text, start, end), index.table, index.keys)
    return int(max(index.table[slot], 0))


@kernel
def find_lines(index: Index, lines: Lines) -> Ints:
    found = np.empty(len(lines.bounds) - 1, np.int32)
    for line in range(len(found)):
        found[line] = find(index, lines.text, lines.bounds[line], lines.bounds[line + 1] - 1)
    return found


@kernel
def _bounds(text: CodePoints) -> Ints:
    bounds = np.empty(len(text) + 2, np.int32)
    bounds[0], count = 0, 1
    for at in range(len(text)):
        bounds[count] = at + 1
        count += text[at] == NEWLINE
    return bounds[:count].copy()


@kernel
def _index(lines: Lines) -> tuple[Ints, Keys]:
    keys = np.empty(len(lines.bounds) - 1, np.uint64)
    for line in range(len(keys)):
        keys[line] = hash_text(lines.text, lines.bounds[line], lines.bounds[line + 1] - 1)
    table = empty_table(len(keys))
    for line in range(len(keys)):
        table[slot_of(keys[line], table, keys)] = line
    return table, keys
