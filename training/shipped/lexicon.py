"""Building a lexicon from wordfreq's frequencies, a dictionary's lemmas and word vectors."""

import math
import os.path
from collections import Counter, defaultdict
from collections.abc import Callable, Collection
from typing import NamedTuple

import numpy as np

from keybeam.engine.arrays import Arrays, Ints, code_points, pack
from keybeam.engine.compiling import kernel
from keybeam.engine.errors import import_extra
from keybeam.engine.languages import Language
from keybeam.engine.lemmatize.stems import stems
from keybeam.engine.lexicon import NUMBER, PARADIGMS, head_start
from keybeam.engine.lines import as_lines, index_of
from keybeam.training.shipped.dictionary import Dictionary, English, Swedish
from keybeam.training.shipped.vectors import Encoder, word_vectors

PUNCTUATION = list(".,:;!?()[]\"'-/%$&*=+“”–—")

_head_start = kernel(head_start)


class Recipe(NamedTuple):
    dictionary: type[Dictionary]
    words: int
    vectors: int
    dimensions: int
    encoder: Encoder


RECIPES = {
    "en": Recipe(
        English,
        words=110_000,
        vectors=80_000,
        dimensions=96,
        encoder=Encoder(
            "sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
        ),
    ),
    "sv": Recipe(
        Swedish,
        words=140_000,
        vectors=60_000,
        dimensions=64,
        encoder=Encoder("FacebookAI/xlm-roberta-base", "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089"),
    ),
}


def build_lexicon(language: Language) -> Arrays:
    recipe = RECIPES[language.code]
    frequencies = import_extra("wordfreq", "models").get_frequency_dict(language.code, "large")
    dictionary: Dictionary = recipe.dictionary(frequencies)
    fixed = ["", NUMBER, *PUNCTUATION, *sorted(language.stop_words)]
    heads: dict[str, str] = {
        form: base for form, base in dictionary.lemma.items() if form not in language.stop_words
    }

    split = _splitter(heads)

    def lemma(word: str) -> str:
        modifier, head = split(word)
        if head in heads:
            return modifier + heads[head]
        # Most such words are names. Only a commoner word is taken for the lemma.
        guess = language.strip_ending(word)
        return guess if frequencies.get(guess, 0) > frequencies.get(word, 1) else word

    lemma_of = {word: word for word in fixed}
    for word in [
        *list(filter(str.isalpha, frequencies))[: recipe.words],
        *dictionary.compound_heads(),
    ]:
        base = lemma_of.setdefault(word, lemma(word))
        lemma_of.setdefault(base, base)
    words = list(lemma_of)
    entry_of = {word: entry for entry, word in enumerate(words)}

    uses: dict[str, float] = defaultdict(float)
    for word in words:
        uses[lemma_of[word]] += frequencies.get(word, 0)
    embedded = list(dict.fromkeys(fixed + sorted(uses, key=lambda word: -uses[word])))
    row_of = {word: row for row, word in enumerate(embedded[: recipe.vectors])}

    split_embedded = _splitter(row_of)

    def vector_row(base: str) -> int:
        return row_of.get(split_embedded(base)[1], 0)

    def is_neuter(word: str) -> bool:
        return (head := split(word)[1]) in heads and dictionary.is_neuter(heads[head])

    bases = list(lemma_of.values())
    return {
        "words": pack(words),
        "stems": pack(stems(bases, language)),
        "lemma": np.array([entry_of[base] for base in bases], np.int32),
        "zipf": np.array([_zipf(uses[base]) for base in bases], np.uint8),
        "paradigm": _paradigms(words, dictionary),
        "is_neuter": np.array(list(map(is_neuter, words))),
        "vector_row": np.array(list(map(vector_row, bases)), np.int32),
        "vectors": word_vectors(list(row_of), recipe.encoder, recipe.dimensions),
    }


def _splitter(heads: Collection[str]) -> Callable[[str], tuple[str, str]]:
    """Splits a word that is none of the heads before its last part, as the engine does."""
    index, is_head = index_of(as_lines(["", *heads])), np.arange(len(heads) + 1) > 0

    def split(word: str) -> tuple[str, str]:
        at = 0 if word in heads else _head_start(index, is_head, code_points(word), 0, len(word))
        return word[:at], word[at:]

    return split


def _zipf(frequency: float) -> int:
    return round(10 * math.log10(max(frequency * 1e9, 1)))


def _paradigms(words: list[str], dictionary: Dictionary) -> Ints:
    """Number the ways that words inflect. They tell the tagger about words it never trained on."""

    def paradigm(word: str) -> tuple[str, ...] | None:
        """The word's own ending, and how the other forms of its lemma end."""
        if (base := dictionary.lemma.get(word)) is None:
            return None
        forms = dictionary.forms.get(base, ())
        endings = {form[-2:] if len(form) > len(base) else "" for form in forms}
        if len(endings) > 5:  # genitives and passives say nothing more
            endings = {ending for ending in endings if not ending.endswith("s")}
        stem = os.path.commonprefix([word, base])  # noqa: RUF071
        return (word.removeprefix(stem), *sorted(endings))

    signatures = [paradigm(word) for word in words]
    commonest = Counter(filter(None, signatures)).most_common(PARADIGMS - 2)
    numbers = {signature: number for number, (signature, _) in enumerate(commonest, start=2)}
    return np.array([numbers.get(each, 1) if each else 0 for each in signatures], np.int32)
