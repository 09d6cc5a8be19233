"""A collection parsed once, from which folds and samples are then cut as columns."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from keybeam.engine.arrays import Ints, as_bounds
from keybeam.engine.candidates.grouping import pack_spans
from keybeam.engine.columns import STARTS_PARAGRAPH, Documents, Lemmas, Spans, Tokens, Words
from keybeam.engine.knowledge import Knowledge
from keybeam.engine.layers import compact
from keybeam.engine.lines import as_lines
from keybeam.engine.postprocess.keywords import shown_spans
from keybeam.engine.stages import Stages
from keybeam.training.labelled import Collection, Example
from keybeam.training.matching import normal_form

Indices = NDArray[np.integer[Any]]


@dataclass(frozen=True)
class Corpus:
    documents: Documents  # parsed and lemmatized: the examples, and then any unlabelled ones
    examples: list[Example]
    # Per example, a row for each use of a keyword: first token, end token, and which keyword.
    uses: list[Ints]

    @classmethod
    def of(cls, collection: Collection, stages: Stages) -> Self:
        stages.tagger.check(stages.knowledge.language.code)
        examples = collection.examples
        texts = [*[example.passages for example in examples], *collection.unlabelled]
        documents = stages.lemmatize(stages.parse(dict(enumerate(texts))))
        return cls(documents, examples, list(_find_uses(documents, examples)))

    def take(self, indices: Indices) -> "Corpus":
        """Some of the documents. The indices ascend."""
        labelled = indices[indices < len(self.examples)].tolist()
        return Corpus(
            _take(self.documents, indices),
            [self.examples[index] for index in labelled],
            [self.uses[index] for index in labelled],
        )

    def without(self, indices: Indices) -> "Corpus":
        return self.take(np.delete(np.arange(len(self.documents)), indices))

    def labelled(self) -> "Corpus":
        is_all = len(self.examples) == len(self.documents)
        return self if is_all else self.take(np.arange(len(self.examples)))

    @property
    def gold(self) -> int:
        """How many keywords there are to find."""
        return sum(len(example.gold) for example in self.examples)

    def keyword_spans(self) -> tuple[Spans, Ints]:
        """Every use of a keyword in order, and the keyword's number in the corpus."""
        starts = self.documents.tokens.bounds[: len(self.examples)]
        numbers = np.cumsum([0, *[len(example.gold) for example in self.examples[:-1]]])
        offsets = np.column_stack([starts, starts, numbers]).repeat(list(map(len, self.uses)), 0)
        first, end, keyword = (np.concatenate(self.uses) + offsets).astype(np.int32).T
        return Spans(first, end), keyword

    def keyword_of_candidates(self, documents: Documents, knowledge: Knowledge) -> Ints:
        """For each candidate of this corpus's documents, the keyword that it is, or -1."""
        spans, keyword = self.keyword_spans()
        everyone = np.arange(len(documents.candidates.key), dtype=np.int32)
        shown = pack_spans(Spans(*shown_spans(documents, everyone, knowledge)))
        used = np.append(pack_spans(spans), np.uint64(2**63))  # ends every search
        place = used.searchsorted(shown)
        return np.where(used[place] == shown, np.append(keyword, -1)[place], -1).astype(np.int32)


def _find_uses(documents: Documents, examples: Sequence[Example]) -> Iterator[Ints]:
    tokens = documents.tokens
    word_forms = np.array([normal_form(w, documents.lang) for w in documents.words.text], object)
    openings = np.array([form.partition(" ")[0] for form in word_forms], object)
    for example, (low, high) in zip(examples, pairwise(tokens.bounds.tolist()), strict=False):
        word = tokens.word[low:high]
        forms, is_cut = word_forms[word].tolist(), tokens.flags[low:high] & STARTS_PARAGRAPH
        opened_by = defaultdict(list)
        for number, keyword in enumerate(sorted(example.gold)):
            opened_by[keyword.partition(" ")[0]].append((number, keyword))
        uses = [
            (first, end, number)
            for first, opening in enumerate(openings[word].tolist())
            for number, keyword in opened_by.get(opening, ())
            if (end := _end_of(keyword, forms, first)) and not is_cut[first + 1 : end].any()
        ]
        yield np.array(sorted(uses), np.int32).reshape(-1, 3)


def _end_of(keyword: str, forms: list[str], first: int) -> int | None:
    """Where the keyword ends, if it starts at this token. Punctuation has an empty form."""
    phrase, end = forms[first], first + 1
    while len(phrase) < len(keyword) and end < len(forms):
        phrase, end = f"{phrase} {forms[end]}".rstrip(), end + 1
    return end if phrase == keyword else None


def _take(documents: Documents, indices: Indices) -> Documents:
    tokens, words = documents.tokens, documents.words
    lengths = np.diff(tokens.bounds)[indices]
    bounds = as_bounds(lengths)
    token = np.arange(bounds[-1]) + (tokens.bounds[indices] - bounds[:-1]).repeat(lengths)
    kept, word = compact(tokens.word[token], len(words.text))
    passages, passage = compact(tokens.passage[token], len(documents.passages))
    text, given = [words.text[index] for index in kept.tolist()], documents.tagger_lemmas
    return Documents(
        documents.lang,
        list(range(len(indices))),
        [documents.passages[index] for index in passages.tolist()],
        Tokens(bounds, passage, tokens.start[token], tokens.end[token], word, tokens.flags[token]),
        Words(text, as_lines(text), words.shape[kept], words.entry[kept], words.prefix[kept]),
        documents.tags[token],
        given and [given[index] for index in token.tolist()],
    ).having(lemmas=Lemmas._make(column[token] for column in documents.lemmas))
