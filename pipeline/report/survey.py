"""Everything that the page shows, gathered in bounded memory."""

import random
import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from keybeam.engine.records import Record
from keybeam.pipeline.report.agreement import Agreement, judge
from keybeam.pipeline.report.card import Card, short, to_card
from keybeam.pipeline.report.charts import rounded
from keybeam.pipeline.report.commonest import Commonest
from keybeam.pipeline.report.document import Document

TOP_KEYWORDS = 40
_EXAMPLES = 2  # for each of the commonest keywords
_MOST_LEMMAS = 200_000
_MOST_KINDS = 30  # of languages, and of reasons for rejection
# Positions, ids and quoted values would make every reason unique.
_PARTICULARS = re.compile(
    r"(?<=character )\d+|(?<=byte )\d+|(?<=line )\d+|(?<=id ')[^']*|\. Preview.*"
)


class Reason(NamedTuple):
    text: str
    records: int
    example: str


class Survey:
    def __init__(self, sample: int) -> None:
        self.documents = 0
        self.languages: Counter[str] = Counter()
        self.lemmas = Commonest(_MOST_LEMMAS)
        self.scores: Counter[float] = Counter()
        self.lengths: Counter[float] = Counter()
        self.agreement = Agreement()
        self.missed = Commonest(_MOST_LEMMAS // 4)
        self.cards: dict[int, Card] = {}  # by the document's place in the run
        self._reasons: Counter[str] = Counter()
        self._first_seen: dict[str, str] = {}
        self._sample = sample
        self._sampled: list[int] = []
        self._random = random.Random(0)

    def add(self, document: Document) -> None:
        self.languages[_kind(short(document.lang), self.languages)] += 1
        self.lemmas.add(_lemmas(document))
        self.scores.update([rounded(each.score) for each in document.keywords])
        self.lengths[len(document.keywords)] += 1
        if verdict := judge(document):
            self.agreement.add(document, verdict)
            self.missed.add(short(phrase.lower()) for phrase in verdict.missed)
        # A reservoir: every document is as likely to stay.
        if self.documents < self._sample:
            self._sampled.append(self.documents)
        elif (slot := self._random.randrange(self.documents + 1)) < self._sample:
            self._sampled[slot] = self.documents
        self.documents += 1

    def add_reject(self, reject: Record) -> None:
        if reject.get("piece", 1) == 1:
            text = short(_PARTICULARS.sub("…", str(reject.get("reason"))))
            reason = _kind(text, self._reasons)
            self._reasons[reason] += 1
            place = (reject.get(name) for name in ("file", "line"))
            self._first_seen.setdefault(reason, ":".join(short(part) for part in place if part))

    def pick_cards(self, documents: Iterable[Document]) -> None:
        """A second pass: the sample, and enough more that each common keyword has examples."""
        sampled = set(self._sampled)
        last = max(sampled, default=-1)
        top = self.lemmas.top(TOP_KEYWORDS)
        common = frozenset(lemma for lemma, _ in top)
        lacking = Counter({lemma: min(count, _EXAMPLES) for lemma, count in top})
        for place, document in zip(range(self.documents), documents, strict=False):
            if place > last and not lacking:
                break
            if place in sampled or (lacking and not lacking.keys().isdisjoint(_lemmas(document))):
                self.cards[place] = to_card(document, common)
                lacking -= Counter(_lemmas(document))

    def reasons(self) -> list[Reason]:
        return [Reason(text, n, self._first_seen[text]) for text, n in self._reasons.most_common()]


def _lemmas(document: Document) -> list[str]:
    return list(dict.fromkeys([short(each.lemma) for each in document.keywords]))


def _kind(name: str, known: Counter[str]) -> str:
    return name if name in known or len(known) < _MOST_KINDS else "other"
