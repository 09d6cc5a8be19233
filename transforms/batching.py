"""Records into batches and back, each keeping its window, pane and timestamp."""

import pickle
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import apache_beam as beam
from apache_beam.utils.windowed_value import WindowedValue

from keybeam.engine.batch import BATCH_CHARACTERS, BATCH_RECORDS, Batch, Origin, characters


class Results(NamedTuple):
    annotated: Any  # a PCollection of records
    rejected: Any  # a PCollection of {"reason": ..., "content": the element as it was given}


class _BatchCoder(beam.coders.Coder):
    """Beam measures elements between steps. By default it would pickle a batch to do that."""

    def encode(self, batch: Batch) -> bytes:
        return pickle.dumps(batch, pickle.HIGHEST_PROTOCOL)

    def decode(self, data: bytes) -> Any:
        return pickle.loads(data)

    def estimate_size(self, batch: Batch) -> int:
        return BATCH_CHARACTERS * len(batch.records) // BATCH_RECORDS  # only for monitoring

    def to_type_hint(self) -> type[Batch]:
        return Batch


beam.coders.registry.register_coder(Batch, _BatchCoder)


class _Arrival(Origin):
    """The origin of a record from a pipeline. The stages keep origins beside their records."""

    timestamp: Any


class _GatherFn(beam.DoFn):
    """Groups a bundle's records by window. An element that is already a Batch passes through."""

    def start_bundle(self) -> None:
        self._held: dict[tuple[Any, Any], Batch] = defaultdict(_empty)
        self._records = self._characters = 0

    def process(
        self,
        element: Any,
        timestamp: Any = beam.DoFn.TimestampParam,
        window: Any = beam.DoFn.WindowParam,
        pane: Any = beam.DoFn.PaneInfoParam,
    ) -> list[Any]:
        if isinstance(element, Batch):
            return [element]
        arrival = _Arrival()
        arrival.timestamp = timestamp
        batch = self._held[window, pane]
        batch.records.append(element)
        batch.origins.append(arrival)
        self._records += 1
        self._characters += characters(element)
        if self._records >= BATCH_RECORDS or self._characters >= BATCH_CHARACTERS:
            return self.finish_bundle()
        return []

    def finish_bundle(self) -> list[Any]:
        held = self._held
        self.start_bundle()
        # At its earliest record's time, so that no record is later moved back behind a watermark.
        return [
            WindowedValue(batch, min(map(_timestamp, batch.origins)), (window,), pane)
            for (window, pane), batch in held.items()
        ]


class _ScatterFn(beam.DoFn):
    def __init__(self, rejected: bool) -> None:
        self._rejected = rejected

    def process(
        self,
        batch: Batch,
        timestamp: Any = beam.DoFn.TimestampParam,
        window: Any = beam.DoFn.WindowParam,
        pane: Any = beam.DoFn.PaneInfoParam,
    ) -> Iterator[Any]:
        if self._rejected:
            elements = [
                ({"reason": each.reason, "content": each.content}, each.origin)
                for each in batch.rejected
            ]
        else:
            elements = list(zip(batch.records, batch.origins, strict=True))
        for element, origin in elements:
            yield WindowedValue(element, _timestamp(origin, timestamp), (window,), pane)


def gather(records: Any) -> Any:
    return records | "Gather" >> beam.ParDo(_GatherFn()).with_output_types(Batch)


def scatter(batches: Any) -> Results:
    # Two steps over the batches, since the DaskRunner mixes the outputs of one step with tags.
    rejected = batches | "Rejected" >> beam.ParDo(_ScatterFn(rejected=True))
    annotated = batches | "Annotated" >> beam.ParDo(_ScatterFn(rejected=False))
    return Results(annotated, rejected)


def _timestamp(origin: Origin, otherwise: Any = None) -> Any:
    return getattr(origin, "timestamp", otherwise)


def _empty() -> Batch:
    return Batch([], [])
