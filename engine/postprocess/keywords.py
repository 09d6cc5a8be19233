"""Writing chosen candidates out as keywords."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from keybeam.engine.arrays import Bools, Ints
from keybeam.engine.columns import (
    Candidates,
    Documents,
)
from keybeam.engine.compiling import kernel
from keybeam.engine.knowledge import Knowledge
from keybeam.engine.postprocess.base_forms import base_forms

Json = dict[str, Any]


class Keyword(NamedTuple):
    text: str  # record[field][start:end], with white space folded
    lemma: str  # a readable base form: the value to facet on
    score: float
    count: int  # type: ignore[assignment]  # hides tuple.count
    field: str
    start: int
    end: int
    occurrences: list[Json] | None = None  # each one's field, start and end, if asked for


def describe(
    documents: Documents,
    chosen: Ints,
    knowledge: Knowledge,
    labels: Mapping[int, str],
    with_occurrences: bool,
) -> list[Json]:
    """Each chosen candidate as the JSON object of a `Keyword`."""
    candidates, tokens, passages = documents.candidates, documents.tokens, documents.passages
    first, end = shown_spans(documents, chosen, knowledge)
    lemmas = base_forms(documents, chosen, first, end, knowledge)
    if labels:
        lemmas = list(map(labels.get, candidates.key[chosen].tolist(), lemmas))
    columns = (
        lemmas,
        documents.scores.values[chosen].astype(np.float64).round(4).tolist(),
        (candidates.occurrences[chosen + 1] - candidates.occurrences[chosen]).tolist(),
        [passages[index] for index in tokens.passage[first].tolist()],
        tokens.start[first].tolist(),
        tokens.end[end - 1].tolist(),
    )
    keywords = [
        {
            "text": " ".join(text[start:stop].split()),
            "lemma": lemma,
            "score": score,
            "count": count,
            "field": field,
            "start": start,
            "end": stop,
        }
        for lemma, score, count, (field, text, _), start, stop in zip(*columns, strict=True)
    ]
    if with_occurrences:
        for keyword, candidate in zip(keywords, chosen.tolist(), strict=True):
            keyword["occurrences"] = _occurrences(documents, candidate)
    return keywords


def shown_spans(documents: Documents, chosen: Ints, knowledge: Knowledge) -> tuple[Ints, Ints]:
    """The occurrence that stands for each candidate: its first, or its first uninflected one."""
    candidates = documents.candidates
    if knowledge.language.shows_base_form:
        shown = _uninflected(candidates, chosen, documents.lemmas.is_base)
    else:
        shown = candidates.occurrences[chosen]
    return candidates.first[shown], candidates.end[shown]


def _occurrences(documents: Documents, candidate: int) -> list[Json]:
    candidates, tokens = documents.candidates, documents.tokens
    own = slice(*candidates.occurrences[candidate : candidate + 2])
    first, last = candidates.first[own], candidates.end[own] - 1
    places = np.column_stack([tokens.passage[first], tokens.start[first], tokens.end[last]])
    return [
        {"field": documents.passages[passage].field, "start": start, "end": end}
        for passage, start, end in places.tolist()
    ]


@kernel
def _uninflected(candidates: Candidates, chosen: Ints, is_base: Bools) -> Ints:
    shown = np.empty_like(chosen)
    for index in range(len(chosen)):
        low, high = candidates.occurrences[chosen[index]], candidates.occurrences[chosen[index] + 1]
        shown[index] = low
        for occurrence in range(low, high):
            if is_base[candidates.end[occurrence] - 1]:
                shown[index] = occurrence
                break
    return shown
