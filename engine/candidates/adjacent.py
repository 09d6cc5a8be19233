"""TextRank's own candidates: its graph's words, alone and merged with their neighbours."""

from keybeam.engine.automaton import base_tag
from keybeam.engine.candidates.matches import WordCount, find_matches
from keybeam.engine.columns import Documents, Spans
from keybeam.engine.features.graph import NODE_ROLES
from keybeam.engine.knowledge import Knowledge
from keybeam.engine.methods import Selector


class Adjacent(Selector, frozen=True):
    max_words: WordCount = 4

    def spans(self, documents: Documents, knowledge: Knowledge) -> Spans:
        roles = knowledge.language.roles
        nodes = "/".join(base_tag(tag) for tag, role in roles.items() if role in NODE_ROLES)
        return find_matches((f"{nodes}+",), documents, knowledge, max_words=self.max_words)
