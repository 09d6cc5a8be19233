"""The user's lists of blocked, preferred and allowed phrases, matched by lemma."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from keybeam.engine.arrays import Bools, Keys
from keybeam.engine.candidates.grouping import group, phrase_keys, unite
from keybeam.engine.columns import STARTS_PARAGRAPH, Candidates, Documents, Spans
from keybeam.engine.config import Controls


class PhraseList(NamedTuple):
    keys: Keys  # sorted
    order: list[int]  # each key's position in the user's list
    lengths: list[int]  # the distinct lengths, in tokens

    def holds(self, keys: Keys) -> Bools:
        if not len(self.keys):
            return np.zeros(len(keys), np.bool_)
        found: Bools = self.keys.take(self.keys.searchsorted(keys), mode="clip") == keys
        return found

    def find(self, documents: Documents) -> list[Spans]:
        """Where the phrases occur, for each length."""
        paragraph = np.cumsum(documents.tokens.flags & STARTS_PARAGRAPH)
        found = []
        for length in self.lengths:
            first = np.arange(len(paragraph) - length + 1, dtype=np.int32)
            first = first[paragraph[first] == paragraph[first + length - 1]]
            first = first[self.holds(phrase_keys(first, first + length, documents.lemmas.key))]
            found.append(Spans(first, first + length))
        return found


class CompiledControls:
    """The controls for one language. `analyse` parses and lemmatizes phrases, one a document."""

    def __init__(self, controls: Controls, analyse: Callable[[Sequence[str]], Documents]) -> None:
        def keys_of(phrases: Sequence[str]) -> tuple[Keys, list[int]]:
            if not phrases:
                return np.empty(0, np.uint64), []
            analysed = analyse(phrases)
            bounds = analysed.tokens.bounds
            keys = phrase_keys(bounds[:-1], bounds[1:], analysed.lemmas.key)
            return keys, sorted(set(np.diff(bounds).tolist()) - {0})

        def listed(phrases: Sequence[str]) -> PhraseList:
            keys, lengths = keys_of(phrases)
            distinct, order = np.unique(keys, return_index=True)
            return PhraseList(distinct, order.tolist(), lengths)

        self.controls, self._is_empty = controls, controls == Controls()
        self.blocked = listed(controls.blocked)
        self.blocked_anywhere = listed(controls.blocked_anywhere)
        self.vocabulary = listed(controls.vocabulary)
        variants = [
            (v, label) for label, more in controls.preferred.items() for v in (label, *more)
        ]
        self.preferred = listed([variant for variant, _ in variants])
        labels = [variants[index][1] for index in self.preferred.order]
        self.canonical = keys_of(labels)[0]  # for each of preferred.keys
        self.labels = dict(zip(self.canonical.tolist(), labels, strict=True))

    def candidates(self, documents: Documents, spans: Spans) -> Candidates:
        """Group the selector's spans together with the listed terms, each under its label."""
        if not self.labels and not self.vocabulary.lengths:
            return group(documents, spans)
        spans = unite(spans, *self.vocabulary.find(documents), *self.preferred.find(documents))
        keys = phrase_keys(spans.first, spans.end, documents.lemmas.key)
        is_variant = self.preferred.holds(keys)
        keys[is_variant] = self.canonical[self.preferred.keys.searchsorted(keys[is_variant])]
        return group(documents, spans, keys)

    def judge(self, documents: Documents) -> tuple[Bools, Bools]:
        """Per candidate: whether it may be a keyword, and whether it is a preferred term."""
        candidates, controls = documents.candidates, self.controls
        preferred = self.preferred.holds(candidates.key)
        if self._is_empty:
            return ~preferred, preferred
        first, end = candidates.first_spans
        allowed = (end - first >= controls.min_words) & (
            end - first <= (controls.max_words or np.inf)
        )
        allowed &= ~self.blocked.holds(candidates.key)
        if controls.vocabulary:
            allowed &= self.vocabulary.holds(candidates.key)
        for found in self.blocked_anywhere.find(documents):
            if len(found.first):
                following = found.first.searchsorted(first)
                is_inside = found.end.take(following, mode="clip") <= end
                allowed &= ~(is_inside & (following < len(found.first)))
        return allowed | preferred, preferred
