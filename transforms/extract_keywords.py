"""The six stages, chained."""

from typing import Any

import apache_beam as beam

from keybeam.engine.config import ConfigSource
from keybeam.engine.extractor import ModelSource
from keybeam.transforms.batching import gather, scatter
from keybeam.transforms.recipe import Recipe
from keybeam.transforms.stages import STAGE_FNS


class AnnotateBatches(beam.PTransform):
    """`Batch`es in, annotated `Batch`es out, each with its own rejects.

    Takes the arguments of `Extractor.load`. `model` may also be a Beam file-system URL.
    """

    def __init__(
        self, config: ConfigSource | None = None, model: ModelSource | None = None, **settings: Any
    ) -> None:
        super().__init__()
        self._recipe = Recipe.of(config, model, settings)

    def expand(self, batches: Any) -> Any:
        recipe = self._recipe.for_workers(batches.pipeline)
        for fn in STAGE_FNS:
            batches |= fn.__name__.removesuffix("Fn") >> beam.ParDo(fn(recipe))
        return batches


class ExtractKeywords(AnnotateBatches):
    """Adds keywords to a PCollection of dicts.

        result = records | ExtractKeywords(top=10)
        result.annotated, result.rejected

    Each record keeps its window and timestamp, and none is held past the end of its bundle.
    """

    def expand(self, records: Any) -> Any:  # Results; Beam warns about that as a type hint
        return scatter(super().expand(gather(records)))
