"""Parquet output.

All parts share one schema, taken from a sample before the job starts. A value that its column
cannot hold unchanged, and a field that the sample lacked, go to `_extra` as a JSON object.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from keybeam.engine.batch import Batch, Reject
from keybeam.engine.config import Config
from keybeam.engine.errors import BadRecord
from keybeam.engine.records import Record
from keybeam.pipeline.codec import encode_record
from keybeam.pipeline.sinks.parts import Write
from keybeam.pipeline.sources import parquet as source
from keybeam.pipeline.sources.files import sample
from keybeam.pipeline.sources.parquet import EXTRA
from keybeam.pipeline.sources.source import READ_ERRORS, File, open_source, suffix

_MISFITS = (pa.ArrowException, OverflowError, TypeError, ValueError)
_ROW_GROUP_BYTES = 32_000_000
_SAMPLED_FILES = 20
_MOST_COLUMNS = 1_000


def schema_for(files: list[File], config: Config) -> Any:
    files = files[:: len(files) // _SAMPLED_FILES + 1]
    values: dict[str, list[Any]] = {}
    for record in sample(files, config.fields, 1):
        for name, value in record.items():
            values.setdefault(name, []).append(value)
    declared = _declared_types(files)
    types = {
        name: declared[name] if name in declared else _infer(values[name])
        for name in list(values)[:_MOST_COLUMNS]
        if name != EXTRA and name.isprintable()
    }
    return pa.schema({**types, **_added_types(config), EXTRA: pa.json_()})


@contextmanager
def write_parquet(stream: IO[bytes], schema: Any) -> Iterator[Write]:
    held: list[Any] = []

    def flush() -> None:
        if held:
            writer.write_table(pa.concat_tables(held))
            held.clear()

    def write(batch: Batch) -> list[Reject]:
        table, refused = _table(batch, schema)
        held.append(table)
        if sum(each.nbytes for each in held) > _ROW_GROUP_BYTES:
            flush()
        return refused

    with pq.ParquetWriter(stream, schema, compression="zstd") as writer:
        yield write
        flush()


def _added_types(config: Config) -> dict[str, Any]:
    fields, text, whole = config.fields, pa.string(), pa.int64()
    spot = {"field": text, "start": whole, "end": whole}
    keyword = {"text": text, "lemma": text, "score": pa.float64(), "count": whole, **spot}
    if config.occurrences:
        keyword["occurrences"] = pa.list_(pa.struct(spot))
    return {
        **({fields.extracted_text: pa.map_(text, text)} if fields.html else {}),
        fields.extracted_lang: text,
        fields.extracted_keywords: pa.list_(pa.struct(keyword)),
    }


def _declared_types(files: list[File]) -> dict[str, Any]:
    """Parquet input keeps its own types."""
    types: dict[str, Any] = {}
    for file in files:
        if suffix(file.name) == ".parquet":
            with suppress(*READ_ERRORS), open_source(file) as given, source.opened(given) as table:
                types |= {field.name: field.type for field in table.schema_arrow}
    return types


def _infer(values: list[Any]) -> Any:
    """The type that holds all these values, or JSON text if there is none."""
    with suppress(*_MISFITS):
        kind = pa.array(values).type
        if pa.types.is_null(kind):
            return pa.string()
        pq.write_table(pa.schema({"": kind}).empty_table(), pa.BufferOutputStream())
        if _array(values, kind) is not None:
            return kind
    return pa.json_()


def _table(batch: Batch, schema: Any) -> tuple[Any, list[Reject]]:
    named = set(schema.names[:-1])
    extras = [{name: each[name] for name in each if name not in named} for each in batch.records]
    columns = [_column(batch.records, field, extras) for field in list(schema)[:-1]]
    cells, kept, refused = [], [], []
    for extra, record, origin in zip(extras, batch.records, batch.origins, strict=True):
        try:
            cells.append(encode_record(extra) if extra else None)
            kept.append(True)
        except BadRecord as error:
            cells.append(None)
            kept.append(False)
            refused.append(Reject(str(error), record, origin))
    table = pa.table([*columns, pa.array(cells, pa.json_())], schema=schema)
    return table.filter(kept) if refused else table, refused


def _column(records: list[Record], field: Any, extras: list[Record]) -> Any:
    """One field of the records. Values that do not fit are left null and added to `extras`."""
    name, kind = field.name, field.type
    values = [record.get(name) for record in records]
    if (whole := _array(values, kind)) is not None:
        return whole
    cells = []
    for value, extra in zip(values, extras, strict=True):
        if (cell := _array([value], kind)) is None:
            extra[name] = value
        cells.append(pa.nulls(1, kind) if cell is None else cell)
    return pa.chunked_array(cells, kind)


def _array(values: list[Any], kind: Any) -> Any:
    """The values as an array, or None if that would change one: pyarrow drops and rounds freely."""
    with suppress(BadRecord, *_MISFITS):
        if kind == pa.json_():
            return pa.array(
                [each if each is None else encode_record(each) for each in values], kind
            )
        array = pa.array(values, kind)
        stored = array.to_pylist(maps_as_pydicts="strict")
        if stored == values or _same(stored, values):
            return array
    return None


def _same(stored: Any, given: Any) -> bool:
    """Equal, but for the nulls that a struct has for missing keys, and NaN."""
    if isinstance(stored, dict) and isinstance(given, dict):
        return given.keys() <= stored.keys() and all(
            _same(value, given.get(key)) for key, value in stored.items()
        )
    if isinstance(stored, list) and isinstance(given, list):
        return len(stored) == len(given) and all(map(_same, stored, given))
    return bool(stored == given or (stored != stored and given != given))
