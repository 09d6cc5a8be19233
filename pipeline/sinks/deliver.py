"""The Beam step that makes a stream's records and rejects durable."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import apache_beam as beam

from keybeam.engine.batch import Batch
from keybeam.pipeline.sinks.rejects import write_rejects
from keybeam.pipeline.sinks.sink import Sink
from keybeam.transforms.counters import count


class Delivered(NamedTuple):
    origins: list[Any]  # of the records and of the rejects
    written: int
    rejected: int


class DeliverFn(beam.DoFn):
    """Takes an annotated batch, and gives a `Delivered` once none of it can be lost."""

    def __init__(self, output: Sink, rejects: Sink) -> None:
        self._output = output
        self._rejects = rejects

    def process(self, batch: Batch) -> Iterator[Any]:
        refused = self._output.write(batch)
        write_rejects(self._rejects, batch.rejected + refused)
        written = len(batch.records) - len(refused)
        count("written", written)
        count("rejected", len(refused))  # the stages have counted their own
        origins = [*batch.origins, *(reject.origin for reject in batch.rejected)]
        yield Delivered(origins, written, len(origins) - written)

    def teardown(self) -> None:
        self._output.close()
        self._rejects.close()
