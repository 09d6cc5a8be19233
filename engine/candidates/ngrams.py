"""N-grams: any few words in a row, whatever their tags (thesis, 2.3.1)."""

from keybeam.engine.automaton import base_tag
from keybeam.engine.candidates.matches import WordCount, find_matches
from keybeam.engine.columns import Documents, Spans
from keybeam.engine.knowledge import Knowledge
from keybeam.engine.methods import Selector


class Ngrams(Selector, frozen=True):
    max_words: WordCount = 3

    def spans(self, documents: Documents, knowledge: Knowledge) -> Spans:
        anything = "/".join(map(base_tag, knowledge.language.tags)) + "+"
        return find_matches((anything,), documents, knowledge, max_words=self.max_words)
