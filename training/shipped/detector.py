"""Building the language detector's tables from wordfreq's word lists."""

from itertools import islice

import numpy as np
from numpy.typing import NDArray

from keybeam.engine.arrays import Arrays, code_points, pack
from keybeam.engine.compiling import kernel
from keybeam.engine.errors import import_extra
from keybeam.engine.languages import LANGUAGES
from keybeam.engine.parse.detection import STEPS_PER_NAT, trigram_row, word_cell

# Others that are written in Latin letters. Any other script is told by its letters alone.
OTHERS = "da nb de nl fi is fr es it pt ca ro pl cs sk sl sh hu lt lv tr id fil vi"
WORD_ROWS, TRIGRAM_ROWS = 2**16, 2**14
RAREST = 2e-8  # the frequency assumed for a word that a language's list lacks
STRONGEST_WORD = 9  # nats; one name or quotation must not decide
TRIGRAM_WEIGHT = 0.4  # trigrams overlap, so each says less than it seems to

_trigram_row, _word_cell = kernel(trigram_row), kernel(word_cell)


def build_detector() -> Arrays:
    wordfreq = import_extra("wordfreq", "models")
    codes = [*LANGUAGES, *OTHERS.split()]
    lists = [wordfreq.get_frequency_dict(code) for code in codes]

    importance: dict[str, float] = {}
    trigrams = np.full((TRIGRAM_ROWS, len(codes)), 0.3)
    for column, (code, frequencies) in enumerate(zip(codes, lists, strict=True)):
        for word in islice(filter(str.isalpha, frequencies), 25_000):
            weight = frequencies[word] * (30 if code in LANGUAGES else 1)
            importance[word] = max(importance.get(word, 0), weight)
            text = code_points(word)
            for middle in range(len(text)):
                trigrams[_trigram_row(text, middle, TRIGRAM_ROWS), column] += 1

    checks = np.zeros(WORD_ROWS, np.uint16)
    words = np.ones((WORD_ROWS, len(codes)))
    for word in sorted(importance, key=lambda word: -importance[word]):
        row, check = _word_cell(code_points(word), 0, len(word), WORD_ROWS)
        if not checks[row]:  # the commoner word keeps the row
            checks[row] = check
            words[row] = [frequencies.get(word, 0) + RAREST for frequencies in lists]
    return {
        "languages": pack(codes),
        "checks": checks,
        "words": _evidence(words, 1, STRONGEST_WORD),
        "trigrams": _evidence(trigrams / trigrams.sum(axis=0), TRIGRAM_WEIGHT, 2),
    }


def _evidence(likelihood: NDArray[np.float64], weight: float, limit: float) -> NDArray[np.int8]:
    """Log-likelihoods relative to each row's likeliest language."""
    nats = weight * np.log(likelihood / likelihood.max(axis=1, keepdims=True))
    steps: NDArray[np.int8] = np.rint(STEPS_PER_NAT * nats.clip(-limit)).astype(np.int8)
    return steps
