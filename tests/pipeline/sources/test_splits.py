import errno
import gzip
import json
import random

import pytest

from keybeam.engine.config import Fields
from keybeam.pipeline import storage
from keybeam.pipeline.sources import files
from keybeam.pipeline.sources.files import read_files, read_split
from keybeam.pipeline.sources.listing import list_inputs
from keybeam.pipeline.sources.splits import plan
from tests.pipeline.dumps import as_lines, as_parquet, as_table, write

_random = random.Random(0)
RECORDS = [{"id": str(n), "text": f'"{n}"\n' + _random.randbytes(250).hex()} for n in range(3_000)]
LINES = as_lines(RECORDS[:1_500]) + b"\nbroken\n" + as_lines(RECORDS[1_500:])
FILES = {
    "a.jsonl": lambda: LINES,
    "a.jsonl.gz": lambda: gzip.compress(LINES, 1),
    "cut.jsonl.gz": lambda: gzip.compress(LINES, 1)[:600_000],
    "a.json": lambda: json.dumps(RECORDS, indent=1),
    "bulk.json": lambda: as_lines(line for each in RECORDS for line in ({"index": {}}, each)),
    "a.csv": lambda: as_table(RECORDS),
    "groups.parquet": lambda: as_parquet(RECORDS, row_group_size=100),
    "one-group.parquet": lambda: as_parquet(RECORDS),
}


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(files, "BATCH_RECORDS", 50)


def contents(batches):
    records, rejects = [], []
    for batch in batches:
        records += zip(batch.origins, batch.records, strict=True)
        rejects += batch.rejected
    return records, rejects


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("order", ["forwards", "every other", "backwards"])
def test_splits_in_any_order_hold_the_file_exactly_once(tmp_path, name, order):
    listed = list_inputs([write(tmp_path / name, FILES[name]())]).files
    splits = plan(listed, 300_000)
    taken = {
        "forwards": splits,
        "every other": splits[::2] + splits[1::2],
        "backwards": splits[::-1],
    }
    read = {split.number: list(read_split(split, Fields())) for split in taken[order]}
    assert sum(any(batch.records for batch in batches) for batches in read.values()) >= 5
    in_order = (batch for number in sorted(read) for batch in read[number])
    assert contents(in_order) == contents(read_files(listed, Fields()))


def test_a_worker_reads_through_a_compressed_file_once(tmp_path, monkeypatch):
    splits = plan(list_inputs([write(tmp_path / "a.gz", gzip.compress(LINES, 1))]).files, 300_000)
    opened, open_bytes = [], storage.open_bytes
    monkeypatch.setattr(storage, "open_bytes", lambda path: opened.append(path) or open_bytes(path))
    for split in splits[::2]:
        assert list(read_split(split, Fields()))
    assert len(opened) == 1


def test_a_read_error_before_a_window_is_not_silent(tmp_path, monkeypatch):
    splits = plan(list_inputs([write(tmp_path / "a.csv", as_table(RECORDS))]).files, 300_000)

    def fail(path):
        raise OSError(errno.EIO, "Input/output error")

    monkeypatch.setattr(storage, "open_bytes", fail)
    _, [damage] = contents(read_split(splits[-1], Fields()))
    assert "Input/output error" in damage.reason


def test_small_files_share_a_split(tmp_path):
    for n in range(100):
        write(tmp_path / f"{n:03}.txt", "A short note.")
    splits = plan(list_inputs([str(tmp_path)]).files, 101_000)
    assert [len(split.files) for split in splits] == [50, 50]
