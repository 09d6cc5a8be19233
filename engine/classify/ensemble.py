"""Several classifiers, each with its own candidates if it likes, that vote (thesis, 3.7)."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal

import numpy as np
from msgspec import Meta

from keybeam.engine.arrays import Bools, Floats, Ints
from keybeam.engine.candidates import SELECTORS
from keybeam.engine.candidates.grouping import pack_spans, unite
from keybeam.engine.classify import CLASSIFIERS
from keybeam.engine.columns import Documents, Features, Scores, Spans
from keybeam.engine.config import Config, Positive, Settings, convert
from keybeam.engine.knowledge import SHIPPED_PARTS, Knowledge
from keybeam.engine.methods import Classifier, Selector, choose
from keybeam.engine.postprocess.choice import choose_keywords


class Member(Settings, frozen=True):
    classifier: dict[str, Any]
    selector: dict[str, Any] | None = None  # without one, it scores all the ensemble's candidates
    copies: Annotated[int, Meta(ge=1, le=100)] = 1  # each is trained on its own sample
    top: Positive | None = None  # it votes for so many, instead of those it would choose

    def own_classifier(self) -> Classifier:
        return choose(Classifier, CLASSIFIERS, self.classifier)

    def own_selector(self) -> Selector | None:
        if self.selector is None:
            return None
        return self.own_classifier().selector_for(choose(Selector, SELECTORS, self.selector))


class Union(Selector, frozen=True):
    selectors: tuple[Selector, ...]

    def needs(self) -> tuple[str, ...]:
        return tuple(name for selector in self.selectors for name in selector.needs())

    def spans(self, documents: Documents, knowledge: Knowledge) -> Spans:
        return unite(*[selector.spans(documents, knowledge) for selector in self.selectors])


class Ensemble(Classifier, frozen=True):
    """Its features are its members' scores and votes."""

    members: Annotated[tuple[dict[str, Any], ...], Meta(min_length=1)]  # each a Member
    combine: Literal["majority", "union", "intersection", "regression"] = "majority"

    def seats(self) -> Iterator[tuple[Member, list[str]]]:
        """Each member, with the prefixes that its copies' learned parts go by."""
        for index, table in enumerate(self.members):
            member = convert(table, Member, "classifier.members.")
            yield member, [f"{index}.{copy}." for copy in range(member.copies)]

    def needs(self) -> tuple[str, ...]:
        # A member that was never trained may run on what is shipped.
        learned = [
            name if name in SHIPPED_PARTS else prefix + name
            for member, prefixes in self.seats()
            for prefix in prefixes
            for name in member.own_classifier().needs()
        ]
        return (*learned, "threshold") if self.combine == "regression" else tuple(learned)

    def selector_for(self, configured: Selector) -> Selector:
        selectors = [
            member.own_selector() or member.own_classifier().selector_for(configured)
            for member, _ in self.seats()
        ]
        return Union(tuple(selectors))

    def featurize(self, documents: Documents, knowledge: Knowledge) -> Features:
        columns: dict[str, Floats] = {}
        for member, prefixes in self.seats():
            own, index = own_candidates(member, documents, knowledge)
            classifier = member.own_classifier()
            for prefix in prefixes:
                known = _own_knowledge(knowledge, prefix)
                featurized = own.having(features=classifier.featurize(own, known))
                scores = classifier.classify(featurized, known)
                score, vote = np.zeros((2, len(documents.candidates.key)), np.float32)
                score[index] = scores.values.clip(min=0)
                if self.combine != "regression":
                    vote[index] = _votes(own.having(scores=scores), member.top)
                columns |= {f"{prefix}score": score, f"{prefix}vote": vote}
        return Features(tuple(columns), np.array(list(columns.values())).T)

    def classify(self, documents: Documents, knowledge: Knowledge) -> Scores:
        if self.combine == "regression":
            total = total_score(documents.features)
            return Scores(total, total > knowledge.part("threshold").arrays["value"])
        scores, ballots = documents.features.values[:, ::2], documents.features.values[:, 1::2]
        votes, voters = _row_sums(ballots), ballots.shape[1]
        needed = {"majority": voters / 2, "union": 1, "intersection": voters}[self.combine]
        # Scores on unlike scales only break ties between equal numbers of votes.
        tie_breaker = _row_sums(scores / (1 + scores)) / voters
        return Scores((votes + tie_breaker) / np.float32(voters + 1), votes >= needed)


def total_score(features: Features) -> Floats:
    return _row_sums(features.values[:, ::2])


def _row_sums(values: Floats) -> Floats:
    """Added strictly in order, so that rounding is the same in a batch of any size."""
    return values.cumsum(axis=1)[:, -1].copy()


def own_candidates(
    member: Member, documents: Documents, knowledge: Knowledge
) -> tuple[Documents, Ints]:
    """The documents with only a member's candidates, and the index of each among them all."""
    candidates, selector = documents.candidates, member.own_selector()
    if selector is None:
        return documents, np.arange(len(candidates.key), dtype=np.int32)
    spans = pack_spans(Spans(candidates.first, candidates.end))
    is_own = np.isin(spans, pack_spans(selector.spans(documents, knowledge)), assume_unique=True)
    own, index = candidates.narrowed(is_own)
    return documents.having(candidates=own, features=None), index


def _own_knowledge(knowledge: Knowledge, prefix: str) -> Knowledge:
    learned = knowledge.learned.items()
    return knowledge.plus(**{n.removeprefix(prefix): p for n, p in learned if n.startswith(prefix)})


def _votes(documents: Documents, top: int | None) -> Bools:
    if top is None and documents.scores.accepted is not None:
        return documents.scores.accepted
    votes = np.zeros(len(documents.candidates.key), np.bool_)
    votes[choose_keywords(documents, Config(top=top), ~votes, votes)[0]] = True
    return votes
