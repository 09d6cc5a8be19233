"""Reading files into batches, with no need for Beam."""

import math
from collections.abc import Generator, Iterable, Iterator
from gzip import BadGzipFile
from itertools import islice
from typing import NamedTuple

from keybeam.engine.batch import BATCH_CHARACTERS, BATCH_RECORDS, Batch, Origin, Reject
from keybeam.engine.config import Fields
from keybeam.engine.errors import KeybeamError
from keybeam.engine.records import Record, field_names, find, has_text
from keybeam.pipeline import storage
from keybeam.pipeline.messages import note
from keybeam.pipeline.sources import parquet
from keybeam.pipeline.sources.formats import reader_for
from keybeam.pipeline.sources.listing import list_inputs
from keybeam.pipeline.sources.source import READ_ERRORS, Damage, File, Section, open_source
from keybeam.pipeline.sources.splits import Split

_SAMPLED_FILES, _SAMPLED_BATCHES = 200, 25


class _Read(NamedTuple):
    batch: Batch
    size: int
    position: float | None  # where in the file it ends; None for a failure that has no place


def read_batches(inputs: Iterable[str], fields: Fields) -> Iterator[Batch]:
    """Every record of some `--input` values, in order, with its origin.

    What cannot be read is in `batch.rejected`, where a `Damage` stands for the rest of a file.
    Raises KeybeamError at once for a missing input or a missing text field.
    """
    files = list_inputs(inputs).files
    check_fields(files, fields)
    return read_files(files, fields)


def read_files(files: Iterable[File], fields: Fields) -> Iterator[Batch]:
    """Whole files. Small ones share a batch."""
    held, size = Batch([], []), 0
    for file in files:
        for read in _read(file, None, fields):
            held.records.extend(read.batch.records)
            held.origins.extend(read.batch.origins)
            held.rejected.extend(read.batch.rejected)
            size += read.size
            if _is_full(held, size):
                yield held
                held, size = Batch([], []), 0
    if held.records or held.rejected:
        yield held


# The file that this process is part-way through, so that a later window goes on from there.
_paused: dict[object, tuple[float, _Read, Generator[_Read]]] = {}


def read_split(split: Split, fields: Fields) -> Iterator[Batch]:
    if len(split.files) > 1:
        yield from read_files(split.files, fields)
        return
    key = (split.files, split.section, fields)
    reached, read, reads = _paused.pop(key, (math.inf, None, None))
    if reads is None or reached > split.after:
        reads = _read(split.files[0], split.section, fields)
        read = next(reads, None)
    while read:
        if read.position is not None and read.position > split.until:
            _paused.clear()
            _paused[key] = (split.until, read, reads)
            return
        if read.position is None or read.position > split.after:
            yield read.batch
        read = next(reads, None)


def sample(files: list[File], fields: Fields, batches: int) -> Iterator[Record]:
    """The first records of files from all over the input."""
    for file in files[:: len(files) // _SAMPLED_FILES + 1]:
        for read in islice(_read(file, None, fields), batches):
            yield from read.batch.records


def check_fields(files: list[File], fields: Fields) -> None:
    """Raise KeybeamError, listing the fields that exist, if the records have no text field.

    Another field that was named and is not there gets a note, since few records may have it.
    """
    names: dict[str, None] = {}
    unseen = {fields.title, *fields.text, *fields.html} - {Fields().title, *Fields().text}
    count, is_readable = 0, False
    for record in sample(files, fields, max(1, _SAMPLED_BATCHES // max(1, len(files)))):
        is_readable = is_readable or has_text(record, fields)
        unseen = {path for path in unseen if not any(find(record, path))}
        if is_readable and not unseen:
            return
        count += 1
        if count <= 100:
            names.update(dict.fromkeys(field_names(record)))
    if is_readable:
        note(f"no {' or '.join(map(repr, sorted(unseen)))} field in the first {count:,} records")
    elif count:
        raise KeybeamError(
            f"no {' or '.join(map(repr, fields.text))} field in the first records ({count:,} "
            f"read); give --text-field one of: {', '.join(islice(names, 40))}"
        )


def _read(file: File, section: Section | None, fields: Fields) -> Generator[_Read]:
    batch, size = Batch([], []), 0
    line: int | None = None
    position: float | None = 0
    try:
        with open_source(file, section) as source:
            reader = reader_for(source)
            by_row = reader is parquet.read
            for line, length, value in reader(source, fields):
                if isinstance(value, Reject):
                    origin = Origin(file.name, line)
                    batch.rejected.append(Reject(value.reason, value.content, origin))
                else:
                    batch.records.append(value)
                    batch.origins.append(Origin(file.name, line))
                size += length
                if _is_full(batch, size):
                    position = line if by_row else source.stored.tell()
                    yield _Read(batch, size, position)
                    batch, size = Batch([], []), 0
            position = math.inf
    except READ_ERRORS as error:
        where = f" after line {line}" if line else ""
        reason = f"cannot read {file.name}{where}: {getattr(error, 'strerror', None) or error}"
        damage = Damage(reason, None, Origin(file.name, line))
        # Every worker meets damaged data at the same place, and one reports it. A failure of the
        # disk or the network may strike one worker alone, so that worker has to.
        if not _is_in_the_data(error, file):
            yield _Read(Batch([], [], [damage]), 0, None)
            return
        batch.rejected.append(damage)
    yield _Read(batch, size, position)


def _is_in_the_data(error: Exception, file: File) -> bool:
    if isinstance(error, OSError) and not isinstance(error, BadGzipFile):
        return error.errno is None and not storage.is_url(file.path)
    return True


def _is_full(batch: Batch, size: int) -> bool:
    return size >= BATCH_CHARACTERS or len(batch.records) + len(batch.rejected) >= BATCH_RECORDS
