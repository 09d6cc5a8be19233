"""The six stages for the documents of one language."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Self

from keybeam.engine.candidates import SELECTORS
from keybeam.engine.classify import CLASSIFIERS
from keybeam.engine.columns import Documents
from keybeam.engine.config import Config
from keybeam.engine.controls import CompiledControls
from keybeam.engine.errors import unknown
from keybeam.engine.knowledge import Knowledge
from keybeam.engine.languages import LANGUAGES
from keybeam.engine.lemmatize import lemmatize
from keybeam.engine.methods import Classifier, Selector, Tagger, choose
from keybeam.engine.model import Model
from keybeam.engine.parse import TAGGERS, Texts, parse
from keybeam.engine.postprocess.choice import choose_keywords
from keybeam.engine.postprocess.keywords import Json, describe
from keybeam.engine.records import Passage


@dataclass(frozen=True, eq=False)
class Stages:
    config: Config
    knowledge: Knowledge
    tagger: Tagger
    selector: Selector
    classifier: Classifier

    @classmethod
    def of(cls, config: Config, knowledge: Knowledge) -> Self:
        classifier = choose(Classifier, CLASSIFIERS, config.classifier)
        return cls(
            config,
            knowledge,
            choose(Tagger, TAGGERS, config.tagger),
            classifier.selector_for(choose(Selector, SELECTORS, config.selector)),
            classifier,
        )

    def needs(self) -> set[str]:
        """The learned parts that these stages run on."""
        return {"lexicon", *self.tagger.needs(), *self.selector.needs(), *self.classifier.needs()}

    def can_run(self) -> bool:
        return all(map(self.knowledge.has, self.needs()))

    def parse(self, texts: Texts) -> Documents:
        return parse(texts, self.tagger, self.knowledge)

    def lemmatize(self, documents: Documents) -> Documents:
        return documents.having(lemmas=lemmatize(documents, self.knowledge))

    def select_candidates(self, documents: Documents) -> Documents:
        spans = self.selector.spans(documents, self.knowledge)
        return documents.having(candidates=self.controls.candidates(documents, spans))

    def featurize(self, documents: Documents) -> Documents:
        return documents.having(features=self.classifier.featurize(documents, self.knowledge))

    def classify(self, documents: Documents) -> Documents:
        scores = self.classifier.classify(documents, self.knowledge)
        return documents.having(scores=scores, features=None)

    def post_process(self, documents: Documents) -> list[list[Json]]:
        """Each document's keywords."""
        config, controls = self.config, self.controls
        chosen, bounds = choose_keywords(documents, config, *controls.judge(documents))
        keywords = describe(documents, chosen, self.knowledge, controls.labels, config.occurrences)
        return [keywords[low:high] for low, high in pairwise(bounds.tolist())]

    def analyse(self, phrases: Sequence[str]) -> Documents:
        """Parse and lemmatize phrases, each as a document of its own."""
        texts = {index: [Passage("text", phrase, False)] for index, phrase in enumerate(phrases)}
        return self.lemmatize(self.parse(texts))

    @cached_property
    def controls(self) -> CompiledControls:
        return CompiledControls(self.config.controls, self.analyse)


def stages_by_language(config: Config, model: Model | None = None) -> dict[str, Stages]:
    """Whether or not they can run yet."""
    if config.lang is not None and config.lang not in LANGUAGES:
        raise unknown("language", config.lang, LANGUAGES)
    parts = model.parts if model else {}
    return {
        code: Stages.of(config, Knowledge(language, parts.get(code, {})))
        for code, language in LANGUAGES.items()
    }
