"""Noun-phrase chunks: the longest phrases that the language's grammar allows (thesis, 2.3.3)."""

from keybeam.engine.candidates.matches import find_matches
from keybeam.engine.columns import Documents, Spans
from keybeam.engine.knowledge import Knowledge
from keybeam.engine.methods import Selector


class Chunks(Selector, frozen=True):
    def spans(self, documents: Documents, knowledge: Knowledge) -> Spans:
        grammar = knowledge.language.grammar.chunks
        return find_matches(grammar, documents, knowledge, longest_only=True)
