"""Building a lexicon from wordfreq's frequencies, simplemma's lemmas and an encoder's vectors."""

import math
import os.path
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from keybeam.engine.arrays import Arrays, Floats, pack
from keybeam.engine.errors import import_extra
from keybeam.engine.languages import Language
from keybeam.engine.lemmatize.stems import stems
from keybeam.engine.lexicon import NUMBER, PARADIGMS, VECTOR_STEP, head_start

PUNCTUATION = list(".,:;!?()[]\"'-/%$&*=+“”–—")


@dataclass(frozen=True)
class Recipe:
    words: int
    vectors: int
    dimensions: int
    encoder: tuple[str, str]  # name and revision
    is_base_form: Callable[[str], bool]  # overrules the dictionary
    corrections: dict[str, str]


_ENGLISH_PLURALS = frozenset(
    """
    acoustics aids analytics arms basics belongings clothes customs dynamics earnings economics
    electronics ethics glasses goods graphics headquarters humanities jeans logistics means
    mechanics media odds optics outskirts pants politics premises proceedings robotics sales
    savings scissors semantics statistics sunglasses telecommunications thanks trousers
    """.split()
)
_SWEDISH_PLURALS = frozenset("medier pengar kläder byxor grönsaker massmedier anor sopor".split())

RECIPES = {
    "en": Recipe(
        words=110_000,
        vectors=60_000,
        dimensions=96,
        encoder=(
            "sentence-transformers/all-MiniLM-L6-v2",
            "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
        ),
        # A gerund is a noun in its own right: "training" is no form of "train".
        is_base_form=lambda word: word.endswith("ing") or word in _ENGLISH_PLURALS,
        corrections={"leaves": "leaf", "lives": "life", "halves": "half", "shelves": "shelf"},
    ),
    "sv": Recipe(
        words=160_000,
        vectors=50_000,
        dimensions=64,
        encoder=(
            "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
            "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
        ),
        is_base_form=_SWEDISH_PLURALS.__contains__,
        corrections={"pengarna": "pengar", "medierna": "medier", "kläderna": "kläder"},
    ),
}


def build_lexicon(language: Language, encode: Callable[[Sequence[str]], Floats]) -> Arrays:
    recipe = RECIPES[language.code]
    dictionary = _dictionary(language.code, recipe)
    frequencies = import_extra("wordfreq", "models").get_frequency_dict(language.code, "large")
    common = [word for word in frequencies if word.isalpha()][: recipe.words]

    def head(word: str) -> tuple[str, str]:
        at = 0 if word in dictionary else head_start(word, dictionary)
        return word[:at], word[at:]

    def lemma(word: str) -> str:
        modifier, last = head(word)
        if last in dictionary:
            return modifier + dictionary[last]
        # Most such words are names. Only a commoner word is taken for the lemma.
        guess = language.strip_ending(word)
        return guess if frequencies.get(guess, 0) > frequencies.get(word, 1) else word

    fixed = ["", NUMBER, *PUNCTUATION, *sorted(language.stop_words)]
    lemma_of = {word: word for word in fixed}
    for word in common:
        lemma_of.setdefault(word, lemma(word))
        lemma_of.setdefault(lemma_of[word], lemma_of[word])
    words = list(lemma_of)
    entry_of = {word: entry for entry, word in enumerate(words)}

    uses: dict[str, float] = defaultdict(float)
    for word in words:
        uses[lemma_of[word]] += frequencies.get(word, 0)
    by_use = sorted(uses, key=lambda word: -uses[word])
    embedded = list(dict.fromkeys(fixed + by_use))[: recipe.vectors]
    row_of = {word: row for row, word in enumerate(embedded)}

    def vector_row(word: str) -> int:
        base = lemma_of[word]
        return row_of.get(base) or row_of.get(base[head_start(base, row_of) :], 0)

    forms = defaultdict(set)
    for form, base in dictionary.items():
        forms[base].add(form)
    bases = [dictionary.get(head(word)[1]) for word in words]
    return {
        "words": pack(words),
        "stems": pack(stems([lemma_of[word] for word in words], language)),
        "lemma": np.array([entry_of[lemma_of[word]] for word in words], np.int32),
        "zipf": np.array([_zipf(uses[lemma_of[word]]) for word in words], np.uint8),
        "paradigm": _paradigms(words, dictionary, forms),
        "is_neuter": np.array([bool(base and _is_neuter(base, forms[base])) for base in bases]),
        "vector_row": np.array([vector_row(word) for word in words], np.int32),
        "vectors": _compress(encode(embedded), recipe.dimensions),
    }


def _dictionary(code: str, recipe: Recipe) -> dict[str, str]:
    """Lower-case forms and their lemmas. A word that is any form's lemma is its own lemma too."""
    factory = import_extra("simplemma.strategies.dictionaries", "models").DefaultDictionaryFactory
    listed = dict(factory().get_dictionary(code).items())
    dictionary = {form: base.lower() for form, base in listed.items() if form.islower()}
    for base in set(dictionary.values()):
        if dictionary.get(base, base) != base and code == "sv":
            continue  # Swedish has rare homographs of common inflections; trust the list.
        dictionary[base] = base
    dictionary = {f: f if recipe.is_base_form(f) else base for f, base in dictionary.items()}
    return dictionary | recipe.corrections


def _zipf(frequency: float) -> int:
    return round(10 * math.log10(max(frequency * 1e9, 1)))


def _paradigms(
    words: list[str], dictionary: dict[str, str], forms: dict[str, set[str]]
) -> np.ndarray:
    """Number the ways that words inflect. They tell the tagger about words it never trained on."""

    def ending(form: str, base: str) -> str:
        return form[len(os.path.commonprefix([form, base])) :]

    def paradigm(word: str) -> tuple[str, ...] | None:
        if word not in dictionary:
            return None
        base = dictionary[word]
        endings = {form[-2:] if len(form) > len(base) else "" for form in forms[base]}
        return (
            ending(word, base),
            *sorted(end for end in endings if end[-1:] != "s" or len(endings) < 6),
        )

    signatures = [paradigm(word) for word in words]
    commonest = Counter(filter(None, signatures)).most_common(PARADIGMS - 2)
    numbers = {signature: number for number, (signature, _) in enumerate(commonest, start=2)}
    return np.array([numbers.get(s, 1) if s else 0 for s in signatures], np.int32)


def _is_neuter(base: str, forms: set[str]) -> bool:
    """Swedish neuter nouns take -et in the definite singular: "huset", "äpplet", "fönstret"."""
    stem = base.removesuffix("um")
    definite = {base + "et", base + base[-1] + "et", stem + "et", base[:-2] + base[-1] + "et"}
    if base.endswith("e"):
        definite.add(base + "t")
    has_common_plural = any(form.endswith(("arna", "orna")) for form in forms)
    return bool(definite & forms) and (not has_common_plural or base.endswith(("ar", "or")))


def _compress(vectors: Floats, dimensions: int) -> np.ndarray:
    """The principal components, half whitened, as small whole numbers."""
    vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    vectors -= vectors.mean(axis=0)
    variance, axes = np.linalg.eigh(np.cov(vectors, rowvar=False))
    reduced = vectors @ (axes / np.abs(variance) ** 0.25)[:, ::-1][:, :dimensions]
    reduced /= np.sqrt((reduced**2).mean(axis=1, keepdims=True))
    reduced[0] = 0
    return np.clip(np.rint(reduced / VECTOR_STEP), -127, 127).astype(np.int8)
