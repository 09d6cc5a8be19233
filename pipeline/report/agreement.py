"""How extracted keywords compare with a record's own."""

from collections import Counter
from typing import NamedTuple

from keybeam.engine.errors import BadRecord
from keybeam.engine.languages import LANGUAGES
from keybeam.engine.records import Passage, first
from keybeam.pipeline.report.charts import rounded
from keybeam.pipeline.report.document import Document
from keybeam.training.labelled import keywords_of
from keybeam.training.matching import normal_form, present
from keybeam.training.metrics import f_measure


class Verdict(NamedTuple):
    hits: list[bool]  # for each extracted keyword
    missed: list[str]
    absent: list[str]  # own keywords that are not in the text, so no extractor could find them

    @property
    def wanted(self) -> int:
        return sum(self.hits) + len(self.missed)


class Point(NamedTuple):
    threshold: float
    precision: float
    recall: float
    f: float


def judge(document: Document) -> Verdict | None:
    """Matches as `keybeam evaluate` does. None without own keywords, or in another language."""
    lang = document.lang
    if lang not in LANGUAGES or first(document.record, document.fields.keywords) is None:
        return None
    texts = [Passage(field, text, False) for field, text in document.texts().items()]
    try:
        phrases = keywords_of(document.record, document.fields.keywords, texts, lang)
    except BadRecord:
        return None
    own = {form: phrase for phrase in phrases if (form := normal_form(phrase, lang))}
    in_text = present(own.values(), texts, lang)
    absent = [own.pop(form) for form in list(own) if form not in in_text]
    hits = [bool(own.pop(normal_form(each.text, lang), None)) for each in document.keywords]
    return Verdict(hits, list(own.values()), absent)


class Agreement:
    """Over the documents that hold at least one of their own keywords."""

    def __init__(self) -> None:
        self.documents = self.wanted = 0
        self._extracted: Counter[float] = Counter()
        self._hits: Counter[float] = Counter()

    def add(self, document: Document, verdict: Verdict) -> None:
        if verdict.wanted:
            self.documents += 1
            self.wanted += verdict.wanted
            for keyword, hit in zip(document.keywords, verdict.hits, strict=True):
                score = rounded(keyword.score)
                self._extracted[score] += 1
                self._hits[score] += hit

    @property
    def extracted(self) -> int:
        return self._extracted.total()

    @property
    def hits(self) -> int:
        return self._hits.total()

    def curve(self) -> list[Point]:
        """What is left at each minimum score, highest first. The last point is the whole run."""
        points = []
        hits = extracted = 0
        for score in sorted(self._extracted, reverse=True):
            hits += self._hits[score]
            extracted += self._extracted[score]
            f = f_measure(hits, extracted, self.wanted)
            points.append(Point(score, hits / extracted, hits / self.wanted, f))
        return points or [Point(0, 0, 0, 0)]
