"""Telling English and Swedish from each other and from other languages: naive Bayes on words."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from keybeam.engine.arrays import Arrays, CodePoints, Ints, code_points, unpack
from keybeam.engine.compiling import inlined, kernel
from keybeam.engine.hashing import HASH_START, hash_text, mix
from keybeam.engine.languages import LANGUAGES
from keybeam.engine.model import shipped
from keybeam.engine.parse.characters import LOWER, kind_of
from keybeam.engine.records import Passage

UNDETERMINED = "und"
SAMPLE = 200  # characters read in each of a few places
STEPS_PER_NAT = 4  # the tables' unit of log-probability
HEAD_START = 6  # nats: a word or two that several languages share count as one of ours
LAST_LATIN = 0x24F

_NAMES = {
    "eng": "en",
    "english": "en",
    "engelska": "en",
    "swe": "sv",
    "swedish": "sv",
    "svenska": "sv",
}
# "se" is Northern Sami, but far more often Sweden's country code: the text has to tell.
_NO_ANSWERS = frozenset(f"{UNDETERMINED} unknown auto na n/a nan none null undefined se".split())


def declared_language(value: Any) -> str | None:
    """A record's own language, as ours if it is one: "sv-SE" and "Swedish" are "sv"."""
    if not isinstance(value, str):
        return None
    primary = re.split("[-_]", value.strip().lower())[0]
    if primary in _NO_ANSWERS or not primary[:1].isalpha():
        return None
    code = _NAMES.get(primary, primary)
    return code if code in LANGUAGES else value


def detect(documents: Sequence[Sequence[Passage]]) -> list[str]:
    tables = shipped(UNDETERMINED, "detector")
    codes, prior = tables.prepared(_outcomes)
    samples = [unicodedata.normalize("NFC", _sample(document)).lower() for document in documents]
    text = code_points("\0".join([*[sample.replace("\0", " ") for sample in samples], ""]))
    evidence, is_latin = _weigh(
        text, len(documents), *(tables.arrays[name] for name in ("checks", "words", "trigrams"))
    )
    best = (evidence + prior).argmax(axis=1)
    return [
        codes[language] if latin > 0 else UNDETERMINED
        for language, latin in zip(best.tolist(), is_latin.tolist(), strict=True)
    ]


def _outcomes(arrays: Arrays) -> tuple[list[str], Ints]:
    codes = [code if code in LANGUAGES else UNDETERMINED for code in unpack(arrays["languages"])]
    return codes, np.array([HEAD_START * STEPS_PER_NAT * (code in LANGUAGES) for code in codes])


def _sample(document: Sequence[Passage]) -> str:
    text = " ".join([passage.text for passage in document])
    if len(text) <= 2 * SAMPLE:
        return text
    # A long document may open with names or a summary in another language, so look further in.
    parts = 2 if len(text) < 10 * SAMPLE else 5
    starts = range(0, len(text) - SAMPLE, len(text) // parts)
    return " ".join([text[start : start + SAMPLE] for start in starts])


@inlined
def word_cell(text: CodePoints, start: int, end: int, size: int) -> tuple[int, int]:
    """A word's row in the table of words, and the check that tells it from others in that row."""
    state = hash_text(text, start, end)
    return int(state & np.uint64(size - 1)), int(state >> np.uint64(48)) | 1


@inlined
def trigram_row(text: CodePoints, middle: int, size: int) -> int:
    before = text[middle - 1] if middle else 0
    after = text[middle + 1] if middle + 1 < len(text) else 0
    return int(mix(mix(mix(HASH_START, before), text[middle]), after) & np.uint64(size - 1))


@kernel
def _weigh(
    text: CodePoints,
    documents: int,
    checks: NDArray[np.uint16],
    words: NDArray[np.int8],
    trigrams: NDArray[np.int8],
) -> tuple[Ints, Ints]:
    """Per document: the evidence for each language, and Latin letters less other letters."""
    evidence = np.zeros((documents, words.shape[1]), np.int32)
    is_latin = np.zeros(documents, np.int32)
    document = start = 0
    for end in range(len(text)):
        if kind_of(text[end]) >= LOWER:
            is_latin[document] += 1 if text[end] <= LAST_LATIN else -2
            continue
        if end - start > 1 or text[start] > 127:  # lone ASCII letters are initials and variables
            row, check = word_cell(text, start, end, len(words))
            if checks[row] == check:
                for language in range(words.shape[1]):
                    evidence[document, language] += words[row, language]
            else:
                for middle in range(end - start):
                    row = trigram_row(text[start:end], middle, len(trigrams))
                    for language in range(words.shape[1]):
                        evidence[document, language] += trigrams[row, language]
        start = end + 1
        document += text[end] == 0
    return evidence, is_latin
