"""ExpandRank: TextRank with help from the most similar stored documents (thesis, 3.3.1)."""

from typing import Annotated

from msgspec import Meta

from keybeam.engine.arrays import Doubles
from keybeam.engine.classify.textrank import TextRank
from keybeam.engine.features.graph import Nodes
from keybeam.engine.features.neighbours import load_reference, nearest, rank_expanded
from keybeam.engine.knowledge import Knowledge


class ExpandRank(TextRank, frozen=True):
    neighbours: Annotated[int, Meta(ge=1, le=100)] = 5

    def needs(self) -> tuple[str, ...]:
        return ("reference",)

    def rank(self, nodes: Nodes, knowledge: Knowledge) -> Doubles:
        reference = knowledge.part("reference").prepared(load_reference)
        neighbours, cosines = nearest(nodes, reference, self.neighbours)
        return rank_expanded(nodes, reference.nodes, neighbours, cosines, self.window, self.damping)
