"""Parquet files. pyarrow is slow to import, so it is loaded when one is opened."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from keybeam.engine.batch import BATCH_CHARACTERS, BATCH_RECORDS
from keybeam.engine.config import Fields
from keybeam.engine.errors import BadRecord
from keybeam.pipeline.codec import decode_value
from keybeam.pipeline.sources.source import Item, Section, Source

EXTRA = "_extra"  # in our own output: a JSON object of the values that fit no column


def read(source: Source, fields: Fields) -> Iterator[Item]:
    with opened(source) as file:
        start, stop, line = source.section or (0, file.num_row_groups, 1)
        has_extra = any(each.name == EXTRA and _is_json(each.type) for each in file.schema_arrow)
        for index in range(start, stop):
            group = file.metadata.row_group(index)
            fitting = BATCH_CHARACTERS * group.num_rows // max(1, group.total_byte_size)
            step = max(1, min(fitting, BATCH_RECORDS))
            for rows in file.iter_batches(step, [index], use_threads=False):
                names, size = rows.schema.names, rows.nbytes // max(1, len(rows))
                for values in zip(*map(_values, rows.columns), strict=True):
                    record = dict(zip(names, values, strict=True))
                    if has_extra and isinstance(record[EXTRA], dict | None):
                        record |= record.pop(EXTRA) or {}
                    yield line, size, record
                    line += 1


def sections(source: Source, size: int) -> list[tuple[Section, int, int]]:
    """Runs of row groups of about `size` bytes or more, each with its bytes and its rows."""
    found = []
    with opened(source) as file:
        start, line, held, rows = 0, 1, 0, 0
        for stop in range(1, file.num_row_groups + 1):
            group = file.metadata.row_group(stop - 1)
            held, rows = held + group.total_byte_size, rows + group.num_rows
            if held >= size or stop == file.num_row_groups:
                found.append((Section(start, stop, line), held, rows))
                start, line, held, rows = stop, line + rows, 0, 0
    return found


@contextmanager
def opened(source: Source) -> Iterator[Any]:
    import pyarrow
    import pyarrow.parquet

    try:
        # With a buffer, pages are read as they are needed, and not a whole row group at once.
        yield pyarrow.parquet.ParquetFile(source.stream, buffer_size=1 << 20, pre_buffer=False)
    except pyarrow.ArrowException as error:
        raise OSError(str(error)) from None


def _values(column: Any) -> list[Any]:
    """A column as Python values. Those that Python cannot hold become text, which loses nothing."""
    try:
        values: list[Any] = column.to_pylist(maps_as_pydicts="strict")
    except (ValueError, KeyError, OverflowError):  # such as nanoseconds, or the year 10000
        values = [_value(column.slice(row, 1)) for row in range(len(column))]
    return list(map(_decoded, values)) if _is_json(column.type) else values


def _is_json(kind: Any) -> bool:
    return getattr(kind, "extension_name", None) == "arrow.json"


def _decoded(cell: Any) -> Any:
    with suppress(BadRecord):
        return decode_value(cell.encode()) if isinstance(cell, str) else cell
    return cell


def _value(cell: Any) -> Any:
    try:
        return cell.to_pylist(maps_as_pydicts="strict")[0]
    except UnicodeDecodeError:
        return cell.cast("binary")[0].as_py()
    except (ValueError, KeyError, OverflowError):
        return cell.cast("string")[0].as_py()
