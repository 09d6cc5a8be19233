"""Writing input files and reading a run's output."""

import csv
import gzip
import io
import json
import sys
import time
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

KEYBEAM = str(Path(sys.executable).with_name("keybeam"))


def many(documents, count):
    """Distinct records, with text values only, which every format can hold."""
    return [
        {"id": f"d{n}", "title": each["title"], "text": f"{each['text']}\nSee note {n}."}
        for n in range(count)
        for each in [documents[n % len(documents)]]
    ]


def as_lines(records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records).encode()


def as_table(records, separator=","):
    writer = csv.DictWriter(text := io.StringIO(), list(records[0]), delimiter=separator)
    writer.writeheader()
    writer.writerows(records)
    return text.getvalue()


def as_parquet(records, **options):
    pq.write_table(pa.Table.from_pylist(records), stream := io.BytesIO(), **options)
    return stream.getvalue()


def write(path, content):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return str(path)


def written(folder):
    """The records in a folder's parts, in order."""
    return [
        json.loads(line)
        for part in sorted(Path(folder).glob("part-*"))
        for data in [part.read_bytes()]
        for line in (gzip.decompress(data) if part.suffix == ".gz" else data).splitlines()
    ]


def summary(folder):
    return json.loads(Path(folder, "summary.json").read_bytes())


def counts(folder):
    return tuple(summary(folder)[name] for name in ("read", "written", "rejected"))


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.005)
