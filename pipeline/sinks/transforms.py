"""The sinks as Beam transforms, for a pipeline of your own, batch or streaming.

    result = records | ExtractKeywords()
    refused = result.annotated | WriteToIndex("https://search.example.org:9200/articles")

Each takes dicts, and gives those that were refused as {"reason": ..., "content": the record}.
A record is durable before its bundle ends.
"""

from collections.abc import Iterator
from os import PathLike, fspath
from typing import Any

import apache_beam as beam

from keybeam.engine.batch import Batch
from keybeam.engine.config import ConfigSource, load_config
from keybeam.pipeline.jobs.job import Job
from keybeam.pipeline.sinks.remote import index_sink, topic_sink
from keybeam.pipeline.sinks.rolling import RollingSink
from keybeam.pipeline.sinks.sink import Sink
from keybeam.transforms.batching import gather, scatter


class _WriteFn(beam.DoFn):
    def __init__(self, sink: Sink) -> None:
        self._sink = sink

    def process(self, batch: Batch) -> Iterator[Batch]:
        yield Batch([], [], self._sink.write(batch))

    def teardown(self) -> None:
        self._sink.close()


class _Write(beam.PTransform):
    def __init__(self, sink: Sink) -> None:
        super().__init__()
        self._sink = sink

    def expand(self, records: Any) -> Any:
        self._sink.check()
        return scatter(gather(records) | "Write" >> beam.ParDo(_WriteFn(self._sink))).rejected


class WriteToIndex(_Write):
    """An OpenSearch or Elasticsearch index, created if it is missing.

    `config` says where the id and the keywords are, if not in the usual fields. With `update`,
    only the keywords are added, to documents that the index already has.
    """

    def __init__(
        self, url: str, config: ConfigSource | None = None, *, update: bool = False
    ) -> None:
        super().__init__(index_sink(url, load_config(config), update=update))


class WriteToTopic(_Write):
    """A Pub/Sub topic, given as projects/P/topics/T."""

    def __init__(self, topic: str) -> None:
        super().__init__(topic_sink(topic))


class WriteToRollingFiles(_Write):
    """JSON Lines files in a local folder. A new file starts at the given size or age."""

    def __init__(
        self,
        folder: str | PathLike[str],
        *,
        megabytes: float = Job.roll_megabytes,
        seconds: float = Job.roll_seconds,
    ) -> None:
        super().__init__(RollingSink(fspath(folder), megabytes, seconds))
