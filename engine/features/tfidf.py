"""TF-IDF (thesis, formula 3.1)."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from keybeam.engine.arrays import Doubles, Floats, Ints
from keybeam.engine.columns import Candidates, Documents
from keybeam.engine.compiling import kernel
from keybeam.engine.knowledge import Knowledge

# Without document frequencies, the reference corpus is an imagined one in general language.
GENERAL_DOCUMENTS = 100_000
GENERAL_WORDS = 1_000  # in each document


def inverse_frequency(holders: NDArray[Any], documents: int) -> Doubles:
    idf: Doubles = np.log((documents + 1) / (np.minimum(holders, documents) + 1.0))
    return idf


def tfidf(documents: Documents, knowledge: Knowledge) -> Floats:
    candidates = documents.candidates
    if frequencies := knowledge.frequencies:
        idf = inverse_frequency(frequencies.of(candidates.key), frequencies.documents)
    else:
        holders = GENERAL_DOCUMENTS * _general_share(documents, knowledge)
        idf = inverse_frequency(holders, GENERAL_DOCUMENTS)
    return (candidates.counts * idf).astype(np.float32)


def _general_share(documents: Documents, knowledge: Knowledge) -> Doubles:
    """The share of general documents that hold all of each candidate's words, if independent."""
    words = documents.words
    zipf = np.where(words.prefix, 0, knowledge.lexicon.zipf[words.entry]).astype(np.float64)
    share = -np.expm1(-GENERAL_WORDS * 10 ** (zipf - 9))
    return _products(documents.candidates, documents.tokens.word, share)


@kernel
def _products(candidates: Candidates, word: Ints, values: Doubles) -> Doubles:
    products = np.ones(len(candidates.key))
    for candidate in range(len(products)):
        occurrence = candidates.occurrences[candidate]
        for token in range(candidates.first[occurrence], candidates.end[occurrence]):
            products[candidate] *= values[word[token]]
    return products
