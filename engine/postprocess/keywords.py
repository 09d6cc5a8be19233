"""Writing chosen candidates out as keywords."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from keybeam.engine.arrays import Bools, Bytes, Ints, kernel
from keybeam.engine.columns import (
    ACRONYM,
    CAPITALISED,
    IN_TITLE,
    STARTS_SENTENCE,
    Candidates,
    Documents,
    Tokens,
)
from keybeam.engine.knowledge import Knowledge
from keybeam.engine.languages import Phrase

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
    lemmas = _base_forms(documents, chosen, first, end, knowledge)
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


def _base_forms(
    documents: Documents, chosen: Ints, first: Ints, end: Ints, knowledge: Knowledge
) -> list[str]:
    language, lexicon, words = knowledge.language, knowledge.lexicon, documents.words
    token, bounds = _spread(first, end)
    word = documents.tokens.word[token]
    entry = words.entry[word]
    written = [words.text[index] for index in word.tolist()]
    lemmas = written.copy()
    inflected = np.flatnonzero(~documents.lemmas.is_base[token])
    places = np.column_stack(
        [inflected, token[inflected], entry[inflected], words.prefix[word[inflected]]]
    )
    given = documents.tagger_lemmas
    for at, own_token, own_entry, prefix in places.tolist():
        lemmas[at] = given[own_token] if given else lexicon.lemma_of(written[at], own_entry, prefix)
    roles = language.role_of_tag[documents.tags[token]].tolist()
    is_neuter = lexicon.is_neuter[entry[bounds[1:] - 1]].tolist()
    cases = _cases(documents.candidates, chosen, documents.tokens, words.shape).tolist()
    return [
        language.base_form(Phrase(written[a:b], lemmas[a:b], roles[a:b], neuter, lower, capital))
        for (a, b), neuter, (lower, capital) in zip(
            pairwise(bounds.tolist()), is_neuter, cases, strict=True
        )
    ]


@kernel
def _spread(first: Ints, end: Ints) -> tuple[Ints, Ints]:
    """All the spans' tokens, end to end, and their bounds."""
    bounds = np.zeros(len(first) + 1, np.int32)
    for span in range(len(first)):
        bounds[span + 1] = bounds[span] + end[span] - first[span]
    tokens = np.empty(bounds[-1], np.int32)
    for span in range(len(first)):
        for step in range(end[span] - first[span]):
            tokens[bounds[span] + step] = first[span] + step
    return tokens, bounds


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


@kernel
def _cases(candidates: Candidates, chosen: Ints, tokens: Tokens, shapes: Bytes) -> Bools:
    """Per keyword: ever opens in lower case or ends in an acronym; capitalised in mid-sentence."""
    cases = np.zeros((len(chosen), 2), np.bool_)
    for index in range(len(chosen)):
        low, high = candidates.occurrences[chosen[index]], candidates.occurrences[chosen[index] + 1]
        for occurrence in range(low, high):
            first, last = candidates.first[occurrence], candidates.end[occurrence] - 1
            shape = shapes[tokens.word[first]]
            if not shape & CAPITALISED or shapes[tokens.word[last]] & ACRONYM:
                cases[index, 0] = True
            elif not shape & ACRONYM and not tokens.flags[first] & (STARTS_SENTENCE | IN_TITLE):
                cases[index, 1] = True
    return cases
