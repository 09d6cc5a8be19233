"""The default classifier: a small network over a candidate's features, words and tags."""

from typing import NamedTuple

import numpy as np

from keybeam.engine.arrays import Arrays, Bytes, Floats, Ints
from keybeam.engine.classify.linked_terms import favour_linked_terms
from keybeam.engine.classify.word_table import WordTable
from keybeam.engine.columns import STARTS_PARAGRAPH, Candidates, Documents, Features, Scores, Tokens
from keybeam.engine.compiling import kernel
from keybeam.engine.features.numeric import numeric_features
from keybeam.engine.knowledge import Knowledge
from keybeam.engine.languages import Role
from keybeam.engine.layers import (
    ROWS_AT_ONCE,
    WEIGHT_STEP,
    activate,
    add_rows,
    load_weights,
    sigmoid,
)
from keybeam.engine.lexicon import Lexicon
from keybeam.engine.methods import Classifier

WORD_PLACES = ("before", "first", "inside", "last", "after")
ROLE_PLACES = (
    "two_before",
    "before",
    "first",
    "second",
    "next_to_last",
    "last",
    "after",
    "two_after",
)
INSIDE = 3  # words between the first and the last that are looked at
ROLES = len(Role)

# After `keybeam adapt`: a phrase in this share of the documents has its score halved, and one in
# all of them is all but ruled out. A dump of a few documents says little.
BOILERPLATE, FEW_DOCUMENTS = 0.2, 10


class Inputs(NamedTuple):
    """What the network reads about each candidate, at its first occurrence."""

    features: Floats
    words: Ints  # vector rows of the words before, first, last, after and inside; 0 if none
    roles: Ints  # place * ROLES + role, for each of ROLE_PLACES


PLACE_OF_COLUMN = np.array([0, 1, 3, 4, *[2] * INSIDE], np.int32)


class Network(Classifier, frozen=True):
    def needs(self) -> tuple[str, ...]:
        return ("network",)

    def featurize(self, documents: Documents, knowledge: Knowledge) -> Features:
        return numeric_features(documents, knowledge)

    def classify(self, documents: Documents, knowledge: Knowledge) -> Scores:
        scorer = knowledge.part("network").prepared(_stored_scorer, knowledge.lexicon)
        scores = sigmoid(scorer.logits(network_inputs(documents, knowledge)))
        favour_linked_terms(scores, documents.candidates, documents.roles)
        if frequencies := knowledge.frequencies:
            others = np.maximum(frequencies.of(documents.candidates.key), 1) - 1
            share = others / (frequencies.documents + FEW_DOCUMENTS)
            scores /= 1 + np.square(np.square(share / BOILERPLATE))
        return Scores(scores, are_probabilities=True)


def network_inputs(documents: Documents, knowledge: Knowledge) -> Inputs:
    vector_row = knowledge.lexicon.vector_row.take(documents.words.entry)
    words, roles = _surroundings(
        documents.candidates, documents.tokens, vector_row, documents.roles
    )
    return Inputs(documents.features.values, words, roles)


class Scorer:
    """The network's forward pass."""

    def __init__(self, weights: dict[str, Floats], lexicon: Lexicon) -> None:
        self.weights, self.words = weights, WordTable(weights["words"], lexicon)

    def logits(self, inputs: Inputs) -> Floats:
        weights = self.weights
        rows = self.words.rows_for(inputs.words, PLACE_OF_COLUMN)
        logits = np.empty(len(rows), np.float32)
        for start in range(0, len(rows), ROWS_AT_ONCE):
            some = slice(start, start + ROWS_AT_ONCE)
            sums = inputs.features[some] @ weights["features"]
            add_rows(sums, self.words.rows, rows[some], WEIGHT_STEP)
            add_rows(sums, weights["roles"], inputs.roles[some], 1.0)
            sums = activate(sums, weights["features_bias"], 0.0) @ weights["hidden"]
            logits[some] = activate(sums, weights["hidden_bias"], 0.0) @ weights["output"][:, 0]
        logits += weights["output_bias"][0]
        return logits


def _stored_scorer(arrays: Arrays, lexicon: Lexicon) -> Scorer:
    return Scorer(load_weights(arrays), lexicon)


@kernel
def _surroundings(
    candidates: Candidates, tokens: Tokens, vector_row: Ints, role: Bytes
) -> tuple[Ints, Ints]:
    flags, word = tokens.flags, tokens.word
    words = np.zeros((len(candidates.key), len(PLACE_OF_COLUMN)), np.int32)
    roles = np.empty((len(candidates.key), len(ROLE_PLACES)), np.int32)
    for candidate in range(len(words)):
        occurrence = candidates.occurrences[candidate]
        first, last = np.int64(candidates.first[occurrence]), candidates.end[occurrence] - 1
        low, high = first, last  # as far as two tokens each way, inside the paragraph
        while low > first - 2 and not flags[low] & STARTS_PARAGRAPH:
            low -= 1
        while high < last + 2 and high + 1 < len(flags) and not flags[high + 1] & STARTS_PARAGRAPH:
            high += 1
        words[candidate, 0] = vector_row[word[first - 1]] if low < first else 0
        words[candidate, 1] = vector_row[word[first]]
        for inside in range(min(last - first - 1, INSIDE)):
            words[candidate, 4 + inside] = vector_row[word[first + 1 + inside]]
        words[candidate, 2] = vector_row[word[last]]
        words[candidate, 3] = vector_row[word[last + 1]] if high > last else 0
        second, next_to_last = (first + 1, last - 1) if last > first else (-1, -1)
        near = (first - 2, first - 1, first, second, next_to_last, last, last + 1, last + 2)
        for place in range(len(near)):
            own = role[near[place]] if low <= near[place] <= high else Role.EDGE.value
            roles[candidate, place] = place * ROLES + own
    return words, roles
