"""The three things that a config chooses by name: a tagger, a selector and a classifier."""

import pkgutil
from collections.abc import Mapping
from typing import Any, TypeVar

from keybeam.engine.arrays import Bytes
from keybeam.engine.columns import Documents, Features, Scores, Spans, Tokens, Words
from keybeam.engine.config import Settings, convert
from keybeam.engine.errors import unknown
from keybeam.engine.knowledge import Knowledge
from keybeam.engine.records import Passage


class Method(Settings, frozen=True):
    """A method's fields are its settings in the config."""

    def needs(self) -> tuple[str, ...]:
        """The learned parts that it cannot run without."""
        return ()


class Tagger(Method, frozen=True):
    def check(self, lang: str) -> None:
        """Raise KeybeamError if this language cannot be tagged."""

    def tag(
        self, passages: list[Passage], tokens: Tokens, words: Words, knowledge: Knowledge
    ) -> tuple[Bytes, list[str] | None]:
        """Each token's index in `Language.tags`, and its lemma if the tagger gives lemmas."""
        raise NotImplementedError


class Selector(Method, frozen=True):
    def spans(self, documents: Documents, knowledge: Knowledge) -> Spans:
        raise NotImplementedError


class Classifier(Method, frozen=True):
    def selector_for(self, configured: Selector) -> Selector:
        """The selector whose candidates it scores."""
        return configured

    def featurize(self, documents: Documents, knowledge: Knowledge) -> Features:
        raise NotImplementedError

    def classify(self, documents: Documents, knowledge: Knowledge) -> Scores:
        raise NotImplementedError


M = TypeVar("M", bound=Method)


def choose(kind: type[M], table: Mapping[str, str], settings: Mapping[str, Any]) -> M:
    """The method that `settings["name"]` names in a table of "module:Class", imported on demand."""
    stage = kind.__name__.lower()
    own = dict(settings)
    name = str(own.pop("name", next(iter(table))))
    if name not in table:
        raise unknown(stage, name, table)
    method: M = convert(own, pkgutil.resolve_name(table[name]), f"{stage}.")
    return method
