"""Everything that the stages know about one language."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from keybeam.engine.frequencies import DocumentFrequencies
from keybeam.engine.languages import Language
from keybeam.engine.lexicon import Lexicon
from keybeam.engine.model import Part, shipped

SHIPPED_PARTS = ("lexicon", "tagger", "network")


@dataclass(frozen=True, eq=False)
class Knowledge:
    language: Language
    learned: Mapping[str, Part] = field(default_factory=dict)  # these replace the shipped parts

    def has(self, name: str) -> bool:
        return name in self.learned or name in SHIPPED_PARTS

    def part(self, name: str) -> Part:
        return self.learned.get(name) or shipped(self.language.code, name)

    def plus(self, **parts: Part) -> "Knowledge":
        return Knowledge(self.language, {**self.learned, **parts})

    @cached_property
    def lexicon(self) -> Lexicon:
        return self.part("lexicon").prepared(Lexicon, self.language)

    @property
    def frequencies(self) -> DocumentFrequencies | None:
        """How many of the user's documents hold each phrase, if that has been learned."""
        return (
            self.part("frequencies").prepared(DocumentFrequencies)
            if self.has("frequencies")
            else None
        )
