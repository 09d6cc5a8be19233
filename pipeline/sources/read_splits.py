"""The Beam step that reads splits."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import apache_beam as beam

from keybeam.engine.batch import Batch
from keybeam.engine.config import Fields
from keybeam.pipeline.sources.files import read_split
from keybeam.pipeline.sources.splits import Split


@dataclass(frozen=True)
class SplitBatch(Batch):
    """A batch that knows its place in a split. An empty one with `last` ends the split."""

    split: int = field(kw_only=True)
    index: int = field(kw_only=True)
    last: bool = field(kw_only=True)
    read: int = field(kw_only=True)  # its records and rejects when it was read


class ReadSplits(beam.PTransform):
    """Splits in, `SplitBatch`es out. Beam fuses what follows, so they stay in order."""

    def __init__(self, fields: Fields) -> None:
        super().__init__()
        self._fields = fields

    def expand(self, splits: Any) -> Any:
        return splits | "Read" >> beam.FlatMap(_read, self._fields).with_output_types(Batch)


def _read(split: Split, fields: Fields) -> Iterator[Any]:
    index = 0
    for batch in read_split(split, fields):
        read = len(batch.records) + len(batch.rejected)
        yield SplitBatch(**vars(batch), split=split.number, index=index, last=False, read=read)
        index += 1
    yield SplitBatch([], [], split=split.number, index=index, last=True, read=0)
