"""The thesis's yes-or-no features (table 2.5), and the few vectors that they can form."""

from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from keybeam.engine.arrays import Bytes, Doubles, Floats, Ints
from keybeam.engine.automaton import START, Automaton, compile_patterns
from keybeam.engine.columns import IN_TITLE, STARTS_SENTENCE, Documents, Features
from keybeam.engine.compiling import kernel
from keybeam.engine.features.acronyms import has_acronym
from keybeam.engine.features.tfidf import tfidf
from keybeam.engine.knowledge import Knowledge
from keybeam.engine.languages import Language

TFIDF_FLOORS = {"tfidf_low": 0.1, "tfidf_low_mid": 0.3, "tfidf_mid_high": 0.7, "tfidf_high": 0.9}
FLAGS = ("occurs_early", "occurs_late", "in_title", "starts_sentence", "acronym")
EARLY, LATE = 0.1, 0.9


class FeatureSpace(NamedTuple):
    """Every feature vector of a language. At most one feature of each category is present."""

    names: tuple[str, ...]
    category: Ints  # per feature
    place_value: Floats  # per feature; a vector's features add up to its row in `vectors`
    vectors: Doubles

    def rows_of(self, features: Features) -> Ints:
        return (features.values @ self.place_value).astype(np.int32)


@cache
def feature_space(language: Language) -> FeatureSpace:
    tags = [f"tags {name}" for name in language.grammar.tag_features]
    categories = [list(TFIDF_FLOORS), *[[flag] for flag in FLAGS], tags]
    category = np.repeat(np.arange(len(categories), dtype=np.int32), list(map(len, categories)))
    level = np.concatenate([np.arange(1, len(names) + 1) for names in categories])
    levels = np.array(list(product(*[range(len(names) + 1) for names in categories])))
    vectors = (levels[:, category] == level).astype(np.float64)
    alone = np.flatnonzero(vectors.sum(axis=1) == 1)
    place_value = (alone @ vectors[alone]).astype(np.float32)
    return FeatureSpace((*TFIDF_FLOORS, *FLAGS, *tags), category, place_value, vectors)


def boolean_features(documents: Documents, knowledge: Knowledge) -> Features:
    candidates, tokens, language = documents.candidates, documents.tokens, knowledge.language
    owner, opening = candidates.document, candidates.occurrences[:-1]
    (first, end), last = candidates.first_spans, candidates.end[candidates.occurrences[1:] - 1]
    start, length = tokens.bounds[owner], np.diff(tokens.bounds)[owner]
    flags = np.bitwise_or.reduceat(tokens.flags[candidates.first], opening)

    score, best = tfidf(documents, knowledge), np.full(len(documents), 1e-9, np.float32)
    np.maximum.at(best, owner, score)
    band = np.digitize(score / best[owner], np.array([*TFIDF_FLOORS.values()], np.float32))
    patterns = tuple(language.grammar.tag_features.values())
    automaton = compile_patterns(patterns, language)
    pattern = _first_pattern(automaton, documents.tags, first, end)

    columns = [
        *[band == index + 1 for index in range(len(TFIDF_FLOORS))],
        first - start <= EARLY * length,
        last - start >= LATE * length,
        flags & IN_TITLE > 0,
        flags & STARTS_SENTENCE > 0,
        has_acronym(documents),
        *[pattern == index for index in range(len(patterns))],
    ]
    return Features(feature_space(language).names, np.array(columns, np.float32).T)


@kernel
def _first_pattern(automaton: Automaton, tags: Bytes, first: Ints, end: Ints) -> Ints:
    patterns = np.empty(len(first), np.int32)
    for span in range(len(first)):
        state = START
        for token in range(first[span], end[span]):
            state = automaton.step[state, tags[token]]
        patterns[span] = automaton.match[state]
    return patterns
