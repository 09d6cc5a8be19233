"""Writing one split's records and rejects, wherever they go."""

import bz2
import gzip
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, nullcontext
from dataclasses import dataclass
from typing import IO, Any

from keybeam.engine.batch import Batch, Reject
from keybeam.pipeline import storage
from keybeam.pipeline.codec import encode_records, reject_record
from keybeam.pipeline.sinks.folder import Folder
from keybeam.pipeline.sinks.rejects import write_rejects
from keybeam.pipeline.sinks.sink import Sink
from keybeam.pipeline.sources.source import zstd

Write = Callable[[Batch], list[Reject]]  # as Sink.write

_COMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {
    "jsonl": nullcontext,
    # At its default level, gzip would take as long as the extraction.
    "jsonl.gz": lambda stream: gzip.GzipFile("", "wb", 3, stream, mtime=0),
    "jsonl.bz2": lambda stream: bz2.BZ2File(stream, "wb"),
    "jsonl.zst": lambda stream: zstd.ZstdFile(stream, "wb"),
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
    rejects: Parts | Sink
    ledger: Folder  # where finished splits are noted

    def folders(self) -> list[Folder]:
        """Those that the run writes to, with the ledger last."""
        own = [self.rejects.folder] if isinstance(self.rejects, Parts) else []
        return list(dict.fromkeys([*own, self.ledger]))

    @contextmanager
    def open(self, split: int) -> Iterator[Write]:
        """A function that writes a batch's records and rejects, and returns the records refused."""

        def write(batch: Batch) -> list[Reject]:
            refused = write_records(batch) if batch.records else []
            rejects = [*batch.rejected, *refused]
            if isinstance(self.rejects, Parts):
                write_reject_records(Batch.of(map(reject_record, rejects)))
            elif rejects:
                write_rejects(self.rejects, rejects)
            return refused

        with (
            _open(self.rejects, split) as write_reject_records,
            _open(self.records, split) as write_records,
        ):
            yield write


@contextmanager
def _open(target: Parts | Sink, split: int) -> Iterator[Write]:
    if isinstance(target, Parts):
        with target.open(split) as write:
            yield write
    else:
        with closing(target):
            yield target.write


@contextmanager
def _write_lines(opener: AbstractContextManager[IO[bytes]]) -> Iterator[Write]:
    def write(batch: Batch) -> list[Reject]:
        lines, refused = encode_records(batch)
        stream.write(lines)
        return refused

    with opener as stream:
        yield write
