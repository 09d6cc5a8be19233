"""The documents that the benchmarks read."""

import gzip
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

Record = dict[str, Any]

SAMPLES = Path(__file__).parents[1] / "examples/documents.jsonl"


def read(folder: Path, pattern: str) -> list[Record]:
    """The records of the public corpora that match, such as "inspec-*"."""
    paths = sorted(folder.glob(f"{pattern}.jsonl.gz"))
    if not paths:
        raise SystemExit(f"no {pattern}.jsonl.gz in {folder}")
    return [record for path in paths for record in _parse(gzip.decompress(path.read_bytes()))]


def documents(folder: Path, name: str, split: str = "*") -> list[Record]:
    """A corpus with no labels and no language."""
    records = read(folder, f"{name}-{split}")
    return [{key: each[key] for key in ("id", "title", "text")} for each in records]


def read_lines(path: Path) -> list[Record]:
    return _parse(path.read_bytes())


def words_in(records: Iterable[Record]) -> int:
    return sum(len(record["title"].split()) + len(record["text"].split()) for record in records)


def _parse(lines: bytes) -> list[Record]:
    return list(map(json.loads, lines.splitlines()))
