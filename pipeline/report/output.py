"""Reading a run's output: its documents, and its rejects."""

from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from keybeam.engine.batch import Batch, Reject
from keybeam.engine.config import Fields
from keybeam.engine.records import Record
from keybeam.pipeline import storage
from keybeam.pipeline.addresses import is_folder
from keybeam.pipeline.report.document import Document, as_document
from keybeam.pipeline.sinks.folder import Folder
from keybeam.pipeline.sources.files import read_files
from keybeam.pipeline.sources.listing import list_inputs
from keybeam.pipeline.sources.source import File, refuse_damage


class Output:
    """`rejected` names more folders of rejects, beside those of each input's own run."""

    def __init__(self, inputs: Sequence[str], rejected: Sequence[str], fields: Fields) -> None:
        self._fields = fields
        folders = [*rejected, *map(_rejects_of, inputs)]
        self._rejects = list_inputs(
            each for each in folders if each in rejected or _has_parts(each)
        ).files
        # An earlier report may lie in the run's folder.
        others = {file.path for file in self._rejects}
        self._files = [
            file
            for file in list_inputs(inputs).files
            if file.path not in others and not file.path.lower().endswith((".html", ".htm"))
        ]
        self.skipped = 0  # lines that are no annotated record, in the latest pass

    def documents(self) -> Iterator[Document]:
        self.skipped = 0
        for batch in self._read(self._files):
            documents = [as_document(record, self._fields) for record in batch.records]
            self.skipped += len(batch.rejected) + documents.count(None)
            yield from filter(None, documents)

    def rejects(self) -> Iterator[Record]:
        for batch in self._read(self._rejects):
            yield from batch.records
            yield from map(_too_large_to_read, batch.rejected)

    def _read(self, files: list[File]) -> Iterator[Batch]:
        for batch in read_files(files, self._fields):
            refuse_damage(batch.rejected)
            yield batch


def _rejects_of(name: str) -> str:
    """Where the run's summary says, if that folder still belongs to the run."""
    summary = Folder.at(name).summary()
    if summary and is_folder(summary.rejects) and Folder.at(summary.rejects).run() == summary.run:
        return summary.rejects
    return storage.join(name, "rejected")


def _has_parts(folder: str) -> bool:
    return any(PurePosixPath(entry.path).match("part-*") for entry in storage.walk(folder))


def _too_large_to_read(reject: Reject) -> Record:
    """A record that was rejected for its size makes a reject that is past the limit too."""
    return {"reason": reject.reason, "file": reject.origin.file, "line": reject.origin.line}
