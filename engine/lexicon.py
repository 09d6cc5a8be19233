"""What is known ahead about a language's words. Entry 0 stands for every unknown word."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from keybeam.engine.arrays import Arrays, Bools, Bytes, CodePoints, Floats, Ints, from_code_points
from keybeam.engine.columns import HAS_DIGIT, HAS_LETTER, NOISE, Words
from keybeam.engine.compiling import inlined, kernel
from keybeam.engine.languages import Language
from keybeam.engine.lines import (
    HYPHEN,
    Index,
    Lines,
    as_lines,
    find,
    find_lines,
    hash_lines,
    index_of,
    split_lines,
)

NUMBER = "0"  # the entry for all numbers
PARADIGMS = 2000
SHORTEST_HEAD = 4
SHORTEST_MODIFIER = 3
VECTOR_STEP = 1 / 16  # vectors are stored as whole multiples of this


class Lexicon:
    """Entries are in order of frequency; every lemma is an entry too."""

    def __init__(self, arrays: Arrays, language: Language) -> None:
        self.language = language
        self.words = _stored_lines(arrays["words"])
        self.index = index_of(self.words)
        self.lemma: Ints = arrays["lemma"]
        self.zipf: Floats = (arrays["zipf"] / 10).astype(np.float32)  # log10 of uses per billion
        self.paradigm: Ints = arrays["paradigm"]  # which way the word inflects; 0 if unknown
        self.is_neuter: Bools = arrays["is_neuter"]
        self.vector_row: Ints = arrays["vector_row"]
        self.vectors = arrays["vectors"]
        self.lemma_key = hash_lines(self.words)[self.lemma]
        self.stem_key = hash_lines(_stored_lines(arrays["stems"]))
        self.is_stop = self._marked(language.stop_words)
        self.is_filler = self._marked(language.fillers)[self.lemma]
        self.is_linker = self._marked(language.linkers)
        # What can end a compound: dictionary words, not names or scraps.
        self._is_head = (self.paradigm > 0) & ~self.is_stop
        self._number = self.entries([NUMBER]).item()

    def _marked(self, words: Iterable[str]) -> Bools:
        marked = np.zeros(len(self.lemma), np.bool_)
        marked[self.entries(words)] = True
        marked[0] = False
        return marked

    def entries(self, words: Iterable[str]) -> Ints:
        return find_lines(self.index, as_lines(words))

    def look_up(self, text: str, shape: Bytes) -> Words:
        """Find the word on each line or, failing that, the last part of it as a compound."""
        lines = split_lines(text)
        found = _look_up(self.index, self._is_head, self._number, lines, shape)
        return Words(text.split("\n")[:-1], lines, shape, *found)

    def vectors_of(self, rows: Ints) -> Floats:
        return _vectors_of(self.vectors, rows)

    def lemmas_of(self, words: Words, which: Ints) -> list[str]:
        spelled, unknown = _spell_lemmas(
            self.words, self.lemma, words.lines, words.entry, words.prefix, which
        )
        lemmas = from_code_points(spelled).split("\n")[:-1]
        for at in unknown.tolist():
            lemmas[at] = self.language.strip_ending(lemmas[at])
        return lemmas


def _stored_lines(packed: Bytes) -> Lines:
    return split_lines(packed.tobytes().decode() + "\n")


@inlined
def head_start(index: Index, is_head: Bools, text: CodePoints, start: int, end: int) -> int:
    """Where a compound's last part starts: after a hyphen, or at the longest known word."""
    part = start
    for at in range(start, end - 1):
        part = at + 1 if text[at] == HYPHEN else part
    if part > start and is_head[find(index, text, part, end)]:
        return part
    for at in range(part + SHORTEST_MODIFIER, end - SHORTEST_HEAD + 1):
        if is_head[find(index, text, at, end)]:
            return at
    return part


@kernel
def _look_up(
    index: Index, is_head: Bools, number: int, lines: Lines, shape: Bytes
) -> tuple[Ints, Ints]:
    entry, prefix = find_lines(index, lines), np.zeros(len(shape), np.int32)
    for word in range(len(shape)):
        if shape[word] & (HAS_LETTER | HAS_DIGIT) == HAS_DIGIT:
            entry[word] = number
        elif not entry[word] and shape[word] & (HAS_LETTER | NOISE) == HAS_LETTER:
            start, end = lines.bounds[word], lines.bounds[word + 1] - 1
            head = head_start(index, is_head, lines.text, start, end)
            entry[word], prefix[word] = find(index, lines.text, head, end), head - start
    return entry, prefix


@kernel
def _vectors_of(stored: NDArray[np.int8], rows: Ints) -> Floats:
    vectors = np.empty((len(rows), stored.shape[1]), np.float32)
    for at in range(len(rows)):
        row = np.uint64(rows[at])
        for axis in range(stored.shape[1]):
            vectors[at, axis] = np.float32(stored[row, axis]) * np.float32(VECTOR_STEP)
    return vectors


@kernel
def _spell_lemmas(
    listed: Lines, lemma: Ints, written: Lines, entry: Ints, prefix: Ints, which: Ints
) -> tuple[CodePoints, Ints]:
    """A lemma a line, and the lines of unknown words, which stand as they are written."""
    size = 0
    for word in which:
        size += written.bounds[word + 1] - written.bounds[word]
        size += listed.bounds[lemma[entry[word]] + 1] - listed.bounds[lemma[entry[word]]]
    text, unknown = np.empty(size, np.uint32), np.empty(len(which), np.int32)
    size = unknowns = 0
    for line, word in enumerate(which):
        start, end, base = written.bounds[word], written.bounds[word + 1], lemma[entry[word]]
        if base == entry[word]:
            size = _copy(written.text, start, end, text, size)
        else:
            size = _copy(written.text, start, start + prefix[word], text, size)
            size = _copy(listed.text, listed.bounds[base], listed.bounds[base + 1], text, size)
        unknown[unknowns] = line
        unknowns += not entry[word]
    return text[:size], unknown[:unknowns]


@inlined
def _copy(source: CodePoints, start: int, end: int, target: CodePoints, size: int) -> int:
    for at in range(start, end):
        target[size] = source[at]
        size += 1
    return size
