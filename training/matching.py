"""When an extracted phrase counts as the keyword that a person gave."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from enum import StrEnum
from functools import cache, lru_cache
from typing import Any

from keybeam.engine.languages import LANGUAGES
from keybeam.engine.records import Passage

_WORD = re.compile(r"[^\W_]+")


class Match(StrEnum):
    EXACT = "exact"  # but for letter case and white space
    STEMMED = "stemmed"
    LEMMATIZED = "lemmatized"
    SUBSUMING = "subsuming"  # the keyword's lemmas are all in the phrase, in order


def normal_form(phrase: str, lang: str) -> str:
    """The phrase's runs of letters and digits, in lower case and stemmed."""
    return " ".join([_stem(word, lang) for word in words_of(phrase)])


def words_of(phrase: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFC", phrase).lower())


def present(keywords: Iterable[str], passages: Sequence[Passage], lang: str) -> set[str]:
    """The normal forms of the keywords that occur in the text. No extractor can find the rest."""
    body = f" {' | '.join(normal_form(passage.text, lang) for passage in passages)} "
    forms = {normal_form(keyword, lang) for keyword in keywords}
    return {form for form in forms if form and f" {form} " in body}


@lru_cache(maxsize=2**18)
def _stem(word: str, lang: str) -> str:
    return str(_stemmer(lang).stem(word))


@cache
def _stemmer(lang: str) -> Any:
    # nltk's version of Snowball, as published scores use it. It is slow to import.
    from nltk.stem.snowball import SnowballStemmer

    return SnowballStemmer(LANGUAGES[lang].stemmer)
