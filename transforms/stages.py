"""The six stages, each a DoFn that calls the engine and a PTransform that sets it up.

    records | Parse(top=5) | Lemmatize() | SelectCandidates() | ... | PostProcess()

Settings go to the first stage, and the others take them from there. Between any two, the elements
are `Batch`es, which a shuffle or a step of your own may handle.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, ClassVar

import apache_beam as beam

from keybeam.engine import Batch
from keybeam.engine.config import ConfigSource
from keybeam.engine.errors import KeybeamError
from keybeam.engine.extractor import ModelSource
from keybeam.transforms.batching import gather, scatter
from keybeam.transforms.counters import count, languages
from keybeam.transforms.recipe import Recipe


class StageFn(beam.DoFn):
    def __init__(self, recipe: Recipe) -> None:
        self.recipe = recipe

    def setup(self) -> None:
        self.extractor = self.recipe.extractor()

    def process(self, batch: Batch) -> Iterator[Batch]:
        # A subclass of Batch keeps its own fields.
        yield replace(batch, **vars(self.apply(batch)))

    def apply(self, batch: Batch) -> Batch:
        raise NotImplementedError


class ParseFn(StageFn):
    def apply(self, batch: Batch) -> Batch:
        count("read", len(batch.records) + len(batch.rejected))
        return self.extractor.parse(batch)


class LemmatizeFn(StageFn):
    def apply(self, batch: Batch) -> Batch:
        return self.extractor.lemmatize(batch)


class SelectCandidatesFn(StageFn):
    def apply(self, batch: Batch) -> Batch:
        return self.extractor.select_candidates(batch)


class FeaturizeFn(StageFn):
    def apply(self, batch: Batch) -> Batch:
        return self.extractor.featurize(batch)


class ClassifyFn(StageFn):
    def apply(self, batch: Batch) -> Batch:
        return self.extractor.classify(batch)


class PostProcessFn(StageFn):
    def apply(self, batch: Batch) -> Batch:
        batch = self.extractor.post_process(batch)
        count("annotated", len(batch.records))
        count("rejected", len(batch.rejected))
        for language, amount in languages(batch.records, self.recipe.config.fields).items():
            count(f"language_{language}", amount)
        return batch


STAGE_FNS = (ParseFn, LemmatizeFn, SelectCandidatesFn, FeaturizeFn, ClassifyFn, PostProcessFn)


class Stage(beam.PTransform):
    """Takes the arguments of `Extractor.load`, or none, to use those of the stage before it."""

    fn: ClassVar[type[StageFn]]

    def __init__(
        self, config: ConfigSource | None = None, model: ModelSource | None = None, **settings: Any
    ) -> None:
        super().__init__()
        given = config is not None or model is not None or settings or self.fn is ParseFn
        self._recipe = Recipe.of(config, model, settings) if given else None

    def expand(self, batches: Any) -> Any:
        name = type(self).__name__
        recipes = [self._recipe.for_workers(batches.pipeline)] if self._recipe else []
        if self.fn is not ParseFn:
            for earlier, is_adjacent in _stages_before(batches):
                self._check_order(earlier, is_adjacent)
                recipes.append(earlier.recipe)
        if not recipes:
            raise KeybeamError(
                f"no Parse comes before {name}; add one, or give {name} the settings that its "
                'batches were made with, such as config="default"'
            )
        if any(recipe != recipes[0] for recipe in recipes):
            raise KeybeamError(
                f"{name} and the stages before it differ in config or model; "
                "give settings to Parse alone, and the later stages take them from there"
            )
        return batches | name >> beam.ParDo(self.fn(recipes[0]))

    def _check_order(self, earlier: StageFn, is_adjacent: bool) -> None:
        gap = STAGE_FNS.index(self.fn) - STAGE_FNS.index(type(earlier))
        # A step of the user's own in between may stand in for the stages that are missing.
        if gap < 1 or (gap > 1 and is_adjacent):
            names = [fn.__name__.removesuffix("Fn") for fn in (type(earlier), *STAGE_FNS)]
            raise KeybeamError(
                f"{type(self).__name__} cannot follow {names[0]}; "
                f"the order is {', '.join(names[1:])}"
            )


class Parse(Stage):
    """Records in, batches out: language, tokens with offsets, phrase boundaries and tags."""

    fn = ParseFn

    def expand(self, records: Any) -> Any:
        return super().expand(gather(records))


class Lemmatize(Stage):
    """Gives each word its base form."""

    fn = LemmatizeFn


class SelectCandidates(Stage):
    """Finds the phrases that could be keywords."""

    fn = SelectCandidatesFn


class Featurize(Stage):
    """Describes each candidate as a row of numbers."""

    fn = FeaturizeFn


class Classify(Stage):
    """Scores each candidate."""

    fn = ClassifyFn


class PostProcess(Stage):
    """Chooses the keywords. Batches in, `.annotated` and `.rejected` out."""

    fn = PostProcessFn

    def expand(self, batches: Any) -> Any:  # Results; Beam warns about that as a type hint
        return scatter(super().expand(batches))


def _stages_before(batches: Any) -> Iterator[tuple[StageFn, bool]]:
    """The nearest stage on each path upstream, and whether no other step lies between."""
    waiting, seen = [batches], set()
    while waiting:
        collection = waiting.pop()
        producer = collection.producer
        if producer is None or producer in seen:
            continue
        seen.add(producer)
        if isinstance(fn := getattr(producer.transform, "fn", None), StageFn):
            yield fn, collection is batches
        else:
            waiting += producer.inputs
