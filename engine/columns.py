"""One language's documents as columns. Each stage adds its own, and changes none.

Things of varying number are kept end to end with a `bounds` array: document d owns the items
from bounds[d] up to bounds[d + 1].
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from keybeam.engine.arrays import Bools, Bytes, Floats, Ints, Keys, as_bounds, owners
from keybeam.engine.errors import KeybeamError, unknown
from keybeam.engine.languages import LANGUAGES
from keybeam.engine.lines import Lines
from keybeam.engine.records import Passage

# Tokens.flags
STARTS_PARAGRAPH = 1  # no phrase runs from the token before into this one
STARTS_SENTENCE = 2
STARTS_LINE = 4
IN_TITLE = 8

# Words.shape
HAS_LETTER = 1
HAS_DIGIT = 2
CAPITALISED = 4
ACRONYM = 8  # two or more capitals, and no more small letters than capitals
HYPHENATED = 16
DANGLING = 32  # ends in a hyphen, like the first word of "hälso- och sjukvård"
NOISE = 64  # an address, an abbreviation like "e.g.", an ending like ":s", or too long to be a word
ENDS_IN_CAPITAL = 128


class Tokens(NamedTuple):
    """Every word and punctuation mark, in order."""

    bounds: Ints
    passage: Ints  # index in Documents.passages
    start: Ints  # code points into that passage
    end: Ints
    word: Ints  # index in Words
    flags: Bytes


class Words(NamedTuple):
    """The distinct spellings among the tokens."""

    text: list[str]  # lower case, Unicode-normalised
    lines: Lines  # the same, for compiled code
    shape: Bytes
    entry: Ints  # the lexicon's entry for the word, or for its last part; 0 if neither is there
    prefix: Ints  # how many characters come before that part; 0 for the whole word


class Lemmas(NamedTuple):
    """Per token."""

    key: Keys  # equal for the inflections of one word
    stem: Keys  # equal for a whole word family
    is_base: Bools  # written as its lemma is


class Spans(NamedTuple):
    """Runs of tokens, from `first` up to `end`, ordered by `first`."""

    first: Ints
    end: Ints


class Candidates(NamedTuple):
    """Phrases that may be keywords: spans grouped by document and lemma."""

    bounds: Ints
    key: Keys  # equal for the same phrase in any document
    occurrences: Ints  # candidate c's spans are first[occurrences[c]:occurrences[c + 1]], in order
    first: Ints
    end: Ints

    @property
    def counts(self) -> Ints:
        return np.diff(self.occurrences)

    @property
    def document(self) -> Ints:
        return owners(self.bounds)

    @property
    def first_spans(self) -> Spans:
        """Where each candidate first occurs."""
        return Spans(self.first.take(self.occurrences[:-1]), self.end.take(self.occurrences[:-1]))

    def narrowed(self, is_kept: Bools) -> tuple["Candidates", Ints]:
        """With only some occurrences: the candidates that still have one, and their old indices."""
        occurrences = as_bounds(is_kept)[self.occurrences]
        index = np.flatnonzero(np.diff(occurrences)).astype(np.int32)
        left = Candidates(
            index.searchsorted(self.bounds).astype(np.int32),
            self.key[index],
            np.append(occurrences[index], occurrences[-1]),
            self.first[is_kept],
            self.end[is_kept],
        )
        return left, index


class Features(NamedTuple):
    """One row a candidate."""

    names: tuple[str, ...]
    values: Floats


class Scores(NamedTuple):
    """Per candidate; higher is better, and a negative score rules a candidate out."""

    values: Floats
    accepted: Bools | None = None  # a yes-or-no classifier's verdict
    are_probabilities: bool = False  # then they also tell how many keywords to keep


_ADDED = ("lemmas", "candidates", "features", "scores")


@dataclass(frozen=True)
class Documents:
    lang: str
    positions: list[int]  # each document's index in Batch.records
    passages: list[Passage]
    tokens: Tokens
    words: Words
    tags: Bytes  # per token: index in LANGUAGES[lang].tags
    tagger_lemmas: list[str] | None = None  # per token, from a tagger that also lemmatizes
    _lemmas: Lemmas | None = None
    _candidates: Candidates | None = None
    _features: Features | None = None
    _scores: Scores | None = None

    def __len__(self) -> int:
        return len(self.positions)

    def having(self, **columns: Any) -> Self:
        """A copy with new `lemmas`, `candidates`, `features` or `scores`."""
        changed = object.__new__(type(self))  # a tenth of the time of `dataclasses.replace`
        vars(changed).update(vars(self))
        for name, column in columns.items():
            if name not in _ADDED:
                raise unknown("column", name, _ADDED)
            if isinstance(column, Features | Scores):  # NumPy turns float32 into float64 readily
                column = column._replace(values=np.ascontiguousarray(column.values, np.float32))
            vars(changed)[f"_{name}"] = column
        for column in (changed._features, changed._scores):
            if column and len(column.values) != len(changed.candidates.key):
                raise KeybeamError(
                    f"{type(column).__name__} needs one row for each candidate; "
                    "to drop candidates, use documents.keeping(...)"
                )
        return changed

    def keeping(self, is_kept: Sequence[bool] | Bools) -> Self:
        """A copy with only some candidates, and with their features and scores if it has those."""
        of_occurrences = np.asarray(is_kept, np.bool_).repeat(self.candidates.counts)
        candidates, kept = self.candidates.narrowed(of_occurrences)
        features, scores = self._features, self._scores
        if features:
            features = features._replace(values=features.values[kept])
        if scores:
            accepted = None if scores.accepted is None else scores.accepted[kept]
            scores = scores._replace(values=scores.values[kept], accepted=accepted)
        return self.having(candidates=candidates, features=features, scores=scores)

    @cached_property
    def roles(self) -> Bytes:
        """Per token: its `Role`, which is what its tag means in any language."""
        return LANGUAGES[self.lang].role_of_tag.take(self.tags)

    @property
    def lemmas(self) -> Lemmas:
        return self._lemmas or _missing("Lemmatize")

    @property
    def candidates(self) -> Candidates:
        return self._candidates or _missing("SelectCandidates")

    @property
    def features(self) -> Features:
        return self._features or _missing("Featurize")

    @property
    def scores(self) -> Scores:
        return self._scores or _missing("Classify")

    def text(self, first: int, end: int) -> str:
        """A span's text as it is written, with white space folded."""
        tokens = self.tokens
        written = self.passages[tokens.passage[first]].text
        return " ".join(written[tokens.start[first] : tokens.end[end - 1]].split())


def _missing(stage: str) -> Any:
    raise KeybeamError(f"a stage is missing: put {stage} earlier in the chain")
