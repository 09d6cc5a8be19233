"""TextRank: rank the words of a graph, and merge neighbours into phrases (thesis, 3.3)."""

from typing import Annotated

import numpy as np
from msgspec import Meta

from keybeam.engine.arrays import Doubles, Floats
from keybeam.engine.classify.ranker import Ranker
from keybeam.engine.columns import Candidates, Documents
from keybeam.engine.compiling import kernel
from keybeam.engine.features.graph import Nodes, find_nodes, rank_documents
from keybeam.engine.knowledge import Knowledge

SMALL = 0.01  # formula 3.4's "small number"


class TextRank(Ranker, frozen=True):
    window: Annotated[int, Meta(ge=2, le=20)] = 10
    damping: Annotated[float, Meta(gt=0, lt=1)] = 0.01
    max_difference: Annotated[float, Meta(ge=0)] = 1.0  # between the scores of words that merge

    def rank(self, nodes: Nodes, knowledge: Knowledge) -> Doubles:
        return rank_documents(nodes, self.window, self.damping)

    def measure(self, documents: Documents, knowledge: Knowledge) -> Floats:
        nodes, token = find_nodes(documents, knowledge)
        scores = np.zeros(len(documents.tags))
        scores[token] = self.rank(nodes, knowledge)
        weights = knowledge.language.grammar.term_size
        term_size = np.array([weights.get(size, SMALL) for size in range(max(weights) + 2)], float)
        return merge(documents.candidates, scores, term_size, self.max_difference)


@kernel
def merge(
    candidates: Candidates, scores: Doubles, term_size: Doubles, max_difference: float
) -> Floats:
    """Formula 3.3, a word at a time; -1 for words too unlike to merge.

    A token that scores 0 is no node, and is passed over: other selectors let those in.
    """
    merged = np.empty(len(candidates.key), np.float32)
    for candidate in range(len(merged)):
        occurrence = candidates.occurrences[candidate]
        phrase, before, size = 0.0, 0.0, 0
        for token in range(candidates.first[occurrence], candidates.end[occurrence]):
            word = scores[token]
            if not word:
                continue
            size += 1
            if size == 1:
                phrase = word
            elif abs(word - before) > max_difference:
                phrase = -1.0
                break
            else:
                weight = term_size[min(size, len(term_size) - 1)]
                phrase = 2 * phrase * word / (phrase + word) * weight
            before = word
        merged[candidate] = phrase
    return merged
