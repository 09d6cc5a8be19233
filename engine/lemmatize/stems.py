"""Snowball stems."""

from collections.abc import Sequence

from Stemmer import Stemmer

from keybeam.engine.languages import Language


def stems(words: Sequence[str], language: Language) -> list[str]:
    """Each word's stem. The parts of a hyphenated word are stemmed one by one."""
    # A stemmer is cheap to make and not safe to share between threads.
    stem = Stemmer(language.stemmer, 0).stemWord
    return ["-".join(map(stem, word.split("-"))) if "-" in word else stem(word) for word in words]
