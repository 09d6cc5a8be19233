"""What is known ahead about a language's words. Entry 0 stands for every unknown word."""

from collections.abc import Container, Iterable
from functools import cached_property
from itertools import compress, repeat

import numpy as np

from keybeam.engine.arrays import Arrays, Bools, Bytes, Floats, Ints, Keys, unpack
from keybeam.engine.arrays import code_points as to_code_points
from keybeam.engine.columns import HAS_DIGIT, HAS_LETTER, NOISE, Words
from keybeam.engine.hashing import hash_lines
from keybeam.engine.languages import Language

NUMBER = "0"  # the entry for all numbers
PARADIGMS = 2000
SHORTEST_HEAD = 4
SHORTEST_MODIFIER = 3
VECTOR_STEP = 1 / 16  # vectors are stored as whole multiples of this


class Lexicon:
    """Entries are in order of frequency; every lemma is an entry too."""

    def __init__(self, arrays: Arrays, language: Language) -> None:
        self.language = language
        self.words = unpack(arrays["words"])
        self.entry_of = dict(zip(self.words, range(len(self.words)), strict=True))
        self.lemma: Ints = arrays["lemma"]
        self.zipf: Floats = (arrays["zipf"] / 10).astype(np.float32)  # log10 of uses per billion
        self.paradigm: Ints = arrays["paradigm"]  # which way the word inflects; 0 if unknown
        self.is_neuter: Bools = arrays["is_neuter"]
        self.vector_row: Ints = arrays["vector_row"]
        self.vectors = arrays["vectors"]
        self.lemma_key = self._keys(arrays["words"])[self.lemma]
        self.stem_key = self._keys(arrays["stems"])
        self.is_stop = self._marked(language.stop_words)
        self.is_filler = self._marked(language.fillers)[self.lemma]
        self.is_linker = self._marked(language.linkers)

    @cached_property
    def _heads(self) -> frozenset[str]:
        """The entries that can end a compound: dictionary words, not names or scraps."""
        return frozenset(compress(self.words, ((self.paradigm > 0) & ~self.is_stop).tobytes()))

    def _marked(self, words: Iterable[str]) -> Bools:
        marked = np.zeros(len(self.words), np.bool_)
        marked[[self.entry_of[word] for word in words if word in self.entry_of]] = True
        return marked

    def _keys(self, packed: Bytes) -> Keys:
        return hash_lines(to_code_points(packed.tobytes().decode()), len(self.words))

    def look_up(self, text: list[str], shape: Bytes) -> Words:
        """Find each word or, failing that, the last part of it as a compound."""
        entry_of = self.entry_of
        entry = np.fromiter(map(entry_of.get, text, repeat(0)), np.int32, len(text))
        prefix = np.zeros(len(text), np.int32)
        unknown = ((entry == 0) & (shape & (HAS_LETTER | NOISE) == HAS_LETTER)).nonzero()[0]
        words = [text[index] for index in unknown.tolist()]
        prefix[unknown] = starts = [head_start(word, self._heads) for word in words]
        entry[unknown] = [entry_of.get(w[at:], 0) for w, at in zip(words, starts, strict=True)]
        entry[shape & (HAS_LETTER | HAS_DIGIT) == HAS_DIGIT] = entry_of[NUMBER]
        return Words(text, shape, entry, prefix)

    def vectors_of(self, rows: Ints) -> Floats:
        vectors: Floats = self.vectors.take(rows, axis=0) * np.float32(VECTOR_STEP)
        return vectors

    def lemma_of(self, word: str, entry: int, prefix: int) -> str:
        if not entry:
            return self.language.strip_ending(word)
        lemma = self.lemma.item(entry)
        return word if lemma == entry else word[:prefix] + self.words[lemma]


def head_start(word: str, heads: Container[str]) -> int:
    """Where a compound's last part starts: after a hyphen, or at the longest known word."""
    start = word.rfind("-", 0, -1) + 1
    if start and word[start:] in heads:
        return start
    for at in range(start + SHORTEST_MODIFIER, len(word) - SHORTEST_HEAD + 1):
        if word[at:] in heads:
            return at
    return start
