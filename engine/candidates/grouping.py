"""From spans to candidates: the occurrences of one phrase in one document belong together."""

import numpy as np

from keybeam.engine.arrays import Ints, Keys
from keybeam.engine.columns import Candidates, Documents, Spans
from keybeam.engine.compiling import kernel
from keybeam.engine.hashing import HASH_START, mix, number_keys


def group(documents: Documents, spans: Spans, keys: Keys | None = None) -> Candidates:
    """Spans with equal keys become one candidate. The keys default to `phrase_keys`."""
    if keys is None:
        keys = phrase_keys(spans.first, spans.end, documents.lemmas.key)
    span_bounds = spans.first.searchsorted(documents.tokens.bounds).astype(np.int32)
    candidate, bounds = number_keys(keys, span_bounds)
    return Candidates(bounds, *_collect(candidate, bounds[-1], keys, spans.first, spans.end))


def unite(*several: Spans) -> Spans:
    """Every span that is in any of them, once."""
    distinct = np.unique(np.concatenate([pack_spans(spans) for spans in several]))
    return Spans((distinct >> 32).astype(np.int32), (distinct & 0xFFFFFFFF).astype(np.int32))


def pack_spans(spans: Spans) -> Keys:
    """One number a span, which sorts as the spans do."""
    return (spans.first.astype(np.int64) << 32 | spans.end).view(np.uint64)


@kernel
def phrase_keys(first: Ints, end: Ints, token_keys: Keys) -> Keys:
    keys = np.empty(len(first), np.uint64)
    for span in range(len(first)):
        state = HASH_START
        for token in range(first[span], end[span]):
            state = mix(state, token_keys[token])
        keys[span] = state
    return keys


@kernel
def _collect(
    candidate: Ints, count: int, keys: Keys, first: Ints, end: Ints
) -> tuple[Keys, Ints, Ints, Ints]:
    """A counting sort of the spans by candidate."""
    key = np.empty(count, np.uint64)
    occurrences = np.zeros(count + 2, np.int32)
    for span in range(len(candidate)):
        key[candidate[span]] = keys[span]
        occurrences[candidate[span] + 2] += 1
    for index in range(count):
        occurrences[index + 2] += occurrences[index + 1]
    sorted_first, sorted_end = np.empty_like(first), np.empty_like(end)
    for span in range(len(candidate)):
        place = occurrences[candidate[span] + 1]
        occurrences[candidate[span] + 1] += 1
        sorted_first[place], sorted_end[place] = first[span], end[span]
    return key, occurrences[:-1], sorted_first, sorted_end
