"""Writing one split's records and rejects, wherever they go."""

import bz2
import gzip
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from dataclasses import dataclass
from typing import IO, Any

from keybeam.engine.batch import Batch, Reject
from keybeam.pipeline import storage
from keybeam.pipeline.codec import encode_records, reject_record
from keybeam.pipeline.sinks.folder import Folder
from keybeam.pipeline.sinks.sink import Sink
from keybeam.pipeline.sources.opening import zstd

Write = Callable[[Batch], list[Reject]]  # as Sink.write

_COMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {
    "jsonl": nullcontext,
    # At its default level, gzip would take as long as the extraction.
    "jsonl.gz": lambda stream: gzip.GzipFile("", "wb", 3, stream, mtime=0),
    "jsonl.bz2": lambda stream: bz2.open(stream, "wb"),
    "jsonl.zst": lambda stream: zstd.open(stream, "wb"),
}


@dataclass(frozen=True)
class Parts:
    """Numbered files in a folder, one for each split that has something to write."""

    folder: Folder
    prefix: str = ""
    format: str = "jsonl"
    schema: Any = None  # for Parquet

    @contextmanager
    def open(self, split: int) -> Iterator[Write]:
        """The file appears when the block ends well."""
        path = self.folder.file(f"{self.prefix}part-{split:05}.{self.format}")
        write: Write | None = None

        def write_lazily(batch: Batch) -> list[Reject]:
            nonlocal write
            if not batch.records:
                return []
            if write is None:
                stream = stack.enter_context(storage.create(path, self.folder.scratch))
                write = stack.enter_context(self._encoder(stream))
            return write(batch)

        with ExitStack() as stack:
            yield write_lazily
        if write is None:
            storage.remove(path)  # an earlier attempt may have had something to write

    def _encoder(self, stream: IO[bytes]) -> AbstractContextManager[Write]:
        if self.format == "parquet":
            from keybeam.pipeline.sinks.parquet import write_parquet

            return write_parquet(stream, self.schema)
        return _write_lines(_COMPRESSORS[self.format](stream))


@dataclass(frozen=True)
class Destination:
    records: Parts | Sink
    rejects: Parts  # takes what `reject_topic` does not
    reject_topic: Sink | None
    ledger: Folder  # where finished splits are noted

    @contextmanager
    def open(self, split: int) -> Iterator[Write]:
        """A function that writes a batch's records and rejects, and returns the records refused."""
        with ExitStack() as stack:
            write_rejects = stack.enter_context(self.rejects.open(split))
            if self.reject_topic:
                stack.callback(self.reject_topic.close)
            if isinstance(self.records, Parts):
                write_records = stack.enter_context(self.records.open(split))
            else:
                write_records = self.records.write
                stack.callback(self.records.close)

            def write(batch: Batch) -> list[Reject]:
                refused = write_records(batch) if batch.records else []
                rejects = [reject_record(reject) for reject in (*batch.rejected, *refused)]
                if rejects and self.reject_topic:
                    rejects = [each.content for each in self.reject_topic.write(Batch.of(rejects))]
                write_rejects(Batch.of(rejects))
                return refused

            yield write


@contextmanager
def _write_lines(opener: AbstractContextManager[IO[bytes]]) -> Iterator[Write]:
    def write(batch: Batch) -> list[Reject]:
        lines, refused = encode_records(batch)
        stream.write(lines)
        return refused

    with opener as stream:
        yield write
