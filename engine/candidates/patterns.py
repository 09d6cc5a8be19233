"""Tag patterns: spans that are tagged as keywords often are (thesis, 2.3.2)."""

from keybeam.engine.arrays import unpack
from keybeam.engine.candidates.matches import find_matches
from keybeam.engine.columns import Documents, Spans
from keybeam.engine.config import Positive
from keybeam.engine.knowledge import Knowledge
from keybeam.engine.methods import Selector


class Patterns(Selector, frozen=True):
    """The language's own list."""

    def spans(self, documents: Documents, knowledge: Knowledge) -> Spans:
        return find_matches(knowledge.language.grammar.patterns, documents, knowledge)


class LearnedPatterns(Selector, frozen=True):
    """The patterns that at least `min_count` of the training keywords had."""

    min_count: Positive = 10

    def needs(self) -> tuple[str, ...]:
        return ("patterns",)

    def spans(self, documents: Documents, knowledge: Knowledge) -> Spans:
        learned = knowledge.part("patterns").arrays
        common = int((learned["counts"] >= self.min_count).sum())  # the commonest come first
        return find_matches(tuple(unpack(learned["patterns"])[:common]), documents, knowledge)
